#include <irpass/passes/entry_code.h>

#include <llvm/ADT/DenseSet.h>

namespace irpass {

std::vector<Value> ReachableFunctions(const Shader& shader, Value function) {
  std::vector<Value> functions = {function};
  if (!shader.MayContain(Op::kCall)) return functions;
  llvm::DenseSet<uint32_t> seen;
  for (size_t next = 0; next < functions.size(); ++next) {
    for (const Value value : shader.Inside(functions[next])) {
      if (shader.OpOf(value) != Op::kCall) continue;
      const Value callee = shader.Operand(value, 0);
      if (seen.insert(callee.index()).second) functions.push_back(callee);
    }
  }
  return functions;
}

std::vector<Value> FinalOutputPoints(const Shader& shader, Stage stage, Value function) {
  std::vector<Value> points;
  const auto find = [&](Value within, Op op) {
    for (const Value value : shader.Inside(within)) {
      if (shader.OpOf(value) == op) points.push_back(value);
    }
  };
  if (stage == Stage::kGeometry) {
    for (const Value reached : ReachableFunctions(shader, function)) find(reached, Op::kEmitVertex);
  } else {
    find(function, Op::kReturn);
  }
  return points;
}

}  // namespace irpass
