// Text for people: colour, and names that cannot steer a terminal.
#pragma once

#include <cstdint>
#include <cstdio>
#include <span>
#include <string>
#include <string_view>

namespace irpass {
struct Hunk;
}  // namespace irpass

namespace irpass::tool {

void Write(std::FILE* stream, std::string_view text);

// Whether it is a terminal that understands escape sequences.
bool IsInteractive(std::FILE* stream);

// With `\xNN` for each byte of a control character or of what is not UTF-8, and `\n` for a line break.
std::string Printable(std::string_view text);

// The same for only what is not UTF-8.
std::string AsUtf8(std::string_view text);

enum class Colour : uint8_t { kBold = 1, kFaint = 2, kRed = 31, kGreen = 32, kYellow = 33, kCyan = 36 };

// Colours text that is meant for a stream, if that is interactive and NO_COLOR is not set.
class Painter {
 public:
  explicit Painter(std::FILE* stream);

  std::string operator()(Colour colour, std::string_view text) const;
  std::string operator()(std::span<const Hunk> difference) const;

 private:
  bool enabled_;
};

}  // namespace irpass::tool
