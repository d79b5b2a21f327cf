// Reading and writing operands. A mask names lanes of the instruction, which a source's swizzle maps to its register's.
#pragma once

#include "register_arrays.h"
#include "resources.h"
#include "stage_interface.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace irpass::dxbc::frontend {

// The lanes that a destination takes: none if it is null.
constexpr uint32_t WriteMask(const Operand& operand) {
  if (operand.type == OperandType::kNull) return 0;
  return operand.selection == Selection::kNoLanes ? 1 : operand.mask;
}

// The lanes of its register that a source reads.
uint32_t ReadMask(const Operand& operand, uint32_t mask);
LaneList Swizzled(const RegisterLanes& lanes, const Operand& operand, uint32_t mask);

// One of a resource's registers.
struct Handle {
  explicit operator bool() const { return resource != nullptr; }

  Resource* resource = nullptr;
  Value index{};  // into the variable, if that is an array
  Flags flags = Flags::kNone;
};

class Operands {
 public:
  Operands(Context& context, Registers& registers, StageInterface& interface, Resources& resources);

  RegisterArrays& arrays() { return arrays_; }
  void DeclareIndexRange(const Operand& first, uint32_t count);
  void ForgetIndexRanges() { ranges_.clear(); }

  // A source's lanes, without its modifiers. `wanted` is only a hint.
  LaneList Pick(const Operand& operand, uint32_t mask, Kind wanted = Kind::kBits);
  // A source as arithmetic sees it. The mask is not empty.
  Value Read(const Operand& operand, uint32_t mask, Kind kind);
  Value Modify(const Operand& operand, Value value);
  // One of an operand's indices, with its relative part. `offset` is added.
  Value Index(const Operand& operand, uint32_t position, uint32_t offset = 0);
  // Calls `load` for each input register that an index may name, and selects among the results.
  RegisterLanes LoadIndexed(const Operand& operand, uint32_t position, uint32_t mask,
                            llvm::function_ref<RegisterLanes(uint32_t)> load);

  // Takes a lane for each bit of the WriteMask.
  void Write(const Operand& operand, const LaneList& lanes);
  // Tells Registers what a later Write may change.
  void WillWrite(const Operand& operand);

  // False after a failure.
  Handle HandleOf(const Operand& operand);
  // A pointer into one register of `variable`, which is the resource's or its counter's.
  Value Access(const Handle& handle, Value variable, std::initializer_list<Value> indices = {});

 private:
  struct IndexRange {
    OperandType type;
    uint32_t first;
    uint32_t stop;
    uint32_t mask;
  };

  RegisterLanes Fetch(const Operand& operand, uint32_t mask, Kind wanted);
  RegisterLanes FetchInput(const Operand& operand, uint32_t mask);
  RegisterLanes FetchConstant(const Operand& operand);
  RegisterLanes FetchFromChosenBuffer(const Operand& operand);
  uint32_t TempOf(const Operand& operand);
  // The registers that an index may name.
  std::pair<uint32_t, uint32_t> RangeOf(const Operand& operand, uint32_t position, Value index, uint32_t mask);
  LaneList Choose(Value index, uint32_t number, const LaneList& if_equal, const LaneList& otherwise);
  void WriteOutput(const Operand& operand, const LaneList& lanes);

  Context& c_;
  Registers& registers_;
  StageInterface& interface_;
  Resources& resources_;
  RegisterArrays arrays_;
  ScratchVector<IndexRange> ranges_;
};

}  // namespace irpass::dxbc::frontend
