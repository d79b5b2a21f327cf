// A growing run of encoded instructions.
#pragma once

#include <irpass/formats/spirv/opcode_generated.h>
#include <irpass/ir/scratch.h>

#include <llvm/ADT/SmallVector.h>

#include <concepts>
#include <cstring>
#include <span>
#include <string_view>

namespace irpass::spirv::backend {

using Id = uint32_t;
using Words = llvm::SmallVector<uint32_t, 32>;

inline void AppendString(Words& words, std::string_view text) {
  const size_t first = words.size();
  words.resize(first + (text.size() / 4) + 1);
  if (!text.empty()) std::memcpy(&words[first], text.data(), text.size());
}

class Section {
 public:
  static constexpr size_t kMaxInstructionWords = 0xFFFF;

  Section(Scratch& scratch, size_t expected_words) : allocator_(scratch) { Reserve(expected_words); }
  Section(const Section&) = delete;
  Section& operator=(const Section&) = delete;
  ~Section() { allocator_.deallocate(data_, capacity_); }

  std::span<uint32_t> words() const { return {data_, size_}; }
  bool has_overlong_instruction() const { return has_overlong_instruction_; }
  void Clear() { size_ = 0; }

  template <std::same_as<uint32_t>... Operands>
  void Add(Opcode opcode, Operands... operands) {
    [[maybe_unused]] uint32_t* at = Start(opcode, sizeof...(operands));
    ((*at++ = operands), ...);
  }
  void Add(Opcode opcode, std::span<const uint32_t> operands) {
    has_overlong_instruction_ |= operands.size() >= kMaxInstructionWords;
    uint32_t* at = Start(opcode, operands.size());
    for (const uint32_t word : operands) *at++ = word;
  }
  void Append(const Section& other) {
    has_overlong_instruction_ |= other.has_overlong_instruction_;
    std::memcpy(Extend(other.size_), other.data_, other.size_ * 4);
  }

 private:
  uint32_t* Start(Opcode opcode, size_t operand_count) {
    uint32_t* at = Extend(operand_count + 1);
    *at = (static_cast<uint32_t>(operand_count + 1) << 16) | Raw(opcode);
    return at + 1;
  }
  uint32_t* Extend(size_t count) {
    if (count > capacity_ - size_) [[unlikely]] {
      Reserve(2 * (size_ + count));
    }
    size_ += count;
    return data_ + (size_ - count);
  }
  void Reserve(size_t capacity) {
    uint32_t* grown = allocator_.allocate(capacity);
    if (data_ != nullptr) {
      std::memcpy(grown, data_, size_ * 4);
      allocator_.deallocate(data_, capacity_);
    }
    data_ = grown;
    capacity_ = capacity;
  }

  ScratchAllocator<uint32_t> allocator_;
  uint32_t* data_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
  bool has_overlong_instruction_ = false;
};

}  // namespace irpass::spirv::backend
