// A constant that is known lets `-O` fold, unroll and drop code.
#include <irpass/passes/argument_values.h>
#include <irpass/passes/builtin.h>
#include <irpass/passes/specialize.h>

#include <cmath>

namespace irpass {
namespace {

// Arguments are doubles, which round larger integers.
Status CheckIntegersAreExact(const PassContext& context) {
  const Shader& shader = context.view();
  for (const Value global : shader.Globals()) {
    const std::optional<uint32_t> id = shader.Find(global, Decoration::kSpecId);
    const PassArgument* argument = id ? NumberedArgument(context, *id) : nullptr;
    if (argument != nullptr && shader.TypeOf(global) == kI64 && std::abs(argument->real()) >= 0x1p53) {
      return Error{"the value for specialization constant " + std::to_string(argument->number) +
                   " must be nearer to 0 than 2^53"};
    }
  }
  return {};
}

PassResult FreezeSpecialization(PassContext& context) {
  if (const Status status = CheckIntegersAreExact(context); !status) return status.error();
  const auto given = [&](uint32_t id) {
    const PassArgument* argument = NumberedArgument(context, id);
    return argument != nullptr ? std::optional(argument->real()) : std::nullopt;
  };
  return Specialize(context.shader(), given,
                    context.argument("all").integer() != 0 ? OtherConstants::kTakeDefaults : OtherConstants::kStay);
}

constexpr std::array kParameters = {
    Parameter{.key = Parameter::kNumbered,
              .type = ParameterType::kFloat,
              .description = "The value for id N. A bool is 0 or 1, and an integer must fit its type and 53 bits."},
    Parameter{.key = "all", .description = "The others take their defaults.", .default_value = "true"},
};

constexpr std::string_view kExample = R"(
%gain = spec f32 0.5 @spec_id(9)
%out = var output f32 @location(0)
entry vertex function {
  store %out, %gain
})";

}  // namespace

constexpr Pass passes::kFreezeSpecialization{
    .name = "freeze-specialization",
    .summary = "Turns specialization constants, and the expressions of them, into plain constants.",
    .parameters = kParameters,
    .changes_results = true,
    .example = {.arguments = "9=1", .shader = kExample},
    .run = FreezeSpecialization,
};

}  // namespace irpass
