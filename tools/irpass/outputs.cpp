#include "outputs.h"

#include "files.h"
#include "formats.h"

#include <absl/strings/str_cat.h>

#include <unordered_map>

namespace irpass::tool {
namespace {

namespace fs = std::filesystem;

Result<std::vector<Output>> PlanStream(const std::string& path, std::optional<Format> format, const Inputs& inputs) {
  if (!format) format = path == kStandardStream ? Format::kText : FormatOfPath(path);
  if (!format)
    return Error{absl::StrCat("the format of ", path, " is unclear: end it in .spv, .dxbc or .ir, or use --to")};
  if (format != Format::kText) {
    if (inputs.shaders.size() > 1) return Error{"several binaries cannot share standard output: use -o FOLDER"};
    if (IsTerminal(path)) return Error{"a binary is not written to a terminal: use -o FILE, or --to ir"};
  }
  return std::vector(inputs.shaders.size(), Output{.path = path, .format = *format});
}

// Of two inputs with one output, neither is written, since either choice would be a guess. An input may be replaced
// by its own result, but not by another's.
void RefuseCollisions(const std::vector<Output>& outputs, Inputs& inputs) {
  const fs::path here = fs::current_path();
  const auto normal = [&](const std::string& path) { return (here / path).lexically_normal().string(); };
  std::unordered_map<std::string, Input*> writers;
  for (size_t index = 0; index < outputs.size(); ++index) {
    const std::string& path = outputs[index].path;
    if (path.empty()) continue;
    Input& input = inputs.shaders[index];
    const auto [found, is_first] = writers.emplace(normal(path), &input);
    if (is_first) continue;
    const auto clash = [&](const Input& other) {
      return Error{absl::StrCat("its output, ", path, ", would also be that of ", other.path)};
    };
    input.fault = clash(*found->second);
    found->second->fault = clash(input);
  }
  for (const Input& input : inputs.shaders) {
    const auto found = writers.find(normal(input.path));
    if (found == writers.end() || found->second == &input || found->second->fault) continue;
    found->second->fault = Error{"its output would replace the input " + input.path};
  }
}

Result<std::vector<Output>> PlanFolder(const fs::path& folder, std::optional<Format> format, Inputs& inputs) {
  std::error_code ignored;
  if (fs::exists(folder, ignored) && !fs::is_directory(folder, ignored)) {
    return Error{absl::StrCat("these inputs need a folder as their output, but ", folder.string(), " is not one")};
  }
  std::vector<Output> outputs;
  for (const Input& input : inputs.shaders) {
    if (input.path == kStandardStream) return Error{"standard input has no name to be given in a folder"};
    Output& output = outputs.emplace_back();
    if (input.fault) continue;
    output.format = format ? *format : FormatOfFile(input.path);
    output.path = (folder / input.relative).replace_extension(ExtensionOf(output.format)).string();
  }
  RefuseCollisions(outputs, inputs);
  return outputs;
}

}  // namespace

Result<std::vector<Output>> PlanOutputs(const CompileCommand& command, Inputs& inputs) {
  const std::optional<Format> format = command.to ? FormatNamed(*command.to) : std::nullopt;
  if (command.to && !format) return Error{absl::StrCat("--to takes spirv, dxbc or ir, not '", *command.to, "'")};

  const std::string path = command.output.value_or(std::string(kStandardStream));
  if (path.empty()) return Error{"the name of the output is empty"};
  if (path == kStandardStream) return PlanStream(path, format, inputs);

  std::error_code ignored;
  if (path.ends_with('/') || fs::is_directory(path, ignored)) return PlanFolder(path, format, inputs);
  if (!inputs.from_folder && inputs.shaders.size() == 1) return PlanStream(path, format, inputs);
  if (FormatOfPath(path)) {
    return Error{absl::StrCat("these inputs need a folder as their output, but ", path, " is named like a file")};
  }
  return PlanFolder(path, format, inputs);
}

}  // namespace irpass::tool
