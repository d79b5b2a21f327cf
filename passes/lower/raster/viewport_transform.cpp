// For a guest viewport that the host's cannot express, or one that is turned off.
#include <irpass/passes/argument_values.h>
#include <irpass/passes/builtin.h>

#include "lower/examples.h"
#include "lower/raster/position.h"

namespace irpass {
namespace {

PassResult ViewportTransform(PassContext& context) {
  return EditPosition(context, [&](Builder& b, Value position) -> Result<Value> {
    const auto arguments = LoadArguments(b, context, "scale", "offset");
    if (!arguments) return arguments.error();
    const auto [scale, offset] = *arguments;
    const Value w = b.Extract(position, 3);
    const Value scaled = b.FMul(b.Shuffle(position, position, {0, 1, 2}, 3), scale);
    return b.Construct(kF32.WithLanes(4), b.FAdd(scaled, b.FScale(offset, w)), w);
  });
}

constexpr std::array kParameters = {
    Parameter{.key = "scale",
              .type = ParameterType::kFloat,
              .description = "For x, y and z.",
              .default_value = "1",
              .lanes = 3,
              .dynamic = true},
    Parameter{.key = "offset",
              .type = ParameterType::kFloat,
              .description = "Added after the division by w.",
              .default_value = "0",
              .lanes = 3,
              .dynamic = true},
};

}  // namespace

constexpr Pass passes::kViewportTransform{
    .name = "viewport-transform",
    .summary = "Scales and moves Position, as a viewport does: xyz * scale + offset * w.",
    .details =
        "For a shader that gives pixels of a target W by H, the scale is 2/W:2/H:1 and the offset -1:-1:0. The host "
        "clips afterwards.",
    .parameters = kParameters,
    .changes_results = true,
    .example = {.arguments = "scale=uniform:3:31:0,offset=-1:-1:0", .shader = kPositionExample},
    .run = ViewportTransform,
};

}  // namespace irpass
