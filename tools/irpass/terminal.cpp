#include "terminal.h"

#include <irpass/ir/diff.h>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>
#include <unistd.h>

#include <cstdlib>

namespace irpass::tool {
namespace {

std::string_view Variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string Escape(std::string_view text, bool controls_too) {
  std::string result;
  while (!text.empty()) {
    rapidjson::MemoryStream stream(text.data(), text.size());
    unsigned code = 0;
    const bool is_valid = rapidjson::UTF8<>::Decode(stream, &code);
    const bool is_control = code < 0x20 || (code >= 0x7F && code < 0xA0);
    const bool is_kept = is_valid && (!controls_too || !is_control);
    if (is_kept) {
      result += text.substr(0, stream.Tell());
    } else {
      result += text[0] == '\n' ? "\\n" : absl::StrCat("\\x", absl::Hex(text[0], absl::kZeroPad2));
    }
    text.remove_prefix(is_kept ? stream.Tell() : 1);
  }
  return result;
}

}  // namespace

void Write(std::FILE* stream, std::string_view text) {
  if (text.empty()) return;
  if (stream == stderr) std::fflush(stdout);  // the two may be one
  std::fwrite(text.data(), 1, text.size(), stream);
}

bool IsInteractive(std::FILE* stream) { return isatty(fileno(stream)) != 0 && Variable("TERM") != "dumb"; }

std::string Printable(std::string_view text) { return Escape(text, true); }
std::string AsUtf8(std::string_view text) { return Escape(text, false); }

Painter::Painter(std::FILE* stream) : enabled_(IsInteractive(stream) && Variable("NO_COLOR").empty()) {}

std::string Painter::operator()(Colour colour, std::string_view text) const {
  const std::string plain(text);
  return enabled_ ? absl::StrCat("\x1B[", int{Raw(colour)}, "m", plain, "\x1B[0m") : plain;
}

std::string Painter::operator()(std::span<const Hunk> difference) const {
  std::string plain = Render(difference);
  if (!enabled_) return plain;
  std::string text;
  for (const absl::string_view piece : absl::StrSplit(plain, '\n', absl::SkipEmpty())) {
    const std::string_view line(piece.data(), piece.size());
    if (line[0] == '@') text += (*this)(Colour::kCyan, line);
    if (line[0] == '-') text += (*this)(Colour::kRed, line);
    if (line[0] == '+') text += (*this)(Colour::kGreen, line);
    if (line[0] == ' ') text += line;
    text += '\n';
  }
  return text;
}

}  // namespace irpass::tool
