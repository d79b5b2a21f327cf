#pragma once

#include <irpass/ir/shader.h>

namespace irpass {

enum class ExitRules : uint8_t {
  kSpirv,
  kInnermostOnly,  // a loop is not left or continued from inside a switch or block, and no block counts as a loop's
                   // body
};

// Rewrites the jumps that C-like control flow cannot express. Afterwards every jump is one of these:
//   - the terminator of an arm, to the end of its own construct or to the next case
//   - a `break` to the end of the innermost loop, switch or block
//   - a `break` or `continue` of the innermost loop, where a jump to the end of a block that has Hints::kLoopBody
//     counts as `continue`
// A block gets that hint if what follows it can be SPIR-V's continue construct. Returns whether anything changed.
// It fails past limits::kJumpOperands.
Result<bool> LegalizeExits(Shader& shader, ExitRules rules = ExitRules::kSpirv);

}  // namespace irpass
