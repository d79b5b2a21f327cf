// The rules of the IR. Passes and writers may assume all of them, so readers check them on what they build.
#pragma once

#include <irpass/ir/shader.h>

#include <optional>
#include <string>

namespace irpass {

struct Violation {
  Value where;  // none if it is about a type or the module
  std::string message;
};

// One instruction's operand count, types and immediate. A jump is checked against its label's parameters, a call
// against its function's, and a `return` not at all. Interned values are checked too. Cheap enough for every
// instruction that a reader builds.
std::optional<Violation> CheckInstruction(const Shader& shader, Value value);

// Everything outside function bodies: types, entry points, the attributes of globals, and the rules for interfaces.
std::optional<Violation> CheckDeclarations(const Shader& shader);

// That no function calls itself, however indirectly.
std::optional<Violation> CheckCallGraph(const Shader& shader);

// All of the above, and structure and scope. The message shows the offending instruction.
std::optional<Violation> Validate(const Shader& shader);

}  // namespace irpass
