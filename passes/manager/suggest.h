// Help with misspelt names.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace irpass {

// The end of a message about an unknown word: the known one that is most like it, or else all of them.
std::string Suggest(std::string_view word, std::span<const std::string_view> known);

std::string Quoted(std::string_view word);

}  // namespace irpass
