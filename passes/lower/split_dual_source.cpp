// For a host that takes the second blend colour from target 1, or has no dual-source blending.
//
//   location 0 @blend_src(0), location 0 @blend_src(1)  ->  location 0, location 1
#include <irpass/passes/builtin.h>
#include <irpass/passes/interface.h>

#include <algorithm>

namespace irpass {
namespace {

PassResult SplitDualSource(PassContext& context) {
  Shader& shader = context.shader();
  const Result<std::vector<Interface>> interfaces = FindInterfaces(shader, Stage::kFragment, Storage::kOutput);
  if (!interfaces) return interfaces.error();
  const auto is_second = [&](const Slot& slot) { return shader.Find(slot.variable, Decoration::kIndex) == 1U; };
  for (const Interface& outputs : *interfaces) {
    const auto taken = std::ranges::find(outputs.slots, 1U, &Slot::location);
    if (taken != outputs.slots.end() && std::ranges::any_of(outputs.slots, is_second)) {
      return Error{DescribeSlot(shader, *taken) + " is in the way of the second blend colour"};
    }
  }
  bool changed = false;
  for (const Interface& outputs : *interfaces) {
    for (const Slot& slot : outputs.slots) {
      if (!shader.Find(slot.variable, Decoration::kIndex)) continue;
      const AttributeList attributes = shader.Without(shader.AttributesOf(slot.variable), Decoration::kIndex);
      shader.SetAttributes(slot.variable,
                           is_second(slot) ? shader.With(attributes, {Decoration::kLocation, 1}) : attributes);
      changed = true;
    }
  }
  return changed;
}

constexpr std::string_view kExample = R"(
%colour = var output f32x4 @location(0) @blend_src(0)
%factor = var output f32x4 @location(0) @blend_src(1)
entry fragment function {
  store %colour, 1.0
  store %factor, 0.5
})";

}  // namespace

constexpr Pass passes::kSplitDualSource{
    .name = "split-dual-source",
    .summary = "Moves the second blend colour of a fragment shader to location 1.",
    .details = "The reverse of `dual-source-blend`. It is an error if another output is at location 1.",
    .changes_results = true,
    .example = {.shader = kExample},
    .run = SplitDualSource,
};

}  // namespace irpass
