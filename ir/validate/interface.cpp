// Rules for a stage's inputs and outputs.
#include <irpass/ir/text.h>

#include <vector>

#include "concat.h"
#include "validate/parts.h"

namespace irpass::validate {
namespace {

Type WithoutArrays(const Shader& shader, Type type) {
  while (shader.KindOf(type) == TypeKind::kArray) type = shader.Describe(type).element;
  return type;
}

bool IsInputOrOutput(const Shader& shader, Value value) {
  return shader.OpOf(value) == Op::kVariable &&
         (shader.StorageOf(value) == Storage::kInput || shader.StorageOf(value) == Storage::kOutput);
}

// The first use, by an entry point or what it calls, of an input or output that is not marked with `mark`.
Value FindUnlistedUse(const Shader& shader, Value entry, std::vector<uint32_t>& marks, uint32_t mark) {
  std::vector<Value> functions = {entry};
  while (!functions.empty()) {
    const Value function = functions.back();
    functions.pop_back();
    for (const Value user : shader.Inside(function)) {
      for (const Value operand : shader.Operands(user)) {
        if (marks[operand.index()] == mark) continue;
        if (IsInputOrOutput(shader, operand)) return user;
        marks[operand.index()] = mark;
        if (shader.OpOf(operand) == Op::kFunction) functions.push_back(operand);
      }
    }
  }
  return {};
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
  std::vector<uint32_t> marks(shader.value_count());
  uint32_t mark = 0;
  for (const EntryPoint& entry : shader.entry_points()) {
    ++mark;
    for (const Value variable : entry.variables) marks[shader.Resolve(variable).index()] = mark;
    if (const Value user = FindUnlistedUse(shader, shader.Resolve(entry.function), marks, mark)) {
      return Violation{user, Concat("entry point \"", entry.name, "\" uses an input or output that it does not list")};
    }
  }
  return std::nullopt;
}

}  // namespace irpass::validate
