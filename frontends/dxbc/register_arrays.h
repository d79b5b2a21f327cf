// The registers that are arrays in memory: indexable temps and the immediate constant buffer.
#pragma once

#include "registers.h"

#include <llvm/ADT/DenseMap.h>

namespace irpass::dxbc::frontend {

// An array gets its type from its first use.
class RegisterArrays {
 public:
  RegisterArrays(Context& context, Registers& registers) : c_(context), registers_(registers) {}

  void DeclareTemp(uint32_t id, uint32_t rows, uint32_t lanes);
  void DeclareConstants(Words words);

  RegisterLanes LoadTemp(uint32_t id, Value row, Kind wanted);
  void StoreTemp(uint32_t id, Value row, uint32_t mask, const LaneList& lanes);
  RegisterLanes LoadConstants(Value row, Kind wanted);

 private:
  struct Temp {
    uint32_t rows = 0;
    uint32_t lanes = 0;
    Value variable{};
  };

  // None after a failure.
  Value RowOfTemp(uint32_t id, Value row, Kind kind);
  Value Clamp(Value row, uint32_t last);
  RegisterLanes ConstantRow(uint64_t row) const;

  Context& c_;
  Registers& registers_;
  llvm::SmallDenseMap<uint64_t, Temp, 4> temps_;
  Words constants_;
  Value constants_variable_;
};

}  // namespace irpass::dxbc::frontend
