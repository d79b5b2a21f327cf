#include <irpass/passes/interface.h>

#include <irpass/ir/text.h>
#include <irpass/passes/entry_code.h>
#include <irpass/passes/retype.h>
#include <llvm/ADT/SmallVector.h>

#include <algorithm>

namespace irpass {
namespace {

// Devices have 32 locations or so. This only keeps a huge array from being walked.
constexpr uint32_t kMaxPieces = 4096;

std::string DescribeVariable(const Shader& shader, Value variable) {
  const std::string_view name = shader.View(shader.NameOf(variable));
  return name.empty() ? "a variable" : std::string("`").append(name).append("`");
}

bool IsPatch(const Shader& shader, Value variable) {
  const auto says_so = [&](AttributeList attributes) {
    const std::optional<uint32_t> builtin = shader.Find(attributes, Decoration::kBuiltIn);
    return shader.Find(attributes, Decoration::kPatch) || builtin == Raw(BuiltIn::kTessLevelOuter) ||
           builtin == Raw(BuiltIn::kTessLevelInner);
  };
  Type type = shader.PointeeOf(variable);
  while (shader.KindOf(type) == TypeKind::kArray) type = shader.Describe(type).element;
  const bool has_members = shader.KindOf(type) == TypeKind::kStruct && !shader.Members(type).empty();
  return says_so(shader.AttributesOf(variable)) || (has_members && says_so(shader.Members(type)[0].attributes));
}

// Adds those of a member's attributes that a variable could have in its place.
AttributeList WithMembers(Shader& shader, AttributeList outer, AttributeList member) {
  using enum Decoration;
  constexpr std::array kKinds = {kBuiltIn,   kFlat,   kNoPerspective, kCentroid,  kSample,         kPatch,
                                 kInvariant, kStream, kXfbBuffer,     kXfbStride, kPerPrimitiveEXT};
  for (uint32_t index = 0; index < member.size; ++index) {
    const Attribute attribute = shader.View(member)[index];
    if (std::ranges::count(kKinds, attribute.kind) != 0) outer = shader.With(outer, attribute);
  }
  return outer;
}

// Assigns locations as Vulkan does: each element or member follows the last, unless it names its own.
class SlotFinder {
 public:
  SlotFinder(Shader& shader, Stage stage, Value variable, Slots wanted, std::vector<Slot>& slots)
      : shader_(&shader), slots_(&slots), wanted_(wanted), next_{.variable = variable} {
    next_.is_per_vertex = IsPerVertex(shader, stage, variable) || shader.Find(variable, Decoration::kPerVertexKHR);
  }

  Status Run() {
    const Type type = shader_->PointeeOf(next_.variable);
    const AttributeList attributes = shader_->AttributesOf(next_.variable);
    return Add(next_.is_per_vertex ? shader_->ElementType(type, 0) : type, attributes, attributes);
  }

 private:
  Status Add(Type type, AttributeList own, AttributeList all) {
    const std::optional<uint32_t> builtin = shader_->Find(own, Decoration::kBuiltIn);
    if (builtin && wanted_ == Slots::kAtLocations) return {};
    if (++pieces_ > kMaxPieces) return Refuse(" takes too many locations");
    next_.location = shader_->Find(own, Decoration::kLocation).value_or(next_.location);
    next_.component = shader_->Find(own, Decoration::kComponent).value_or(next_.component);
    const bool is_in_capture = next_.capture_offset.has_value();
    if (const std::optional<uint32_t> offset = shader_->Find(own, Decoration::kOffset)) next_.capture_offset = offset;
    Status status;
    if (builtin || type.IsPrimitive()) {
      AddSlot(type, builtin, all);
    } else {
      status = AddElements(type, all);
    }
    if (!is_in_capture) next_.capture_offset.reset();
    return status;
  }

