// An f64 becomes the nearest f32. Only where its bits are read or written does it take more than a change of type.
#include <irpass/passes/builtin.h>

#include "float_widths.h"

namespace irpass {
namespace {

constexpr uint32_t kSign = 0x80000000;
constexpr uint32_t kInfinity = 0x7F800000;
constexpr uint32_t kHighInfinity = 0x7FF00000;
// In the high word.
constexpr uint32_t HighExponent(uint32_t biased) { return biased << 20; }
constexpr uint32_t kExtraBias = 1023 - 127;

// To nearest even. What is below the normal f32s is zero.
Value FromDoubleBits(Builder& b, Value pair) {
  const auto word = [&](uint32_t bits) { return b.shader().Int(bits); };
  const Value low = b.Extract(pair, 0);
  const Value high = b.Extract(pair, 1);
  const Value magnitude = b.IAnd(high, word(~kSign));
  const Value upper = b.Emit(Op::kShl, {b.ISub(magnitude, word(HighExponent(kExtraBias))), word(3)});
  const Value cut = b.IOr(upper, b.UShr(low, word(29)));
  const Value tie_breaker = b.Emit(Op::kIAdd, {b.IAnd(cut, word(1)), word(0x0FFFFFFF)});
  Value bits = b.IAdd(cut, b.Emit(Op::kUShr, {b.IAdd(b.IAnd(low, word(0x1FFFFFFF)), tie_breaker), word(29)}));
  bits = b.Emit(Op::kSelect, {b.ULt(magnitude, word(HighExponent(kExtraBias + 1))), word(0), bits});
  bits = b.Emit(Op::kSelect, {b.UGe(magnitude, word(HighExponent(kExtraBias + 255))), word(kInfinity), bits});
  const Value is_nan = b.Emit(Op::kUGt, {b.IOr(magnitude, b.UMin(low, word(1))), word(kHighInfinity)});
  bits = b.Select(is_nan, word(kInfinity | 0x400000), bits);
  return b.Bitcast(kF32, b.IOr(bits, b.IAnd(high, word(kSign))));
}

// A denormal is zero.
Value ToDoubleBits(Builder& b, Value x) {
  const auto word = [&](uint32_t bits) { return b.shader().Int(bits); };
  const Value bits = b.Bitcast(kI32, x);
  const Value exponent = b.IAnd(bits, word(kInfinity));
  const Value magnitude = b.Emit(Op::kSelect, {b.IEq(exponent, word(0)), word(0), b.IAnd(bits, word(~kSign))});
  Value bias = b.Emit(Op::kSelect, {b.IEq(exponent, word(0)), word(0), word(HighExponent(kExtraBias))});
  bias = b.Emit(Op::kSelect, {b.IEq(exponent, word(kInfinity)), word(HighExponent(2047 - 255)), bias});
  const Value high = b.IAdd(b.UShr(magnitude, word(3)), bias);
  const Value low = b.Shl(magnitude, word(29));
  return b.Construct(kI32.WithLanes(2), low, b.IOr(high, b.IAnd(bits, word(kSign))));
}

class Doubles final : public FloatToF32 {
 public:
  ScalarSet scalars() const override { return {kF64}; }

  Value Lower(Builder& b, const WideInstruction& it) const override {
    if (it.op == Op::kPackDouble) return FromDoubleBits(b, it.operands[0]);
    return it.op == Op::kUnpackDouble ? ToDoubleBits(b, it.operands[0]) : Compute(b, it);
  }
};

}  // namespace

constexpr Pass passes::kLowerF64{
    .name = "lower-f64",
    .summary = "Computes f64 in f32, which loses range and precision.",
    .details =
        "Buffers, bitcasts and `pack_double` still have the bits of doubles: they are converted, to nearest even and "
        "with zero for an f32's denormals. Inputs and outputs become f32.",
    .changes_results = true,
    .example = {.shader = R"(%in = var input f32 @location(0)
%out = var output f32 @location(0)
entry vertex function {
  %x = load f32 %in
  %wide = fconvert f64 %x
  %third = fdiv f64 %wide, 3.0
  %y = fconvert f32 %third
  store %out, %y
})"},
    .run = [](PassContext& context) { return LowerWidth(context, Doubles()); },
};

}  // namespace irpass
