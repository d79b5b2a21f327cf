// For a target whose format the host lacks, or has bound as another.
#include <irpass/passes/argument_values.h>
#include <irpass/passes/builtin.h>

#include "lower/examples.h"
#include "lower/fragment/colours.h"

namespace irpass {
namespace {

Value Convert(Builder& b, Value colour, uint32_t conversion) {
  const auto number = [&](double value) { return b.shader().Float(kFloatColour, value); };
  if (conversion == 0) return colour;
  if (conversion == 5) return b.Emit(Op::kSelect, {b.IsNan(colour), number(0), colour});
  const Value x = Saturate(b, colour);
  if (conversion == 4) return x;
  if (conversion == 3) return b.Emit(Op::kFDiv, {b.RoundEven(b.FMul(x, number(255))), number(255)});
  // sRGB is a line near zero, and a power above that.
  const bool encodes = conversion == 1;
  const Value is_low = b.FLe(x, number(encodes ? 0.0031308 : 0.04045));
  const Value low = b.FMul(x, number(encodes ? 12.92 : 1 / 12.92));
  const Value high =
      encodes ? b.Emit(Op::kFma,
                       {b.Emit(Op::kPow, {b.FMax(x, number(0.003)), number(1 / 2.4)}), number(1.055), number(-0.055)})
              : b.Emit(Op::kPow, {b.Emit(Op::kFma, {x, number(1 / 1.055), number(0.055 / 1.055)}), number(2.4)});
  return b.Shuffle(b.Select(is_low, low, high), colour, {0, 1, 2, 7}, kMaxLanes);
}

constexpr auto kConversions =
    std::to_array<std::string_view>({"none", "to_srgb", "from_srgb", "unorm8", "saturate", "nan_to_zero"});

PassResult ConvertOutputs(PassContext& context) {
  return EditColours(context,
                     [](Builder& b, Value colour, ScalarKind kind, const PassArgument& argument) -> Result<Value> {
                       if (kind != ScalarKind::kFloat)
                         return Error{"the colour at location " + std::to_string(argument.number) + " is not a float"};
                       const auto conversion = LoadArgument(b, argument);
                       if (!conversion) return conversion.error();
                       return SelectChoice(b, *conversion, kConversions.size(),
                                           [&](uint32_t choice) { return Convert(b, colour, choice); });
                     });
}

constexpr std::array kParameters = {
    Parameter{.key = Parameter::kNumbered,
              .type = ParameterType::kChoice,
              .description = "The conversion at location N.",
              .choices = kConversions,
              .dynamic = true},
};

}  // namespace

constexpr Pass passes::kConvertOutputs{
    .name = "convert-outputs",
    .summary = "Converts a fragment shader's colours to or from sRGB, or limits them as a target would.",
    .details = "sRGB leaves alpha as it is. `unorm8` rounds to 256 levels. All but `none` turn a NaN into 0.",
    .parameters = kParameters,
    .changes_results = true,
    .example = {.arguments = "0=to_srgb", .shader = kColourExample},
    .run = ConvertOutputs,
};

}  // namespace irpass
