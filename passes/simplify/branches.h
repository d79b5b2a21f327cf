// Branches whose outcome is known.
#pragma once

#include <irpass/ir/shader.h>

namespace irpass {

// Turns an `if` or `switch` that can only go one way into a block, and returns that. None if it can go several.
Value FoldBranch(Shader& shader, Value branch);

// if not(c) A else B  ->  if c B else A
bool UndoNegation(Shader& shader, Value branch);

// block { A  if c { B  break }  C }  ->  block { A  if c { B } else { C }  break }
//
// `exit` is that `break`. Its `if` must stand directly in the block, with no results and nothing in its other arm, and
// C may leave the block only by its terminator.
void NestRestOfBlock(Shader& shader, Value exit);

}  // namespace irpass
