// Runs all checks, in an order in which each may rely on those before it.
#include <irpass/ir/validate.h>

#include "concat.h"
#include "text/printer.h"
#include "validate/parts.h"

namespace irpass {
namespace {

// Whether a list is a ring of live instructions. Nothing else can be looked at, or printed, unless it is.
bool IsLinked(const Shader& shader, Value sentinel) {
  Value at = sentinel;
  do {
    const Value next = shader.Next(at);
    if (shader.Previous(next) != at || shader.IsGone(next)) return false;
    at = next;
  } while (at != sentinel);
  return true;
}

std::optional<Violation> CheckInterned(const Shader& shader) {
  for (uint32_t index = 0; index < shader.value_count(); ++index) {
    if (!shader.Is(Value(index), Traits::kInterned)) continue;
    if (auto violation = CheckInstruction(shader, Value(index))) return violation;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Violation> Validate(const Shader& shader) {
  if (!IsLinked(shader, Shader::kEndOfGlobals) || !IsLinked(shader, Shader::kEndOfCode)) {
    return Violation{{}, "the list of instructions is broken: something was placed next to a removed instruction"};
  }
  for (const auto check : {CheckDeclarations, CheckInterned, validate::CheckGlobals, validate::CheckCode,
                           CheckCallGraph, validate::CheckInterfaceLists}) {
    std::optional<Violation> violation = check(shader);
    if (!violation) continue;
    if (violation->where) Append(violation->message, "\n  ", text::PrintInstruction(shader, violation->where));
    return violation;
  }
  return std::nullopt;
}

}  // namespace irpass
