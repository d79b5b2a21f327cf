#pragma once

#include "layout.h"

namespace irpass::guest {

// Moves the blocks into constructs, turns branches into jumps, and removes what is never reached.
void Structure(Shader& shader, const Blocks& blocks, Graph& graph, std::span<const Placement> plan);

}  // namespace irpass::guest
