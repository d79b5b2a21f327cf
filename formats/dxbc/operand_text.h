// Operands in fxc's assembly syntax.
#pragma once

#include <irpass/formats/dxbc/program.h>

#include <string>

namespace irpass::dxbc {

// One of the instruction's own operands.
void AppendOperand(std::string& text, const Instruction& instruction, uint32_t index);

// `type` is a letter of opcodes.def. For `x`, the bits decide between a float and an integer.
void AppendLiteral(std::string& text, uint32_t bits, char type);

}  // namespace irpass::dxbc
