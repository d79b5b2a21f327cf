#include <irpass/passes/retype.h>

#include <irpass/ir/soft_float.h>
#include <llvm/ADT/SmallVector.h>

namespace irpass {
namespace {

Value ConvertPrimitive(Builder& b, Value value, Type type) {
  Shader& shader = b.shader();
  const Type from = shader.TypeOf(value);
  if (shader.OpOf(value) == Op::kConstant) {
    const uint64_t bits = shader.BitsOf(value);
    if (type.IsFloat()) return shader.Constant(type, SoftFloat(from.bits(), bits).Convert(type.bits()).bits());
    const bool negative = type.IsSignedInt() && bits >> (from.bits() - 1) != 0;
    return shader.Constant(type.Signless(), negative ? bits | ~from.bit_mask() : bits);
  }
  if (type.IsFloat()) return b.FConvert(type, value);
  return type.IsSignedInt() ? b.SConvert(type.Signless(), value) : b.UConvert(type, value);
}

// The type of an `access` or a `copy`, from that of the pointer that it starts at.
Type DerivedPointerType(Shader& shader, Value pointer) {
  const Value base = shader.Operand(pointer, 0);
  Type pointee = shader.PointeeOf(base);
  for (uint32_t step = 1; step < shader.OperandCount(pointer); ++step) {
    const bool is_member = shader.KindOf(pointee) == TypeKind::kStruct;
    const uint64_t index = is_member ? shader.BitsOf(shader.Operand(pointer, step)) : 0;
    pointee = shader.ElementType(pointee, static_cast<uint32_t>(index));
  }
  // An unaffected pointer keeps its own type, which may have a stride.
  if (pointee == shader.PointeeOf(pointer) && shader.StorageOf(base) == shader.StorageOf(pointer)) {
    return shader.TypeOf(pointer);
  }
  return shader.PointerType(shader.StorageOf(base), pointee);
}

void FollowLoad(Shader& shader, Value load) {
  const Value pointer = shader.Operand(load, 0);
  const Type held = shader.PointeeOf(pointer).Signless();
  if (held == shader.TypeOf(load)) return;
  Builder b(shader, load);
  const Values operands = shader.ResolveOperands(load);
  const Value loaded =
      b.Emit(Op::kLoad, held, llvm::SmallVector<Value, 2>(operands.begin(), operands.end()), shader.ImmediateOf(load));
  shader.Replace(load, ConvertWidth(b, loaded, shader.TypeOf(load)));
}

}  // namespace

Value ConvertWidth(Builder& b, Value value, Type type) {
  Shader& shader = b.shader();
  const Type result = type.Signless();
  const Op op = shader.OpOf(value);
  if (shader.TypeOf(value).Signless() == result) return value;
  if (op == Op::kZero) return shader.Zero(result);
  if (op == Op::kUndef) return shader.Undef(result);
  const bool is_composite = op == Op::kComposite;
  if (type.IsPrimitive() && !is_composite) return ConvertPrimitive(b, value, type);

  llvm::SmallVector<Value, kMaxLanes> elements;
  for (uint32_t index = 0; index < shader.ElementCount(type); ++index) {
    const Value element = is_composite ? shader.Operand(value, index) : b.Extract(value, index);
    elements.push_back(ConvertWidth(b, element, shader.ElementType(type, index)));
  }
  return is_composite ? shader.Composite(result, elements) : b.Construct(result, elements);
}

Value Reinterpret(Builder& b, Value value, Type type) {
  Shader& shader = b.shader();
  if (shader.TypeOf(value) == type) return value;
  const Op op = shader.OpOf(value);
  if (op == Op::kBitcast && shader.TypeOf(shader.Operand(value, 0)) == type) return shader.Operand(value, 0);
  if (op == Op::kConstant && type.IsScalar()) return shader.Constant(type, shader.BitsOf(value));
  return op == Op::kUndef ? shader.Undef(type) : b.Bitcast(type, value);
}

void FollowRetypedVariables(Shader& shader) {
  for (const Value value : shader.Code()) {
    const Op op = shader.OpOf(value);
    if (op == Op::kAccess || (op == Op::kCopy && shader.KindOf(shader.TypeOf(value)) == TypeKind::kPointer)) {
      shader.SetType(value, DerivedPointerType(shader, value));
    } else if (op == Op::kLoad) {
      FollowLoad(shader, value);
    } else if (op == Op::kStore) {
      Builder b(shader, value);
      shader.SetOperand(value, 1,
                        ConvertWidth(b, shader.Operand(value, 1), shader.PointeeOf(shader.Operand(value, 0))));
    }
  }
}

}  // namespace irpass
