// Branches whose outcome is known.
#pragma once

#include <irpass/ir/shader.h>

namespace irpass {

// Turns an `if` or `switch` that can only go one way into a block, and returns that. None if it can go several.
Value FoldBranch(Shader& shader, Value branch);

// if not(c) A else B  ->  if c B else A
bool UndoNegation(Shader& shader, Value branch);

}  // namespace irpass
