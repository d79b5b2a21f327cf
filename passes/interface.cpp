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

// Assigns locations as Vulkan does: each element or member follows the last, unless it names its own.
class SlotFinder {
 public:
  SlotFinder(const Shader& shader, Value variable, std::vector<Slot>& slots)
      : shader_(&shader), slots_(&slots), next_{.variable = variable} {}

  Status Add(Type type, AttributeList attributes) {
    if (shader_->Find(attributes, Decoration::kBuiltIn)) return {};
    if (++pieces_ > kMaxPieces) return Refuse(" takes too many locations");
    next_.location = shader_->Find(attributes, Decoration::kLocation).value_or(next_.location);
    next_.component = shader_->Find(attributes, Decoration::kComponent).value_or(next_.component);
    if (type.IsPrimitive()) {
      next_.type = type;
      slots_->push_back(next_);
      next_.location += next_.location_count();
      return {};
    }
    if (shader_->TraitsOf(type) != TypeTraits::kNone) return Refuse(" does not take a fixed number of locations");
    const bool is_struct = shader_->KindOf(type) == TypeKind::kStruct;
    for (uint32_t index = 0; index < shader_->ElementCount(type); ++index) {
      if (is_struct) next_.component = 0;
      next_.path.push_back(index);
      const AttributeList inner = is_struct ? shader_->Members(type)[index].attributes : AttributeList{};
      if (Status added = Add(shader_->ElementType(type, index), inner); !added) return added;
      next_.path.pop_back();
    }
    return {};
  }

 private:
  Error Refuse(const char* reason) const { return {DescribeVariable(*shader_, next_.variable) + reason}; }

  const Shader* shader_;
  std::vector<Slot>* slots_;
  Slot next_;
  uint32_t pieces_ = 0;
};

}  // namespace

Result<std::vector<Interface>> FindInterfaces(Shader& shader, Stage stage, Storage storage) {
  std::vector<Interface> interfaces;
  ValueMap<Value> function_of(shader);
  for (const EntryPoint& entry : shader.entry_points()) {
    if (entry.stage != stage) continue;
    const auto found = std::ranges::find(interfaces, entry.function, &Interface::function);
    std::vector<Slot>& slots = (found != interfaces.end() ? *found : interfaces.emplace_back(entry.function)).slots;
    for (const Value variable : entry.variables) {
      if (shader.StorageOf(variable) != storage || function_of[variable] == entry.function) continue;
      function_of[variable] = entry.function;
      SlotFinder finder(shader, variable, slots);
      if (const Status added = finder.Add(shader.PointeeOf(variable), shader.AttributesOf(variable)); !added) {
        return added.error();
      }
    }
  }
  if (interfaces.empty()) return EntryPointsOf(shader, std::array{stage}).error();
  return interfaces;
}

std::string DescribeSlot(const Shader& shader, const Slot& slot) {
  return DescribeVariable(shader, slot.variable) + " (" + PrintType(shader, slot.type) + ") at location " +
         std::to_string(slot.location);
}

Value PointerTo(Builder& b, const Slot& slot) {
  if (slot.path.empty()) return slot.variable;
  llvm::SmallVector<Value, 4> indices;
  for (const uint32_t index : slot.path) indices.push_back(b.shader().Int(index));
  return b.Access(slot.variable, indices);
}

Value DeclareInPlaceOf(Shader& shader, Value function, const Slot& slot, Type type) {
  const Value variable = DeclareAtLocation(shader, function, shader.StorageOf(slot.variable), type, slot.location);
  AttributeList attributes = shader.Without(shader.AttributesOf(slot.variable), Decoration::kComponent);
  std::string name(shader.View(shader.NameOf(slot.variable)));
  if (!slot.path.empty()) attributes = shader.Without(attributes, Decoration::kUserSemantic);
  for (const uint32_t index : slot.path) {
    if (!name.empty()) name.append("_").append(std::to_string(index));
  }
  shader.SetAttributes(variable, shader.With(attributes, {Decoration::kLocation, slot.location}));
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
