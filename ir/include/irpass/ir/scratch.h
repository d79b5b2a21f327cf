// Working memory for passes. It comes from an arena that a Shader keeps, so a warm compile does not call malloc.
#pragma once

#include <irpass/ir/handles.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <vector>

namespace irpass {

// A bump allocator that rewinds whenever everything taken from it has been given back.
class Scratch {
 public:
  Scratch() = default;
  ~Scratch() = default;
  // The memory is no part of its owner's value: copies and moves leave it where it is.
  Scratch(const Scratch& /*other*/) {}
  Scratch(Scratch&& /*other*/) noexcept {}
  Scratch& operator=(const Scratch& /*other*/) { return *this; }  // NOLINT(bugprone-unhandled-self-assignment)
  Scratch& operator=(Scratch&& /*other*/) noexcept { return *this; }

  void* Allocate(size_t bytes) {
    bytes = (bytes + kAlignment - 1) & ~(kAlignment - 1);
    if (bytes > capacity_ - used_) AddChunk(bytes);
    ++live_;
    used_ += bytes;
    return chunks_.back().get() + (used_ - bytes);
  }

  void Release() {
    if (--live_ == 0) Rewind();
  }

 private:
  static constexpr size_t kAlignment = 8;

  void AddChunk(size_t bytes);
  void Rewind();

  using Chunk = std::byte[];  // NOLINT(modernize-avoid-c-arrays): its size is known only at run time

  std::vector<std::unique_ptr<Chunk>> chunks_;
  size_t capacity_ = 0;  // of the last chunk
  size_t used_ = 0;
  size_t live_ = 0;
};

template <class T>
struct ScratchAllocator {
  using value_type = T;

  ScratchAllocator(Scratch& arena) : scratch(&arena) {}
  template <class U>
  ScratchAllocator(const ScratchAllocator<U>& other) : scratch(other.scratch) {}

  T* allocate(size_t count) { return static_cast<T*>(scratch->Allocate(count * sizeof(T))); }
  void deallocate(T* /*memory*/, size_t /*count*/) { scratch->Release(); }
  bool operator==(const ScratchAllocator&) const = default;

  Scratch* scratch;
};

// ScratchVector<Value> work(shader.scratch());
template <class T>
using ScratchVector = std::vector<T, ScratchAllocator<T>>;

}  // namespace irpass
