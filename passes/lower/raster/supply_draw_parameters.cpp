// For a host without shaderDrawParameters.
#include <irpass/passes/argument_values.h>
#include <irpass/passes/builtin.h>
#include <irpass/passes/capabilities.h>
#include <irpass/passes/interface_rewrite.h>

namespace irpass {
namespace {

std::string_view KeyOf(const Slot& slot) {
  if (slot.builtin == BuiltIn::kBaseVertex) return "base-vertex";
  if (slot.builtin == BuiltIn::kBaseInstance) return "base-instance";
  return slot.builtin == BuiltIn::kDrawIndex ? "draw-index" : "";
}

PassResult SupplyDrawParameters(PassContext& context) {
  const auto load = [&](Builder& b, const Interface& /*inputs*/, const Slot& slot) {
    return LoadArgument(b, context.argument(KeyOf(slot)));
  };
  const auto supplied =
      RewriteInputs(context, Stage::kVertex, [](const Slot& slot) { return !KeyOf(slot).empty(); }, load);
  if (!supplied) return supplied.error();
  return DropCapability(context.shader(), Capability::kDrawParameters, "SPV_KHR_shader_draw_parameters") || *supplied;
}

constexpr std::array kParameters = {
    Parameter{.key = "base-vertex",
              .type = ParameterType::kInteger,
              .description = "The first vertex, or what is added to indices.",
              .default_value = "0",
              .dynamic = true},
    Parameter{.key = "base-instance",
              .type = ParameterType::kInteger,
              .description = "The first instance.",
              .default_value = "0",
              .dynamic = true},
    Parameter{.key = "draw-index",
              .type = ParameterType::kInteger,
              .description = "The number of the draw in a multi-draw.",
              .default_value = "0",
              .dynamic = true},
};

constexpr std::string_view kExample = R"(
%in = var input i32 @builtin(base_vertex)
%out = var output i32 @location(0)
entry vertex function {
  %i = load i32 %in
  store %out, %i
})";

}  // namespace

constexpr Pass passes::kSupplyDrawParameters{
    .name = "supply-draw-parameters",
    .summary = "Replaces BaseVertex, BaseInstance and DrawIndex by values that the host supplies.",
    .parameters = kParameters,
    .changes_results = true,
    .example = {.arguments = "base-vertex=uniform:3:31:0", .shader = kExample},
    .run = SupplyDrawParameters,
};

}  // namespace irpass
