// Whether the code uses the words of a buffer as floats or as integers. DXBC does not declare that, and a float's bits
// make a poor loop count.
#pragma once

#include <irpass/interpreter/inputs.h>

#include "layout.h"

namespace irpass::interpreter {

class WordKinds {
 public:
  WordKinds() = default;
  WordKinds(const Shader& shader, Layout& layout);

  // kF32 or kI32, or else `declared`.
  Type Of(ResourceSlot slot, uint64_t offset, Type declared) const;

 private:
  // Set, binding and offset. What is read at a varying index is noted for all rows of 16 bytes, from kAnyRow on.
  using Word = std::array<uint64_t, 3>;
  static constexpr uint64_t kAnyRow = uint64_t{1} << 40;

  friend class WordTracer;

  std::map<Word, Type> kinds_;
};

}  // namespace irpass::interpreter
