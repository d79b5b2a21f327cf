// Checks the list of globals: what may stand in it, and that each uses only what comes before it.
#include <vector>

#include "concat.h"
#include "validate/parts.h"

namespace irpass::validate {
namespace {

// Which globals a global depends on, through its operands and through the types and constants that those have.
class Order {
 public:
  explicit Order(const Shader& shader) : shader_(&shader), ready_(shader.value_count()), types_(shader.type_count()) {}

  void Define(Value global) { ready_[global.index()] = true; }

  // Recurses only as deep as types do.
  bool IsReady(Value value) {
    const Shader& shader = *shader_;
    value = shader.Resolve(value);
    if (ready_[value.index()] || shader.OpOf(value) == Op::kFunction) return true;
    if (!shader.Is(value, Traits::kInterned)) return false;
    const bool names_type = shader.OpOf(value) == Op::kTypeOperand;
    return IsReady(names_type ? shader.NamedType(value) : shader.TypeOf(value));
  }

  bool IsReady(Type type) {
    if (!type.IsDescribed() || types_[type.index()]) return true;
    types_[type.index()] = true;
    const Shader& shader = *shader_;
    const TypeInfo& info = shader.Describe(type);
    bool ready = IsReady(info.attributes) && (!info.length || IsReady(info.length));
    for (const Value operand : shader.TypeOperands(type)) ready = ready && IsReady(operand);
    for (const Member& member : shader.Members(type))
      ready = ready && IsReady(member.type) && IsReady(member.attributes);
    const bool points_ahead = info.kind == TypeKind::kPointer && info.storage == Storage::kPhysicalStorageBuffer &&
                              shader.KindOf(info.element) == TypeKind::kStruct;
    return ready && (points_ahead || IsReady(info.element));
  }

 private:
  bool IsReady(AttributeList attributes) {
    for (const Attribute& attribute : shader_->View(attributes)) {
      if (TermOf(attribute.kind)->argument == Argument::kValue && !IsReady(Value(attribute.argument))) return false;
    }
    return true;
  }

  const Shader* shader_;
  std::vector<bool> ready_;
  std::vector<bool> types_;
};

bool MayBeGlobal(const Shader& shader, Value value) {
  const Op op = shader.OpOf(value);
  if (op == Op::kVariable || op == Op::kSpecialization) return true;
  if (op == Op::kOpaque || op == Op::kCustom) return false;
  if (op == Op::kForeign) return !shader.Is(value, Traits::kTerminator);
  return !shader.Is(value, Without(Traits::kEffects, Traits::kUnsafe) | Traits::kInterned | Traits::kUsesQuad);
}

}  // namespace

std::optional<Violation> CheckGlobals(const Shader& shader) {
  Order order(shader);
  for (const Value global : shader.Globals()) {
    const auto broken = [&](std::string_view rule) {
      return Violation{global, Concat(shader.OpNameOf(global), ": ", rule)};
    };
    if (!MayBeGlobal(shader, global)) return broken("must stand in a function");
    if (!shader.IsGlobal(global)) return broken("was moved out of a function");
    if (auto violation = CheckInstruction(shader, global)) return violation;
    bool ready = order.IsReady(shader.TypeOf(global));
    for (const Value operand : shader.Operands(global)) ready = ready && order.IsReady(operand);
    if (!ready) return broken("a global, and its type, may use only earlier globals");
    order.Define(global);
  }
  return std::nullopt;
}

}  // namespace irpass::validate
