#include <irpass/ir/uses.h>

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

}  // namespace irpass
