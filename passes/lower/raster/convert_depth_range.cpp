// OpenGL and some consoles clip z to [-w, w]; Vulkan and Direct3D clip it to [0, w].
#include <irpass/passes/builtin.h>

#include "lower/examples.h"
#include "lower/raster/position.h"

namespace irpass {
namespace {

PassResult ConvertDepthRange(PassContext& context) {
  const bool to_zero_to_one = context.argument("to").integer() == 0;
  return EditPosition(context, [&](Builder& b, Value position) {
    const Value z = b.Extract(position, 2);
    const Value w = b.Extract(position, 3);
    return b.Insert(position,
                    to_zero_to_one ? b.FMul(b.FAdd(z, w), b.shader().Float(kF32, 0.5)) : b.FSub(b.FAdd(z, z), w), 2);
  });
}

constexpr auto kRanges = std::to_array<std::string_view>({"zero_to_one", "minus_one_to_one"});

constexpr std::array kParameters = {
    Parameter{.key = "to",
              .type = ParameterType::kChoice,
              .description = "The host's range. The shader has the other.",
              .default_value = "zero_to_one",
              .choices = kRanges},
};

}  // namespace

constexpr Pass passes::kConvertDepthRange{
    .name = "convert-depth-range",
    .summary = "Converts Position's z from the range -1 to 1 to the range 0 to 1, or back.",
    .details = "That is (z + w) / 2, or 2z - w. If the range is known only at run time, use `viewport-transform`.",
    .parameters = kParameters,
    .changes_results = true,
    .example = {.shader = kPositionExample},
    .run = ConvertDepthRange,
};

}  // namespace irpass
