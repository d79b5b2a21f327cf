// Inputs as text, one statement to a line. docs/interpreter.md has the syntax.
#pragma once

#include <irpass/interpreter/seed.h>

#include <string>
#include <string_view>

namespace irpass {

inline constexpr std::array<std::string_view, 4> kSeedValueNames = {"tame", "tiny", "edges", "wide"};

// Adds the statements to `inputs`. An error names the line.
Status Parse(std::string_view text, Inputs& inputs);

// Parsing the text gives the same inputs, but for the images' types, unless a list was cut at `max_words`.
std::string Print(const Inputs& inputs, size_t max_words = SIZE_MAX);

}  // namespace irpass
