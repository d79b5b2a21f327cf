// The one matcher behind patterns and rules.
#pragma once

#include <irpass/passes/pattern.h>

#include <bit>

namespace irpass {

inline uint64_t BitsAs(const PatternNode& number, Type type) {
  if (type.IsFloat()) return number.floats[std::countr_zero(type.bits() / 16)];
  return static_cast<uint64_t>(number.integer) & type.bit_mask();
}

// `Judge` can turn a match down. It has `bool Allows(Value instruction)`, and `bool Accepts()` for when all names are
// bound. The search then goes on with the other orders of commutative operands.
template <class Judge>
class Matcher {
 public:
  Matcher(const Shader& shader, std::span<const PatternNode> nodes, Judge& judge)
      : shader_(&shader), nodes_(nodes), judge_(&judge) {}

  bool Match(uint16_t root, Value value) {
    const Goal goal{&nodes_[root], value, nullptr};
    return Solve(&goal);
  }

  const std::array<Value, kMaxPatternNames>& bound() const { return bound_; }
  // The flags that any of the matched instructions has, and those that all have.
  Flags some_flags() const { return some_flags_; }
  Flags common_flags() const { return common_flags_; }

 private:
  using Kind = PatternNode::Kind;

  // What is left to match.
  struct Goal {
    const PatternNode* node;
    Value value;
    const Goal* next;
  };

  bool Solve(const Goal* goal) {
    if (goal == nullptr) return judge_->Accepts();
    const PatternNode& node = *goal->node;
    if (!Fits(node, goal->value)) return false;
    if (node.variable == PatternNode::kUnnamed) return Descend(*goal);
    Value& bound = bound_[node.variable];
    if (bound) return bound == goal->value && Descend(*goal);
    bound = goal->value;
    if (Descend(*goal)) return true;
    bound = {};
    return false;
  }

  bool Fits(const PatternNode& node, Value value) const {
    switch (node.kind) {
      case Kind::kOp:
        return shader_->OpOf(value) == node.op &&
               (node.op != Op::kCustom || shader_->OpNameOf(value) == node.custom_name);
      case Kind::kConstantVariable:
        return shader_->IsConstant(value);
      case Kind::kNumber:
        if (shader_->OpOf(value) == Op::kLiteral) {
          return node.number_kind == ScalarKind::kInt && shader_->BitsOf(value) == BitsAs(node, kI32);
        }
        return shader_->IsConstant(value) && shader_->TypeOf(value).scalar_kind() == node.number_kind &&
               shader_->SplatBits(value) == BitsAs(node, shader_->TypeOf(value));
      default:
        return true;
    }
  }

  bool Descend(const Goal& goal) {
    const PatternNode& node = *goal.node;
    if (node.kind != Kind::kOp) return Solve(goal.next);
    const Shader::OperandRange operands = shader_->Operands(goal.value);
    const bool counts_agree =
        node.has_more_operands ? operands.size() >= node.operand_count : operands.size() == node.operand_count;
    if (!counts_agree || !judge_->Allows(goal.value)) return false;

    std::array<Goal, std::tuple_size_v<decltype(node.operands)>> goals;  // NOLINT(*-member-init): set before use
    const Goal* first = goal.next;
    for (uint32_t index = node.operand_count; index-- > 0; first = &goals[index]) {
      goals[index] = {&nodes_[node.operands[index]], operands[index], first};
    }
    if (!Solve(first)) {
      if (!Has(TraitsOf(node.op), Traits::kCommutative) || node.operand_count == 0) return false;
      goals[0].value = operands[1];
      goals[1].value = operands[0];
      if (!Solve(first)) return false;
    }
    some_flags_ |= shader_->FlagsOf(goal.value);
    common_flags_ = common_flags_ & shader_->FlagsOf(goal.value);
    return true;
  }

  const Shader* shader_;
  std::span<const PatternNode> nodes_;
  Judge* judge_;
  std::array<Value, kMaxPatternNames> bound_{};
  Flags some_flags_ = Flags::kNone;
  Flags common_flags_ = Flags::kRestrictions | Flags::kRelaxed | Flags::kNonUniform;
};

}  // namespace irpass
