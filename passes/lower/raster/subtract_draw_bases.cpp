// Vulkan's vertex and instance indices include the draw's first vertex and instance. Many guests' do not.
#include <irpass/passes/builtin.h>
#include <irpass/passes/interface_rewrite.h>

namespace irpass {
namespace {

PassResult SubtractDrawBases(PassContext& context) {
  const auto is_chosen = [&](const Slot& slot) {
    if (context.view().info().dxbc) return false;
    return (slot.builtin == BuiltIn::kVertexIndex && context.argument("vertex").integer() != 0) ||
           (slot.builtin == BuiltIn::kInstanceIndex && context.argument("instance").integer() != 0);
  };
  return RewriteInputs(context, Stage::kVertex, is_chosen, [](Builder& b, const Interface& inputs, const Slot& slot) {
    const Value index = b.Load(RequireTwin(b.shader(), inputs.function, slot));
    const BuiltIn base = slot.builtin == BuiltIn::kVertexIndex ? BuiltIn::kBaseVertex : BuiltIn::kBaseInstance;
    return b.ISub(index, LoadBuiltIn(b, inputs.function, base));
  });
}

constexpr std::array kParameters = {
    Parameter{.key = "vertex", .description = "From VertexIndex.", .default_value = "true"},
    Parameter{.key = "instance", .description = "From InstanceIndex.", .default_value = "true"},
};

constexpr std::string_view kExample = R"(
%in = var input i32 @builtin(vertex_index)
%out = var output i32 @location(0)
entry vertex function {
  %i = load i32 %in
  store %out, %i
})";

}  // namespace

constexpr Pass passes::kSubtractDrawBases{
    .name = "subtract-draw-bases",
    .summary = "Makes the vertex and instance indices count from zero in each draw.",
    .details =
        "A shader from DXBC does so already, and is left as it is. If the host has no BaseVertex and BaseInstance, run "
        "`supply-draw-parameters` afterwards.",
    .parameters = kParameters,
    .changes_results = true,
    .example = {.shader = kExample},
    .run = SubtractDrawBases,
};

}  // namespace irpass
