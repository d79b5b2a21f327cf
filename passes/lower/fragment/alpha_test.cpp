// Vulkan and Direct3D 10 have no alpha test.
#include <irpass/passes/argument_values.h>
#include <irpass/passes/builtin.h>

#include "lower/examples.h"
#include "lower/fragment/colours.h"

namespace irpass {
namespace {

// Numbered as Vulkan's comparisons are, a function has a bit for each outcome that passes.
constexpr uint32_t kLess = 1;
constexpr uint32_t kEqual = 2;
constexpr uint32_t kGreater = 4;
constexpr uint32_t kNotEqual = kLess | kGreater;
constexpr uint32_t kAlways = kNotEqual | kEqual;

PassResult AlphaTest(PassContext& context) {
  const bool nan_is_unequal = context.argument("nan-is-unequal").integer() != 0;
  return AtFinalAlpha(context, [&](Builder& b, Value /*function*/, Value alpha) -> Status {
    Shader& shader = b.shader();
    const auto arguments = LoadArguments(b, context, "func", "ref");
    if (!arguments) return arguments.error();
    const auto [function, reference] = *arguments;
    Value passes;
    if (const std::optional<uint64_t> known = shader.SplatBits(function)) {
      const std::array tests = {Op::kFLt, Op::kFEq, Op::kFLe, Op::kFGt, nan_is_unequal ? Op::kFNeU : Op::kFNe,
                                Op::kFGe};
      if (*known == kAlways) return {};
      passes = *known == 0 ? shader.Bool(false) : b.Emit(tests[*known - 1], {alpha, reference});
    } else {
      Value needed = shader.Int(nan_is_unequal ? kNotEqual : kAlways);
      for (const auto& [op, bit] :
           {std::pair(Op::kFLt, kLess), std::pair(Op::kFEq, kEqual), std::pair(Op::kFGt, kGreater)}) {
        const Value holds = b.Emit(op, {alpha, reference});
        needed = b.Select(holds, shader.Int(bit), needed);
      }
      passes = b.IEq(b.IAnd(function, needed), needed);
    }
    b.If(b.Not(passes), [&] { b.Kill(); });
    return {};
  });
}

constexpr auto kFunctions = std::to_array<std::string_view>(
    {"never", "less", "equal", "less_equal", "greater", "not_equal", "greater_equal", "always"});

constexpr std::array kParameters = {
    Parameter{.key = "func",
              .type = ParameterType::kChoice,
              .description = "What must hold between alpha and the reference.",
              .choices = kFunctions,
              .dynamic = true},
    Parameter{.key = "ref",
              .type = ParameterType::kFloat,
              .description = "The reference.",
              .default_value = "0",
              .dynamic = true},
    Parameter{.key = "nan-is-unequal", .description = "Whether a NaN passes `not_equal`.", .default_value = "true"},
};

}  // namespace

constexpr Pass passes::kAlphaTest{
    .name = "alpha-test",
    .summary = "Discards the fragment unless the final alpha of location 0 passes a comparison.",
    .details =
        "A NaN passes only `always` and `not_equal`. There is no test if the colour is an integer, or the shader never "
        "writes its alpha.",
    .parameters = kParameters,
    .changes_results = true,
    .example = {.arguments = "func=greater,ref=0.5", .shader = kColourExample},
    .run = AlphaTest,
};

}  // namespace irpass
