// Guests choose flat shading by state, and hosts in the shader.
#include <irpass/passes/argument_values.h>
#include <irpass/passes/builtin.h>
#include <irpass/passes/interface_rewrite.h>
#include <irpass/passes/interface_uses.h>

#include "lower/examples.h"

namespace irpass {
namespace {

void MakeFlat(Shader& shader, const Slot& slot) {
  for (const Decoration kind : {Decoration::kNoPerspective, Decoration::kCentroid, Decoration::kSample})
    RemoveAttribute(shader, slot, kind);
  SetAttribute(shader, slot, {Decoration::kFlat});
}

// A member's attributes stand on the type of its block, which two inputs may have.
bool IsSameMember(const Shader& shader, const Slot& a, const Slot& b) {
  const Type type = shader.PointeeOf(a.variable);
  return type == shader.PointeeOf(b.variable) && shader.KindOf(type) == TypeKind::kStruct &&
         shader.Find(shader.Describe(type).attributes, Decoration::kBlock) && a.path[0] == b.path[0];
}

PassResult FlatShading(PassContext& context) {
  Shader& shader = context.shader();
  const auto is_chosen = [&](const Slot& slot) {
    const PassArgument* argument = NumberedArgument(context, slot.location);
    return argument != nullptr && argument->integer() != 0 && !slot.builtin && !slot.is_per_vertex &&
           !shader.Find(slot.attributes, Decoration::kFlat);
  };
  const auto interfaces = FindInterfaces(shader, Stage::kFragment, Storage::kInput);
  if (!interfaces) return interfaces.error();
  std::vector<Value> variables;
  std::vector<const Slot*> in_place;
  for (const Interface& inputs : *interfaces) {
    const InterfaceUses uses(shader, inputs.function);
    for (const Slot& slot : inputs.slots) {
      const auto must_stay = [&](const Slot& other) {
        return (SharesAttributes(shader, slot, other) || IsSameMember(shader, slot, other)) &&
               (!is_chosen(other) || uses.Interpolates(other));
      };
      if (!is_chosen(slot) || std::ranges::any_of(inputs.slots, must_stay)) continue;
      variables.push_back(slot.variable);
      in_place.push_back(&slot);
    }
  }
  if (const Status status = Isolate(context, Stage::kFragment, variables); !status) return status.error();
  for (const Slot* slot : in_place) MakeFlat(shader, *slot);
  // What is left, such as one element of an array, gets a variable of its own.
  const auto split = [&](Builder& b, const Interface& inputs, const Slot& slot) {
    const Value twin = RequireTwin(shader, inputs.function, slot);
    MakeFlat(shader, {.variable = twin});
    return b.Load(twin);
  };
  const auto was_split = RewriteInputs(context, Stage::kFragment, is_chosen, split);
  if (!was_split) return was_split.error();
  return *was_split || !in_place.empty();
}

constexpr std::array kParameters = {
    Parameter{.key = Parameter::kNumbered,
              .description = "Whether location N is flat. `flat-shading(0,1)` says so of both."},
};

}  // namespace

constexpr Pass passes::kFlatShading{
    .name = "flat-shading",
    .summary = "Gives a fragment shader's inputs the value of the provoking vertex.",
    .parameters = kParameters,
    .changes_results = true,
    .example = {.arguments = "0", .shader = kColourExample},
    .run = FlatShading,
};

}  // namespace irpass
