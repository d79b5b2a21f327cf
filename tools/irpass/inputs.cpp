#include "inputs.h"

#include "formats.h"
#include "terminal.h"

#include <dirent.h>

#include <algorithm>
#include <cerrno>

namespace irpass::tool {
namespace {

namespace fs = std::filesystem;

constexpr size_t kArgumentBytes = 4;

std::string Join(const std::string& folder, const std::string& name) {
  return folder.empty() || name.empty() || folder.ends_with('/') ? folder + name : folder + "/" + name;
}

enum class Kind : uint8_t { kFile, kFolder, kOther };

// Links to files are followed. A broken link named like a shader is kept, and so reported.
Kind KindOf(const dirent& entry, const std::string& folder) {
  if (entry.d_type == DT_REG) return Kind::kFile;
  const fs::path path = Join(folder, entry.d_name);
  std::error_code ignored;
  if (fs::is_directory(fs::symlink_status(path, ignored))) return Kind::kFolder;
  const fs::file_status target = fs::status(path, ignored);
  return fs::is_regular_file(target) || (!fs::exists(target) && FormatOfPath(path)) ? Kind::kFile : Kind::kOther;
}

}  // namespace

bool Input::IsShader(Bytes start) const {
  return !in_folder || DetectFormat(start) != Format::kText || StartsLikeTextIr(AsText(start)) || FormatOfPath(path);
}

std::string Input::Name() const { return path == kStandardStream ? "standard input" : Printable(path); }

std::optional<Input> Inputs::Reader::Next() {
  const std::optional<std::string> record = records_.Next();
  return record ? std::optional(inputs_->Decode(*record)) : std::nullopt;
}

Inputs::Inputs(std::span<const std::string> arguments, const std::string& excluded) : arguments_(arguments) {
  for (size_t index = 0; index < arguments.size(); ++index) {
    const std::string& path = arguments[index];
    std::error_code ignored;
    is_folder_.push_back(path != kStandardStream && fs::is_directory(path, ignored));
    if (IsFolder(index)) {
      AddFolder(index, "", excluded);
    } else {
      Add(Encode(index, path.substr(path.rfind('/') + 1)));
    }
  }
  records_.Flush();
}

bool Inputs::has_folder() const { return std::ranges::find(is_folder_, true) != is_folder_.end(); }

// No other thread can work until this is done, and std::filesystem takes several times as long over each name.
void Inputs::AddFolder(size_t argument, const std::string& relative, const std::string& excluded) {
  const std::string path = Join(arguments_[argument], relative);
  const auto fail = [&] {
    Add(Encode(argument, relative, "cannot list it: " + std::generic_category().message(errno)));
  };
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(path.c_str()), closedir);
  if (!folder) return fail();
  errno = 0;
  for (const dirent* entry = nullptr; (entry = readdir(folder.get())) != nullptr; errno = 0) {
    const std::string name = entry->d_name;
    if (name == "." || name == "..") continue;
    const Kind kind = KindOf(*entry, path);
    std::error_code ignored;
    if (kind == Kind::kFile) Add(Encode(argument, Join(relative, name)));
    if (kind == Kind::kOther) ++skipped_;
    if (kind == Kind::kFolder && !fs::equivalent(Join(path, name), excluded, ignored)) {
      AddFolder(argument, Join(relative, name), excluded);
    }
  }
  if (errno != 0) fail();
}

void Inputs::Add(std::string record) {
  records_.Add(std::move(record));
  ++size_;
}

std::string Inputs::Encode(size_t argument, const std::string& relative, const std::string& fault) {
  std::string record;
  for (size_t byte = kArgumentBytes; byte-- > 0;) record += static_cast<char>(argument >> (8 * byte));
  return ((record += relative) += '\0') += fault;
}

Input Inputs::Decode(std::string_view record) const {
  Input input;
  for (const char byte : record.substr(0, kArgumentBytes))
    input.argument = (input.argument << 8) | static_cast<uint8_t>(byte);
  record.remove_prefix(kArgumentBytes);
  input.relative = record.substr(0, record.find('\0'));
  input.in_folder = IsFolder(input.argument);
  input.path = Join(arguments_[input.argument], input.in_folder ? input.relative : "");
  record.remove_prefix(input.relative.size() + 1);
  if (!record.empty()) input.fault = Error{std::string(record)};
  return input;
}

}  // namespace irpass::tool
