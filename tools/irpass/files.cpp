#include "files.h"

#include <absl/strings/str_cat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>

namespace irpass::tool {
namespace {

namespace fs = std::filesystem;

struct Closer {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Closer>;

File Open(const fs::path& path, const char* mode) { return File(std::fopen(path.string().c_str(), mode)); }

std::error_code LastError() { return {errno, std::generic_category()}; }

std::error_code WriteAndClose(File file, Bytes bytes) {
  if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size()) return LastError();
  return std::fclose(file.release()) == 0 ? std::error_code() : LastError();
}

// Renaming is atomic within a folder, so the bytes first go to a new file beside the old one.
std::error_code Replace(const fs::path& path, const fs::file_status& old, Bytes bytes) {
  thread_local std::mt19937_64 random(std::random_device{}());
  const fs::path temporary = path.parent_path() / absl::StrCat(".irpass-", absl::Hex(random()));
  File file = Open(temporary, "wbx");
  if (!file) return LastError();

  std::error_code error = WriteAndClose(std::move(file), bytes);
  if (!error && fs::exists(old)) fs::permissions(temporary, old.permissions(), error);
  if (!error) fs::rename(temporary, path, error);
  if (error) std::remove(temporary.string().c_str());
  return error;
}

std::error_code Write(const fs::path& path, Bytes bytes) {
  std::error_code error;
  const fs::file_status old = fs::status(path, error);
  if (fs::is_regular_file(old)) {
    const fs::path behind_links = fs::is_symlink(path, error) ? fs::canonical(path, error) : path;
    return error ? error : Replace(behind_links, old, bytes);
  }
  // A device or a pipe must not be replaced by a file.
  if (fs::exists(old)) return WriteAndClose(Open(path, "wb"), bytes);
  error.clear();
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  return error ? error : Replace(path, old, bytes);
}

}  // namespace

Status ReadFile(const fs::path& path, std::vector<std::byte>& bytes, size_t limit) {
  constexpr size_t kFirstRead = size_t{16} << 10;
  const File owned = path == kStandardStream ? nullptr : Open(path, "rb");
  std::FILE* file = path == kStandardStream ? stdin : owned.get();
  size_t size = 0;
  while (file != nullptr && std::ferror(file) == 0) {
    if (size == limit || std::feof(file) != 0) {
      bytes.resize(size);
      return {};
    }
    bytes.resize(std::min(limit, std::max(kFirstRead, 2 * size)));
    size += std::fread(bytes.data() + size, 1, bytes.size() - size, file);
  }
  return Error{"cannot read it: " + LastError().message()};
}

Status WriteFile(const fs::path& path, Bytes bytes) {
  const std::error_code error = Write(path, bytes);
  return error ? Error{absl::StrCat("cannot write ", path.string(), ": ", error.message())} : Status();
}

bool IsTerminal(const fs::path& path) {
  if (path == kStandardStream) return isatty(STDOUT_FILENO) != 0;
  std::error_code error;
  const File file = fs::is_character_file(path, error) ? Open(path, "ab") : nullptr;
  return file && isatty(fileno(file.get())) != 0;
}

}  // namespace irpass::tool
