// What the lowerings of f16 and f64 to f32 share.
#pragma once

#include <irpass/ir/soft_float.h>
#include <irpass/passes/widths.h>

#include "subgroup_opcodes.h"

namespace irpass {

class FloatToF32 : public WidthLowering {
 public:
  Type MapType(Shader& /*shader*/, Type type) const final { return type.WithBits(32); }
  Value MapConstant(Shader& shader, Type scalar, uint64_t bits) const final {
    return shader.Constant(kF32, SoftFloat(scalar.bits(), bits).Convert(32).bits());
  }

 protected:
  ~FloatToF32() = default;

  // The same op in f32. None for a `spirv` instruction that may care about the width.
  static Value Compute(Builder& b, const WideInstruction& it) {
    const Shader& shader = b.shader();
    if (it.op == Op::kFConvert && shader.TypeOf(it.operands[0]) == it.retyped.type) return it.operands[0];
    if (it.op != Op::kForeign) return it.Emit(b);
    const bool is_extended = !it.operands.empty() && shader.OpOf(it.operands[0]) == Op::kImport;
    const bool is_reduction = IsReduction(static_cast<SubgroupOp>(ForeignOp(it.retyped.immediate).opcode));
    return is_extended || is_reduction ? it.Emit(b) : Value();
  }
};

}  // namespace irpass
