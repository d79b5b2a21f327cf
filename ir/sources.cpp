#include <irpass/ir/sources.h>

#include <llvm/ADT/DenseSet.h>

#include <algorithm>
#include <numeric>

namespace irpass {
namespace {

// Calls `visit(receiver, value)`, where a function receives what it returns.
template <class Visit>
void ForEachFlow(const Shader& shader, Visit visit) {
  Value function;
  for (const Value value : shader.Code()) {
    const Op op = shader.OpOf(value);
    if (op == Op::kFunction) function = value;
    if ((op == Op::kParam || op == Op::kReturn) && shader.OperandCount(value) != 0) {
      visit(op == Op::kParam ? value : function, shader.Operand(value, 0));
    }
    if (op != Op::kJump && op != Op::kCall) continue;
    uint32_t index = op == Op::kCall ? 1 : 0;
    for (const Value param : shader.Params(op == Op::kCall ? shader.Operand(value, 0) : shader.Target(value))) {
      visit(param, shader.Operand(value, index++));
    }
  }
}

}  // namespace

// A counting sort, as for Uses.
Sources::Sources(const Shader& shader) : shader_(&shader), starts_(shader.value_count() + 2) {
  ForEachFlow(shader, [&](Value receiver, Value /*value*/) { ++starts_[receiver.index() + 2]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  incoming_.resize(starts_.back());
  ForEachFlow(shader, [&](Value receiver, Value value) { incoming_[starts_[receiver.index() + 1]++] = value; });
}

std::span<const Value> Sources::Incoming(Value value) const {
  if (shader_->OpOf(value) == Op::kCall) value = shader_->Operand(value, 0);
  if (value.index() + 1 >= starts_.size()) return {};
  return {incoming_.data() + starts_[value.index()], incoming_.data() + starts_[value.index() + 1]};
}

std::vector<Value> Sources::Trace(Value value, const std::function<bool(Value)>& is_source) const {
  const Shader& shader = *shader_;
  std::vector<Value> found;
  std::vector<Value> reached;
  llvm::SmallDenseSet<uint32_t, 16> seen;
  const auto reach = [&](Value earlier) {
    earlier = shader.Resolve(earlier);
    if (shader.OpOf(earlier) != Op::kUndef && seen.insert(earlier.index()).second) reached.push_back(earlier);
  };
  const auto is_computed = [&](Value operand) { return !shader.Is(operand, Traits::kInterned); };
  // Returns whether there is anything before it.
  const auto step_back = [&](Value current) {
    std::ranges::for_each(Incoming(current), reach);
    if (!Incoming(current).empty()) return true;
    if (Has(Without(shader.TraitsOf(current), Traits::kUnsafe), Traits::kEffects | Traits::kInterned)) return false;
    const bool chooses = shader.OpOf(current) == Op::kSelect;
    bool any = false;
    for (uint32_t index = chooses ? 1 : 0; index < shader.OperandCount(current); ++index) {
      if (!chooses && !is_computed(shader.Operand(current, index))) continue;
      reach(shader.Operand(current, index));
      any = true;
    }
    return any;
  };
  reach(value);
  for (size_t next = 0; next < reached.size(); ++next) {  // NOLINT(modernize-loop-convert): the list grows
    const Value current = reached[next];
    if ((is_source && is_source(current)) || !step_back(current)) found.push_back(current);
  }
  return found;
}

}  // namespace irpass
