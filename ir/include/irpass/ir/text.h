// The text form. Parsing what was printed loses nothing, and printing that gives the same text. See docs/ir.md.
#pragma once

#include <irpass/ir/result.h>
#include <irpass/ir/shader.h>

#include <string>
#include <string_view>

namespace irpass {

std::string Print(const Shader& shader);
// The line that Print gives each of these instructions, without its indentation.
std::vector<std::string> PrintLines(const Shader& shader, Values values);
// As the text form spells it, for messages.
std::string PrintType(const Shader& shader, Type type);
std::string SpellAddress(uint32_t address);
// How a message about an instruction starts: "address 0x40: ", or nothing if it has no guest address.
std::string Locate(const Shader& shader, Value value);

// Clears `shader` and fills it. What parses is also validated, and an error names the line.
Status Parse(std::string_view text, Shader& shader);

}  // namespace irpass
