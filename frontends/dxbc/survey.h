// What must be known of a program before its translation gets there. Most programs need none of it.
#pragma once

#include "context.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

namespace irpass::dxbc::frontend {

// Tells apart the registers and labels of all types.
constexpr uint64_t KeyOf(OperandType type, uint32_t id) { return (uint64_t{Raw(type)} << 32) | id; }
constexpr uint64_t KeyOf(const Operand& operand) { return KeyOf(operand.type, operand.values[0]); }

struct Survey {
  struct UavUse {
    bool read = false;
    bool written = false;
    bool atomic = false;
  };
  struct Phase {
    Opcode opcode;
    Decoder code;
    uint32_t instances = 1;
  };

  Survey(Context& context, Decoder decoder);

  llvm::SmallDenseMap<uint64_t, UavUse, 8> uavs;
  llvm::DenseMap<uint64_t, Decoder> subroutines;
  llvm::SmallVector<Phase, 0> phases;
  bool syncs_uavs = false;
  bool reads_output_control_points = false;
};

}  // namespace irpass::dxbc::frontend
