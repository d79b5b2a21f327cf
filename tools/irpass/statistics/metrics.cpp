#include "statistics/metrics.h"

namespace irpass::tool {

std::optional<Metric> ClassOf(const Shader& shader, Value value) {
  const Op op = shader.OpOf(value);
  const auto is_among = [op](Op first, Op last) { return op >= first && op <= last; };
  if (op == Op::kIf || op == Op::kLoop || op == Op::kSwitch || op == Op::kCall) return Metric::kControl;
  if (shader.Is(value, Traits::kStructural) || op == Op::kParam || op == Op::kVariable) return std::nullopt;
  if (op == Op::kJump && shader.Target(value) == shader.EndOf(shader.Next(value))) return std::nullopt;
  if (shader.Is(value, Traits::kTerminator)) return Metric::kControl;
  if (is_among(Op::kAccess, Op::kMemoryBarrier)) return Metric::kMemory;
  if (is_among(Op::kCopy, Op::kSelect) || op == Op::kBitcast || op == Op::kTranspose) return Metric::kMove;
  if (is_among(Op::kCombine, Op::kTexelsResident)) return Metric::kImage;
  if (shader.Is(value, Traits::kFloat) || is_among(Op::kPackSnorm4x8, Op::kUnpackDouble)) return Metric::kFloat;
  return shader.Is(value, Traits::kLanewise) || op == Op::kAny || op == Op::kAll ? Metric::kInteger : Metric::kOther;
}

Metrics CountInstructions(const Shader& shader) {
  Metrics metrics;
  for (const Value value : shader.Code()) {
    const std::optional<Metric> kind = ClassOf(shader, value);
    if (!kind) continue;
    ++metrics[*kind];
    ++metrics[Metric::kInstructions];
    if (shader.OpOf(value) == Op::kLoop) ++metrics[Metric::kLoops];
  }
  return metrics;
}

}  // namespace irpass::tool
