// What the code of one entry point does with the global variables.
#pragma once

#include <irpass/reflection.h>

#include <llvm/ADT/DenseMap.h>

namespace irpass {

class Usage {
 public:
  Usage(const Shader& shader, Value function);

  Access AccessOf(Value variable) const { return access_.lookup(variable.index()); }
  // Of the whole variable, or of one member of its outermost struct: those read, or for an output those written.
  uint32_t LanesOf(Value variable, std::optional<uint32_t> member) const;
  bool discards() const { return discards_; }

 private:
  static constexpr uint32_t kAnyMember = ~0U - 2;
  static constexpr uint32_t kAllLanes = 0xF;

  // What a pointer, a handle, or a vector that was loaded whole from an input, stands for.
  struct Origin {
    Value variable{};
    uint32_t member = kAnyMember;
    uint32_t lanes = kAllLanes;
  };

  Origin OriginOf(Value value) const;
  void Visit(Value user, uint32_t index, Origin origin);
  void VisitLoaded(Value user, uint32_t index, Origin origin);
  Origin Narrowed(Value access, Origin origin) const;
  void Note(const Origin& origin, Access access);

  const Shader& shader_;
  llvm::DenseMap<uint32_t, Origin> origins_;
  llvm::DenseMap<uint32_t, Access> access_;
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, uint32_t> lanes_;
  llvm::DenseMap<uint32_t, uint32_t> all_lanes_;
  bool discards_ = false;
};

}  // namespace irpass
