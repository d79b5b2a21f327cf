// Files for tests. Like all of these helpers, they throw when they cannot do their job, which fails the test.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace irpass::test {

std::string ReadFile(const std::string& path);
// Creates missing folders.
void WriteFile(const std::string& path, std::string_view contents);
// The files in and below a folder, relative to it and sorted.
std::vector<std::string> ListFiles(const std::string& folder);

// The full path of a file in the source tree.
std::string SourcePath(std::string_view relative);

// A new, empty folder, removed with all its contents at the end of the scope.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::string& path() const { return path_; }
  std::string operator/(std::string_view name) const { return path_ + "/" + std::string(name); }

 private:
  std::string path_;
};

}  // namespace irpass::test
