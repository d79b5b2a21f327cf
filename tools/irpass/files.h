// Reading and writing whole files.
#pragma once

#include <irpass/ir/result.h>

#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace irpass {
using Bytes = std::span<const std::byte>;
}  // namespace irpass

namespace irpass::tool {

class Spool;

// As a path, standard input or output.
inline constexpr std::string_view kStandardStream = "-";

inline std::string_view AsText(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

// Replaces `bytes` by the file's. If `wants_rest` says no to the first few thousand, those are all that is read.
Status ReadFile(const std::string& path, std::vector<std::byte>& bytes,
                const std::function<bool(Bytes)>& wants_rest = {});

// The file ends up with all of the bytes, or as it was, even if the program is interrupted. Missing folders are
// created. `path` may be kStandardStream.
Status WriteFile(const std::string& path, Bytes bytes);
Status WriteFile(const std::string& path, std::string_view head, const Spool& body, std::string_view tail = {});

// `path` may be kStandardStream, for standard output.
bool IsTerminal(const std::filesystem::path& path);

}  // namespace irpass::tool
