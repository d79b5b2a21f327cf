// An f16 is held in the f32 of the same value. An f32 has over twice its digits, so a sum, product, quotient or root
// that is rounded a second time is still the correctly rounded one.
#include <irpass/passes/builtin.h>
#include <llvm/ADT/SmallVector.h>

#include "float_widths.h"

#include <limits>

namespace irpass {
namespace {

// To nearest even, with denormals. `quantize_to_f16` would flush those, and may round either way.
Value RoundToHalf(Builder& b, Value x) {
  Shader& shader = b.shader();
  const Type type = shader.TypeOf(x);
  if (type.IsDescribed()) {
    llvm::SmallVector<Value, kMaxLanes> columns;
    for (uint32_t at = 0; at < shader.ElementCount(type); ++at) columns.push_back(RoundToHalf(b, b.Extract(x, at)));
    return b.Construct(type, columns);
  }
  b.SetFlags(b.flags() & Flags::kKeepSpecials);
  const Type ints = kI32.WithLanes(type.lanes());
  const auto biased = [&](int exponent) { return shader.Constant(ints, static_cast<uint64_t>(127 + exponent) << 23); };
  const Value exponent =
      b.Emit(Op::kUClamp, {b.Emit(Op::kIAnd, {b.Bitcast(ints, x), biased(128)}), biased(-14), biased(16)});
  const Value last_place = b.ISub(exponent, shader.Constant(ints, 10 << 23));
  const Value places = b.RoundEven(b.FMul(x, b.Bitcast(type, b.ISub(biased(127), last_place))));
  const Value rounded = b.FMul(places, b.Bitcast(type, last_place));
  const Value infinite = b.FMul(x, shader.Float(type, std::numeric_limits<double>::infinity()));
  return b.Select(b.FGe(b.FAbs(rounded), shader.Float(type, 65536)), infinite, rounded);
}

// Whether halves give a half.
bool IsExact(Op op) {
  // clang-format off
  switch (op) {
    using enum Op;
    case kFNeg: case kFAbs: case kFSign: case kFMin: case kFMax: case kFClamp: case kNMin: case kNMax: case kNClamp:
    case kFloor: case kCeil: case kTrunc: case kRound: case kRoundEven: case kStep: case kFaceForward:
    case kExtractDynamic: case kInsertDynamic: return true;
    default: return false;
  }
  // clang-format on
}

bool IsUnpackedHalf(const Shader& shader, Value value) {
  if (shader.OpOf(value) == Op::kExtract) value = shader.Operand(value, 0);
  return shader.OpOf(value) == Op::kUnpackHalf2x16;
}

class Halves final : public FloatToF32 {
 public:
  ScalarSet scalars() const override { return {kF16}; }
  Value FromInterface(Builder& b, Value value, Type /*type*/) const override { return RoundToHalf(b, value); }

  Value Lower(Builder& b, const WideInstruction& it) const override {
    const Shader& shader = b.shader();
    b.SetFlags(Without(b.flags(), Flags::kRelaxed));
    const Value result = Compute(b, it);
    const Type column = shader.KindOf(it.type) == TypeKind::kMatrix ? shader.ElementType(it.type, 0) : it.type;
    const bool may_need_rounding = result && scalars().Contains(column) && !IsExact(it.op);
    return may_need_rounding && !IsUnpackedHalf(shader, result) ? RoundToHalf(b, result) : result;
  }
};

}  // namespace

constexpr Pass passes::kLowerF16{
    .name = "lower-f16",
    .summary = "Computes f16 in f32, and rounds each result to the nearest half.",
    .details =
        "Sums, products, quotients and conversions keep their bits. An op of several steps, such as `dot`, is rounded "
        "only once, as Vulkan allows. Memory is treated as by `lower-small-integers`.",
    .changes_results = true,
    .example = {.shader = R"(%in = var input f16 @location(0)
%out = var output f16 @location(0)
entry vertex function {
  %x = load f16 %in
  store %out, %x
})"},
    .run = [](PassContext& context) { return LowerWidth(context, Halves()); },
};

}  // namespace irpass
