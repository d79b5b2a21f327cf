// Raw and structured loads and stores, and atomics.
#include "translator.h"

namespace irpass::dxbc::frontend {
namespace {

using enum Opcode;

// A word of a raw or structured buffer, or of shared memory.
struct Address {
  Handle handle;
  Value structure;  // none if the address counts from the start of the buffer
  Value word;
};

Value WordOf(Context& c, Value byte_offset) {
  if (const auto bytes = c.shader.SplatBits(byte_offset)) return c.shader.Int(static_cast<uint32_t>(*bytes / 4));
  return c.b.UShr(byte_offset, c.shader.Int(2));
}

Value PointerTo(Translator& t, const Address& address, uint32_t words_further) {
  Shader& shader = t.c.shader;
  Value word = address.word;
  if (const auto bits = shader.SplatBits(word)) {
    word = shader.Int(static_cast<uint32_t>(*bits) + words_further);
  } else if (words_further != 0) {
    word = t.c.b.IAdd(word, shader.Int(words_further));
  }
  const Resource& resource = *address.handle.resource;
  const auto access = [&](std::initializer_list<Value> indices) {
    return t.operands.Access(address.handle, resource.variable, indices);
  };
  Value structure = address.structure;
  if (!structure && resource.dimension == Dimension::kStructuredBuffer) {
    structure = t.c.b.UDiv(word, shader.Int(resource.structure_words));
    word = t.c.b.UMod(word, shader.Int(resource.structure_words));
  }
  if (resource.operand_type == OperandType::kSharedMemory)
    return structure ? access({structure, word}) : access({word});
  return structure ? access({shader.Int(0), structure, word}) : access({shader.Int(0), word});
}

bool RequireWritable(Context& c, const Operand& operand) {
  return operand.type == OperandType::kUav || operand.type == OperandType::kSharedMemory ||
         c.Fail("only UAVs and shared memory can be written");
}

void Load(Translator& t, const Instruction& instruction, const Address& address, const Operand& buffer) {
  const uint32_t mask = WriteMask(instruction.operands[0]);
  const uint32_t read = ReadMask(buffer, mask);
  RegisterLanes lanes{};
  for (uint32_t lane = 0; lane < kMaxLanes; ++lane) {
    if (HasLane(read, lane)) lanes[lane] = {t.c.b.Load(kI32, PointerTo(t, address, lane))};
  }
  t.operands.Write(instruction.operands[0], Swizzled(lanes, buffer, mask));
  // Vulkan does not tell whether a buffer is resident.
  if (instruction.info().destination_count == 2) t.Write(instruction, t.c.shader.Bool(true), 1);
}

void Store(Translator& t, const Address& address, uint32_t mask, const Operand& source) {
  const LaneList lanes = t.operands.Pick(source, mask, Kind::kInt);
  for (uint32_t next = 0; mask != 0; mask &= mask - 1) {
    const Value word = t.registers.Gather({lanes[next++]}, Kind::kInt);
    t.c.b.Store(PointerTo(t, address, std::countr_zero(mask)), word);
  }
}

Op AtomicOpOf(Opcode opcode) {
  // clang-format off
  switch (opcode) {
    case kAtomicAnd: case kImmAtomicAnd: return Op::kAtomicAnd;
    case kAtomicOr: case kImmAtomicOr: return Op::kAtomicOr;
    case kAtomicXor: case kImmAtomicXor: return Op::kAtomicXor;
    case kAtomicIAdd: case kImmAtomicIAdd: case kImmAtomicAlloc: return Op::kAtomicIAdd;
    case kImmAtomicConsume: return Op::kAtomicISub;
    case kAtomicIMax: case kImmAtomicIMax: return Op::kAtomicSMax;
    case kAtomicIMin: case kImmAtomicIMin: return Op::kAtomicSMin;
    case kAtomicUMax: case kImmAtomicUMax: return Op::kAtomicUMax;
    case kAtomicUMin: case kImmAtomicUMin: return Op::kAtomicUMin;
    case kImmAtomicExch: return Op::kAtomicExchange;
    default: return Op::kAtomicCompareExchange;
  }
  // clang-format on
}

Value AtomicPointer(Translator& t, const Handle& handle, const Operand& where) {
  Shader& shader = t.c.shader;
  const Resource& resource = *handle.resource;
  if (resource.IsWords()) {
    const bool is_raw = resource.dimension == Dimension::kRawBuffer;
    const Value structure = is_raw ? Value() : t.operands.Read(where, 0b01, Kind::kInt);
    return PointerTo(t, {handle, structure, WordOf(t.c, t.operands.Read(where, is_raw ? 0b01 : 0b10, Kind::kInt))}, 0);
  }
  const TypeInfo info = shader.Describe(resource.type);
  const Value coordinate = t.operands.Read(where, FirstLanes(CoordinateLanes(info.image)), Kind::kInt);
  const Type pointer = shader.PointerType(Storage::kImage, info.element);
  return t.c.Emit(handle.flags, Op::kTexelPointer, pointer,
                  {t.operands.Access(handle, resource.variable), coordinate, shader.Int(0)});
}

}  // namespace

void TranslateMemory(Translator& t, const Instruction& instruction) {
  const OpcodeInfo& info = instruction.info();
  const bool stores = info.TypeOf(0) == 'r';
  const Operand& last = instruction.operands[info.operand_count - 1];
  const Operand& buffer = stores ? instruction.operands[0] : last;
  const Handle handle = t.operands.HandleOf(buffer);
  if (!handle || (stores && !RequireWritable(t.c, buffer))) return;
  const bool is_structured = info.operand_count - info.destination_count == 3;
  if (is_structured ? handle.resource->dimension != Dimension::kStructuredBuffer : !handle.resource->IsWords()) {
    t.c.Fail(is_structured ? "the buffer is not declared as structured" : "the buffer is not declared as raw");
    return;
  }
  const auto read = [&](uint32_t index) { return t.operands.Read(instruction.operands[index], 1, Kind::kInt); };
  const Address address{handle, is_structured ? read(info.destination_count) : Value(),
                        WordOf(t.c, read(info.operand_count - 2))};
  stores ? Store(t, address, WriteMask(buffer), last) : Load(t, instruction, address, buffer);
}

void TranslateAtomic(Translator& t, const Instruction& instruction) {
  Context& c = t.c;
  const OpcodeInfo& info = instruction.info();
  const Operand& memory = instruction.operands[info.destination_count - 1];
  const Handle handle = t.operands.HandleOf(memory);
  if (!handle || !RequireWritable(c, memory)) return;
  const Op op = AtomicOpOf(instruction.opcode);
  const Value scope = c.shader.Int(Raw(memory.type == OperandType::kUav ? Scope::kDevice : Scope::kWorkgroup));
  const Value relaxed = c.shader.Int(0);

  if (info.operand_count == info.destination_count) {
    if (memory.type != OperandType::kUav) c.Fail("only UAVs have counters");
    const Value counter = t.operands.Access(handle, t.resources.CounterOf(*handle.resource), {c.shader.Int(0)});
    const Value before = c.b.Emit(op, kI32, {counter, scope, relaxed, c.shader.Int(1)});
    return t.Write(instruction, op == Op::kAtomicISub ? c.b.ISub(before, c.shader.Int(1)) : before);
  }

  const Value pointer = AtomicPointer(t, handle, instruction.operands[info.destination_count]);
  const Type type = c.shader.PointeeOf(pointer).Signless();
  if (type.IsFloat() && op != Op::kAtomicExchange) c.Fail("a view of floats allows no atomic but an exchange");
  const auto read = [&](uint32_t from_end) {
    const Operand& operand = instruction.operands[info.operand_count - from_end];
    return t.operands.Modify(operand, t.registers.Gather(t.operands.Pick(operand, 1, Kind::kInt), KindOf(type)));
  };
  const Value before = op == Op::kAtomicCompareExchange
                           ? c.b.Emit(op, type, {pointer, scope, relaxed, relaxed, read(1), read(2)})
                           : c.b.Emit(op, type, {pointer, scope, relaxed, read(1)});
  if (info.destination_count == 2) t.Write(instruction, before);
}

}  // namespace irpass::dxbc::frontend