  void AddSlot(Type type, std::optional<uint32_t> builtin, AttributeList attributes) {
    Slot& slot = slots_->emplace_back(next_);
    slot.type = type;
    slot.attributes = attributes;
    if (builtin) {
      slot.builtin = static_cast<BuiltIn>(*builtin);
      return;
    }
    next_.location += slot.location_count();
    if (!next_.capture_offset) return;
    const uint32_t bytes = std::max(type.bits() / 8, 1U);
    const uint32_t offset = (*next_.capture_offset + bytes - 1) / bytes * bytes;
    slot.capture_offset = offset;
    next_.capture_offset = offset + (bytes * type.lanes());
  }

  Status AddElements(Type type, AttributeList outer) {
    if (shader_->TraitsOf(type) != TypeTraits::kNone) return Refuse(" does not take a fixed number of locations");
    const bool is_struct = shader_->KindOf(type) == TypeKind::kStruct;
    for (uint32_t index = 0; index < shader_->ElementCount(type); ++index) {
      if (is_struct) next_.component = 0;
      next_.path.push_back(index);
      const AttributeList inner = is_struct ? shader_->Members(type)[index].attributes : AttributeList{};
      const AttributeList all = WithMembers(*shader_, outer, inner);
      if (Status added = Add(shader_->ElementType(type, index), inner, all); !added) return added;
      next_.path.pop_back();
    }
    return {};
  }

  Error Refuse(const char* reason) const { return {DescribeVariable(*shader_, next_.variable) + reason}; }

