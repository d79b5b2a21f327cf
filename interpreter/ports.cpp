#include "ports.h"

namespace irpass::interpreter {
namespace {

constexpr uint64_t kMaxScalars = 1 << 16;

// Whether its outermost array runs over the vertices of a primitive or a patch.
bool IsPerVertex(const Shader& shader, Stage stage, Value variable) {
  const Type type = shader.PointeeOf(variable);
  if (shader.KindOf(type) != TypeKind::kArray || shader.Find(variable, Decoration::kPatch)) return false;
  const Type element = shader.ElementType(type, 0);
  if (shader.KindOf(element) == TypeKind::kStruct && !shader.Members(element).empty() &&
      shader.Find(shader.Members(element)[0].attributes, Decoration::kPatch)) {
    return false;
  }
  const std::optional<uint32_t> builtin = shader.Find(variable, Decoration::kBuiltIn);
  if (builtin == Raw(BuiltIn::kTessLevelOuter) || builtin == Raw(BuiltIn::kTessLevelInner)) return false;
  if (stage == Stage::kTessellationControl || shader.Find(variable, Decoration::kPerVertexKHR)) return true;
  return shader.StorageOf(variable) == Storage::kInput &&
         (stage == Stage::kTessellationEvaluation || stage == Stage::kGeometry);
}

class PortWalk {
 public:
  PortWalk(const Shader& shader, Layout& layout, std::vector<PortScalar>& found)
      : shader_(shader), layout_(layout), found_(found) {}

  void Walk(Value variable, uint32_t vertex, Type type, Place place) {
    next_ = {.port = Port::Location(0, vertex), .variable = variable};
    Apply(shader_.AttributesOf(variable));
    Walk(type, place);
  }

 private:
  void Apply(AttributeList attributes) {
    for (const Attribute& attribute : shader_.View(attributes)) {
      if (attribute.kind == Decoration::kLocation || attribute.kind == Decoration::kBuiltIn) {
        next_.port.is_builtin = attribute.kind == Decoration::kBuiltIn;
        next_.port.number = attribute.argument;
      }
      if (attribute.kind == Decoration::kIndex) next_.port.blend_source = attribute.argument;
      if (attribute.kind == Decoration::kStream) next_.stream = attribute.argument;
    }
    next_.component = shader_.Find(attributes, Decoration::kComponent).value_or(0) % 4;
  }

  void Walk(Type type, Place place) {
    if (type.IsPrimitive()) return AddVector(type, place);
    for (uint32_t index = 0; layout_.IsAggregate(type) && layout_.CellCount(type) != 0 && index < layout_.Count(type);
         ++index) {
      if (shader_.KindOf(type) == TypeKind::kStruct) Apply(shader_.Members(type)[index].attributes);
      Walk(shader_.ElementType(type, index), layout_.Step(type, index, place));
    }
  }

  void AddVector(Type type, Place place) {
    PortScalar scalar = next_;
    scalar.type = type.scalar();
    for (uint32_t lane = 0; lane < type.lanes(); ++lane) {
      if (!scalar.port.is_builtin && scalar.component >= 4) {
        ++scalar.port.number;
        scalar.component = 0;
      }
      scalar.offset = place.offset + (uint64_t{lane} * BytesOfCell(type));
      found_.push_back(scalar);
      scalar.component += type.bits() == 64 ? 2 : 1;
    }
    if (scalar.port.is_builtin) {
      next_.component = scalar.component;
    } else {
      next_.port.number = scalar.port.number + 1;
    }
  }

  const Shader& shader_;
  Layout& layout_;
  std::vector<PortScalar>& found_;
  PortScalar next_;
};

}  // namespace

std::optional<std::vector<PortScalar>> FindPorts(const Shader& shader, const EntryPoint& entry, Layout& layout,
                                                 Storage storage) {
  std::vector<PortScalar> found;
  PortWalk walk(shader, layout, found);
  for (const Value variable : entry.variables) {
    if (shader.OpOf(variable) != Op::kVariable || shader.StorageOf(variable) != storage) continue;
    const Type type = shader.PointeeOf(variable);
    if (found.size() + layout.CellCount(type) > kMaxScalars) return std::nullopt;
    if (!IsPerVertex(shader, entry.stage, variable)) {
      walk.Walk(variable, 0, type, {});
      continue;
    }
    for (uint32_t vertex = 0; layout.CellCount(type) != 0 && vertex < layout.Count(type); ++vertex) {
      walk.Walk(variable, vertex, shader.ElementType(type, 0), layout.Step(type, vertex, {}));
    }
  }
  return found;
}

}  // namespace irpass::interpreter
