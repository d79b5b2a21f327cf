#include "files.h"

#include "interrupts.h"
#include "spool.h"

#include <absl/strings/str_cat.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <memory>
#include <system_error>

namespace irpass::tool {
namespace {

namespace fs = std::filesystem;

struct Closer {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Closer>;
// Writes a file's contents, and says whether it could.
using Filler = std::function<bool(std::FILE*)>;

// Files are read and written in large pieces, which a buffer would only copy.
File Open(const std::string& path, const char* mode) {
  File file(std::fopen(path.c_str(), mode));
  if (file) std::setvbuf(file.get(), nullptr, _IONBF, 0);
  return file;
}

std::error_code LastError() { return {errno, std::generic_category()}; }

bool Put(std::FILE* file, std::string_view text) {
  return text.empty() || std::fwrite(text.data(), 1, text.size(), file) == text.size();
}

std::error_code FillAndClose(File file, const Filler& fill) {
  if (!file || !fill(file.get())) return LastError();
  return std::fclose(file.release()) == 0 ? std::error_code() : LastError();
}

// Renaming is atomic within a folder, so the bytes first go to a new file beside the old one.
std::error_code Replace(const std::string& path, std::optional<mode_t> permissions, const Filler& fill) {
  static std::atomic<uint64_t> serial = std::chrono::system_clock::now().time_since_epoch().count();
  const std::string folder = path.substr(0, path.rfind('/') + 1);
  const std::string temporary = absl::StrCat(folder, ".irpass-", getpid(), "-", absl::Hex(serial++));
  const InterruptDelay delay;
  std::error_code error;
  File file = Open(temporary, "wbx");
  if (!file && errno == ENOENT && !folder.empty()) {
    fs::create_directories(folder, error);
    if (error) return error;
    file = Open(temporary, "wbx");
  }
  if (!file) return LastError();

  error =
      permissions && fchmod(fileno(file.get()), *permissions) != 0 ? LastError() : FillAndClose(std::move(file), fill);
  if (!error && std::rename(temporary.c_str(), path.c_str()) != 0) error = LastError();
  if (error) std::remove(temporary.c_str());
  return error;
}

std::error_code Fill(const std::string& path, const Filler& fill) {
  if (path == kStandardStream) return fill(stdout) ? std::error_code() : LastError();
  struct stat old{};
  if (stat(path.c_str(), &old) != 0) return Replace(path, std::nullopt, fill);
  // A device or a pipe must not be replaced by a file.
  if (!S_ISREG(old.st_mode)) return FillAndClose(Open(path, "wb"), fill);
  std::error_code error;
  const std::string behind_links = fs::is_symlink(path, error) ? fs::canonical(path, error).string() : path;
  return error ? error : Replace(behind_links, old.st_mode & ALLPERMS, fill);
}

Status Write(const std::string& path, const Filler& fill) {
  const std::error_code error = Fill(path, fill);
  return error ? Error{absl::StrCat("cannot write ", path, ": ", error.message())} : Status();
}

}  // namespace

Status ReadFile(const std::string& path, std::vector<std::byte>& bytes, const std::function<bool(Bytes)>& wants_rest) {
  constexpr size_t kFirstRead = size_t{16} << 10;
  const File owned = path == kStandardStream ? nullptr : Open(path, "rb");
  std::FILE* file = path == kStandardStream ? stdin : owned.get();
  size_t size = 0;
  while (file != nullptr && std::ferror(file) == 0) {
    if (std::feof(file) != 0 || (size == kFirstRead && wants_rest && !wants_rest(bytes))) {
      bytes.resize(size);
      return {};
    }
    bytes.resize(std::max(kFirstRead, 2 * size));
    size += std::fread(bytes.data() + size, 1, bytes.size() - size, file);
  }
  return Error{"cannot read it: " + LastError().message()};
}

Status WriteFile(const std::string& path, Bytes bytes) {
  return Write(path, [&](std::FILE* file) { return Put(file, AsText(bytes)); });
}

Status WriteFile(const std::string& path, std::string_view head, const Spool& body, std::string_view tail) {
  constexpr size_t kPiece = size_t{64} << 10;
  return Write(path, [&](std::FILE* file) {
    bool good = Put(file, head);
    for (size_t offset = 0; good && offset < body.size();) {
      const std::string piece = body.Read(offset, kPiece);
      offset += piece.size();
      good = Put(file, piece);
    }
    return good && Put(file, tail);
  });
}

bool IsTerminal(const fs::path& path) {
  if (path == kStandardStream) return isatty(STDOUT_FILENO) != 0;
  std::error_code error;
  const File file = fs::is_character_file(path, error) ? Open(path, "ab") : nullptr;
  return file && isatty(fileno(file.get())) != 0;
}

}  // namespace irpass::tool
