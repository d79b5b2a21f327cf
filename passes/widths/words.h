// Scalars as the bits of 32-bit words, with no bitcast of a narrow type: that could need another that the host lacks.
#pragma once

#include <irpass/ir/builder.h>

namespace irpass::widths {

// Narrow scalars fill the low bits of `low`, and only those of 64 bits have `high`.
struct Words {
  Value low{};
  Value high{};
};

// A bool takes a word.
inline uint32_t BytesOf(Type scalar) { return scalar.IsBool() ? 4 : scalar.bits() / 8; }

// The bits above a narrow scalar's are zero.
Words ToWords(Builder& b, Value scalar);
// The bits above a narrow scalar's are ignored. `type` is signless.
Value FromWords(Builder& b, Type type, Words words);

// What `bitcast` gives.
Value BitcastThroughWords(Builder& b, Value value, Type type);

// Has the shader no longer ask for these, so that a host without them takes it.
void Undeclare(Shader& shader, std::initializer_list<Capability> capabilities, std::string_view extension = {});

}  // namespace irpass::widths
