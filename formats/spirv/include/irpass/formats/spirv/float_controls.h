// SPIR-V states float restrictions for a whole entry point, and the IR for each instruction.
#pragma once

#include <irpass/ir/shader.h>

#include <array>

namespace irpass::spirv {

// Between the IR's restrictions and an FPFastMathMode mask, which lists permissions.
Flags RestrictionsOfMask(uint32_t mask);
uint32_t MaskOfRestrictions(Flags flags);

// The bit width of the floats in a scalar, vector or matrix type, or zero.
uint32_t FloatWidthOf(const Shader& shader, Type type);

// The restrictions that execution modes put on instructions that state none of their own.
class FloatDefaults {
 public:
  FloatDefaults() = default;
  // Entry points may share code, so each restriction of any of them counts.
  explicit FloatDefaults(const Shader& shader);

  bool any() const { return (by_width_[1] | by_width_[2] | by_width_[4]) != Flags::kNone; }
  // By the types of a float instruction's result and first operand.
  Flags Of(const Shader& shader, Type result, Type operand) const {
    return by_width_[FloatWidthOf(shader, result) / 16] | by_width_[FloatWidthOf(shader, operand) / 16];
  }

 private:
  std::array<Flags, 5> by_width_{};  // in units of 16 bits
};

}  // namespace irpass::spirv
