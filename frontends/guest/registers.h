#pragma once

#include "blocks.h"

namespace irpass::guest {

// Turns the stand-ins for registers into accesses of variables. A value that another block uses goes through a variable
// too, so that blocks can then be moved and copied freely.
Status LowerRegisters(Shader& shader, const Blocks& blocks, std::span<const RegRange> ranges);

}  // namespace irpass::guest
