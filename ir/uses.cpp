#include <irpass/ir/uses.h>

#include <algorithm>
#include <numeric>

namespace irpass {
namespace {

template <class Visit>
void ForEachUse(const Shader& shader, Visit visit) {
  for (const Shader::InstructionRange& range : {shader.Globals(), shader.Code()}) {
    for (const Value user : range) {
      uint32_t index = 0;
      for (const Value operand : shader.Operands(user)) visit(operand, Use{user, index++});
    }
  }
}

}  // namespace

// A counting sort. Counts go two places up, so that filling leaves each value's start in its own place.
Uses::Uses(const Shader& shader) : starts_(shader.value_count() + 2) {
  ForEachUse(shader, [&](Value used, Use /*use*/) { ++starts_[used.index() + 2]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  uses_.resize(starts_.back());
  ForEachUse(shader, [&](Value used, Use use) { uses_[starts_[used.index() + 1]++] = use; });
}

void ReplaceUsesAfter(Shader& shader, Value point, Value value, Value replacement) {
  uint32_t depth = 0;
  for (Value user = shader.Next(point);; user = shader.Next(user)) {
    if (shader.Is(user, Traits::kOpens)) {
      ++depth;
    } else if (shader.Is(user, Traits::kStructural)) {
      if (depth == 0) return;
      if (shader.OpOf(user) == Op::kEnd) --depth;
    }
    for (uint32_t index = 0; index < shader.OperandCount(user); ++index) {
      if (shader.Operand(user, index) == value) shader.SetOperand(user, index, replacement);
    }
  }
}

std::vector<GlobalUse> GlobalsUsedBy(const Shader& shader, Value function) {
  std::vector<GlobalUse> found;
  std::vector<bool> seen(shader.value_count());
  std::vector<Value> functions = {function};
  while (!functions.empty()) {
    const Value next = functions.back();
    functions.pop_back();
    for (const Value user : shader.Inside(next)) {
      for (const Value operand : shader.Operands(user)) {
        if (!shader.IsGlobal(operand) || shader.Is(operand, Traits::kInterned) || seen[operand.index()]) continue;
        seen[operand.index()] = true;
        if (shader.OpOf(operand) == Op::kFunction) {
          functions.push_back(operand);
        } else {
          found.push_back({operand, user});
        }
      }
    }
  }
  return found;
}

std::vector<GlobalUse> UnlistedInputsAndOutputs(const Shader& shader, const EntryPoint& entry) {
  const auto is_interface = [&](Value value) {
    return shader.OpOf(value) == Op::kVariable &&
           (shader.StorageOf(value) == Storage::kInput || shader.StorageOf(value) == Storage::kOutput);
  };
  // Usually it lists all that there are, and the code need not be read.
  auto unlisted = -std::ranges::count_if(entry.variables, is_interface);
  for (const Value global : shader.Globals()) unlisted += is_interface(global) ? 1 : 0;
  if (unlisted == 0) return {};

  std::vector<bool> is_listed(shader.value_count());
  for (const Value variable : entry.variables) is_listed[shader.Resolve(variable).index()] = true;
  std::vector<GlobalUse> uses = GlobalsUsedBy(shader, shader.Resolve(entry.function));
  std::erase_if(uses, [&](const GlobalUse& use) { return is_listed[use.global.index()] || !is_interface(use.global); });
  return uses;
}

}  // namespace irpass
