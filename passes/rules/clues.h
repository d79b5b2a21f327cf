// A word that sums up an instruction's operands, in whichever order. A rule can match only if it has all the rule's.
#pragma once

#include <irpass/passes/pattern.h>

namespace irpass::clues {

inline constexpr uint64_t kEqualOperands = 1;
inline constexpr uint64_t kConstant = 2;
inline constexpr uint64_t kZero = 4;
inline constexpr uint64_t kOne = 8;  // an integer, or true
inline constexpr uint64_t kAllOnes = 16;
inline constexpr uint64_t kShortFloat = 32;  // the low half of its bits are zeros, as for 1.0 and -0.0

constexpr uint64_t OfOp(Op op) { return uint64_t{64} << (Raw(op) % 58); }

// Only the first lane is looked at.
inline uint64_t OfOperand(const Shader& shader, Value value) {
  if (!shader.IsConstant(value)) return OfOp(shader.OpOf(value));
  if (shader.TypeOf(value).IsVector()) value = shader.Operand(value, 0);
  if (shader.OpOf(value) != Op::kConstant) return kConstant;
  const Type type = shader.TypeOf(value);
  const uint64_t bits = shader.BitsOf(value);
  const uint64_t low_half = type.bit_mask() >> (type.bits() / 2);
  return kConstant | (bits == 0 ? kZero : 0) | (bits == 1 ? kOne : 0) | (bits == type.bit_mask() ? kAllOnes : 0) |
         ((bits & low_half) == 0 ? kShortFloat : 0);
}

inline uint64_t OfNode(const PatternNode& node) {
  if (node.kind == PatternNode::Kind::kOp) return OfOp(node.op);
  if (node.kind == PatternNode::Kind::kConstantVariable) return kConstant;
  if (node.kind != PatternNode::Kind::kNumber) return 0;
  if (node.number_kind == ScalarKind::kFloat) {
    return (node.floats[0] & 0xFF) == 0 && (node.floats[1] & 0xFFFF) == 0 && (node.floats[2] & 0xFFFFFFFF) == 0
               ? kShortFloat
               : kConstant;
  }
  return kConstant | (node.integer == 0 ? kZero : 0) | (node.integer == 1 ? kOne : 0) |
         (node.integer == -1 ? kAllOnes : 0);
}

}  // namespace irpass::clues
