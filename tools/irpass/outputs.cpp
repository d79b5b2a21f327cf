#include "outputs.h"

#include "formats.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

namespace irpass::tool {
namespace {

namespace fs = std::filesystem;

constexpr char kWriter = 'w';
constexpr char kOccupant = 'o';

// Without links, and ending in a slash.
std::string RealFolder(const fs::path& folder) {
  std::error_code ignored;
  return (fs::weakly_canonical(fs::absolute(folder / ".", ignored), ignored) / "").string();
}

// Each input under the stem of its output, and those that lie in the output folder under their own stem too. Only
// inputs under one stem can collide.
SortedStrings ByStem(const Inputs& inputs, const std::string& output_folder) {
  const std::string output_root = RealFolder(output_folder);
  SortedStrings claims;
  std::optional<std::string> given_root;
  std::string root;
  Inputs::Reader reader(inputs);
  while (const std::optional<Input> input = reader.Next()) {
    if (input->fault) continue;
    const auto claim = [&](std::string_view relative, char role) {
      claims.Add(std::string(StemOf(relative)) + '\0' + role + Inputs::Encode(input->argument, input->relative));
    };
    claim(input->relative, kWriter);
    const std::string folder = input->path.substr(0, input->path.size() - input->relative.size());
    if (given_root != folder) root = RealFolder(given_root.emplace(folder));
    std::string real = root + input->relative;
    if (std::error_code ignored; fs::is_symlink(real, ignored)) real = fs::weakly_canonical(real, ignored).string();
    if (real.starts_with(output_root)) claim(std::string_view(real).substr(output_root.size()), kOccupant);
  }
  claims.Flush();
  return claims;
}

}  // namespace

Result<OutputPlan> OutputPlan::Make(const Inputs& inputs, const std::string& path, std::optional<Format> format) {
  if (path.empty()) return Error{"the name of the output is empty"};
  if (path == kStandardStream) return ToStream(inputs, path, format);
  std::error_code ignored;
  if (path.ends_with('/') || fs::is_directory(path, ignored)) return ToFolder(inputs, path, format);
  if (!inputs.several()) return ToStream(inputs, path, format);
  if (FormatOfPath(path)) {
    return Error{absl::StrCat("these inputs need a folder as their output, but ", path, " is named like a file")};
  }
  return ToFolder(inputs, path, format);
}

Result<OutputPlan> OutputPlan::ToStream(const Inputs& inputs, const std::string& path, std::optional<Format> format) {
  if (!format) format = path == kStandardStream ? Format::kText : FormatOfPath(path);
  if (!format) {
    return Error{absl::StrCat("the format of ", path, " is unclear: end it in .spv, .dxbc, .ir or .irb, or use --to")};
  }
  if (format != Format::kText) {
    if (inputs.size() > 1) return Error{"several binaries cannot share standard output: use -o FOLDER"};
    if (IsTerminal(path)) return Error{"a binary is not written to a terminal: use -o FILE, or --to ir"};
  }
  return OutputPlan(path, format, false);
}

Result<OutputPlan> OutputPlan::ToFolder(const Inputs& inputs, const std::string& path, std::optional<Format> format) {
  std::error_code ignored;
  if (fs::exists(path, ignored) && !fs::is_directory(path, ignored)) {
    return Error{absl::StrCat("these inputs need a folder as their output, but ", path, " is not one")};
  }
  if (std::ranges::count(inputs.arguments(), kStandardStream) != 0) {
    return Error{"standard input has no name to be given in a folder"};
  }
  OutputPlan plan(path.ends_with('/') ? path : path + "/", format, true);
  plan.FindCollisions(inputs);
  return plan;
}

Output OutputPlan::Destination(const Input& input, Bytes bytes) const {
  Output output{.path = path_, .format = format_.value_or(DetectFormat(bytes))};
  if (is_folder_) output.path.append(StemOf(input.relative)).append(ExtensionOf(output.format));
  return output;
}

Result<Output> OutputPlan::For(const Input& input, Bytes bytes) const {
  const auto refusal = refusals_.find(input.path);
  if (refusal != refusals_.end()) return refusal->second;
  Output output = Destination(input, bytes);
  // The link could lead to another input, or to another's output.
  std::error_code ignored;
  if (is_folder_ && fs::is_symlink(output.path, ignored) && !fs::equivalent(output.path, input.path, ignored))
    return Error{"its output, " + output.path + ", is a link to another file"};
  return output;
}

void OutputPlan::FindCollisions(const Inputs& inputs) {
  const SortedStrings claims = ByStem(inputs, path_);
  SortedStrings::Reader reader(claims);
  std::vector<Input> writers;
  std::vector<Input> occupants;
  for (std::optional<std::string> claim = reader.Next(); claim;) {
    const std::string stem = claim->substr(0, claim->find('\0') + 1);
    writers.clear();
    occupants.clear();
    for (; claim && claim->starts_with(stem); claim = reader.Next()) {
      const std::string_view rest = std::string_view(*claim).substr(stem.size());
      (rest[0] == kWriter ? writers : occupants).push_back(inputs.Decode(rest.substr(1)));
    }
    const auto is_another = [&](const Input& input) { return input.path != writers[0].path; };
    if (writers.size() > 1 || (writers.size() == 1 && std::ranges::any_of(occupants, is_another))) {
      Arbitrate(writers, occupants);
    }
  }
}

// Of two inputs with one output, neither is written, since either choice would be a guess. An input may be replaced
// by its own result, but not by another's.
void OutputPlan::Arbitrate(const std::vector<Input>& writers, const std::vector<Input>& occupants) {
  std::map<std::string, const Input*> owners;
  std::vector<std::byte> start;
  for (const Input& input : writers) {
    if (!ReadFile(input.path, start, [](Bytes) { return false; }) || !input.IsShader(start)) continue;
    const std::string path = Destination(input, start).path;
    const auto [owner, is_first] = owners.emplace(path, &input);
    if (is_first) continue;
    const std::string clash = absl::StrCat("its output, ", path, ", would also be that of ");
    refusals_.emplace(input.path, Error{clash + owner->second->path});
    refusals_.emplace(owner->second->path, Error{clash + input.path});
  }
  for (const auto& [path, owner] : owners) {
    for (const Input& occupant : occupants) {
      if (std::error_code ignored; occupant.path != owner->path && fs::equivalent(occupant.path, path, ignored)) {
        refusals_.emplace(owner->path, Error{"its output would replace the input " + occupant.path});
      }
    }
  }
}

}  // namespace irpass::tool
