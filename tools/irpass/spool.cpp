#include "spool.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <functional>
#include <system_error>
#include <utility>

namespace irpass::tool {
namespace {

constexpr size_t kLargestTail = size_t{64} << 10;
constexpr size_t kStringsInRun = 4096;
constexpr size_t kRunBuffer = 2048;

[[noreturn]] void Fail() { throw std::system_error(errno, std::generic_category(), "cannot use a temporary file"); }

}  // namespace

void Spool::Append(std::string_view text) {
  tail_ += text;
  if (tail_.size() < kLargestTail) return;
  if (!file_) {
    std::FILE* file = std::tmpfile();
    if (file == nullptr) Fail();
    file_.reset(file, std::fclose);
  }
  if (std::fwrite(tail_.data(), 1, tail_.size(), file_.get()) != tail_.size() || std::fflush(file_.get()) != 0) Fail();
  written_ += tail_.size();
  tail_.clear();
}

std::string Spool::Read(size_t offset, size_t limit) const {
  if (offset >= written_) return tail_.substr(offset - written_, limit);
  std::string text(std::min(limit, written_ - offset), '\0');
  const ssize_t count = pread(fileno(file_.get()), text.data(), text.size(), static_cast<off_t>(offset));
  if (count <= 0) Fail();
  text.resize(count);
  return text;
}

void SortedStrings::Add(std::string text) {
  unsorted_.push_back(std::move(text));
  if (unsorted_.size() == kStringsInRun) Flush();
}

void SortedStrings::Flush() {
  std::ranges::sort(unsorted_);
  for (const std::string& text : unsorted_) {
    const auto size = static_cast<uint32_t>(text.size());
    spool_.Append({reinterpret_cast<const char*>(&size), sizeof(size)});
    spool_.Append(text);
  }
  unsorted_.clear();
  run_ends_.push_back(spool_.size());
}

SortedStrings::Reader::Reader(const SortedStrings& strings) : spool_(&strings.spool_) {
  size_t start = 0;
  for (const size_t end : strings.run_ends_) Enqueue({.offset = std::exchange(start, end), .end = end});
}

std::optional<std::string> SortedStrings::Reader::Next() {
  if (heap_.empty()) return std::nullopt;
  std::ranges::pop_heap(heap_, std::greater(), &Run::first);
  Run run = std::move(heap_.back());
  heap_.pop_back();
  std::string text = std::exchange(run.first, {});
  Enqueue(std::move(run));
  return text;
}

std::string SortedStrings::Reader::Take(Run& run, size_t count) const {
  while (run.buffer.size() - run.used < count) {
    const std::string more = spool_->Read(run.offset, std::min(kRunBuffer, run.end - run.offset));
    run.offset += more.size();
    run.buffer.erase(0, std::exchange(run.used, 0)) += more;
  }
  return run.buffer.substr(std::exchange(run.used, run.used + count), count);
}

void SortedStrings::Reader::Enqueue(Run run) {
  if (run.offset == run.end && run.used == run.buffer.size()) return;
  uint32_t size = 0;
  std::memcpy(&size, Take(run, sizeof(size)).data(), sizeof(size));
  run.first = Take(run, size);
  heap_.push_back(std::move(run));
  std::ranges::push_heap(heap_, std::greater(), &Run::first);
}

}  // namespace irpass::tool
