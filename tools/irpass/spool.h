// Data that grows with the number of shaders. Beyond a fixed amount it waits in a nameless file, and not in memory.
#pragma once

#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace irpass::tool {

// Both classes throw std::system_error if the disk fails them.
class Spool {
 public:
  void Append(std::string_view text);
  size_t size() const { return written_ + tail_.size(); }
  // At least one byte from `offset`, which is below size(), and at most `limit`.
  std::string Read(size_t offset, size_t limit) const;

 private:
  std::shared_ptr<std::FILE> file_;
  size_t written_ = 0;
  std::string tail_;
};

// A merge sort.
class SortedStrings {
 public:
  class Reader {
   public:
    explicit Reader(const SortedStrings& strings);
    std::optional<std::string> Next();

   private:
    struct Run {
      std::string first{};
      std::string buffer{};
      size_t used = 0;
      size_t offset = 0;
      size_t end = 0;
    };

    std::string Take(Run& run, size_t count) const;
    void Enqueue(Run run);

    const Spool* spool_;
    std::vector<Run> heap_;
  };

  void Add(std::string text);
  // Comes between the last Add and the first Reader.
  void Flush();

 private:
  std::vector<std::string> unsorted_;
  Spool spool_;
  std::vector<size_t> run_ends_;
};

}  // namespace irpass::tool
