#include <irpass/plugin.h>

namespace {

using namespace irpass;

// Some guests define the square root of a negative number, which a host leaves undefined.
//
//   sqrt(x)  ->  sqrt(nmax(x, minimum))
PassResult ClampSqrt(PassContext& context) {
  Shader& shader = context.shader();
  const double minimum = context.argument("minimum").real();
  return ForEachInstruction(shader, [&](Builder& b, Value value) {
    if (shader.OpOf(value) != Op::kSqrt) return false;
    const Value bound = shader.Float(shader.TypeOf(value), minimum);
    shader.SetOperand(value, 0, b.NMax(shader.Operand(value, 0), bound));
    return true;
  });
}

constexpr std::array kClampSqrtParameters = {
    Parameter{
        .key = "minimum", .type = ParameterType::kFloat, .description = "The least operand.", .default_value = "0"},
};

constexpr Pass kClampSqrt{
    .name = "clamp-sqrt",
    .summary = "Keeps the operand of each square root from being negative.",
    .parameters = kClampSqrtParameters,
    .changes_results = true,
    .run = ClampSqrt,
};

}  // namespace

IRPASS_PLUGIN(&kClampSqrt)
