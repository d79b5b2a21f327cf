// For a target whose channels the host has only in another order.
#include <irpass/passes/builtin.h>

#include "lower/examples.h"
#include "lower/fragment/colours.h"

namespace irpass {
namespace {

constexpr std::string_view kLetters = "rgba01";

PassResult SwizzleOutputs(PassContext& context) {
  return EditColours(context, [](Builder& b, Value colour, ScalarKind kind, const PassArgument& argument) {
    Shader& shader = b.shader();
    const Value one = kind == ScalarKind::kFloat ? shader.Float(kF32, 1) : shader.Int(1);
    const Value zero = shader.Zero(shader.TypeOf(one));
    Swizzle swizzle;
    for (uint32_t lane = 0; lane < kMaxLanes; ++lane)
      swizzle.Set(lane, static_cast<uint32_t>(kLetters.find(argument.text[lane])));
    return b.Shuffle(colour, shader.Composite(shader.TypeOf(one).WithLanes(2), std::array{zero, one}), swizzle,
                     kMaxLanes);
  });
}

Status CheckSwizzle(std::string_view text) {
  if (text.size() == kMaxLanes && text.find_first_not_of(kLetters) == std::string_view::npos) return {};
  return Error{"four of r, g, b, a, 0 and 1"};
}

constexpr std::array kParameters = {
    Parameter{.key = Parameter::kNumbered,
              .type = ParameterType::kText,
              .description = "For each channel at location N, the one that it takes: `r`, `g`, `b`, `a`, `0` or `1`.",
              .check = CheckSwizzle},
};

}  // namespace

constexpr Pass passes::kSwizzleOutputs{
    .name = "swizzle-outputs",
    .summary = "Reorders the channels of a fragment shader's colours.",
    .details =
        "Channels that the shader does not declare are (0, 0, 0, 1). A second blend source is treated as the first.",
    .parameters = kParameters,
    .changes_results = true,
    .example = {.arguments = "0=bgra", .shader = kColourExample},
    .run = SwizzleOutputs,
};

}  // namespace irpass
