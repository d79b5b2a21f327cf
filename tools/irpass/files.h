// Reading and writing whole files.
#pragma once

#include <irpass/compile.h>

#include <filesystem>
#include <limits>
#include <string_view>
#include <vector>

namespace irpass::tool {

// As a path, standard input or output.
inline constexpr std::string_view kStandardStream = "-";

// Replaces `bytes` by the file's first `limit`.
Status ReadFile(const std::filesystem::path& path, std::vector<std::byte>& bytes,
                size_t limit = std::numeric_limits<size_t>::max());

// The file ends up with all of the bytes, or as it was. Missing folders are created.
Status WriteFile(const std::filesystem::path& path, Bytes bytes);

// `path` may be kStandardStream, for standard output.
bool IsTerminal(const std::filesystem::path& path);

}  // namespace irpass::tool
