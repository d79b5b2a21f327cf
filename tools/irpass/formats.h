// How formats and their options are named on the command line and in file names.
#pragma once

#include <irpass/compile.h>

#include <filesystem>
#include <optional>
#include <string_view>

namespace irpass::tool {

std::optional<Format> FormatNamed(std::string_view name);
// By its extension, in either case.
std::optional<Format> FormatOfPath(const std::filesystem::path& path);
std::string_view ExtensionOf(Format format);

// For the commands that take only containers. The error says what the bytes are instead.
Status RefuseOtherBytecode(std::span<const std::byte> bytes);

// The arguments of --bind.
Result<std::vector<BindingOverride>> ParseBindings(std::span<const std::string> arguments);

}  // namespace irpass::tool
