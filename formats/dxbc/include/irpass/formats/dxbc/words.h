// Little-endian words at any alignment: a part of odd length may precede the one being read.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

namespace irpass::dxbc {

static_assert(std::endian::native == std::endian::little);

using Bytes = std::span<const std::byte>;

// A view of the whole words in some bytes. Like a span, it leaves bounds to its user.
class Words {
 public:
  Words() = default;
  explicit Words(Bytes bytes) : data_(bytes.data()), size_(bytes.size() / 4) {}

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  uint32_t operator[](size_t index) const {
    uint32_t word = 0;
    std::memcpy(&word, data_ + (4 * index), sizeof(word));
    return word;
  }
  Words Slice(size_t first, size_t stop) const { return Words(Bytes(data_ + (4 * first), 4 * (stop - first))); }

 private:
  const std::byte* data_ = nullptr;
  size_t size_ = 0;
};

inline void AppendWord(std::vector<std::byte>& bytes, uint32_t word) {
  bytes.resize(bytes.size() + sizeof(word));
  std::memcpy(&bytes[bytes.size() - sizeof(word)], &word, sizeof(word));
}

// `count` bits of a word, from bit `first` up.
constexpr uint32_t Field(uint32_t word, uint32_t first, uint32_t count) {
  return (word >> first) & ((1U << count) - 1);
}

}  // namespace irpass::dxbc
