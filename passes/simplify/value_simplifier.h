// Simplifies one instruction at a time, in order: fold it, rewrite it, or find its equal in scope. What a rewrite
// builds goes through the same steps.
#pragma once

#include <irpass/passes/rules.h>

#include "known_memory.h"

namespace irpass {

class ValueSimplifier final : public BuildObserver {
 public:
  ValueSimplifier(Shader& shader, VisibleValues& visible, const RuleSet* more_rules);

  // For anything but control flow. Returns the instruction, or what has replaced it.
  Value OnBuilt(Value value) override;

  KnownMemory& memory() { return memory_; }
  bool changed() const { return changed_; }

 private:
  // These return a replacement, or none.
  Value Simplify(Value value);
  Value Access(Value value);
  Value Rewrite(Value value, Values operands);
  Value Number(Value value, Values operands);
  bool InvolvesStorageOnlyType(Value value, Values operands) const;

  Shader& shader_;
  VisibleValues& visible_;
  KnownMemory memory_;
  ConstantFolder folder_;
  std::array<const RuleSet*, 3> rule_sets_;
  InternTable<ScratchAllocator<InternSlot>> numbered_;
  bool has_storage_only_types_;
  uint32_t depth_ = 0;
  bool changed_ = false;
};

}  // namespace irpass
