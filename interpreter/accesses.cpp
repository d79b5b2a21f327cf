// Instructions that compute or follow pointers.
#include "foreign.h"
#include "machine.h"

namespace irpass::interpreter {
namespace {

using spirv::Opcode;

Target TargetOf(Machine& m, Value pointer, uint32_t lane) {
  return m.memory.Resolve(m.registers.Of(pointer, lane)[0], m.shader.StorageOf(pointer));
}

void Forget(Machine& m, Region& region, uint32_t lane) {
  m.execution.steps += region.size / 256;
  Memory::Forget(region, lane);
}

// Physical pointers are plain numbers, which nothing keeps within bounds.
Cell AdvancePhysical(Machine& m, Value value, uint32_t lane, Cell base) {
  Place place = Pointer::Decode(base, Storage::kPhysicalStorageBuffer);
  Type type = m.shader.PointeeOf(m.shader.Operand(value, 0));
  bool known = base.known();
  for (uint32_t at = 1; at < m.shader.OperandCount(value); ++at) {
    const Cell index = m.registers.Operand(value, at, lane)[0];
    known &= index.known();
    place =
        m.registers.layout().Step(type, Signed(index.bits, m.shader.TypeOf(m.shader.Operand(value, at)).bits()), place);
    type =
        m.shader.ElementType(type, m.shader.KindOf(type) == TypeKind::kStruct ? static_cast<uint32_t>(index.bits) : 0);
  }
  return known ? Pointer::Encode(place) : kUnknown;
}

// An element of the array of buffers that `table` leads into. Each takes 8 bytes there.
Cell IndexTable(Machine& m, const Target& table, Type element, Cell index) {
  if (!index.known() || !table.exact) return kUnknown;
  uint64_t stride = 8;
  for (Type inner = element; m.shader.KindOf(inner) == TypeKind::kArray; inner = m.shader.ElementType(inner, 0)) {
    stride = std::min(stride * m.registers.layout().Count(inner), Layout::kHuge);
  }
  const uint64_t offset = table.place.offset + (std::min(index.bits, Layout::kHuge) * stride);
  if (offset >= table.region->size) return Pointer::To(Memory::kNoRegion);
  if (m.shader.KindOf(element) != TypeKind::kArray)
    return m.memory.Read(*table.region, offset, 8, 0, Ordering::kAtomic);
  return Pointer::To(static_cast<uint32_t>(table.region - &m.memory[0]), offset);
}

Cell IndexOnce(Machine& m, Cell pointer, Storage storage, Type type, Type element, Cell index) {
  const Target target = m.memory.Resolve(pointer, storage);
  if (target.region == nullptr) return kUnknown;
  if (target.region->kind == Region::Kind::kTable) return IndexTable(m, target, element, index);
  const uint32_t count = m.registers.layout().Count(type);
  Place place = m.registers.layout().Step(type, std::min(index.bits, Pointer::kOutside), target.place);
  if (place.matrix_stride > Pointer::kMaxMatrixStride) m.Stop(Ending::kCannotRun, {}, "a matrix's stride is too large");
  const bool outside = (count != 0 && index.bits >= count) || index.bits >= Pointer::kOutside;
  // Past an array that lies within a buffer, even robust access may reach anything else in that buffer.
  const bool lost =
      !index.known() || !target.exact || (outside && count != 0 && target.place.offset != Pointer::kOutside);
  place.offset = (outside ? Pointer::kOutside : std::min(place.offset, Pointer::kOutside)) |
                 (pointer.bits & Pointer::kAddressMask & ~Pointer::kOutside);
  return {Pointer::Encode(place).bits, lost ? Pointer::kOutside : 0};
}

Op ArithmeticOf(Op atomic) {
  // clang-format off
  switch (atomic) {
    case Op::kAtomicIAdd: return Op::kIAdd;
    case Op::kAtomicISub: return Op::kISub;
    case Op::kAtomicSMin: return Op::kSMin;
    case Op::kAtomicUMin: return Op::kUMin;
    case Op::kAtomicSMax: return Op::kSMax;
    case Op::kAtomicUMax: return Op::kUMax;
    case Op::kAtomicAnd: return Op::kIAnd;
    case Op::kAtomicOr: return Op::kIOr;
    default: return Op::kIXor;
  }
  // clang-format on
}

// Replaces each scalar pointed to by `Cell update(Type, Cell old, size_t index)`, and yields the old ones.
template <class Update>
void Modify(Machine& m, Value value, uint32_t lane, Update update) {
  const Value pointer = m.shader.Operand(value, 0);
  const Type type = m.shader.PointeeOf(pointer).Signless();
  std::array<Cell, kMaxLanes> storage;
  const Cells cells = Cells(storage).first(type.lanes());
  Load(m, pointer, lane, cells, Ordering::kAtomic);
  const Cells result = m.registers.Of(value, lane);
  for (size_t index = 0; index < cells.size(); ++index) {
    if (index < result.size()) result[index] = m.lanes[lane].helper ? kUnknown : cells[index];
    cells[index] = update(type.scalar(), cells[index], index);
  }
  Store(m, pointer, lane, cells, Ordering::kAtomic);
}

bool PointsToNumbers(const Shader& shader, Value pointer) {
  return shader.KindOf(shader.TypeOf(pointer)) == TypeKind::kPointer && shader.PointeeOf(pointer).IsPrimitive();
}

// GLSL's Modf and Frexp, which store their second result.
bool RunSplit(Machine& m, const Foreign& f, uint32_t lane) {
  constexpr uint64_t kModf = 35;
  constexpr uint64_t kFrexp = 51;
  const Type type = f.NumberType(2);
  if (f.InstructionSet() != spirv::kGlslSet || (f.Literal(1) != kModf && f.Literal(1) != kFrexp)) return false;
  if (!type.IsFloat() || !PointsToNumbers(m.shader, f.operand(3))) return false;
  const Type exponent = f.Literal(1) == kFrexp ? m.shader.PointeeOf(f.operand(3)) : kVoid;
  std::array<Cell, kMaxLanes> stored;
  for (uint32_t index = 0; index < type.lanes(); ++index) {
    const std::array parts = SplitFloat({&m.registers.arithmetic(), type.scalar(), f.In(2, lane, index)}, exponent);
    f.Set(lane, index, parts[0]);
    stored[index] = parts[1];
  }
  Store(m, f.operand(3), lane, stored);
  return true;
}

}  // namespace

void Load(Machine& m, Value pointer, uint32_t lane, Cells result, Ordering ordering) {
  const Target target = TargetOf(m, pointer, lane);
  if (!target.exact) return void(std::ranges::fill(result, kUnknown));
  auto next = result.begin();
  m.registers.layout().ForEachCell(m.shader.PointeeOf(pointer), target.place, [&](Type leaf, uint64_t offset) {
    *next++ = m.memory.Read(*target.region, offset, BytesOfCell(leaf), lane, ordering);
  });
}

void Store(Machine& m, Value pointer, uint32_t lane, ConstCells cells, Ordering ordering) {
  const Target target = TargetOf(m, pointer, lane);
  const bool is_resource = target.region == nullptr || target.region->kind == Region::Kind::kResource;
  if (is_resource && m.lanes[lane].helper) return;
  if (target.region == nullptr) return m.Stop(Ending::kUndefined, pointer, "it stores through an undefined pointer");
  m.execution.steps += cells.size() / 16;
  if (!target.exact) {
    if (is_resource) m.CountResult(kUnknown);
    return Forget(m, *target.region, lane);
  }
  auto next = cells.begin();
  m.registers.layout().ForEachCell(m.shader.PointeeOf(pointer), target.place, [&](Type leaf, uint64_t offset) {
    if (is_resource && offset < target.region->size) m.CountResult(*next);
    m.memory.Write(*target.region, offset, BytesOfCell(leaf), lane, ordering, *next++);
  });
}

void ResetVariable(Machine& m, Value variable, uint32_t lane) {
  if (m.shader.OperandCount(variable) == 0) return Forget(m, *TargetOf(m, variable, lane).region, lane);
  Store(m, variable, lane, m.registers.Operand(variable, 0, lane), Ordering::kAtomic);
}

void RunAccess(Machine& m, Value value, uint32_t lane) {
  const Value base = m.shader.Operand(value, 0);
  const Storage storage = m.shader.StorageOf(base);
  Cell pointer = m.registers.Of(base, lane)[0];
  Type type = m.shader.PointeeOf(base);
  if (storage == Storage::kPhysicalStorageBuffer) {
    pointer = AdvancePhysical(m, value, lane, pointer);
  } else {
    for (uint32_t at = 1; at < m.shader.OperandCount(value); ++at) {
      const Cell index = m.registers.Operand(value, at, lane)[0];
      const bool is_member = m.shader.KindOf(type) == TypeKind::kStruct;
      const Type element = m.shader.ElementType(type, is_member ? static_cast<uint32_t>(index.bits) : 0);
      pointer = IndexOnce(m, pointer, storage, type, element, index);
      type = element;
    }
  }
  m.registers.Of(value, lane)[0] = pointer;
}

void RunArrayLength(Machine& m, Value value, uint32_t lane) {
  const Value pointer = m.shader.Operand(value, 0);
  const Target target = TargetOf(m, pointer, lane);
  const Type block = m.shader.PointeeOf(pointer);
  Layout& layout = m.registers.layout();
  const Place array = layout.Step(block, m.shader.ImmediateOf(value), target.place);
  const uint64_t stride =
      layout.Step(m.shader.ElementType(block, m.shader.ImmediateOf(value)), 1, array).offset - array.offset;
  Cell& result = m.registers.Of(value, lane)[0];
  result = kUnknown;
  if (target.exact && stride != 0) result = {(std::max(target.region->size, array.offset) - array.offset) / stride};
}

void RunAtomic(Machine& m, Value value, uint32_t lane) {
  Registers& r = m.registers;
  const Op op = m.shader.OpOf(value);
  if (op == Op::kAtomicLoad) return Load(m, m.shader.Operand(value, 0), lane, r.Of(value, lane), Ordering::kAtomic);
  Modify(m, value, lane, [&](Type type, Cell old, size_t index) {
    if (op == Op::kAtomicCompareExchange) {
      const Cell equal = r.arithmetic().Apply(Op::kIEq, kBool, type, {old, r.Operand(value, 5, lane)[index]});
      return Choose(equal, r.Operand(value, 4, lane)[index], old);
    }
    const Cell operand = r.Operand(value, 3, lane)[index];
    if (op == Op::kAtomicStore || op == Op::kAtomicExchange) return operand;
    return r.arithmetic().Apply(ArithmeticOf(op), type, type, {old, operand});
  });
}

bool RunForeignAccess(Machine& m, Value value, uint32_t lane) {
  const Foreign f(m.registers, value);
  if (f.opcode() == Opcode::kExtInst) return RunSplit(m, f, lane);
  Op op = Op::kFAdd;
  if (f.opcode() == Opcode::kAtomicFMinEXT) op = Op::kNMin;
  if (f.opcode() == Opcode::kAtomicFMaxEXT) op = Op::kNMax;
  if ((op == Op::kFAdd && f.opcode() != Opcode::kAtomicFAddEXT) || !PointsToNumbers(m.shader, f.operand(0)))
    return false;
  Modify(m, value, lane, [&](Type type, Cell old, size_t index) {
    return m.registers.arithmetic().Apply(op, type, type, {old, f.In(3, lane, index)});
  });
  return true;
}

}  // namespace irpass::interpreter
