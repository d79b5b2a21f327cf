#include "value_simplifier.h"

#include <irpass/passes/simplify.h>

#include "composites.h"

#include <algorithm>

namespace irpass {

ValueSimplifier::ValueSimplifier(Shader& shader, VisibleValues& visible, const RuleSet* more_rules)
    : shader_(shader),
      visible_(visible),
      memory_(shader, visible),
      folder_(shader),
      rule_sets_{&ExactRules(), HasMode(shader, ExecutionMode::kDenormFlushToZero) ? nullptr : &FloatIdentityRules(),
                 more_rules},
      numbered_(shader.scratch()),
      has_storage_only_types_(std::ranges::any_of(std::array{kI8, kI16, kF16},
                                                  [&](Type type) { return shader.info().IsStorageOnly(type); })) {
  numbered_.Reset(shader.value_count() / 2);
}

Value ValueSimplifier::OnBuilt(Value value) {
  const Value replacement = Simplify(value);
  if (!replacement) return value;
  shader_.Replace(value, replacement);
  changed_ = true;
  return replacement;
}

Value ValueSimplifier::Simplify(Value value) {
  const Values operands = shader_.ResolveOperands(value);
  const Traits effects = Without(shader_.TraitsOf(value) & Traits::kEffects, Traits::kUnsafe);
  if (effects != Traits::kPure) return Access(value);
  if (const Value rewritten = Rewrite(value, operands)) return rewritten;
  return Number(value, shader_.ResolveOperands(value));
}

Value ValueSimplifier::Access(Value value) {
  const Op op = shader_.OpOf(value);
  const MemoryKind kind = op == Op::kLoad || op == Op::kStore ? memory_.KindOf(value) : MemoryKind::kVolatile;
  if (op == Op::kLoad && kind != MemoryKind::kVolatile) {
    return kind == MemoryKind::kReadOnly ? Number(value, shader_.ResolveOperands(value)) : memory_.Load(value, kind);
  }
  if (op == Op::kStore && (kind == MemoryKind::kOwn || kind == MemoryKind::kBuffer)) {
    changed_ |= memory_.Store(value, kind);
    return {};
  }
  if (shader_.Is(value, Traits::kWrites)) {
    memory_.Clobber();
  } else if (shader_.Is(value, Traits::kReads)) {
    memory_.Observe();
  }
  visible_.Add(value);
  return {};
}

bool ValueSimplifier::InvolvesStorageOnlyType(Value value, Values operands) const {
  const auto is_storage_only = [&](Value checked) { return shader_.info().IsStorageOnly(shader_.TypeOf(checked)); };
  return is_storage_only(value) || std::ranges::any_of(operands, is_storage_only);
}

Value ValueSimplifier::Rewrite(Value value, Values operands) {
  // Bounds the stack, and ends any cycle among a user's rules.
  constexpr uint32_t kMaxDepth = 12;
  const Op op = shader_.OpOf(value);
  const Flags flags = shader_.FlagsOf(value);
  if ((operands.empty() && op != Op::kCustom) || op == Op::kForeign || op == Op::kOpaque ||
      Has(flags, Flags::kNonUniform) || depth_ == kMaxDepth)
    return {};
  if (has_storage_only_types_ && InvolvesStorageOnlyType(value, operands)) return {};

  Builder b(shader_, value, this);
  b.SetFlags(flags);
  Value result;
  ++depth_;
  if (op == Op::kConstruct || op == Op::kExtract || op == Op::kInsert || op == Op::kShuffle) {
    const bool is_vector = shader_.TypeOf(op == Op::kExtract ? operands[0] : value).IsVector();
    result = is_vector ? SimplifyVector(b, value) : SimplifyAggregate(b, value);
  } else {
    if (op != Op::kCustom && shader_.IsConstant(operands[0]) && shader_.IsConstant(operands.back()))
      result = folder_.Fold(shader_, value);
    if (!result) result = SimplifyMove(b, value);
    for (const RuleSet* rules : rule_sets_) {
      if (!result && rules != nullptr) result = rules->Apply(b, folder_, value);
    }
  }
  --depth_;
  return result;
}

// Float operands are never swapped, so that two shaders that compute the same are compiled the same.
Value ValueSimplifier::Number(Value value, Values operands) {
  const Op op = shader_.OpOf(value);
  const bool commutes =
      (TraitsOf(op) & (Traits::kCommutative | Traits::kFloat)) == Traits::kCommutative && operands.size() == 2;
  uint32_t hash = (shader_.ImmediateOf(value) * 0x9E3779B1) + Raw(op) + (shader_.TypeOf(value).index() << 9);
  if (commutes) {
    hash = HashStep(hash + (operands[0].index() ^ operands[1].index()), operands[0].index() + operands[1].index());
  } else {
    for (const Value operand : operands) hash = HashStep(hash, operand.index());
  }

  uint32_t& entry = numbered_.FindOrAdd(hash, [&](uint32_t index) {
    const Value other(index);
    if (shader_.OpOf(other) != op || shader_.TypeOf(other) != shader_.TypeOf(value) ||
        shader_.ImmediateOf(other) != shader_.ImmediateOf(value) || shader_.FlagsOf(other) != shader_.FlagsOf(value)) {
      return false;
    }
    const Values others = shader_.ResolveOperands(other);
    return std::ranges::equal(operands, others) || (commutes && operands[0] == others[1] && operands[1] == others[0]);
  });
  const bool has_own_attributes =
      op == Op::kForeign && !(shader_.AttributesOf(value).empty() && shader_.AttributesOf(Value(entry)).empty());
  if (entry != 0 && visible_.Contains(Value(entry)) && !has_own_attributes) return Value(entry);
  entry = value.index();
  visible_.Add(value);
  return {};
}

}  // namespace irpass
