#include "formats.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>

namespace irpass::tool {
namespace {

struct Spelling {
  Format format;
  std::string_view extension;
};

constexpr std::array kSpellings = {
    Spelling{.format = Format::kSpirv, .extension = ".spv"},  Spelling{.format = Format::kDxbc, .extension = ".dxbc"},
    Spelling{.format = Format::kDxbc, .extension = ".cso"},   Spelling{.format = Format::kText, .extension = ".ir"},
    Spelling{.format = Format::kBinary, .extension = ".irb"},
};

std::optional<Format> FindFormat(std::string_view extension) {
  const auto* found = std::ranges::find(kSpellings, extension, &Spelling::extension);
  return found != kSpellings.end() ? std::optional(found->format) : std::nullopt;
}

}  // namespace

std::optional<Format> FormatOfPath(const std::filesystem::path& path) {
  return FindFormat(absl::AsciiStrToLower(path.extension().string()));
}

std::string_view ExtensionOf(Format format) {
  return std::ranges::find(kSpellings, format, &Spelling::format)->extension;
}

std::string_view StemOf(std::string_view path) {
  const size_t dot = path.rfind('.');
  if (dot == std::string_view::npos || dot == 0 || path[dot - 1] == '/') return path;
  const std::string extension = absl::AsciiStrToLower(std::string(path.substr(dot)));
  return extension == ".bin" || FindFormat(extension) ? path.substr(0, dot) : path;
}

bool StartsLikeTextIr(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  return text.size() > 7 && text.starts_with("irpass") && absl::ascii_isblank(text[6]) && absl::ascii_isdigit(text[7]);
}

Status RefuseOtherBytecode(std::span<const std::byte> bytes) {
  if (DetectFormat(bytes) == Format::kSpirv) return Error{"it is SPIR-V, not DXBC; `irpass FILE` prints its IR"};
  if (IsDirect3D9(bytes)) return Error{"it is Direct3D 9 bytecode (shader models 1 to 3), not DXBC"};
  return {};
}

}  // namespace irpass::tool
