#include <irpass/passes/access_path.h>

#include <irpass/passes/builtin.h>
#include <irpass/passes/retype.h>
#include <llvm/ADT/SmallVector.h>

#include <algorithm>

namespace irpass {

AccessPath::AccessPath(Shader& shader, Value pointer) : root(pointer), indices(shader.scratch()) {
  for (; shader.OpOf(root) == Op::kAccess || shader.OpOf(root) == Op::kCopy; root = shader.Operand(root, 0)) {
    flags |= shader.FlagsOf(root) & Flags::kNonUniform;
    for (uint32_t at = shader.OperandCount(root); at-- > 1;) indices.push_back(shader.Operand(root, at));
  }
  std::ranges::reverse(indices);
}

Value AccessPath::Build(Builder& b, size_t count) const {
  if (count == 0) return root;
  const Value pointer = b.Access(root, Values(indices).first(count));
  b.shader().SetFlags(pointer, flags);
  return pointer;
}

Value AsWord(Builder& b, Value integer) {
  return ConvertWidth(b, Reinterpret(b, integer, b.shader().TypeOf(integer).Signless()), kI32);
}

Status InlineIfPassed(PassContext& context, const std::function<bool(Value argument)>& matters) {
  const Shader& shader = context.view();
  if (!shader.MayContain(Op::kCall)) return {};
  for (const Value value : shader.Code()) {
    for (uint32_t at = 1; shader.OpOf(value) == Op::kCall && at < shader.OperandCount(value); ++at) {
      if (!matters(shader.Operand(value, at))) continue;
      const PassResult inlined = context.Run(passes::kInline);
      return inlined ? Status() : inlined.error();
    }
  }
  return {};
}

Value Repeat(Builder& b, Value instruction) {
  Shader& shader = b.shader();
  const Values operands = shader.ResolveOperands(instruction);
  const Value copy =
      b.Emit(shader.OpOf(instruction), shader.TypeOf(instruction),
             llvm::SmallVector<Value, 8>(operands.begin(), operands.end()), shader.ImmediateOf(instruction));
  shader.SetFlags(copy, shader.FlagsOf(instruction));
  return copy;
}

}  // namespace irpass
