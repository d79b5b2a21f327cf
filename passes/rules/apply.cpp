#include <irpass/passes/rules.h>

#include "rules/clues.h"
#include "rules/matcher.h"

#include <algorithm>

namespace irpass {
namespace {

using Node = RuleSet::Node;

bool IsUntyped(const Node& node) { return node.kind == Node::Kind::kNumber || node.kind == Node::Kind::kBits; }

// The type of a number that is an operand, given the type of another operand or of the result.
Type NumberType(Op op, size_t index, Type other) {
  const char letter = InfoOf(op).operands()[index];
  if (letter == 'n') return kI32;
  return letter == 't' ? other.scalar() : other;
}

// Whether an operand's type says nothing of the others'.
bool HasOwnType(Op op, size_t index) {
  const char letter = InfoOf(op).operands()[index];
  return letter == 'i' || letter == 'n' || (op == Op::kSelect && index == 0);
}

class Application {
 public:
  Application(const RuleSet& set, const RuleSet::ParsedRule& rule, Builder& b, const ConstantFolder& folder, Value root)
      : set_(set),
        rule_(rule),
        b_(b),
        shader_(b.shader()),
        folder_(folder),
        root_(root),
        matcher_(shader_, set.nodes(), *this) {}

  [[gnu::noinline]] Value Try() {
    if (!matcher_.Match(rule_.pattern, root_)) return {};
    // A relaxed instruction narrows its operands, which were not its operands before.
    b_.SetFlags((matcher_.some_flags() & Flags::kRestrictions) | (matcher_.common_flags() & Flags::kRelaxed));
    return Build(set_.node(rule_.replacement), shader_.TypeOf(root_));
  }

  bool Allows(Value value) const {
    if (Has(shader_.FlagsOf(value), rule_.forbidden)) return false;
    // Rules are written for one lane, and a scalar condition on vectors has no place in that.
    return shader_.OpOf(value) != Op::kSelect ||
           shader_.TypeOf(shader_.Operand(value, 0)) == BoolsFor(shader_.TypeOf(value));
  }
  bool Accepts() const { return rule_.condition == 0 || Holds(set_.node(rule_.condition)); }

 private:
  static Type BoolsFor(Type type) { return type.IsPrimitive() ? kBool.WithLanes(type.lanes()) : kVoid; }

  uint64_t UntypedBits(const Node& node, Type type) const {
    return node.kind == Node::Kind::kBits ? shader_.TypeOf(shader_.Operand(root_, 0)).bits() : BitsAs(node, type);
  }

  bool Holds(const Node& condition) const {
    const std::optional<Datum> result = Compute(condition, kBool);
    return result && std::ranges::count(std::span(result->lanes).first(result->type.lanes()), 0U) == 0;
  }

  std::optional<Datum> Compute(const Node& node, Type expected) const {
    if (IsUntyped(node)) {
      Datum datum{expected};
      datum.lanes.fill(UntypedBits(node, expected));
      return datum;
    }
    if (node.kind != Node::Kind::kOp) return DatumOf(shader_, matcher_.bound()[node.variable]);
    std::array<Datum, 4> operands;
    Type typed;
    for (const bool untyped : {false, true}) {
      for (size_t index = 0; index < node.operand_count; ++index) {
        const Node& operand = set_.node(node.operands[index]);
        if (IsUntyped(operand) != untyped) continue;
        const std::optional<Datum> datum =
            Compute(operand, NumberType(node.op, index, typed.IsVoid() ? expected : typed));
        if (!datum) return std::nullopt;
        operands[index] = *datum;
        if (typed.IsVoid()) typed = datum->type;
      }
    }
    // Shift counts, for one, need not have the same width.
    if (InfoOf(node.op).operands().ends_with('T') && operands[0].type != operands[node.operand_count - 1].type)
      return std::nullopt;
    const Type result = InfoOf(node.op).result() == 'b' ? BoolsFor(operands[0].type) : operands[0].type;
    return folder_.Apply(node.op, result, std::span(operands).first(node.operand_count));
  }

  // A number takes its type from the last other operand that is no condition or count, or else from the result.
  Value Build(const Node& node, Type expected) {
    if (IsUntyped(node)) return shader_.Constant(expected, UntypedBits(node, expected));
    if (node.kind != Node::Kind::kOp) return matcher_.bound()[node.variable];
    std::array<Value, 4> operands;
    Type typed = expected;
    for (const bool untyped : {false, true}) {
      for (size_t index = 0; index < node.operand_count; ++index) {
        const Node& operand = set_.node(node.operands[index]);
        if (IsUntyped(operand) != untyped) continue;
        operands[index] = Build(operand, untyped ? NumberType(node.op, index, typed) : expected);
        if (!untyped && !HasOwnType(node.op, index)) typed = shader_.TypeOf(operands[index]);
      }
    }
    const Values used = Values(operands).first(node.operand_count);
    const Type inferred = InferType(shader_, node.op, used);
    return b_.Emit(node.op, inferred.IsVoid() ? expected : inferred, used);
  }

  const RuleSet& set_;
  const RuleSet::ParsedRule& rule_;
  Builder& b_;
  Shader& shader_;
  const ConstantFolder& folder_;
  Value root_;
  Matcher<const Application> matcher_;
};

}  // namespace

Value RuleSet::ApplyGroup(Builder& b, const ConstantFolder& folder, Value value, const Group& group) const {
  const Shader& shader = b.shader();
  const Shader::OperandRange operands = shader.Operands(value);
  uint64_t shown = operands.size() >= 2 && operands[0] == operands[1] ? clues::kEqualOperands : 0;
  for (const Value operand : operands) shown |= clues::OfOperand(shader, operand);
  for (const ParsedRule& rule : std::span(rules_).subspan(group.first_rule, group.rule_count)) {
    if ((rule.clues & ~shown) != 0) continue;
    if (const Value replacement = Application(*this, rule, b, folder, value).Try()) return replacement;
  }
  return {};
}

}  // namespace irpass
