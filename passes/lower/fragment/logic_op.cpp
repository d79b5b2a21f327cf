// For a host without logic ops.
#include <irpass/passes/argument_values.h>
#include <irpass/passes/builtin.h>

#include "lower/examples.h"
#include "lower/fragment/destination.h"

namespace irpass {
namespace {

// Numbered as Vulkan's are, an op is its truth table.
Value Apply(Builder& b, Value op, Value source, Value destination) {
  Shader& shader = b.shader();
  const std::array sources = {source, b.INot(source)};
  const std::array destinations = {destination, b.INot(destination)};
  Value result = shader.Zero(kIntegerColour);
  for (uint32_t row = 0; row < 4; ++row) {
    if (((shader.SplatBits(op).value_or(15) >> row) & 1) == 0) continue;
    Value term = b.IAnd(sources[row / 2], destinations[row % 2]);
    if (!shader.IsConstant(op))
      term = b.IAnd(term, b.Splat(b.INeg(b.IAnd(b.UShr(op, shader.Int(row)), shader.Int(1))), kMaxLanes));
    result = b.IOr(result, term);
  }
  return result;
}

PassResult LogicOp(PassContext& context) {
  return CombineWithDestination(context, [&](Builder& b, const Colours& colours, Value destination) -> Result<Value> {
    const bool is_unorm = colours.kind == ScalarKind::kFloat;
    if (const Status status = CheckArguments(context, {"bits"}, 1, is_unorm ? 16 : 32); !status) return status.error();
    const auto arguments = LoadArguments(b, context, "op", "bits");
    if (!arguments) return arguments.error();
    const auto [op, bits] = *arguments;
    const Value unused = b.ISub(b.shader().Constant(kIntegerColour, 32), bits);
    const Value largest =
        is_unorm ? b.UToF(kFloatColour, b.UShr(b.shader().Constant(kIntegerColour, ~0U), unused)) : Value();
    const auto bits_of = [&](Value colour) {
      return is_unorm ? b.FToU(kIntegerColour, b.RoundEven(b.FMul(Saturate(b, colour), largest))) : colour;
    };
    const Value source = bits_of(colours.sources[0]);
    const Value at_top = b.Shl(Apply(b, op, source, bits_of(destination)), unused);
    const Value result = colours.kind == ScalarKind::kSignedInt ? b.SShr(at_top, unused) : b.UShr(at_top, unused);
    return is_unorm ? b.FDiv(b.UToF(kFloatColour, result), largest) : result;
  });
}

constexpr auto kOps = std::to_array<std::string_view>({"clear", "and", "and_reverse", "copy", "and_inverted", "no_op",
                                                       "xor", "or", "nor", "equivalent", "invert", "or_reverse",
                                                       "copy_inverted", "or_inverted", "nand", "set"});

constexpr auto kParameters = WithDestination(std::array{
    Parameter{.key = "op",
              .type = ParameterType::kChoice,
              .description = "As Vulkan names it.",
              .choices = kOps,
              .dynamic = true},
    Parameter{.key = "bits",
              .type = ParameterType::kInteger,
              .description = "The widths of the target's channels.",
              .default_value = "8",
              .lanes = 4,
              .dynamic = true},
});

}  // namespace

constexpr Pass passes::kLogicOp{
    .name = "logic-op",
    .summary = "Combines the bits of a colour with those of its target, in the shader.",
    .details = "The target of a float colour is taken to be UNORM. The host must order overlapping fragments.",
    .parameters = kParameters,
    .changes_results = true,
    .example = {.arguments = "set=3,binding=29,op=xor", .shader = kColourExample},
    .run = LogicOp,
};

}  // namespace irpass
