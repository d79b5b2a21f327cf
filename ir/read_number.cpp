// libc++ has no from_chars for floats before version 20. strtod does as well, once the text has no point for the locale
// to disagree about.
#include <irpass/ir/read_number.h>

#include <irpass/ir/float_mode.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <string>

namespace irpass {
namespace {

template <class Float>
bool ReadFloat(std::string_view text, Float& number, Float (*convert)(const char*, char**)) {
  const DefaultFloatMode mode;
  const std::string_view size = text.substr(text.starts_with('-') ? 1 : 0);
  if (size == "inf" || size == "nan") {
    number = convert(std::string(text).c_str(), nullptr);
    return true;
  }
  const size_t letter = std::min(size.find_first_of("eE"), size.size());
  int32_t exponent = 0;
  if (letter != size.size()) {
    const std::string_view power = size.substr(letter + 1);
    if (power.starts_with("+-") || !ReadNumber(power.substr(power.starts_with('+') ? 1 : 0), exponent)) return false;
  }
  std::string digits(size.substr(0, letter));
  const size_t point = std::min(digits.find('.'), digits.size());
  digits.erase(point, 1);
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos) return false;

  const int64_t shift = exponent - static_cast<int64_t>(digits.size() - point);
  number = convert((digits + "e" + std::to_string(shift)).c_str(), nullptr);
  if (size.size() != text.size()) number = -number;
  return std::isfinite(number) && (number != 0 || digits.find_first_not_of('0') == std::string::npos);
}

}  // namespace

bool ReadNumber(std::string_view text, float& number) { return ReadFloat(text, number, std::strtof); }
bool ReadNumber(std::string_view text, double& number) { return ReadFloat(text, number, std::strtod); }

}  // namespace irpass
