#include <irpass/passes/lanes.h>

#include <llvm/ADT/SmallVector.h>

namespace irpass {

Value LaneOf(Builder& b, Value vector, uint32_t lane) {
  Shader& shader = b.shader();
  const Type type = shader.TypeOf(vector);
  if (!type.IsVector()) return vector;
  if (shader.IsConstantOrUndef(vector)) return shader.ConstantElement(vector, lane);
  const bool is_of_scalars = shader.OpOf(vector) == Op::kConstruct && shader.OperandCount(vector) == type.lanes();
  return is_of_scalars ? shader.Operand(vector, lane) : b.Extract(vector, lane);
}

Value FirstLanes(Builder& b, Value vector, uint32_t count) {
  if (b.shader().TypeOf(vector).lanes() == count) return vector;
  if (count == 1) return LaneOf(b, vector, 0);
  return b.Shuffle(vector, vector, count == 2 ? Swizzle{0, 1} : Swizzle{0, 1, 2}, count);
}

Value Scalarized(Builder& b, Value instruction) {
  Shader& shader = b.shader();
  const Type type = shader.TypeOf(instruction);
  const Op op = shader.OpOf(instruction);
  return BuildLanes(b, type, [&](uint32_t lane) {
    llvm::SmallVector<Value, 4> operands;
    for (uint32_t index = 0; index < shader.OperandCount(instruction); ++index)
      operands.push_back(LaneOf(b, shader.Operand(instruction, index), lane));
    const Value scalar = b.Emit(op == Op::kFScale ? Op::kFMul : op, type.scalar(), operands);
    shader.SetFlags(scalar, shader.FlagsOf(instruction));
    return scalar;
  });
}

Value ExtractBySelects(Builder& b, Value vector, Value index) {
  Shader& shader = b.shader();
  Value result = b.Extract(vector, 0);
  for (uint32_t lane = 1; lane < shader.TypeOf(vector).lanes(); ++lane) {
    const Value candidate = b.Extract(vector, lane);
    result = b.Select(b.IEq(index, shader.Constant(shader.TypeOf(index), lane)), candidate, result);
  }
  return result;
}

Value InsertBySelects(Builder& b, Value vector, Value scalar, Value index) {
  Shader& shader = b.shader();
  const uint32_t lanes = shader.TypeOf(vector).lanes();
  std::array<Value, kMaxLanes> numbers;
  for (uint32_t lane = 0; lane < lanes; ++lane) numbers[lane] = shader.Constant(shader.TypeOf(index), lane);
  const Value all = shader.Composite(shader.TypeOf(index).WithLanes(lanes), Values(numbers).first(lanes));
  const Value spread = b.Splat(scalar, lanes);
  return b.Select(b.IEq(b.Splat(index, lanes), all), spread, vector);
}

}  // namespace irpass
