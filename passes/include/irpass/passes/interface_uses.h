// Which parts of its inputs and outputs an entry point touches. Many declare more, as gl_PerVertex does.
#pragma once

#include <irpass/passes/interface.h>

namespace irpass {

// A snapshot. A pointer that is passed on counts as both read and written.
class InterfaceUses {
 public:
  InterfaceUses(const Shader& shader, Value function);

  // The loads, stores and other instructions that may touch the slot, or that lane of it.
  std::vector<Value> Of(const Slot& slot, std::optional<uint32_t> lane = {}) const;
  bool Reads(const Slot& slot) const;
  // An initial value is a write.
  bool Writes(const Slot& slot, std::optional<uint32_t> lane = {}) const;
  bool Interpolates(const Slot& slot) const;

 private:
  struct Access {
    Value variable;
    Value pointer;
    Value user;
  };

  const Shader* shader_;
  std::vector<Access> accesses_;  // by variable
};

inline bool IsInterpolation(Op op) { return op >= Op::kInterpolateAtCentroid && op <= Op::kInterpolateAtOffset; }

}  // namespace irpass
