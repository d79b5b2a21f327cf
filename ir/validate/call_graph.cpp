// Looks for recursion by a depth-first walk that keeps its own stack.
#include <irpass/ir/validate.h>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

namespace irpass {
namespace {

enum class Visit : uint8_t { kNotYet, kUnderWay, kDone };

struct Frame {
  Value function;
  Value at;
};

// The first call from `at` on, or `end`.
Value NextCall(const Shader& shader, Value at, Value end) {
  while (at != end && (shader.OpOf(at) != Op::kCall || shader.OperandCount(at) == 0)) at = shader.Next(at);
  return at;
}

}  // namespace

std::optional<Violation> CheckCallGraph(const Shader& shader) {
  if (!shader.MayContain(Op::kCall)) return std::nullopt;
  llvm::SmallDenseMap<uint32_t, Visit, 64> visits;
  llvm::SmallVector<Frame, 16> stack;
  const auto enter = [&](Value function) {
    Visit& visit = visits[function.index()];
    if (visit != Visit::kNotYet) return visit == Visit::kDone;
    visit = Visit::kUnderWay;
    stack.push_back({function, function});
    return true;
  };
  for (Value root = shader.FirstFunction(); root; root = shader.NextFunction(root)) {
    enter(root);
    while (!stack.empty()) {
      Frame& frame = stack.back();
      const Value end = shader.EndOf(frame.function);
      const Value call = frame.at = NextCall(shader, shader.Next(frame.at), end);
      if (call == end) {
        visits[stack.pop_back_val().function.index()] = Visit::kDone;
      } else if (const Value callee = shader.Operand(call, 0); shader.OpOf(callee) == Op::kFunction && !enter(callee)) {
        return Violation{call, "call: a function may not call itself, however indirectly"};
      }
    }
  }
  return std::nullopt;
}

}  // namespace irpass
