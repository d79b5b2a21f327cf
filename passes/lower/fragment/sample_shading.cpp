// Direct3D and Metal have no state that runs a shader for each sample.
#include <irpass/passes/builtin.h>
#include <irpass/passes/interface_rewrite.h>

#include "lower/examples.h"

namespace irpass {
namespace {

PassResult SampleShading(PassContext& context) {
  Shader& shader = context.shader();
  const auto interfaces = FindInterfaces(shader, Stage::kFragment, Storage::kInput, Slots::kAll);
  if (!interfaces) return interfaces.error();
  std::vector<Slot> slots;
  std::vector<Value> variables;
  for (const Interface& inputs : *interfaces) {
    for (const Slot& slot : inputs.slots) {
      const bool varies =
          slot.builtin ? slot.builtin == BuiltIn::kFragCoord : !slot.is_per_vertex && slot.type.IsFloat();
      if (!varies || shader.Find(slot.attributes, Decoration::kFlat) ||
          shader.Find(slot.attributes, Decoration::kSample))
        continue;
      slots.push_back(slot);
      variables.push_back(slot.variable);
    }
  }
  if (const Status status = Isolate(context, Stage::kFragment, variables); !status) return status.error();
  for (const Slot& slot : slots) {
    RemoveAttribute(shader, slot, Decoration::kCentroid);
    SetAttribute(shader, slot, {Decoration::kSample});
  }
  return !slots.empty();
}

}  // namespace

constexpr Pass passes::kSampleShading{
    .name = "sample-shading",
    .summary = "Interpolates a fragment shader's inputs, and FragCoord, at each sample.",
    .details = "The device then runs it for each sample. A shader with no such input is left as it is.",
    .changes_results = true,
    .example = {.shader = kColourExample},
    .run = SampleShading,
};

}  // namespace irpass
