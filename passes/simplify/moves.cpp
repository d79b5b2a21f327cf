// Casts, selects, pointers and the like.
#include <irpass/ir/fold.h>

#include "composites.h"

#include <llvm/ADT/SmallVector.h>

namespace irpass {
namespace {

// Whether a value is to be had in another scalar type for nothing.
bool IsFreeAs(const Shader& shader, Value value, Type scalar) {
  if (shader.IsConstantOrUndef(value)) return true;
  return shader.OpOf(value) == Op::kBitcast &&
         shader.TypeOf(shader.Operand(value, 0)) == scalar.WithLanes(shader.TypeOf(value).lanes());
}

// Untyped register code casts every value to an integer, moves it, and casts it back.
Value SimplifyBitcast(Builder& b, Value value) {
  Shader& shader = b.shader();
  const Type type = shader.TypeOf(value);
  const Value source = shader.Operand(value, 0);
  const Op op = shader.OpOf(source);
  if (shader.TypeOf(source) == type) return source;
  if (op == Op::kUndef) return shader.Undef(type);
  if (op == Op::kBitcast) return b.Bitcast(type, shader.Operand(source, 0));

  const bool is_move =
      op == Op::kSelect || op == Op::kConstruct || op == Op::kShuffle || op == Op::kInsert || op == Op::kExtract;
  if (!is_move || type.IsSignedInt() || shader.TypeOf(source).bits() != type.bits()) return {};
  const Values stored = shader.ResolveOperands(source);
  llvm::SmallVector<Value, kMaxLanes> operands(stored.begin(), stored.end());
  const std::span<Value> moved = std::span(operands).subspan(op == Op::kSelect ? 1 : 0);
  for (const Value operand : moved) {
    if (!shader.TypeOf(operand).IsPrimitive() || !IsFreeAs(shader, operand, type.scalar())) return {};
  }
  b.SetFlags(Flags::kNone);
  for (Value& operand : moved) operand = b.Bitcast(type.WithLanes(shader.TypeOf(operand).lanes()), operand);
  return b.Emit(op, type, operands, shader.ImmediateOf(source));
}

// The scalar that is in every lane, or none.
Value SplatOf(const Shader& shader, Value vector) {
  if (shader.OpOf(vector) != Op::kConstruct || shader.OperandCount(vector) != shader.TypeOf(vector).lanes()) return {};
  for (const Value lane : shader.Operands(vector)) {
    if (lane != shader.Operand(vector, 0)) return {};
  }
  return shader.Operand(vector, 0);
}

Value SimplifySelect(Builder& b, Value value) {
  const Shader& shader = b.shader();
  const Value condition = shader.Operand(value, 0);
  const Value if_true = shader.Operand(value, 1);
  const Value if_false = shader.Operand(value, 2);
  if (if_true == if_false || shader.OpOf(if_false) == Op::kUndef) return if_true;
  if (shader.OpOf(if_true) == Op::kUndef) return if_false;
  if (shader.OpOf(condition) == Op::kNot) return b.Select(shader.Operand(condition, 0), if_false, if_true);
  if (const Value scalar = SplatOf(shader, condition)) return b.Select(scalar, if_true, if_false);
  const std::optional<Datum> choice = DatumOf(shader, condition);
  if (!choice) return {};
  if (choice->type.IsScalar()) return (*choice)[0] != 0 ? if_true : if_false;
  const uint32_t lanes = choice->type.lanes();
  Swizzle swizzle;
  for (uint32_t lane = 0; lane < lanes; ++lane) swizzle.Set(lane, (*choice)[lane] != 0 ? lane : lanes + lane);
  return b.Shuffle(if_true, if_false, swizzle, lanes);
}

Value SimplifyMultiply(Builder& b, Value value) {
  const Shader& shader = b.shader();
  for (const uint32_t side : {1U, 0U}) {
    if (const Value scalar = SplatOf(shader, shader.Operand(value, side)))
      return b.FScale(shader.Operand(value, 1 - side), scalar);
  }
  return {};
}

Value SimplifyDynamicLane(Builder& b, Value value) {
  const Shader& shader = b.shader();
  const Value vector = shader.Operand(value, 0);
  const std::optional<uint64_t> index = shader.SplatBits(shader.Operand(value, shader.OperandCount(value) - 1));
  if (!index || *index >= shader.TypeOf(vector).lanes()) return {};
  const auto lane = static_cast<uint32_t>(*index);
  return shader.OpOf(value) == Op::kExtractDynamic ? b.Extract(vector, lane)
                                                   : b.Insert(vector, shader.Operand(value, 1), lane);
}

Value SimplifyAccess(Builder& b, Value value) {
  Shader& shader = b.shader();
  const Value base = shader.Operand(value, 0);
  if (shader.OperandCount(value) == 1 && shader.TypeOf(base) == shader.TypeOf(value)) return base;
  if (shader.OpOf(base) != Op::kAccess) return {};
  const Values outer = shader.ResolveOperands(base);
  llvm::SmallVector<Value, 8> operands(outer.begin(), outer.end());
  const Values indices = shader.ResolveOperands(value).subspan(1);
  operands.append(indices.begin(), indices.end());
  b.SetFlags(b.flags() | (shader.FlagsOf(base) & Flags::kNonUniform));
  return b.Emit(Op::kAccess, shader.TypeOf(value), operands);
}

}  // namespace

Value SimplifyMove(Builder& b, Value value) {
  const Shader& shader = b.shader();
  switch (shader.OpOf(value)) {
    case Op::kBitcast:
      return SimplifyBitcast(b, value);
    case Op::kSelect:
      return SimplifySelect(b, value);
    case Op::kFMul:
      return SimplifyMultiply(b, value);
    case Op::kExtractDynamic:
    case Op::kInsertDynamic:
      return SimplifyDynamicLane(b, value);
    case Op::kAccess:
      return SimplifyAccess(b, value);
    case Op::kCopy:
      return shader.Operand(value, 0);
    case Op::kCopyLogical: {
      const Value source = shader.Operand(value, 0);
      const bool returns =
          shader.OpOf(source) == Op::kCopyLogical && shader.TypeOf(shader.Operand(source, 0)) == shader.TypeOf(value);
      return returns ? shader.Operand(source, 0) : Value();
    }
    case Op::kImageOf: {
      const Value source = shader.Operand(value, 0);
      const bool is_plain = shader.OpOf(source) == Op::kCombine && shader.FlagsOf(source) == Flags::kNone;
      return is_plain && shader.TypeOf(shader.Operand(source, 0)) == shader.TypeOf(value) ? shader.Operand(source, 0)
                                                                                          : Value();
    }
    default:
      return {};
  }
}

}  // namespace irpass
