#include "lower/vertex_format.h"

#include <irpass/ir/soft_float.h>

namespace irpass {
namespace {

using PerChannel = std::array<uint32_t, kMaxLanes>;

constexpr PerChannel kPackedWidths = {10, 10, 10, 2};
constexpr PerChannel kRgbOffsets = {0, 10, 20, 30};
constexpr PerChannel kBgrOffsets = {20, 10, 0, 30};

template <class MakeLane>
Value ConstantPerLane(Shader& shader, uint32_t lanes, MakeLane make_lane) {
  std::array<Value, kMaxLanes> elements{};
  for (uint32_t lane = 0; lane < lanes; ++lane) elements[lane] = make_lane(lane);
  if (lanes == 1) return elements[0];
  return shader.Composite(shader.TypeOf(elements[0]).WithLanes(lanes), Values(elements).first(lanes));
}

// Each field goes to the top of its lane and back down, which extends it.
Value Unpack(Builder& b, const VertexFormat& format, Value word, uint32_t lanes) {
  Shader& shader = b.shader();
  const PerChannel& offsets = format.layout == VertexFormat::Layout::kRgb10A2 ? kRgbOffsets : kBgrOffsets;
  const Value up =
      ConstantPerLane(shader, lanes, [&](uint32_t i) { return shader.Int(32 - kPackedWidths[i] - offsets[i]); });
  const Value down = ConstantPerLane(shader, lanes, [&](uint32_t i) { return shader.Int(32 - kPackedWidths[i]); });
  const Value at_top = b.Shl(b.Splat(word, lanes), up);
  return format.is_signed ? b.SShr(at_top, down) : b.UShr(at_top, down);
}

// Channels that the format lacks read (0, 0, 0, 1), whatever the host fetched in their place.
Value FillMissing(Builder& b, const VertexFormat& format, Value fetched, uint32_t lanes) {
  for (uint32_t lane = format.channels; lane < lanes; ++lane) {
    fetched = b.Insert(fetched, b.shader().Int(lane == 3 ? 1 : 0), lane);
  }
  return fetched;
}

// A device's division may be off by 2.5 ulp, but its product is correctly rounded, and the rounded reciprocals of 3,
// 511 and 1023 are close enough to keep it within 1 ulp. The end points are selected, so that they are exact in any
// rounding mode, and that also clamps the most negative number to -1.
Value Normalize(Builder& b, const VertexFormat& format, Value channels, uint32_t lanes) {
  Shader& shader = b.shader();
  const auto largest = [&](uint32_t lane) {
    return SoftFloat::FromInteger(32, false, (1U << (kPackedWidths[lane] - (format.is_signed ? 1 : 0))) - 1);
  };
  const Value limit =
      ConstantPerLane(shader, lanes, [&](uint32_t i) { return shader.Constant(kF32, largest(i).bits()); });
  const Value step = ConstantPerLane(shader, lanes, [&](uint32_t i) {
    return shader.Constant(kF32, (SoftFloat::FromInteger(32, false, 1) / largest(i)).bits());
  });
  const Value scaled = b.FMul(channels, step);
  shader.SetFlags(scaled, Flags::kPrecise);
  const Value is_end = b.FGe(format.is_signed ? b.FAbs(channels) : channels, limit);
  const Value end = format.is_signed ? b.FSign(channels) : shader.Float(kF32.WithLanes(lanes), 1);
  return b.Select(is_end, end, scaled);
}

}  // namespace

Value VertexFormat::Decode(Builder& b, Value fetched, uint32_t lanes) const {
  const Value integers =
      layout == Layout::kChannels ? FillMissing(b, *this, fetched, lanes) : Unpack(b, *this, fetched, lanes);
  if (reading == Reading::kInteger) return integers;
  const Value floats = b.Emit(is_signed ? Op::kSToF : Op::kUToF, kF32.WithLanes(lanes), {integers});
  return reading == Reading::kScaled ? floats : Normalize(b, *this, floats, lanes);
}

}  // namespace irpass
