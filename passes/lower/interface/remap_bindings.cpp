// For a host whose layout is not the shader's.
#include <irpass/passes/argument_values.h>
#include <irpass/passes/builtin.h>

#include <charconv>
#include <map>

namespace irpass {
namespace {

// From BINDING or SET:BINDING.
std::optional<Descriptor> ParsePlace(std::string_view text, uint32_t set) {
  Descriptor place{.set = set};
  const char* end = text.data() + text.size();
  std::from_chars_result parsed = std::from_chars(text.data(), end, place.binding);
  if (parsed.ec == std::errc{} && parsed.ptr != end && *parsed.ptr == ':') {
    place.set = place.binding;
    parsed = std::from_chars(parsed.ptr + 1, end, place.binding);
  }
  return parsed.ec == std::errc{} && parsed.ptr == end ? std::optional(place) : std::nullopt;
}

Status CheckPlace(std::string_view text) { return ParsePlace(text, 0) ? Status() : Error{"BINDING or SET:BINDING"}; }

Descriptor Remap(const PassContext& context, Descriptor from) {
  if (int64_t{from.set} != context.argument("set").integer()) return from;
  const int64_t to_set = context.argument("to-set").integer();
  const Descriptor shifted{to_set < 0 ? from.set : static_cast<uint32_t>(to_set),
                           from.binding + static_cast<uint32_t>(context.argument("shift").integer())};
  const PassArgument* argument = NumberedArgument(context, from.binding);
  return argument != nullptr ? ParsePlace(argument->text, shifted.set).value_or(shifted) : shifted;
}

PassResult RemapBindings(PassContext& context) {
  if (const Status status = CheckArguments(context, {"set", "shift"}, 0, INT32_MAX); !status) return status.error();
  if (const Status status = CheckArguments(context, {"to-set"}, -1, INT32_MAX); !status) return status.error();
  Shader& shader = context.shader();
  std::map<Descriptor, Descriptor> origins;
  bool changed = false;
  for (const Value global : shader.Globals()) {
    const std::optional<uint32_t> binding = shader.Find(global, Decoration::kBinding);
    if (!binding) continue;
    const Descriptor from{shader.Find(global, Decoration::kDescriptorSet).value_or(0), *binding};
    const Descriptor to = Remap(context, from);
    if (origins.try_emplace(to, from).first->second != from)
      return Error{"two resources would be at set " + std::to_string(to.set) + ", binding " +
                   std::to_string(to.binding)};
    if (to == from) continue;
    const AttributeList in_set = shader.With(shader.AttributesOf(global), {Decoration::kDescriptorSet, to.set});
    shader.SetAttributes(global, shader.With(in_set, {Decoration::kBinding, to.binding}));
    changed = true;
  }
  if (std::optional<DxbcOrigin>& origin = shader.info().dxbc; origin && changed) {
    for (RegisterBinding& bound : origin->bindings) bound.descriptor = Remap(context, bound.descriptor);
  }
  return changed;
}

constexpr std::array kParameters = {
    Parameter{.key = Parameter::kNumbered,
              .type = ParameterType::kText,
              .description = "Where binding N goes: `BINDING` or `SET:BINDING`.",
              .check = CheckPlace},
    Parameter{.key = "set",
              .type = ParameterType::kInteger,
              .description = "The set whose resources move.",
              .default_value = "0"},
    Parameter{.key = "to-set",
              .type = ParameterType::kInteger,
              .description = "The set that they go to, or -1 for the same.",
              .default_value = "-1"},
    Parameter{.key = "shift",
              .type = ParameterType::kInteger,
              .description = "Added to the bindings that are not named.",
              .default_value = "0"},
};

constexpr std::string_view kExample = R"(
%sampler = var uniform_constant sampler @set(0) @binding(0)
entry compute function {
})";

}  // namespace

constexpr Pass passes::kRemapBindings{
    .name = "remap-bindings",
    .summary = "Moves the resources of one set to other bindings and sets.",
    .details =
        "All move at once, so two may swap. It is an error if two that were apart meet. DXBC input keeps its "
        "registers.",
    .parameters = kParameters,
    .changes_results = true,
    .example = {.arguments = "0=5:1,shift=16", .shader = kExample},
    .run = RemapBindings,
};

}  // namespace irpass
