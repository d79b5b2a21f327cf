#include <irpass/ir/builder.h>

#include <irpass/ir/control_flow.h>

#include <llvm/ADT/SmallVector.h>

namespace irpass {

namespace {

// Void if the letter leaves the type open.
Type ResultOf(char letter, Type first) {
  switch (letter) {
    case 'T':
      return first;
    case 't':
      return first.scalar();
    case 'b':
      return kBool.WithLanes(first.lanes());
    case '?':
      return kBool;
    case 'w':
      return kI32;
    case 'u':
      return kI32.WithLanes(2);
    case '2':
      return kF32.WithLanes(2);
    case '4':
      return kF32.WithLanes(4);
    case 'd':
      return kF64;
    default:
      return kVoid;
  }
}

Type FirstType(const Shader& shader, Values operands) { return operands.empty() ? kVoid : shader.TypeOf(operands[0]); }

// Where it is not, any type will do for what is built: the validator names the mistake.
bool IsPointer(const Shader& shader, Value value) { return shader.KindOf(shader.TypeOf(value)) == TypeKind::kPointer; }

}  // namespace

Type InferType(const Shader& shader, Op op, Values operands) {
  if (op == Op::kSelect) return shader.TypeOf(operands[1]);
  if (op == Op::kCall) return shader.TypeOf(operands[0]);
  const bool yields_pointee = op == Op::kLoad || (Has(TraitsOf(op), Traits::kIsAtomic) && op != Op::kAtomicStore);
  if (yields_pointee) return IsPointer(shader, operands[0]) ? shader.PointeeOf(operands[0]).Signless() : kI32;
  return ResultOf(InfoOf(op).result(), FirstType(shader, operands));
}

Type InferType(const Shader& shader, CustomOp op, Values operands) {
  return ResultOf(shader.Describe(op).signature[0], FirstType(shader, operands));
}

void Builder::MoveAfter(Value value) {
  address_ = shader_->AddressOf(value);
  before_ = FirstAfter(*shader_, value);
}

Value Builder::Emit(Op op, Type type, Values operands, uint32_t immediate) {
  Flags flags = Has(TraitsOf(op), Traits::kFloat) ? flags_ : Without(flags_, Flags::kRestrictions);
  if (type.IsVoid()) flags = Flags::kNone;
  const Value value = shader_->Insert(cursor(), {op, type, operands, immediate, flags});
  shader_->SetAddress(value, address_);
  return observer_ != nullptr ? observer_->OnBuilt(value) : value;
}

Value Builder::Emit(CustomOp op, Type type, Values operands, std::span<const uint32_t> immediates) {
  llvm::SmallVector<Value, 8> all(operands.begin(), operands.end());
  for (const uint32_t immediate : immediates) all.push_back(shader_->Literal(immediate));
  return Emit(Op::kCustom, type, all, op.immediate());
}

Value Builder::Splat(Value scalar, uint32_t lanes) {
  if (lanes == 1) return scalar;
  const std::array<Value, kMaxLanes> elements = {scalar, scalar, scalar, scalar};
  return Construct(shader_->TypeOf(scalar).WithLanes(lanes), Values(elements).first(lanes));
}

Value Builder::Extract(Value composite, uint32_t index) {
  return Emit(Op::kExtract, shader_->ElementType(shader_->TypeOf(composite), index).Signless(), {composite}, index);
}

Value Builder::Access(Value pointer, Values indices) {
  if (!IsPointer(*shader_, pointer)) return Emit(Op::kAccess, kI32, {pointer});
  llvm::SmallVector<Value, 8> operands = {pointer};
  Type type = shader_->PointeeOf(pointer);
  for (const Value index : indices) {
    const bool is_member = shader_->KindOf(type) == TypeKind::kStruct;
    type = shader_->ElementType(type, is_member ? static_cast<uint32_t>(shader_->BitsOf(index)) : 0);
    operands.push_back(index);
  }
  return Emit(Op::kAccess, shader_->PointerType(shader_->StorageOf(pointer), type), operands);
}

Value Builder::Variable(Storage storage, Type type, Value initial) {
  const Recipe recipe{Op::kVariable, shader_->PointerType(storage, type), Values(&initial, initial ? 1 : 0)};
  return shader_->Insert(storage == Storage::kFunction ? cursor() : Shader::kEndOfGlobals, recipe);
}

Value Builder::OpenFunction(Type result) {
  const Value function = shader_->InsertConstruct(Shader::kEndOfCode, {.op = Op::kFunction, .type = result});
  MoveIntoArm(function);
  return function;
}

Value Builder::Open(Op op, Value operand, Hints hints) {
  const Value opener = shader_->InsertConstruct(cursor(), {op, kVoid, Values(&operand, operand ? 1 : 0), Raw(hints)});
  shader_->SetAddress(opener, address_);
  MoveIntoArm(opener);
  return opener;
}

Value Builder::AddParam(Value label, Type type, Value on_entry) {
  return shader_->Insert(FirstAfter(*shader_, label), {Op::kParam, type, Values(&on_entry, on_entry ? 1 : 0)});
}

void Builder::CloseArm(Value marker, Values results) {
  MoveIntoArm(marker);
  if (!shader_->Is(shader_->Previous(before_), Traits::kTerminator)) Break(marker, results);
  before_ = FirstAfter(*shader_, before_);
}

void Builder::CloseLoop(Value loop, Values arguments) {
  MoveIntoArm(loop);
  if (!shader_->Is(shader_->Previous(before_), Traits::kTerminator)) Jump(loop, arguments);
  CloseArm(loop, {});
}

}  // namespace irpass
