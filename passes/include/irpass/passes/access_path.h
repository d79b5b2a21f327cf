// A pointer as a root and indices, however many instructions built it, for passes that address memory anew.
#pragma once

#include <irpass/passes/pass.h>

#include <functional>

namespace irpass {

struct AccessPath {
  AccessPath(Shader& shader, Value pointer);

  // A pointer to what the first `count` indices select.
  Value Build(Builder& b, size_t count) const;
  Value Build(Builder& b) const { return Build(b, indices.size()); }

  Value root;  // see RootOf
  ScratchVector<Value> indices;
  Flags flags = Flags::kNone;  // kNonUniform, if any step has it
};

// What an index selects from a type.
inline Type IndexedType(const Shader& shader, Type type, Value index) {
  const bool is_member = shader.KindOf(type) == TypeKind::kStruct;
  return shader.ElementType(type, is_member ? static_cast<uint32_t>(shader.BitsOf(index)) : 0);
}

// An integer scalar as a signless i32: cut, or extended with zeros.
Value AsWord(Builder& b, Value integer);

// A path ends at a function's parameter. This inlines, if any call has an argument that `matters`.
Status InlineIfPassed(PassContext& context, const std::function<bool(Value argument)>& matters);

// The same instruction again, at the cursor.
Value Repeat(Builder& b, Value instruction);

}  // namespace irpass
