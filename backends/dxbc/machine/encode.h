#pragma once

#include <irpass/formats/dxbc/program.h>
#include <irpass/ir/result.h>

#include "code.h"

namespace irpass::dxbc::backend {

// The operand for a place, without lanes. Its indices must be constants.
Operand OperandOf(const Place& place);

// Fills in the opcode, the controls and the operands. Registers must have been allocated.
void ToInstruction(Code& code, const Operation& operation, Instruction& instruction);

}  // namespace irpass::dxbc::backend
