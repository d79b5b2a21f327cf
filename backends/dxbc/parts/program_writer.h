// The tokens of the SHEX part: declarations, in fxc's order, and code.
#pragma once

#include <irpass/formats/dxbc/program.h>

#include "interface.h"

namespace irpass::dxbc::backend {

// The code of a shader or of one phase, with its registers allocated.
struct Program {
  Phase phase;
  Code code;
  llvm::SmallVector<uint32_t, 8> arrays{};  // the rows of each x#
};

// Only what the code uses is declared, and marked so in `resources` and `interface`.
void WriteProgram(Target& target, std::span<Program> programs, Resources& resources, Interface& interface,
                  std::vector<uint32_t>& words);

}  // namespace irpass::dxbc::backend
