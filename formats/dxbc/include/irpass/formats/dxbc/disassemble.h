// DXBC as text, in fxc's assembly syntax.
#pragma once

#include <irpass/formats/dxbc/container.h>
#include <irpass/formats/dxbc/program.h>

namespace irpass::dxbc {

// The required features and the signatures as comments, and then the program. The container is unedited, and its
// checksum is not looked at. Unlike fxc, this gives a float more than six decimals where it needs them.
Result<std::string> Disassemble(const Container& container);

// One instruction, without a line break at its end.
std::string Disassemble(const Instruction& instruction);

}  // namespace irpass::dxbc
