// The expressions of a random program.
#pragma once

#include <irpass/ir/builder.h>

#include <random>

#include "support/random_program.h"

namespace irpass::test {

class RandomValues {
 public:
  RandomValues(Builder& builder, uint64_t seed, Repertoire repertoire)
      : b_(builder), shader_(builder.shader()), random_(seed), portable_(repertoire == Repertoire::kPortable) {}

  // The standard's distributions differ between libraries.
  uint32_t Below(size_t count) { return static_cast<uint32_t>(random_() % count); }
  bool OneIn(uint32_t odds) { return Below(odds) == 0; }
  template <class T>
  T Among(std::initializer_list<T> choices) {
    return choices.begin()[Below(choices.size())];
  }

  // What is in scope, oldest first.
  std::vector<Value>& pool() { return pool_; }
  Value Keep(Value value) { return pool_.emplace_back(value); }

  // A scalar or vector type.
  Type AnyType();
  // A value of any type: mostly a recent one.
  Value Pick(Type type);
  // A new instruction, or a few, of a scalar or vector type.
  Value Compute(Type type);
  Value Constant(Type type);
  Value IndexBelow(uint32_t count);
  // An i32 that depends on all of a value but the payloads of its NaNs.
  Value Digest(Value value);
  Value WithoutNan(Value value);

 private:
  Value Operand(Type type) { return OneIn(4) ? Constant(type) : Pick(type); }
  Value Convert(Value value, Type type);
  Value Move(Type type);
  Value ComputeBool(Type type);
  Value ComputeInteger(Type type);
  Value ComputeField(Type type);
  Value ComputeFloat(Type type);
  Value ComputeInexact(Type type);
  Value Apply(Op op, Type type);

  Builder& b_;
  Shader& shader_;
  std::mt19937_64 random_;
  bool portable_;
  std::vector<Value> pool_;
};

}  // namespace irpass::test
