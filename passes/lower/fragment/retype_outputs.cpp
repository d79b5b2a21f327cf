// Guests write any bits to any target. Hosts want the output's type to be the target's.
#include <irpass/passes/builtin.h>

#include <utility>

#include "lower/examples.h"
#include "lower/fragment/colours.h"

namespace irpass {
namespace {

PassResult RetypeOutputs(PassContext& context) {
  constexpr std::array kKinds = {ScalarKind::kFloat, ScalarKind::kInt, ScalarKind::kSignedInt};
  return EditColours(context, [&](Builder& b, Value colour, ScalarKind& kind, const PassArgument& argument) {
    const ScalarKind from = std::exchange(kind, kKinds[static_cast<size_t>(argument.integer())]);
    const Type type = kind == ScalarKind::kFloat ? kFloatColour : kIntegerColour;
    if (b.shader().TypeOf(colour) == type) return colour;
    if (context.argument("numeric").integer() == 0) return b.Bitcast(type, colour);
    if (type.IsFloat()) return b.Emit(from == ScalarKind::kInt ? Op::kUToF : Op::kSToF, type, {colour});
    return b.Emit(kind == ScalarKind::kInt ? Op::kFToUSat : Op::kFToSSat, type, {colour});
  });
}

constexpr auto kTypes = std::to_array<std::string_view>({"float", "uint", "sint"});

constexpr std::array kParameters = {
    Parameter{.key = Parameter::kNumbered,
              .type = ParameterType::kChoice,
              .description = "The type at location N.",
              .choices = kTypes},
    Parameter{.key = "numeric",
              .description = "Keep the value between floats and integers, as far as it fits, and not the bits.",
              .default_value = "false"},
};

}  // namespace

constexpr Pass passes::kRetypeOutputs{
    .name = "retype-outputs",
    .summary = "Gives a fragment shader's colours the types of their targets.",
    .parameters = kParameters,
    .changes_results = true,
    .example = {.arguments = "0=uint", .shader = kColourExample},
    .run = RetypeOutputs,
};

}  // namespace irpass
