// A storage buffer of 32-bit words that a pass adds.
#pragma once

#include <irpass/ir/declare.h>

namespace irpass {

inline Error BindingIsTaken(Descriptor descriptor) {
  return {"the shader has something else at set " + std::to_string(descriptor.set) + ", binding " +
          std::to_string(descriptor.binding)};
}

struct WordBuffer {
  enum class Use : uint8_t { kRead, kWrite };

  // Declares it, and asks for its length at the cursor. The shader may have such a buffer there already.
  static Result<WordBuffer> Require(Builder& b, Descriptor descriptor, Use use) {
    Shader& shader = b.shader();
    const Value before = FindResource(shader, descriptor);
    const Value variable = RequireBuffer(shader, descriptor, Storage::kStorageBuffer, kI32);
    // Writing from a vertex shader is a feature that the device may lack.
    if (!before && use == Use::kRead)
      shader.SetAttributes(variable, shader.With(shader.AttributesOf(variable), {Decoration::kNonWritable}));
    if (before && (before != variable || (use == Use::kWrite && shader.Find(variable, Decoration::kNonWritable))))
      return BindingIsTaken(descriptor);
    return WordBuffer{variable, b.Emit(Op::kArrayLength, kI32, {variable}, 0)};
  }

  Value At(Builder& b, Value index) const { return b.Access(variable, std::array{b.shader().Int(0), index}); }

  Value LoadOrZero(Builder& b, Value index) const {
    const Value zero = b.shader().Int(0);
    const Value is_inside = b.ULt(index, length);
    return b.Select(is_inside, b.Load(At(b, b.Select(is_inside, index, zero))), zero);
  }

  Value variable;
  Value length;  // in words
};

}  // namespace irpass
