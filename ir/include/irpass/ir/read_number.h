// Numbers from text, the same in any locale and float mode. Each returns whether the whole text is one that fits.
#pragma once

#include <charconv>
#include <concepts>
#include <string_view>

namespace irpass {

template <std::integral Number>
bool ReadNumber(std::string_view text, Number& number, int base = 10) {
  const char* const end = text.data() + text.size();
  const std::from_chars_result result = std::from_chars(text.data(), end, number, base);
  return result.ec == std::errc() && result.ptr == end;
}

// Decimal, rounded to nearest, or `inf` or `nan`.
bool ReadNumber(std::string_view text, float& number);
bool ReadNumber(std::string_view text, double& number);

}  // namespace irpass
