// What is known of writable memory at the current point of a forward walk.
//
// Each pointer remembers its last load or store. That still tells what the memory holds if it is in scope, and nothing
// in the log of accesses since then may have changed it. The log is never rewound, so it covers every path.
#pragma once

#include <irpass/passes/alias.h>

#include "visible_values.h"

namespace irpass {

class KnownMemory {
 public:
  KnownMemory(Shader& shader, VisibleValues& visible);

  MemoryKind KindOf(Value access);

  // The value that a load would yield, or none.
  Value Load(Value load, MemoryKind kind);
  // Removes this store or the one that it overwrites, if either is needless. Returns whether it did.
  bool Store(Value store, MemoryKind kind);

  // Anything may have been written.
  void Clobber() { clobbered_at_ = observed_at_ = Tick({}); }
  // Anything may have been read, or control may go elsewhere.
  void Observe() { observed_at_ = Tick({}); }

 private:
  struct Fact {
    Value access{};
    uint32_t time = 0;
  };

  uint32_t Tick(Value access);
  // Whether no load or store of that op since the fact may touch the pointer.
  bool IsUndisturbed(Value pointer, const Fact& fact, Op by) const;
  Value Contents(Value pointer, MemoryKind kind) const;
  void Record(Value access);

  Shader& shader_;
  VisibleValues& visible_;
  ValueMap<Fact> facts_;
  ValueMap<uint8_t> kinds_;  // of roots; one more than the MemoryKind
  ScratchVector<Value> log_;
  uint32_t clobbered_at_ = 0;
  uint32_t observed_at_ = 0;
};

}  // namespace irpass
