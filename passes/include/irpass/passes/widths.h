// Replacing scalar types that a host lacks, wherever they occur.
//
// A WidthLowering says what stands for the type, and rewrites arithmetic. LowerWidth does the rest. Buffers that hold
// the type become arrays of words, so every byte stays where the host put it. Bitcasts and switches are reduced to
// conversions. Then types are mapped through constants, variables, parameters, calls and composites.
#pragma once

#include <irpass/passes/pass.h>

#include <functional>

namespace irpass {

// A set of scalar types, whatever their signs and lanes.
class ScalarSet {
 public:
  constexpr ScalarSet(std::initializer_list<Type> types = {}) {
    for (const Type type : types) bits_ |= BitOf(type);
  }
  // Never too small, and much faster than a walk of the code: it counts what has been removed too.
  static ScalarSet MaybeIn(const Shader& shader);

  constexpr bool Contains(Type type) const { return (bits_ & BitOf(type)) != 0; }
  constexpr bool Intersects(ScalarSet other) const { return (bits_ & other.bits_) != 0; }

 private:
  static constexpr uint32_t BitOf(Type type) { return type.IsPrimitive() ? 1U << (type.Signless().index() / 4) : 0; }

  uint32_t bits_ = 0;
};

// Whether a type has such a scalar in it, not counting what it points to.
class ScalarFinder {
 public:
  ScalarFinder(const Shader& shader, ScalarSet scalars) : shader_(&shader), scalars_(scalars) {}

  bool operator()(Type type);

 private:
  const Shader* shader_;
  ScalarSet scalars_;
  std::vector<std::optional<bool>> known_;
};

// An instruction whose operands have been lowered already. All the types are the original ones.
struct WideInstruction {
  Op op{};
  Type type{};
  Values operands{};
  std::span<const Type> operand_types{};
  // The same instruction on the lowered operands, with the lowered type. It is not yet in the shader.
  Recipe retyped{};

  Value Emit(Builder& b) const { return b.Emit(op, retyped.type, operands, retyped.immediate); }
};

class WidthLowering {
 public:
  virtual ScalarSet scalars() const = 0;
  // What stands for a scalar or vector of them.
  virtual Type MapType(Shader& shader, Type type) const = 0;
  virtual Value MapConstant(Shader& shader, Type scalar, uint64_t bits) const = 0;
  // Builds the lowered result of an instruction that computes with them. None if it cannot.
  virtual Value Lower(Builder& b, const WideInstruction& instruction) const = 0;

  // May first replace any instruction by simpler ones of the original types.
  virtual Value Prepare(Builder& /*b*/, Value /*instruction*/) const { return {}; }
  // Convert a scalar or vector that is loaded from an input or output, or stored to one, declared as `type`.
  virtual Value FromInterface(Builder& /*b*/, Value value, Type /*type*/) const { return value; }
  virtual Value ToInterface(Builder& /*b*/, Value value, Type /*type*/) const { return value; }

 protected:
  ~WidthLowering() = default;
};

PassResult LowerWidth(PassContext& context, const WidthLowering& lowering);

// Turns each buffer or workgroup variable for which `chosen` holds into an array of 32-bit words with the same bytes.
// Part of a word is stored with atomics. Workgroup blocks alias, so if one is chosen they all become one plain array.
PassResult PackIntoWords(PassContext& context, const std::function<bool(Value variable)>& chosen);

}  // namespace irpass
