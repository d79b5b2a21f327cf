// The variables keep their types, since Vulkan matches blocks and arrays whole.
#include "lower/interface/generated_stage.h"

#include <irpass/passes/capabilities.h>
#include <irpass/passes/interface_uses.h>
#include <irpass/passes/widen_position.h>

namespace irpass {
namespace {

AttributeList CopyAttributes(const Shader& from, AttributeList attributes, Shader& to) {
  std::vector<Attribute> kept;
  for (const Attribute& attribute : from.View(attributes)) {
    const Argument argument = TermOf(attribute.kind)->argument;
    if (argument != Argument::kString && argument != Argument::kValue) kept.push_back(attribute);
  }
  return to.AddAttributes(kept);
}

Type CopyType(const Shader& from, Type type, Shader& to) {
  if (!type.IsDescribed()) return type;
  const TypeInfo& info = from.Describe(type);
  if (info.kind != TypeKind::kStruct)
    return to.InternType({.kind = info.kind, .element = CopyType(from, info.element, to), .count = info.count});
  std::vector<Member> members;
  for (const Member& member : from.Members(type)) {
    members.push_back({CopyType(from, member.type, to), to.AddText(from.View(member.name)),
                       CopyAttributes(from, member.attributes, to)});
  }
  const Type copy = to.DeclareStruct();
  to.DefineStruct(copy, members, CopyAttributes(from, info.attributes, to), to.AddText(from.View(info.name)));
  return copy;
}

bool IsPerVertexBuiltIn(BuiltIn builtin) {
  using enum BuiltIn;
  return builtin == kPosition || builtin == kPointSize || builtin == kClipDistance || builtin == kCullDistance;
}

// For each slot of the outputs that are passed on, whether it has a value.
Result<std::vector<bool>> ChooseOutputs(Shader& shader, std::vector<Value>& variables) {
  const EntryPoint& entry = shader.entry_points()[0];
  const Result<std::vector<Interface>> outputs = FindInterfaces(shader, entry.stage, Storage::kOutput, Slots::kAll);
  if (!outputs) return outputs.error();
  const InterfaceUses uses(shader, entry.function);
  std::vector<bool> has_value;
  for (const Slot& slot : outputs->front().slots) {
    const bool is_written = !slot.builtin || uses.Writes(slot);
    if (slot.builtin && is_written && !IsPerVertexBuiltIn(*slot.builtin)) {
      return Error{"no later stage can read " + DescribeSlot(shader, slot) + ": see `builtins-to-varyings`"};
    }
    if (shader.TraitsOf(slot.type) != TypeTraits::kNone)
      return Error{DescribeSlot(shader, slot) + " has no fixed size"};
    if (slot.path.empty() && (!is_written || (slot.builtin == BuiltIn::kPointSize && shader.info().dxbc))) continue;
    if (variables.empty() || variables.back() != slot.variable) variables.push_back(slot.variable);
    has_value.push_back(is_written);
  }
  return has_value;
}

void CopyInfo(const ModuleInfo& source, Stage stage, Shader& shader) {
  shader.info() = source;
  std::optional<DxbcOrigin>& origin = shader.info().dxbc;
  if (!origin) return;
  origin->bindings.clear();
  std::erase_if(origin->parts,
                [](const DxbcOrigin::Part& part) { return !part.tag.starts_with("OSG") && part.tag != "RTS0"; });
  if (stage == Stage::kTessellationControl && origin->major < 5)
    std::tie(origin->major, origin->minor) = std::pair(5U, 0U);
}

void AddSlots(const Shader& shader, Slot input, Slot output, GeneratedStage& generated) {
  if (input.type.IsPrimitive()) {
    generated.slots.emplace_back(std::move(input), std::move(output));
    return;
  }
  const uint32_t count = shader.ElementCount(input.type);
  input.type = shader.ElementType(input.type, 0);
  input.path.push_back(0);
  for (uint32_t index = 0; index < std::min(count, 32U); ++index) {
    input.path.back() = index;
    output.path = input.path;
    generated.slots.emplace_back(input, output);
  }
}

}  // namespace

Result<GeneratedStage> GeneratedStage::Replace(PassContext& context, Stage stage, uint32_t vertices,
                                               std::vector<Mode> modes) {
  Shader& shader = context.shader();
  if (shader.entry_points().size() != 1) return Error{"needs one entry point: choose it with `keep-entry-point`"};
  const EntryPoint before = shader.entry_points()[0];
  if (before.stage != Stage::kVertex && (before.stage != Stage::kTessellationEvaluation || stage != Stage::kGeometry)) {
    return Error{"a " + std::string(NameOf(stage)) + " shader cannot follow a " + std::string(NameOf(before.stage)) +
                 " shader"};
  }
  if (before.FindMode(ExecutionMode::kXfb) != nullptr)
    return Error{"only the last stage has transform feedback: run `lower-transform-feedback` first"};
  WidenPosition(shader);
  std::vector<Value> variables;
  const Result<std::vector<bool>> has_value = ChooseOutputs(shader, variables);
  if (!has_value) return has_value.error();

  const Shader source = shader;
  shader.Clear();
  CopyInfo(source.info(), stage, shader);
  Builder b(shader);
  GeneratedStage generated{.function = b.OpenFunction(kVoid), .end = b.Return(), .slots = {}};
  EntryPoint& entry =
      shader.entry_points().emplace_back(EntryPoint{stage, "main", generated.function, {}, std::move(modes)});
  for (const Value original : variables) {
    for (const Storage storage : {Storage::kInput, Storage::kOutput}) {
      const Type type = CopyType(source, source.PointeeOf(original), shader);
      const bool is_arrayed = storage == Storage::kInput || stage == Stage::kTessellationControl;
      const Value variable =
          entry.variables.emplace_back(b.Variable(storage, is_arrayed ? shader.ArrayType(type, vertices) : type));
      shader.SetAttributes(variable, CopyAttributes(source, source.AttributesOf(original), shader));
      shader.SetFlags(variable, source.FlagsOf(original));
    }
  }
  const Result<std::vector<Interface>> inputs = FindInterfaces(shader, stage, Storage::kInput, Slots::kAll);
  const Result<std::vector<Interface>> outputs = FindInterfaces(shader, stage, Storage::kOutput, Slots::kAll);
  if (!inputs || !outputs || inputs->front().slots.size() != has_value->size())
    return Error{"an output is marked as being for a patch"};
  for (size_t at = 0; at < has_value->size(); ++at) {
    if ((*has_value)[at]) AddSlots(shader, inputs->front().slots[at], outputs->front().slots[at], generated);
  }
  generated.passes_point_size = stage != Stage::kGeometry || entry.FindMode(ExecutionMode::kOutputPoints) != nullptr;
  if (vertices == 1 || stage != Stage::kGeometry) {
    if (std::ranges::any_of(generated.slots,
                            [](const auto& pair) { return pair.first.builtin == BuiltIn::kPointSize; })) {
      RequireCapability(
          shader, stage == Stage::kGeometry ? Capability::kGeometryPointSize : Capability::kTessellationPointSize);
    }
  }
  return generated;
}

Value GeneratedStage::Load(Builder& b, std::optional<BuiltIn> builtin, int64_t location, uint32_t vertex) const {
  for (const auto& [input, output] : slots) {
    if (input.builtin == builtin && (builtin || (int64_t{input.location} == location && input.type.IsScalar()))) {
      return b.Load(PointerTo(b, input, b.shader().Int(vertex)));
    }
  }
  return {};
}

}  // namespace irpass
