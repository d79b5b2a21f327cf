#include "instructions.h"

#include "foreign.h"

#include <algorithm>
#include <bit>

namespace irpass::spirv::frontend {
namespace {

constexpr uint32_t kModfStruct = 36;
constexpr uint32_t kFrexpStruct = 52;

// The ops that OpSpecConstantOp may have in a Vulkan module.
bool CanSpecialize(Opcode opcode) {
  if (opcode == Opcode::kVectorShuffle || opcode == Opcode::kCompositeExtract || opcode == Opcode::kCompositeInsert) {
    return true;
  }
  const std::optional<Op> op = FindCoreOp(opcode);
  return op && Has(TraitsOf(*op), Traits::kLanewise);
}

}  // namespace

void InstructionReader::Read() {
  const Opcode opcode = m_.opcode();
  if (ReadComputation(opcode, 3)) return;
  // Arithmetic on a cooperative matrix involves other lanes, but no memory.
  const std::optional<Op> op = FindCoreOp(opcode);
  const bool touches_no_memory = op ? !Has(TraitsOf(*op), Traits::kReads | Traits::kWrites)
                                    : opcode >= Opcode::kVectorShuffle && opcode <= Opcode::kCompositeInsert;
  const bool is_cast = opcode == Opcode::kBitcast && !m_.has_foreign_types;
  ReadForeignInstruction(m_, annotations_, touches_no_memory && !is_cast ? Traits::kConvergent : EffectsOf(opcode));
}

void InstructionReader::ReadSpecConstantOp() {
  const auto opcode = static_cast<Opcode>(m_.Word(3));
  if (!CanSpecialize(opcode) || !ReadComputation(opcode, 4)) ReadForeignInstruction(m_, annotations_, Traits::kPure);
}

bool InstructionReader::ReadComputation(Opcode opcode, uint32_t first) {
  operands_.clear();
  if (const std::optional<Op> op = FindCoreOp(opcode)) return ReadPlain(*op, first);
  switch (opcode) {
    case Opcode::kLoad:
      return ReadLoad();
    case Opcode::kStore:
      return ReadStore();
    case Opcode::kAccessChain:
    case Opcode::kInBoundsAccessChain:
      return ReadAccessChain();
    case Opcode::kCompositeExtract:
      return ReadExtract(first);
    case Opcode::kCompositeInsert:
      return ReadInsert(first);
    case Opcode::kVectorShuffle:
      return ReadShuffle(first);
    case Opcode::kExtInst:
    case Opcode::kExtInstWithForwardRefsKHR:
      ReadExtended();
      return true;
    case Opcode::kVariable:
      ReadVariable();
      return true;
    case Opcode::kUndef:
      Module::Bind(m_.NewIdAt(2), m_.TypeAt(1), shader_.Undef(m_.TypeAt(1).Signless()));
      return true;
    case Opcode::kCopyObject:
      m_.Alias(m_.NewIdAt(2), m_.IdAt(3).type.IsDescribed() ? m_.IdAt(3).type : m_.TypeAt(1), m_.ValueAt(3));
      return true;
    case Opcode::kCopyMemory:
      return ReadCopyMemory();
    case Opcode::kArrayLength:
      operands_.push_back(m_.ValueAt(3));
      if (m_.TypeAt(1) != kI32) return false;
      Define(Op::kArrayLength, m_.Word(4));
      return true;
    case Opcode::kAtomicIIncrement:
      return ReadAtomicStep(Op::kAtomicIAdd);
    case Opcode::kAtomicIDecrement:
      return ReadAtomicStep(Op::kAtomicISub);
    case Opcode::kEmitStreamVertex:
      return ReadPlain(Op::kEmitVertex, first);
    case Opcode::kEndStreamPrimitive:
      return ReadPlain(Op::kEndPrimitive, first);
    case Opcode::kReturnValue:
      return ReadPlain(Op::kReturn, first);
    case Opcode::kNop:
    case Opcode::kLine:
    case Opcode::kNoLine:
    case Opcode::kPhi:  // read with the branches that lead here
      return true;
    default:
      const ImageOp* image_op = FindImageOp(opcode);
      return image_op != nullptr && ReadImageAccess(*image_op);
  }
}

void InstructionReader::Define(Op op, Type declared, uint32_t immediate) {
  Id& id = m_.NewIdAt(2);
  const Type type = declared.Signless();
  Flags flags = type.IsVoid() ? Flags::kNone : id.flags;
  if (!Has(TraitsOf(op), Traits::kFloat)) {
    flags = Without(flags, Flags::kRestrictions);
  } else if (m_.float_defaults.any() && !id.own_float_mode && !operands_.empty()) {
    flags |= m_.float_defaults.Of(shader_, type, shader_.TypeOf(operands_[0]));
  }
  // A call's result is replaced when it is inlined, so the mark goes on a copy.
  const Value value =
      m_.Emit({op, type, operands_, immediate, op == Op::kCall ? Without(flags, Flags::kNonUniform) : flags});
  if (id.last_note != 0) annotations_.ApplyName(id, value);
  if (op == Op::kCall && !type.IsVoid()) return m_.Alias(id, declared, value);
  Module::Bind(id, declared, value);
}

bool InstructionReader::ReadPlain(Op op, uint32_t first) {
  const bool has_result = !Has(TraitsOf(op), Traits::kWrites | Traits::kTerminator) || InfoOf(op).result() != 'v';
  m_.AppendValues(has_result ? first : 1, operands_);
  const Type declared = has_result ? m_.TypeAt(1) : kVoid;
  if (m_.has_foreign_types && op != Op::kSelect && op != Op::kCall && op != Op::kReturn) {
    const bool is_aggregate = op == Op::kConstruct && declared.IsDescribed();
    const auto is_foreign = [&](Value operand) { return IsForeign(shader_.TypeOf(operand)); };
    if (IsForeign(declared) || (!is_aggregate && std::ranges::any_of(operands_, is_foreign))) return false;
  }
  if (op == Op::kSelect && !operands_.empty() && IsForeign(shader_.TypeOf(operands_[0]))) return false;
  if (op == Op::kConstruct && declared.IsDescribed() && shader_.Describe(declared).length) return false;
  if (!has_result) {
    m_.Emit({op, kVoid, operands_});
    return true;
  }

  if ((op == Op::kBitcast || op == Op::kCopyLogical) && operands_.size() == 1) {
    const Type source = shader_.TypeOf(operands_[0]);
    if (source == declared.Signless()) {
      m_.Alias(m_.NewIdAt(2), declared, operands_[0]);
      return true;
    }
    if (op == Op::kBitcast && (source.IsDescribed() || declared.IsDescribed())) return false;
  }
  if (op == Op::kFConvert && annotations_.HasAttributes(m_.IdAt(2))) return false;  // it has a rounding mode
  Define(op, declared, 0);
  return true;
}

void InstructionReader::ReadExtended() {
  const Id& set = m_.IdAt(3);
  if (set.kind == Id::Kind::kDropped) {
    m_.NewIdAt(2).kind = Id::Kind::kDropped;
    return;
  }
  if (shader_.OpOf(m_.ValueAt(3)) != Op::kImport) return m_.Fail("the instruction set is not an OpExtInstImport");
  Traits effects = EffectsOf(Opcode::kExtInst);
  if (Value(set.index) == m_.glsl_set && m_.cursor() != Shader::kEndOfGlobals) {
    const uint32_t number = m_.Word(4);
    const std::optional<Op> op = FindGlslOp(number);
    if (op && ReadPlain(*op, 5)) return;
    if (number == kModfStruct || number == kFrexpStruct) effects = Traits::kPure;
  }
  ReadForeignInstruction(m_, annotations_, effects);
}

void InstructionReader::ReadVariable() {
  if (m_.IdAt(1).kind == Id::Kind::kDropped) {  // it holds void
    m_.NewIdAt(2).kind = Id::Kind::kDropped;
    return;
  }
  const Type type = m_.TypeAt(1);
  if (shader_.KindOf(type) != TypeKind::kPointer) return m_.Fail("a variable's type must be a pointer");
  const bool is_local = shader_.Describe(type).storage == Storage::kFunction;
  if (is_local == (m_.cursor() == Shader::kEndOfGlobals)) {
    return m_.Fail("variables have the Function storage class inside functions, and only there");
  }
  operands_.clear();
  if (m_.size() > 4) operands_.push_back(m_.AsDeclared(m_.ValueAt(4), shader_.Describe(type).element));
  Id& id = m_.NewIdAt(2);
  const Value variable = m_.Emit({Op::kVariable, type, operands_, 0, id.flags & Flags::kRelaxed});
  // A counter buffer may be declared later.
  if (id.last_note != 0 && !annotations_.Has(id, Decoration::kCounterBuffer)) annotations_.Apply(id, variable);
  Module::Bind(id, type, variable);
}

bool InstructionReader::ReadAccessChain() {
  m_.AppendValues(3, operands_);
  Type type = m_.TypeAt(1);
  if (operands_.empty() || !IsTypedPointer(operands_[0]) || shader_.KindOf(type) != TypeKind::kPointer) {
    m_.Fail("the base and the result must be pointers");
    return true;
  }
  if (m_.has_foreign_types) {
    Type element = shader_.PointeeOf(operands_[0]);
    for (const Value index : Values(operands_).subspan(1)) {
      if (IsForeign(element)) return false;
      const bool is_member = shader_.KindOf(element) == TypeKind::kStruct;
      element =
          shader_.ElementType(element, is_member ? static_cast<uint32_t>(shader_.SplatBits(index).value_or(0)) : 0);
    }
  }
  // Pointers into a BufferBlock follow it from Uniform to StorageBuffer.
  if (shader_.Describe(type).storage == Storage::kUniform &&
      shader_.StorageOf(operands_[0]) == Storage::kStorageBuffer) {
    TypeInfo moved = shader_.Describe(type);
    moved.storage = Storage::kStorageBuffer;
    type = shader_.InternType(moved);
  }
  Define(Op::kAccess, type, 0);
  return true;
}

bool InstructionReader::LeadsIntoForeign(Type type, uint32_t first) {
  for (uint32_t at = first; m_.has_foreign_types && at < m_.size(); ++at) {
    if (IsForeign(type)) return true;
    type = shader_.ElementType(type, m_.Word(at));
  }
  return false;
}

Value InstructionReader::ExtractElement(Value composite, uint32_t index) {
  return m_.Emit(Op::kExtract, shader_.ElementType(shader_.TypeOf(composite), index).Signless(), {composite}, index);
}

bool InstructionReader::ReadExtract(uint32_t first) {
  Value composite = m_.ValueAt(first);
  if (LeadsIntoForeign(shader_.TypeOf(composite), first + 1)) return false;
  uint32_t at = first + 1;
  for (; at + 1 < m_.size(); ++at) composite = ExtractElement(composite, m_.Word(at));
  operands_.push_back(composite);
  Define(Op::kExtract, m_.Word(at));
  return true;
}

// The IR inserts one level deep, so a path is taken apart on the way down and put together on the way up.
bool InstructionReader::ReadInsert(uint32_t first) {
  Value element = m_.ValueAt(first);
  Operands levels = {m_.ValueAt(first + 1)};
  const uint32_t first_index = first + 2;
  if (LeadsIntoForeign(shader_.TypeOf(levels[0]), first_index)) return false;
  uint32_t at = first_index;
  for (; at + 1 < m_.size(); ++at) levels.push_back(ExtractElement(levels.back(), m_.Word(at)));
  for (; at > first_index; --at) {
    const Value level = levels.pop_back_val();
    element = m_.Emit(Op::kInsert, shader_.TypeOf(level), {level, element}, m_.Word(at));
  }
  operands_ = {levels[0], element};
  Define(Op::kInsert, m_.Word(first_index));
  return true;
}

bool InstructionReader::ReadShuffle(uint32_t first) {
  constexpr uint32_t kUndefinedLane = ~0U;
  operands_ = {m_.ValueAt(first), m_.ValueAt(first + 1)};
  const Type type = m_.TypeAt(1);
  if (IsForeign(type) || IsForeign(shader_.TypeOf(operands_[0])) || IsForeign(shader_.TypeOf(operands_[1])))
    return false;
  if (!type.IsVector() || m_.size() != first + 2 + type.lanes()) {
    m_.Fail("the result must be a vector with a component for each literal");
    return true;
  }
  Swizzle swizzle;
  for (uint32_t lane = 0; lane < type.lanes(); ++lane) {
    const uint32_t source = m_.Word(first + 2 + lane);
    swizzle.Set(lane, source == kUndefinedLane ? 0 : std::min(source, 0xFFU));
  }
  Define(Op::kShuffle, swizzle.immediate());
  return true;
}

std::optional<InstructionReader::Access> InstructionReader::ReadMemoryOperands(uint32_t& index) {
  Access access;
  if (index >= m_.size()) return access;
  access.options = static_cast<MemoryAccess>(m_.Word(index++));
  if (Without(access.options, MemoryAccess::kAllBits) != MemoryAccess::kNone) return std::nullopt;
  if (Has(access.options, MemoryAccess::kAligned)) {
    const uint32_t bytes = m_.Word(index++);
    if (!std::has_single_bit(bytes)) return std::nullopt;
    access.options |= AlignedTo(std::countr_zero(bytes));
  }
  if (Has(access.options, MemoryAccess::kAvailable)) access.available_scope = m_.ValueAt(index++);
  if (Has(access.options, MemoryAccess::kVisible)) access.visible_scope = m_.ValueAt(index++);
  return access;
}

Recipe InstructionReader::LoadRecipe(Value pointer, const Access& access) {
  operands_.assign(1, pointer);
  if (access.visible_scope) operands_.push_back(access.visible_scope);
  return {Op::kLoad, shader_.PointeeOf(pointer).Signless(), operands_,
          Raw(Without(access.options, MemoryAccess::kAvailable))};
}

void InstructionReader::EmitStore(Value pointer, Value stored, const Access& access) {
  const std::array operands = {pointer, stored, access.available_scope};
  m_.Emit({Op::kStore, kVoid, Values(operands).first(access.available_scope ? 3 : 2),
           Raw(Without(access.options, MemoryAccess::kVisible))});
}

bool InstructionReader::ReadLoad() {
  const Value pointer = m_.ValueAt(3);
  uint32_t index = 4;
  const std::optional<Access> access = ReadMemoryOperands(index);
  if (!access || IsForeign(shader_.TypeOf(pointer))) return false;
  if (IsTypedPointer(pointer)) {
    Define(Op::kLoad, LoadRecipe(pointer, *access).immediate);
  } else {
    m_.Fail("the operand is not a pointer");
  }
  return true;
}

bool InstructionReader::ReadStore() {
  const Value pointer = m_.ValueAt(1);
  uint32_t index = 3;
  const std::optional<Access> access = ReadMemoryOperands(index);
  if (!access || IsForeign(shader_.TypeOf(pointer))) return false;
  EmitStore(pointer, m_.ValueAt(2), *access);
  return true;
}

bool InstructionReader::ReadCopyMemory() {
  const Value target = m_.ValueAt(1);
  const Value source = m_.ValueAt(2);
  uint32_t index = 3;
  const std::optional<Access> writing = ReadMemoryOperands(index);
  if (!writing || !IsTypedPointer(target) || !IsTypedPointer(source)) return false;
  const std::optional<Access> reading = index < m_.size() ? ReadMemoryOperands(index) : writing;
  if (!reading) return false;
  EmitStore(target, m_.Emit(LoadRecipe(source, *reading)), *writing);
  return true;
}

bool InstructionReader::ReadImageAccess(const ImageOp& image_op) {
  const bool has_result = image_op.op != Op::kImageWrite;
  uint32_t index = has_result ? 3 : 1;
  for (uint32_t left = RequiredImageOperands(image_op.op, image_op.variant); left > 0; --left) {
    operands_.push_back(m_.ValueAt(index++));
  }
  const auto given = static_cast<ImageOptions>(index < m_.size() ? m_.Word(index++) : 0);
  if (Without(given, ImageOptions::kSpirvBits) != ImageOptions::kNone) return false;
  m_.AppendValues(index, operands_);
  if (has_result) {
    Define(image_op.op, Raw(given | image_op.variant));
  } else {
    m_.Emit({image_op.op, kVoid, operands_, Raw(given)});
  }
  return true;
}

bool InstructionReader::ReadAtomicStep(Op op) {
  m_.AppendValues(3, operands_);
  const Type type = m_.TypeAt(1).Signless();
  if (!type.IsInt() || operands_.empty() || !IsTypedPointer(operands_[0])) return false;
  operands_.push_back(shader_.Constant(type, 1));
  Define(op);
  return true;
}

}  // namespace irpass::spirv::frontend