  Shader* shader_;
  std::vector<Slot>* slots_;
  Slots wanted_;
  Slot next_;
  uint32_t pieces_ = 0;
};

// The block of which the slot is in a member, or void.
Type BlockOf(const Shader& shader, const Slot& slot) {
  Type type = shader.PointeeOf(slot.variable);
  if (slot.is_per_vertex) type = shader.ElementType(type, 0);
  const bool is_member = shader.KindOf(type) == TypeKind::kStruct && !slot.path.empty();
  return is_member && (slot.builtin || shader.Find(shader.Describe(type).attributes, Decoration::kBlock)) ? type
                                                                                                          : kVoid;
}

template <class Edit>
void EditMembers(Shader& shader, Type block, Edit edit) {
  std::vector<Member> members(shader.Members(block).begin(), shader.Members(block).end());
  edit(members);
  shader.DefineStruct(block, members, shader.Describe(block).attributes, shader.Describe(block).name);
}

}  // namespace

bool IsPerVertex(const Shader& shader, Stage stage, Value variable) {
  const bool has_vertices =
      stage == Stage::kTessellationControl || (shader.StorageOf(variable) == Storage::kInput &&
                                               (stage == Stage::kGeometry || stage == Stage::kTessellationEvaluation));
  return has_vertices && shader.KindOf(shader.PointeeOf(variable)) == TypeKind::kArray && !IsPatch(shader, variable);
}

Result<std::vector<Interface>> FindInterfaces(Shader& shader, Stage stage, Storage storage, Slots wanted) {
  std::vector<Interface> interfaces;
  ValueMap<Value> function_of(shader);
  for (const EntryPoint& entry : shader.entry_points()) {
    if (entry.stage != stage) continue;
    const auto found = std::ranges::find(interfaces, entry.function, &Interface::function);
    std::vector<Slot>& slots = (found != interfaces.end() ? *found : interfaces.emplace_back(entry.function)).slots;
    for (const Value variable : entry.variables) {
      if (shader.OpOf(variable) != Op::kVariable) continue;
      if (shader.StorageOf(variable) != storage || function_of[variable] == entry.function) continue;
      function_of[variable] = entry.function;
      if (const Status added = SlotFinder(shader, stage, variable, wanted, slots).Run(); !added) return added.error();
    }
  }
  if (interfaces.empty()) return EntryPointsOf(shader, std::array{stage}).error();
  return interfaces;
}

Status CheckLocationsAreFree(Shader& shader, Stage stage, Storage storage, uint32_t first, uint32_t count) {
  const Result<std::vector<Interface>> interfaces = FindInterfaces(shader, stage, storage);
  if (!interfaces) return interfaces.error();
  for (const Interface& declared : *interfaces) {
    for (const Slot& slot : declared.slots) {
      if (slot.location < first + count && first < slot.location + slot.location_count()) {
        return Error{DescribeSlot(shader, slot) + " is in the way"};
      }
    }
  }
  return {};
}

std::string DescribeSlot(const Shader& shader, const Slot& slot) {
  if (slot.builtin) return "the built-in " + std::string(NameOf(*slot.builtin));
  return DescribeVariable(shader, slot.variable) + " (" + PrintType(shader, slot.type) + ") at location " +
         std::to_string(slot.location);
}

Value PointerTo(Builder& b, const Slot& slot, Value vertex) {
  if (slot.path.empty() && !slot.is_per_vertex) return slot.variable;
  llvm::SmallVector<Value, 4> indices;
  if (slot.is_per_vertex) indices.push_back(vertex);
  for (const uint32_t index : slot.path) indices.push_back(b.shader().Int(index));
  return b.Access(slot.variable, indices);
}

bool SetAttribute(Shader& shader, const Slot& slot, Attribute attribute) {
  const Type block = BlockOf(shader, slot);
  const AttributeList before =
      block.IsVoid() ? shader.AttributesOf(slot.variable) : shader.Members(block)[slot.path[0]].attributes;
  if (shader.Find(before, attribute.kind) == attribute.argument) return false;
  const AttributeList after = shader.With(before, attribute);
  if (block.IsVoid()) {
    shader.SetAttributes(slot.variable, after);
  } else {
    EditMembers(shader, block, [&](std::span<Member> members) { members[slot.path[0]].attributes = after; });
  }
  return true;
}

void RemoveAttribute(Shader& shader, const Slot& slot, Decoration kind) {
  const std::optional<uint32_t> on_variable = shader.Find(slot.variable, kind);
  if (on_variable) shader.SetAttributes(slot.variable, shader.Without(shader.AttributesOf(slot.variable), kind));
  const Type block = BlockOf(shader, slot);
  if (block.IsVoid() || (!on_variable && !shader.Find(shader.Members(block)[slot.path[0]].attributes, kind))) return;
  EditMembers(shader, block, [&](std::span<Member> members) {
    for (Member& member : members) {
      if (on_variable && !shader.Find(member.attributes, kind))
        member.attributes = shader.With(member.attributes, {kind, *on_variable});
    }
    members[slot.path[0]].attributes = shader.Without(members[slot.path[0]].attributes, kind);
  });
}

bool SharesAttributes(const Shader& shader, const Slot& a, const Slot& b) {
  return a.variable == b.variable && (BlockOf(shader, a).IsVoid() || a.path[0] == b.path[0]);
}

Value DeclareInPlaceOf(Shader& shader, Value function, const Slot& slot, Type type) {
  const Value variable = DeclareAtLocation(shader, function, shader.StorageOf(slot.variable), type, slot.location);
  AttributeList attributes = shader.Without(slot.attributes, Decoration::kComponent);
  if (!slot.builtin) attributes = shader.With(attributes, {Decoration::kLocation, slot.location});
  if (slot.capture_offset && shader.Find(attributes, Decoration::kXfbBuffer)) {
    attributes = shader.With(attributes, {Decoration::kOffset, *slot.capture_offset});
  }
  std::string name(shader.View(shader.NameOf(slot.variable)));
  if (!slot.path.empty()) attributes = shader.Without(attributes, Decoration::kUserSemantic);
  for (const uint32_t index : slot.path) {
    if (!name.empty()) name.append("_").append(std::to_string(index));
  }
  shader.SetAttributes(variable, attributes);
  shader.SetName(variable, shader.AddText(name));
  return variable;
}

void MakePrivate(Shader& shader, Values variables) {
  if (variables.empty()) return;
  for (const Value variable : variables) {
    shader.SetType(variable, shader.PointerType(Storage::kPrivate, shader.PointeeOf(variable)));
    shader.SetAttributes(variable, {});
    shader.SetName(variable, {});
  }
  for (EntryPoint& entry : shader.entry_points()) {
    std::erase_if(entry.variables, [&](Value listed) { return std::ranges::count(variables, listed) != 0; });
  }
  FollowRetypedVariables(shader);
}

}  // namespace irpass
