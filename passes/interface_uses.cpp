#include <irpass/passes/interface_uses.h>

#include <irpass/passes/alias.h>
#include <irpass/passes/entry_code.h>
#include <llvm/ADT/SmallVector.h>

#include <algorithm>

namespace irpass {
namespace {

bool PointsIntoInterface(const Shader& shader, Value value) {
  return shader.KindOf(shader.TypeOf(value)) == TypeKind::kPointer &&
         (shader.StorageOf(value) == Storage::kInput || shader.StorageOf(value) == Storage::kOutput);
}

// Unless a constant index leads elsewhere.
bool MayOverlap(const Shader& shader, Value pointer, const Slot& slot, std::optional<uint32_t> lane) {
  llvm::SmallVector<Value, 4> innermost_first;
  for (; pointer != slot.variable; pointer = shader.Operand(pointer, 0)) {
    for (uint32_t at = shader.OperandCount(pointer) - 1; at > 0; --at)
      innermost_first.push_back(shader.Operand(pointer, at));
  }
  if (slot.is_per_vertex && !innermost_first.empty()) innermost_first.pop_back();
  for (size_t depth = 0; !innermost_first.empty() && depth <= slot.path.size(); ++depth) {
    const std::optional<uint64_t> index = shader.SplatBits(innermost_first.pop_back_val());
    const std::optional<uint32_t> wanted = depth < slot.path.size() ? slot.path[depth] : lane;
    if (index && wanted && *index != *wanted) return false;
  }
  return true;
}

}  // namespace

InterfaceUses::InterfaceUses(const Shader& shader, Value function) : shader_(&shader) {
  for (const Value reached : ReachableFunctions(shader, function)) {
    for (const Value user : shader.Inside(reached)) {
      const Op op = shader.OpOf(user);
      if (op != Op::kSelect && op != Op::kForeign && !shader.Is(user, Traits::kEffects)) continue;
      for (const Value pointer : shader.Operands(user)) {
        if (PointsIntoInterface(shader, pointer)) accesses_.push_back({RootOf(shader, pointer), pointer, user});
      }
    }
  }
  std::ranges::sort(accesses_, {}, [](const Access& it) { return std::pair(it.variable.index(), it.user.index()); });
}

std::vector<Value> InterfaceUses::Of(const Slot& slot, std::optional<uint32_t> lane) const {
  std::vector<Value> users;
  auto access = std::ranges::lower_bound(accesses_, slot.variable.index(), {},
                                         [](const Access& it) { return it.variable.index(); });
  for (; access != accesses_.end() && access->variable == slot.variable; ++access) {
    if (MayOverlap(*shader_, access->pointer, slot, lane)) users.push_back(access->user);
  }
  return users;
}

bool InterfaceUses::Reads(const Slot& slot) const {
  return std::ranges::any_of(Of(slot), [&](Value user) { return shader_->OpOf(user) != Op::kStore; });
}

bool InterfaceUses::Writes(const Slot& slot, std::optional<uint32_t> lane) const {
  return shader_->OperandCount(slot.variable) != 0 ||
         std::ranges::any_of(Of(slot, lane), [&](Value user) { return shader_->OpOf(user) != Op::kLoad; });
}

bool InterfaceUses::Interpolates(const Slot& slot) const {
  return std::ranges::any_of(Of(slot), [&](Value user) { return IsInterpolation(shader_->OpOf(user)); });
}

}  // namespace irpass
