// The parts that the checks of validate.h are made of.
#pragma once

#include <irpass/ir/validate.h>

#include <optional>
#include <string>

namespace irpass::validate {

// The rule that something breaks, if any.
using Problem = std::optional<std::string>;

// Of a described type, whose parts must have passed already.
Problem CheckType(const Shader& shader, Type type);
Problem CheckAttributes(const Shader& shader, AttributeList attributes);
// What a module refers to by index: it must exist, and be in scope everywhere. None if it is not so.
Value GlobalAt(const Shader& shader, uint32_t index);
// The same, but none for what a pass removes once no instruction uses it.
Value LastingGlobalAt(const Shader& shader, uint32_t index);

inline constexpr std::string_view kBlendOnlyOnOutputs = "@blend_src is only for fragment outputs";

// Of a variable or a member with those attributes.
Problem CheckPosition(const Shader& shader, AttributeList attributes, Type type);
std::optional<Violation> CheckInterfaceVariable(const Shader& shader, Value variable);
std::optional<Violation> CheckBlendSources(const Shader& shader, const EntryPoint& entry);
// That each entry point lists the inputs and outputs that it uses. The code must be valid.
std::optional<Violation> CheckInterfaceLists(const Shader& shader);

// Every global and every instruction, with their order, nesting and scope.
std::optional<Violation> CheckGlobals(const Shader& shader);
std::optional<Violation> CheckCode(const Shader& shader);

}  // namespace irpass::validate
