// Shaders add a tiny bias before a reciprocal to avoid dividing by zero. A host that reassociates or narrows can round
// the bias away, so the addition is pinned.
//
//   1.0 / (x + 1e-8)  ->  1.0 / precise(x + 1e-8)
#include <irpass/ir/soft_float.h>
#include <irpass/passes/builtin.h>
#include <irpass/passes/precision.h>

#include "lower/value_flow.h"

namespace irpass {
namespace {

SoftFloat FloatOf(const Shader& shader, Value constant) {
  return {shader.TypeOf(constant).bits(), shader.BitsOf(constant)};
}

bool IsBias(const Shader& shader, Value value, double limit) {
  if (shader.OpOf(value) != Op::kConstant || !shader.TypeOf(value).IsFloat()) return false;
  const SoftFloat size = FloatOf(shader, value).Abs();
  return !size.IsZero() && std::is_lteq(size <=> SoftFloat::FromDouble(size.width(), limit));
}

bool HasNegativeLane(const Shader& shader, Value value) {
  const auto negative = [&](Value lane) {
    return shader.OpOf(lane) == Op::kConstant && FloatOf(shader, lane).negative();
  };
  if (shader.OpOf(value) != Op::kComposite) return negative(value);
  bool found = false;
  for (const Value lane : shader.Operands(value)) found |= negative(lane);
  return found;
}

// The operand that must not be zero, if there is one.
Value Divisor(const Shader& shader, Value value) {
  switch (shader.OpOf(value)) {
    case Op::kFDiv:
    case Op::kFRem:
    case Op::kFMod:
      return shader.Operand(value, 1);
    case Op::kInverseSqrt:
    case Op::kLog:
    case Op::kLog2:
      return shader.Operand(value, 0);
    case Op::kPow:
      return HasNegativeLane(shader, shader.Operand(value, 1)) ? shader.Operand(value, 0) : Value();
    default:
      return {};
  }
}

// The lanes in which an instruction adds or subtracts a bias.
Scalars BiasedLanes(const Shader& shader, Value value, const ValueMap<Scalars>& biases) {
  switch (shader.OpOf(value)) {
    case Op::kFAdd:
    case Op::kFSub:
      return biases.Get(shader.Operand(value, 0)) | biases.Get(shader.Operand(value, 1));
    case Op::kFma:
      return biases.Get(shader.Operand(value, 2));
    default:
      return 0;
  }
}

PassResult ForcePrecise(PassContext& context) {
  Shader& shader = context.shader();
  const double limit = context.argument("max-bias").real();
  ValueMap<Scalars> biases(shader);
  ValueMap<Scalars> divisors(shader);
  bool has_bias = false;
  for (uint32_t index = 0; index < shader.value_count(); ++index) {
    if (!IsBias(shader, Value(index), limit)) continue;
    biases[Value(index)] = 1;
    has_bias = true;
  }
  if (!has_bias) return false;

  // 1 / sqrt(x) is an inverse square root, spelled out.
  const ValueFlow flow(shader, Op::kSqrt);
  for (const Value value : shader.Code()) {
    if (const Value divisor = Divisor(shader, value)) divisors[divisor] = flow.AllOf(divisor);
  }
  flow.SpreadForward(biases);
  flow.SpreadBackward(divisors);
  return ForEachInstruction(shader, [&](Builder& /*b*/, Value value) {
    return (BiasedLanes(shader, value, biases) & divisors.Get(value)) != 0 && MakePrecise(shader, value);
  });
}

constexpr std::array kParameters = {Parameter{
    .key = "max-bias",
    .type = ParameterType::kFloat,
    .description = "The largest magnitude of a constant that counts as a bias.",
    .default_value = "0.125",
}};

constexpr std::array kPrerequisites = {&passes::kPromoteVariables, &passes::kSimplify};

constexpr std::string_view kExample = R"(
%in = var input f32 @location(0)
%out = var output f32 @location(0)
entry vertex function {
  %x = load f32 %in
  %sum = fadd f32 %x, 1e-8
  %y = fdiv f32 1.0, %sum
  store %out, %y
})";

}  // namespace

constexpr Pass passes::kForcePrecise{
    .name = "force-precise",
    .summary = "Marks precise each addition of a tiny constant that guards a division.",
    .details =
        "Finds an addition, subtraction or multiply-add of a bias whose result reaches a divisor, an inverse square "
        "root, a logarithm or a negative power. Both the bias and the sum are followed lane by lane through variables, "
        "calls, composites, selects, conversions, negation, `abs` and `sqrt`. The sum loses relaxed precision too.",
    .parameters = kParameters,
    .prerequisites = kPrerequisites,
    .example = {.shader = kExample},
    .run = ForcePrecise,
};

}  // namespace irpass
