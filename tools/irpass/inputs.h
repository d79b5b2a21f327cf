// From the command line's files and folders to a list of shaders.
#pragma once

#include <irpass/compile.h>

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace irpass::tool {

struct Input {
  std::string path{};
  std::string relative{};        // to the folder that it was found in, or else its file name
  std::optional<Error> fault{};  // why it has failed already
};

struct Inputs {
  std::vector<Input> shaders{};  // as given, and each folder's sorted
  size_t skipped = 0;
  bool from_folder = false;
};

// In a folder, a shader is a file with a shader's extension or magic number. The subfolder `excluded` is left out.
Inputs FindInputs(std::span<const std::string> arguments, const std::filesystem::path& excluded = {});

// By its first bytes. Text, if they cannot be read.
Format FormatOfFile(const std::filesystem::path& path);

}  // namespace irpass::tool
