// How inputs and outputs read in text.
#pragma once

#include <irpass/interpreter/outputs.h>

namespace irpass::interpreter {

// "0:3", or "0:3:1" for an element of an array.
std::string Spell(ResourceSlot slot);
// Of a physical buffer.
std::string Spell(uint64_t address);
// "location 2", "position vertex 1".
std::string Spell(Port port);
std::string Spell(const Scalar& scalar);
// A word of no known type: as a small integer or a float of moderate size if it looks like one, and else in hex.
std::string SpellWord(Scalar word);

}  // namespace irpass::interpreter
