// Rules for a stage's inputs and outputs.
#include <irpass/ir/text.h>
#include <irpass/ir/uses.h>

#include <vector>

#include "concat.h"
#include "validate/parts.h"

namespace irpass::validate {
namespace {

Type WithoutArrays(const Shader& shader, Type type) {
  while (shader.KindOf(type) == TypeKind::kArray) type = shader.Describe(type).element;
  return type;
}

}  // namespace

Problem CheckPosition(const Shader& shader, AttributeList attributes, Type type) {
  if (shader.Find(attributes, Decoration::kBuiltIn) != Raw(BuiltIn::kPosition)) return std::nullopt;
  const Type position = WithoutArrays(shader, type);
  if (position == kF32.WithLanes(4) || position == kF16.WithLanes(4)) return std::nullopt;
  return Concat("the position must be a four-component float vector, f32x4 or f16x4, but is ", PrintType(shader, type));
}

std::optional<Violation> CheckInterfaceVariable(const Shader& shader, Value variable) {
  const AttributeList attributes = shader.AttributesOf(variable);
  if (Problem problem = CheckPosition(shader, attributes, shader.PointeeOf(variable))) {
    return Violation{variable, *problem};
  }
  const std::optional<uint32_t> source = shader.Find(attributes, Decoration::kIndex);
  if (!source) return std::nullopt;
  if (shader.StorageOf(variable) != Storage::kOutput) return Violation{variable, std::string(kBlendOnlyOnOutputs)};
  if (*source > 1) return Violation{variable, Concat("@blend_src must be 0 or 1, but is ", *source)};
  if (*source == 1 && shader.Find(attributes, Decoration::kLocation) != 0U) {
    return Violation{variable, "@blend_src(1) must be at @location(0)"};
  }
  return std::nullopt;
}

std::optional<Violation> CheckBlendSources(const Shader& shader, const EntryPoint& entry) {
  // Both sources of each component of location 0.
  std::array<std::array<Value, 2>, kMaxLanes> sources{};
  for (const Value listed : entry.variables) {
    const Value variable = shader.Resolve(listed);
    if (shader.OpOf(variable) != Op::kVariable || shader.StorageOf(variable) != Storage::kOutput) continue;
    const std::optional<uint32_t> source = shader.Find(variable, Decoration::kIndex);
    if (entry.stage != Stage::kFragment) {
      if (source) return Violation{variable, std::string(kBlendOnlyOnOutputs)};
    } else if (shader.Find(variable, Decoration::kLocation) == 0U) {
      sources[shader.Find(variable, Decoration::kComponent).value_or(0) % kMaxLanes][source.value_or(0)] = variable;
    }
  }
  for (const auto& [first, second] : sources) {
    if (!first || !second) continue;
    const Type first_type = WithoutArrays(shader, shader.PointeeOf(first));
    const Type second_type = WithoutArrays(shader, shader.PointeeOf(second));
    if (first_type == second_type) continue;
    return Violation{second, Concat("the two blend sources must have the same type, but are ",
                                    PrintType(shader, first_type), " and ", PrintType(shader, second_type))};
  }
  return std::nullopt;
}

std::optional<Violation> CheckInterfaceLists(const Shader& shader) {
  for (const EntryPoint& entry : shader.entry_points()) {
    const std::vector<GlobalUse> unlisted = UnlistedInputsAndOutputs(shader, entry);
    if (unlisted.empty()) continue;
    return Violation{unlisted[0].user,
                     Concat("entry point \"", entry.name, "\" uses an input or output that it does not list")};
  }
  return std::nullopt;
}

}  // namespace irpass::validate
