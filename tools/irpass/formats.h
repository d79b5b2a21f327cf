// How formats and their options are named on the command line and in file names.
#pragma once

#include <irpass/compile.h>

#include <filesystem>
#include <optional>
#include <string_view>

namespace irpass::tool {

inline std::string_view NameOf(Format format) { return kFormatNames.at(Raw(format)); }
// By its extension, in either case.
std::optional<Format> FormatOfPath(const std::filesystem::path& path);
std::string_view ExtensionOf(Format format);
// The path without a format's extension or `.bin`. Any other, as in `3f2a.vs`, tells shaders apart and so stays.
std::string_view StemOf(std::string_view path);
// Whether it has the line that printed IR starts with.
bool StartsLikeTextIr(std::string_view text);

// For the commands that take only containers. The error says what the bytes are instead.
Status RefuseOtherBytecode(std::span<const std::byte> bytes);

}  // namespace irpass::tool
