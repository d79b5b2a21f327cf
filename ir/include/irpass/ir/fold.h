// Constant folding: Evaluate, but only where every device would compute the same.
#pragma once

#include <irpass/ir/evaluate.h>
#include <irpass/ir/shader.h>

namespace irpass {

// None unless it is a scalar or vector constant with every lane defined.
std::optional<Datum> DatumOf(const Shader& shader, Value value);
Value ConstantOf(Shader& shader, const Datum& datum);

// Whether some entry point has that execution mode.
bool HasMode(const Shader& shader, ExecutionMode mode);

class ConstantFolder {
 public:
  explicit ConstantFolder(const Shader& shader)
      : rounds_toward_zero_(HasMode(shader, ExecutionMode::kRoundingModeRTZ)) {}

  // Refuses float arithmetic on or to a denormal, which a device may flush, and to a NaN, whose bits are its own.
  std::optional<Datum> Apply(Op op, Type result, std::span<const Datum> operands) const;
  // The constant that an instruction yields, or none.
  Value Fold(Shader& shader, Value value) const;

 private:
  bool rounds_toward_zero_;
};

}  // namespace irpass
