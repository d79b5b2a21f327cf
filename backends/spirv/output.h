// The module that is being written: its sections, its ids, and the types, constants and annotations that code asks for.
#pragma once

#include <irpass/ir/shader.h>

#include "feature_set.h"
#include "section.h"

#include <optional>
#include <string>

namespace irpass::spirv::backend {

// An IR value is signless, but a SPIR-V id is not. A value is first written with whichever sign is natural, and again
// with the other only if an instruction insists.
enum class Sign : uint8_t { kUnsigned, kSigned };

constexpr Sign SignOf(Type declared) { return declared.IsSignedInt() ? Sign::kSigned : Sign::kUnsigned; }
constexpr Type WithSign(Type type, Sign sign) { return sign == Sign::kSigned ? type.Signed() : type.Signless(); }

// A literal narrower than a word is extended as its type says.
inline void AppendNumber(Words& words, Type type, uint64_t bits) {
  if (type.IsSignedInt() && bits >> (type.bits() - 1) != 0) bits |= ~type.bit_mask();
  words.push_back(static_cast<uint32_t>(bits));
  if (type.bits() == 64) words.push_back(static_cast<uint32_t>(bits >> 32));
}

struct Written {
  std::array<Id, 2> ids{};  // by Sign; for a marker, the first is its label
  uint32_t scope = 0;       // where an id that was written on demand is valid; for a marker, its last incoming edge
  Sign natural = Sign::kUnsigned;
  uint8_t handle_depth = 0;  // if not zero, this is an image or sampler that is written anew in each block that uses it
  bool is_late = false;      // a global that refers to a function, and so follows the functions
};

class Output {
 public:
  Output(Shader& source, uint32_t minor_version);

  Id NewId() { return next_id_++; }
  Id bound() const { return next_id_; }
  void Fail(std::string message) {
    if (!error_) error_ = std::move(message);
  }
  const std::optional<std::string>& error() const { return error_; }

  Id TypeId(Type type) {
    const Id id = types_[type.index()].id;
    return id != 0 ? id : DeclareType(type);
  }
  Id FunctionTypeId(Value function);
  // For an interned value, or a global that has been written.
  Id GlobalId(Value value, Sign sign) {
    const Id id = written[value].ids[Raw(sign)];
    return id != 0 ? id : DeclareGlobal(value, sign);
  }
  // The same in the sign of the value's own type, or the word of a `literal`.
  uint32_t GlobalOperand(Value value);
  Id UndefId(Type declared);
  Id ZeroId();
  Id GlslSetId();
  Storage WrittenStorage(Storage storage) const {
    return uses_buffer_blocks_ && storage == Storage::kStorageBuffer ? Storage::kUniform : storage;
  }

  void Name(Id id, Text name);
  void Decorate(Id id, Decoration kind) { annotations.Add(Opcode::kDecorate, id, Raw(kind)); }
  void Decorate(Id id, AttributeList attributes, std::optional<uint32_t> member = std::nullopt);
  void DecorateFlags(Id id, Flags flags);

  Shader& shader;
  Features features;
  ValueMap<Written> written;
  Section imports;
  Section strings;
  Section names;
  Section annotations;
  Section globals;

 private:
  struct DeclaredType {
    Id id = 0;
    uint8_t small_widths = 0;  // 8 and 16, or-ed together, as far as it contains them
  };

  Id DeclareType(Type type);
  Id DeclarePrimitive(Type type);
  Id DeclareStruct(Type type);
  Id DeclarePointer(Type type);
  void DefineForwardPointers();
  Id DeclareGlobal(Value value, Sign sign);
  Id DeclareConstant(Value value, Type type);
  Id DeclareImport(std::string_view name);

  Id next_id_ = 1;
  std::optional<std::string> error_;
  ScratchVector<DeclaredType> types_;
  ScratchVector<Type> forward_pointers_;
  uint32_t struct_depth_ = 0;  // how many structs are waiting for their members' types
  bool is_defining_pointers_ = false;
  InternTable<ScratchAllocator<InternSlot>> function_types_;
  bool uses_buffer_blocks_ = false;  // storage buffers are written as SPIR-V 1.0 had them
  Id glsl_set_ = 0;
};

}  // namespace irpass::spirv::backend
