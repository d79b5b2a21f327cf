// What a pointer points into, and whether two pointers can reach the same memory.
#pragma once

#include <irpass/ir/shader.h>

namespace irpass {

enum class MemoryKind : uint8_t {
  kReadOnly,  // the same for the whole invocation
  kOwn,       // changes only by this invocation's writes, or at a barrier
  kBuffer,    // the same, but bindings may overlap, and a write that is out of bounds is dropped
  kVolatile,  // may change at any time
};

// The variable that a pointer was derived from or, where that is not known, the furthest pointer that is.
inline Value RootOf(const Shader& shader, Value pointer) {
  while (shader.OpOf(pointer) == Op::kAccess || shader.OpOf(pointer) == Op::kCopy) pointer = shader.Operand(pointer, 0);
  return pointer;
}

// Whether it is declared to change unseen, or has a member that is.
bool IsCoherent(const Shader& shader, Value root);

MemoryKind KindOfMemory(const Shader& shader, Value root);

bool MayAlias(const Shader& shader, Value a, Value b);

// Whether a load or store has no options that order it or make it visible to others.
inline bool IsPlainAccess(const Shader& shader, Value access) {
  using enum MemoryAccess;
  return !Has(shader.ImmediateOf<MemoryAccess>(access), kVolatile | kAvailable | kVisible | kNonPrivate);
}

}  // namespace irpass
