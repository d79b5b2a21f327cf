// The IR's ops that are one SPIR-V instruction with the same operands. The reader and writer share this table.
#pragma once

#include <irpass/formats/spirv/opcode_generated.h>
#include <irpass/ir/op.h>

#include <array>
#include <optional>

namespace irpass::spirv {

struct Encoding {
  Opcode opcode = Opcode::kNop;  // if the op has no single instruction
  uint8_t glsl_number = 0;       // for kExtInst
};

struct ImageOp {
  Opcode opcode;
  Op op;
  ImageOptions variant;
};

// Core opcodes are numbered densely below this, and extensions' sparsely far above.
inline constexpr uint32_t kDenseOpcodes = 512;

extern const std::array<Op, kDenseOpcodes> kOpsByOpcode;
extern const std::array<Encoding, kOpCount> kEncodings;
std::optional<Op> FindSparseOpcode(Opcode opcode);

inline Encoding EncodingOf(Op op) { return kEncodings[Raw(op)]; }

inline std::optional<Op> FindCoreOp(Opcode opcode) {
  if (Raw(opcode) >= kDenseOpcodes) return FindSparseOpcode(opcode);
  const Op op = kOpsByOpcode[Raw(opcode)];
  return op != Op{} ? std::optional(op) : std::nullopt;
}

std::optional<Op> FindGlslOp(uint32_t number);
// Null if there is no such instruction.
const ImageOp* FindImageOp(Opcode opcode);
const ImageOp* FindImageOp(Op op, ImageOptions options);

}  // namespace irpass::spirv
