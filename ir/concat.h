// Joins the pieces of a message or of a line of text.
#pragma once

#include <concepts>
#include <string>
#include <string_view>

namespace irpass {

inline void AppendPiece(std::string& text, std::string_view piece) { text += piece; }
inline void AppendPiece(std::string& text, std::unsigned_integral auto number) { text += std::to_string(number); }

template <class... Pieces>
void Append(std::string& text, const Pieces&... pieces) {
  (AppendPiece(text, pieces), ...);
}

template <class... Pieces>
std::string Concat(const Pieces&... pieces) {
  std::string text;
  Append(text, pieces...);
  return text;
}

// Adds to a list whose items are separated by commas.
inline void AppendItem(std::string& list, std::string_view item) { Append(list, list.empty() ? "" : ", ", item); }

}  // namespace irpass
