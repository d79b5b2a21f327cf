#include "inputs.h"

#include "files.h"
#include "formats.h"

#include <algorithm>

namespace irpass::tool {
namespace {

namespace fs = std::filesystem;

bool IsShader(const fs::directory_entry& entry) {
  std::error_code error;
  // A broken link named like a shader is kept, and so reported. Pipes and devices are never opened.
  if (!entry.is_regular_file(error)) return !entry.exists(error) && FormatOfPath(entry.path());
  return FormatOfPath(entry.path()) || FormatOfFile(entry.path()) != Format::kText;
}

void AddFolder(const fs::path& folder, const fs::path& relative, const fs::path& excluded, Inputs& inputs) {
  std::error_code error;
  for (fs::directory_iterator at(folder, error); !error && at != fs::directory_iterator(); at.increment(error)) {
    const fs::path& path = at->path();
    std::error_code ignored;
    if (!at->is_symlink(ignored) && at->is_directory(ignored)) {
      if (!fs::equivalent(path, excluded, ignored)) AddFolder(path, relative / path.filename(), excluded, inputs);
    } else if (IsShader(*at)) {
      inputs.shaders.push_back({.path = path.string(), .relative = (relative / path.filename()).string()});
    } else {
      ++inputs.skipped;
    }
  }
  if (error) inputs.shaders.push_back({.path = folder.string(), .fault = Error{"cannot list it: " + error.message()}});
}

}  // namespace

Inputs FindInputs(std::span<const std::string> arguments, const fs::path& excluded) {
  Inputs inputs;
  for (const std::string& argument : arguments) {
    std::error_code ignored;
    if (argument == kStandardStream || !fs::is_directory(argument, ignored)) {
      inputs.shaders.push_back({.path = argument, .relative = fs::path(argument).filename().string()});
      continue;
    }
    inputs.from_folder = true;
    const size_t first = inputs.shaders.size();
    AddFolder(argument, {}, excluded, inputs);
    std::ranges::sort(std::span(inputs.shaders).subspan(first), {}, &Input::path);
    if (inputs.shaders.size() == first) {
      inputs.shaders.push_back({.path = argument, .fault = Error{"there are no shaders in this folder"}});
    }
  }
  return inputs;
}

Format FormatOfFile(const fs::path& path) {
  std::vector<std::byte> magic;
  return ReadFile(path, magic, sizeof(uint32_t)) ? DetectFormat(magic) : Format::kText;
}

}  // namespace irpass::tool
