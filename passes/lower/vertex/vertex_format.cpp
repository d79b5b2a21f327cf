#include "lower/vertex/vertex_format.h"

#include <irpass/ir/soft_float.h>

#include <algorithm>

namespace irpass {
namespace {

using enum VertexFormat::Reading;
using Field = VertexFormat::Field;

// Builds on the first `lanes` channels at once.
class Decoder {
 public:
  Decoder(Builder& b, const VertexFormat& format, uint32_t lanes)
      : b_(b), shader_(b.shader()), format_(format), lanes_(lanes) {}

  // For each channel, the element of `unit` bits that it lies in.
  Value Gather(Value elements, uint32_t unit) const {
    const uint32_t count = shader_.TypeOf(elements).lanes();
    if (count == 1) return b_.Splat(elements, lanes_);
    if (lanes_ == 1) return b_.Extract(elements, format_.fields[0].offset / unit);
    Swizzle swizzle;
    bool is_in_order = count == lanes_;
    for (uint32_t lane = 0; lane < lanes_; ++lane) {
      swizzle.Set(lane, format_.fields[lane].offset / unit);
      is_in_order &= swizzle[lane] == lane || lane >= format_.channels;
    }
    return is_in_order ? elements : b_.Shuffle(elements, elements, swizzle, lanes_);
  }

  // Each field goes to the top of its lane and back down, which extends it.
  Value Unpack(Value words) const {
    if (format_.fields[0].width == 32) return words;
    const Value up = PerLane([&](Field field) { return shader_.Int(32 - field.width - (field.offset % 32)); });
    const Value down = PerLane([&](Field field) { return shader_.Int(32 - field.width); });
    const Value at_top = b_.Shl(words, up);
    return format_.is_signed() ? b_.SShr(at_top, down) : b_.UShr(at_top, down);
  }

  // Channels that the format lacks read (0, 0, 0, 1), whatever the host fetched in their place.
  Value Read(Value integers) const {
    Value channels = Convert(integers);
    for (uint32_t lane = format_.channels; lane < lanes_; ++lane) {
      const uint32_t missing = lane == 3 ? 1 : 0;
      channels = b_.Insert(
          channels, shader_.TypeOf(channels).IsFloat() ? shader_.Float(kF32, missing) : shader_.Int(missing), lane);
    }
    return channels;
  }

 private:
  template <class MakeLane>
  Value PerLane(MakeLane make_lane) const {
    std::array<Value, kMaxLanes> elements{};
    std::ranges::transform(format_.fields, elements.begin(), make_lane);
    if (lanes_ == 1) return elements[0];
    return shader_.Composite(shader_.TypeOf(elements[0]).WithLanes(lanes_), Values(elements).first(lanes_));
  }

  Value Convert(Value integers) const {
    const Type floats = kF32.WithLanes(lanes_);
    if (format_.reading == kUint || format_.reading == kSint) return integers;
    if (format_.reading == kSfloat)
      return format_.fields[0].width == 32 ? b_.Bitcast(floats, integers) : b_.HalfBitsToF(floats, integers);
    // These are halves without a sign and the lowest bits.
    if (format_.reading == kUfloat) {
      return b_.HalfBitsToF(floats,
                            b_.Shl(integers, PerLane([&](Field field) { return shader_.Int(15 - field.width); })));
    }
    if (format_.reading == kSnormNoZero)
      integers = b_.IOr(b_.IAdd(integers, integers), shader_.Constant(kI32.WithLanes(lanes_), 1));
    const Value numbers = b_.Emit(format_.is_signed() ? Op::kSToF : Op::kUToF, floats, {integers});
    return format_.reading <= kSnormNoZero ? Normalize(numbers) : numbers;
  }

  // A device's division may be off by 2.5 ulp. But c / (n - 1) is c / n, which is exact, plus a small c / (n (n - 1)).
  // The end points are selected, so that they are exact in any rounding mode, and that also clamps to -1.
  Value Normalize(Value numbers) const {
    const auto constant = [&](auto from_range) {
      return PerLane([&](Field field) {
        const uint64_t range = uint64_t{1} << (field.width - (format_.reading == kSnorm ? 1 : 0));
        return shader_.Constant(kF32, from_range(range).bits());
      });
    };
    const auto number = [](uint64_t integer) { return SoftFloat::FromInteger(32, false, integer); };
    Builder precise = b_;
    precise.SetFlags(Flags::kPrecise);
    const Value most = precise.FMul(numbers, constant([&](uint64_t n) { return number(1) / number(n); }));
    const Value rest = precise.FMul(numbers, constant([&](uint64_t n) { return number(1) / number(n * (n - 1)); }));
    const Value quotient = precise.FAdd(most, rest);
    const Value size = format_.is_signed() ? b_.FAbs(numbers) : numbers;
    const Value is_end = b_.FGe(size, constant([&](uint64_t n) { return number(n - 1); }));
    const Value end = format_.is_signed() ? b_.FSign(numbers) : shader_.Float(kF32.WithLanes(lanes_), 1);
    return b_.Select(is_end, end, quotient);
  }

  Builder& b_;
  Shader& shader_;
  const VertexFormat& format_;
  uint32_t lanes_;
};

// Exchanges the neighbouring runs of bits that `low` has and has not.
Value SwapRuns(Builder& b, Value words, uint32_t low, uint32_t distance) {
  const Type type = b.shader().TypeOf(words);
  const Value mask = b.shader().Constant(type, low);
  const Value shift = b.shader().Constant(type, distance);
  const Value raised = b.Shl(b.IAnd(words, mask), shift);
  return b.IOr(raised, b.IAnd(b.UShr(words, shift), mask));
}

}  // namespace

bool VertexFormat::is_signed() const {
  return reading == kSnorm || reading == kSnormNoZero || reading == kSscaled || reading == kSint;
}

ScalarKind VertexFormat::shader_kind() const {
  if (reading == kSint) return ScalarKind::kSignedInt;
  return reading == kUint ? ScalarKind::kInt : ScalarKind::kFloat;
}

Type VertexFormat::FetchedType(uint32_t lanes) const {
  if (is_packed || swap != Swap::kNone) return kI32.WithLanes(word_count());
  uint32_t count = lanes;
  for (const Field field : std::span(fields).first(lanes)) count = std::max(count, (field.offset / field.width) + 1);
  return (is_signed() ? kS32 : kI32).WithLanes(count);
}

Value VertexFormat::Decode(Builder& b, Value fetched, uint32_t lanes) const {
  if (is_packed || swap != Swap::kNone) return DecodeWords(b, fetched, lanes);
  const Decoder decoder(b, *this, lanes);
  return decoder.Read(decoder.Gather(fetched, fields[0].width));
}

Value VertexFormat::DecodeWords(Builder& b, Value words, uint32_t lanes) const {
  if (swap == Swap::kBytesIn16 || swap == Swap::kBytesIn32) words = SwapRuns(b, words, 0x00FF00FF, 8);
  if (swap == Swap::kHalvesIn32 || swap == Swap::kBytesIn32) words = SwapRuns(b, words, 0x0000FFFF, 16);
  const Decoder decoder(b, *this, lanes);
  return decoder.Read(decoder.Unpack(decoder.Gather(words, 32)));
}

}  // namespace irpass
