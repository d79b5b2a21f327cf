// The hash set behind interning and value numbering. It holds only indices: the caller hashes and compares.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace irpass {

constexpr uint32_t HashStep(uint32_t hash, uint32_t word) {
  return static_cast<uint32_t>((((uint64_t{hash} << 32) | word) * 0x9E3779B97F4A7C15) >> 32) ^ (hash >> 15);
}

struct InternSlot {
  uint32_t hash = 0;
  uint32_t index = 0;  // zero while the slot is free
};

template <class Allocator = std::allocator<InternSlot>>
class InternTable {
 public:
  explicit InternTable(const Allocator& allocator = {}) : slots_(allocator), spare_(allocator) {}

  // Empties the table, and sizes it for about `expected` entries.
  void Reset(uint32_t expected) {
    size_t capacity = kMinimumCapacity;
    while (capacity < size_t{expected} * 2) capacity *= 2;
    slots_.assign(capacity, InternSlot{});
    size_ = 0;
  }

  // The entry for which `equal(index)` holds. If there is none it is zero, and the caller must set it before the
  // next call.
  template <class Equal>
  uint32_t& FindOrAdd(uint32_t hash, Equal equal) {
    if (size_ * 2 >= slots_.size()) Grow();
    const size_t mask = slots_.size() - 1;
    for (size_t at = hash & mask;; at = (at + 1) & mask) {
      InternSlot& slot = slots_[at];
      if (slot.index == 0) {
        ++size_;
        slot.hash = hash;
        return slot.index;
      }
      if (slot.hash == hash && equal(slot.index)) return slot.index;
    }
  }

 private:
  static constexpr size_t kMinimumCapacity = 64;

  void Grow() {
    slots_.swap(spare_);
    slots_.assign(spare_.empty() ? kMinimumCapacity : spare_.size() * 4, InternSlot{});
    const size_t mask = slots_.size() - 1;
    for (const InternSlot& slot : spare_) {
      if (slot.index == 0) continue;
      size_t at = slot.hash & mask;
      while (slots_[at].index != 0) at = (at + 1) & mask;
      slots_[at] = slot;
    }
    spare_.clear();
  }

  std::vector<InternSlot, Allocator> slots_;
  std::vector<InternSlot, Allocator> spare_;  // kept for its capacity
  size_t size_ = 0;
};

}  // namespace irpass
