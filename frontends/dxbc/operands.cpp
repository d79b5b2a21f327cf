#include "operands.h"

namespace irpass::dxbc::frontend {
namespace {

constexpr Type kRow = kF32.WithLanes(4);
constexpr uint32_t kSignBit = 0x80000000;
constexpr uint32_t kExponentBits = 0x7F800000;

LaneList Masked(const RegisterLanes& all, uint32_t mask) {
  LaneList lanes;
  for (; mask != 0; mask &= mask - 1) lanes.Add(all[std::countr_zero(mask)]);
  return lanes;
}

bool IsSingleInput(OperandType type) {
  using enum OperandType;
  return type == kPrimitiveId || type == kDomainPoint || type == kCycleCounter || type == kInnerCoverage ||
         (type >= kOutputControlPointId && type <= kJoinInstanceId) || (type >= kThreadId && type <= kGsInstanceId);
}

// A hull shader may declare a range of `v` and read it as `vicp`.
OperandType RangeType(OperandType type) { return type == OperandType::kInputControlPoint ? OperandType::kInput : type; }

}  // namespace

uint32_t ReadMask(const Operand& operand, uint32_t mask) {
  uint32_t read = 0;
  for (; mask != 0; mask &= mask - 1) read |= 1U << operand.Lane(std::countr_zero(mask));
  return read;
}

LaneList Swizzled(const RegisterLanes& lanes, const Operand& operand, uint32_t mask) {
  LaneList picked;
  for (; mask != 0; mask &= mask - 1) picked.Add(lanes[operand.Lane(std::countr_zero(mask))]);
  return picked;
}

Operands::Operands(Context& context, Registers& registers, StageInterface& interface, Resources& resources)
    : c_(context),
      registers_(registers),
      interface_(interface),
      resources_(resources),
      arrays_(c_, registers),
      ranges_(c_.shader.scratch()) {}

void Operands::DeclareIndexRange(const Operand& first, uint32_t count) {
  const uint32_t number = first.values[first.index_count == 2 ? 1 : 0];
  if (uint64_t{number} + count > kInterfaceRegisters) c_.Fail("the index range goes past the last of 32 registers");
  ranges_.push_back({RangeType(first.type), number, number + count, first.mask != 0 ? first.mask : 0xFU});
}

LaneList Operands::Pick(const Operand& operand, uint32_t mask, Kind wanted) {
  if (operand.type == OperandType::kTemp) return Swizzled(registers_.Get(TempOf(operand)), operand, mask);
  if (operand.type == OperandType::kImmediate64 && operand.selection == Selection::kScalar) {
    const Lane low = Lane::Constant(operand.values[0]);
    const Lane high = Lane::Constant(operand.values[1]);
    return Masked({low, high, low, high}, mask);
  }
  return Swizzled(Fetch(operand, mask, wanted), operand, mask);
}

Value Operands::Read(const Operand& operand, uint32_t mask, Kind kind) {
  const bool is_modified = operand.negate || operand.absolute;
  LaneList lanes = Pick(operand, mask, kind);
  for (Lane& lane : lanes) {
    // Arithmetic flushes denormals.
    if (lane.IsConstant() && kind == Kind::kFloat && (lane.index & kExponentBits) == 0) lane.index &= kSignBit;
  }
  const Value value = registers_.Gather(lanes, kind);
  return is_modified && kind != Kind::kBool ? Modify(operand, value) : value;
}

Value Operands::Modify(const Operand& operand, Value value) {
  const Type type = c_.shader.TypeOf(value);
  if (operand.absolute) value = c_.Emit(Flags::kKeepSpecials, type.IsFloat() ? Op::kFAbs : Op::kSAbs, type, {value});
  if (operand.negate) value = c_.Emit(Flags::kKeepSpecials, type.IsFloat() ? Op::kFNeg : Op::kINeg, type, {value});
  return value;
}

Value Operands::Index(const Operand& operand, uint32_t position, uint32_t offset) {
  offset += operand.values[position];
  if (operand.relative[position] == nullptr) return c_.shader.Int(offset);
  const Value relative = Read(*operand.relative[position], 1, Kind::kInt);
  if (c_.shader.OpOf(relative) == Op::kConstant) {
    return c_.shader.Int(offset + static_cast<uint32_t>(c_.shader.BitsOf(relative)));
  }
  return offset == 0 ? relative : c_.b.IAdd(relative, c_.shader.Int(offset));
}

uint32_t Operands::TempOf(const Operand& operand) {
  if (operand.values[0] >= kMaxTemps || operand.relative[0] != nullptr) [[unlikely]] {
    c_.Fail("a temp's number must be a constant below 4096");
    return kFirstSingle;
  }
  const uint32_t number = kFirstTemp + operand.values[0];
  registers_.Reserve(number + 1);
  return number;
}

RegisterLanes Operands::Fetch(const Operand& operand, uint32_t mask, Kind wanted) {
  switch (operand.type) {
    case OperandType::kImmediate32:
    case OperandType::kImmediate64:
      return {Lane::Constant(operand.values[0]), Lane::Constant(operand.values[1]), Lane::Constant(operand.values[2]),
              Lane::Constant(operand.values[3])};
    case OperandType::kConstantBuffer:
      return FetchConstant(operand);
    case OperandType::kInput:
    case OperandType::kOutput:
    case OperandType::kInputControlPoint:
    case OperandType::kOutputControlPoint:
    case OperandType::kPatchConstant:
      return FetchInput(operand, ReadMask(operand, mask));
    case OperandType::kIndexableTemp:
      return arrays_.LoadTemp(operand.values[0], Index(operand, 1), wanted);
    case OperandType::kImmediateConstantBuffer:
      return arrays_.LoadConstants(Index(operand, 0), wanted);
    case OperandType::kThis:
      return LaneList(resources_.LoadHostRow(Index(operand, 0, kFirstThisRow)), kI32.WithLanes(4)).padded();
    default:
      if (!IsSingleInput(operand.type)) c_.Fail("an operand cannot be read");
      return registers_.Get(SingleRegister(operand.type));
  }
}

// A class instance says which buffer holds it.
RegisterLanes Operands::FetchFromChosenBuffer(const Operand& operand) {
  const Value number = Index(operand, 0);
  const Value row = Index(operand, 1);
  LaneList chosen = {{}, {}, {}, {}};
  for (const Resource& buffer : resources_.all()) {
    c_.Spend(kInstructionWork / 4);
    if (buffer.operand_type != OperandType::kConstantBuffer) continue;
    const std::array indices = {c_.shader.Int(0), c_.b.UMin(row, c_.shader.Int(buffer.rows - 1))};
    chosen = Choose(number, buffer.id, {c_.b.Load(c_.b.Access(buffer.variable, indices)), kRow}, chosen);
  }
  return chosen.padded();
}

RegisterLanes Operands::FetchConstant(const Operand& operand) {
  if (operand.relative[0] != nullptr && !c_.version.AtLeast(5, 1)) return FetchFromChosenBuffer(operand);
  const Handle buffer = HandleOf(operand);
  if (!buffer) return {};
  const Value row = Index(operand, c_.version.AtLeast(5, 1) ? 2 : 1);
  if (c_.shader.OpOf(row) == Op::kConstant && c_.shader.BitsOf(row) >= buffer.resource->rows) return {};
  return LaneList(c_.b.Load(kRow, Access(buffer, buffer.resource->variable, {c_.shader.Int(0), row})), kRow).padded();
}

RegisterLanes Operands::FetchInput(const Operand& operand, uint32_t mask) {
  const bool has_vertices = c_.Is(ProgramType::kGeometry) || c_.Is(ProgramType::kHull) || c_.Is(ProgramType::kDomain);
  if (has_vertices && operand.type != OperandType::kPatchConstant && operand.type != OperandType::kOutput) {
    Port& port = operand.type == OperandType::kOutputControlPoint ? interface_.outputs() : interface_.inputs();
    const Value vertex = Index(operand, 0);
    return LoadIndexed(operand, 1, mask, [&](uint32_t number) { return port.Load(number, mask, vertex); });
  }
  uint32_t first = operand.type == OperandType::kPatchConstant ? kFirstPatchConstant : kFirstInput;
  if (operand.type == OperandType::kOutput) first = interface_.first_output();
  if (operand.relative[0] == nullptr && operand.values[0] < kInterfaceRegisters) {
    return registers_.Get(first + operand.values[0]);
  }
  return LoadIndexed(operand, 0, mask, [&](uint32_t number) { return registers_.Get(first + number); });
}

std::pair<uint32_t, uint32_t> Operands::RangeOf(const Operand& operand, uint32_t position, Value index, uint32_t mask) {
  if (c_.shader.OpOf(index) == Op::kConstant) {
    const auto number = static_cast<uint32_t>(c_.shader.BitsOf(index));
    if (number < kInterfaceRegisters) return {number, number + 1};
    if (operand.relative[position] == nullptr) c_.Fail("an input or output is past the last of 32 registers");
    return {};
  }
  const uint32_t base = operand.values[position];
  std::pair<uint32_t, uint32_t> range = {kInterfaceRegisters, 0};
  for (const IndexRange& declared : ranges_) {
    if (declared.type != RangeType(operand.type) || (declared.mask & mask) == 0) continue;
    if (base < declared.first || base >= declared.stop) continue;
    range = {std::min(range.first, declared.first), std::max(range.second, declared.stop)};
  }
  if (range.second == 0) range = {0, kInterfaceRegisters};
  c_.Spend(ranges_.size() + (kInstructionWork * (range.second - range.first) / 4));
  return range;
}

LaneList Operands::Choose(Value index, uint32_t number, const LaneList& if_equal, const LaneList& otherwise) {
  const Kind known = Meet(registers_.KindOf(if_equal), registers_.KindOf(otherwise));
  const Kind kind = known >= Kind::kBool ? known : Kind::kFloat;
  const Value is_equal = c_.b.IEq(index, c_.shader.Int(number));
  const Value first = registers_.Gather(if_equal, kind);
  return {c_.b.Select(is_equal, first, registers_.Gather(otherwise, kind)), TypeOf(kind, if_equal.size())};
}

RegisterLanes Operands::LoadIndexed(const Operand& operand, uint32_t position, uint32_t mask,
                                    llvm::function_ref<RegisterLanes(uint32_t)> load) {
  const Value index = Index(operand, position);
  const auto [first, stop] = RangeOf(operand, position, index, mask);
  if (first == stop || mask == 0) return {};
  RegisterLanes all = load(first);
  LaneList chosen = Masked(all, mask);
  for (uint32_t number = first + 1; number < stop; ++number) {
    chosen = Choose(index, number, Masked(load(number), mask), chosen);
  }
  for (uint32_t next = 0; mask != 0; mask &= mask - 1) all[std::countr_zero(mask)] = chosen[next++];
  return all;
}

void Operands::WriteOutput(const Operand& operand, const LaneList& lanes) {
  const uint32_t mask = WriteMask(operand);
  if (operand.relative[0] == nullptr && operand.values[0] < kInterfaceRegisters) {
    return registers_.Set(interface_.first_output() + operand.values[0], mask, lanes);
  }
  const Value index = Index(operand, 0);
  const auto [first, stop] = RangeOf(operand, 0, index, mask);
  for (uint32_t number = first; number < stop; ++number) {
    const uint32_t output = interface_.first_output() + number;
    registers_.Set(output, mask,
                   stop - first == 1 ? lanes : Choose(index, number, lanes, Masked(registers_.Get(output), mask)));
  }
}

void Operands::Write(const Operand& operand, const LaneList& lanes) {
  const uint32_t mask = WriteMask(operand);
  if (mask == 0) return;
  switch (operand.type) {
    case OperandType::kTemp:
      return registers_.Set(TempOf(operand), mask, lanes);
    case OperandType::kOutput:
      return WriteOutput(operand, lanes);
    case OperandType::kIndexableTemp:
      return arrays_.StoreTemp(operand.values[0], Index(operand, 1), mask, lanes);
    default:
      if (!IsSingleOutput(operand.type)) c_.Fail("an operand cannot be written");
      return registers_.Set(SingleRegister(operand.type), 1, lanes);
  }
}

void Operands::WillWrite(const Operand& operand) {
  if (operand.type == OperandType::kTemp) registers_.WillWrite(TempOf(operand), WriteMask(operand));
  if (IsSingleOutput(operand.type)) registers_.WillWrite(SingleRegister(operand.type), 1);
  for (uint32_t number = 0; operand.type == OperandType::kOutput && number < kInterfaceRegisters; ++number) {
    if (operand.relative[0] != nullptr || number == operand.values[0]) {
      registers_.WillWrite(interface_.first_output() + number, WriteMask(operand));
    }
  }
}

Handle Operands::HandleOf(const Operand& operand) {
  if (operand.relative[0] != nullptr) c_.Fail("this register's number must be a constant");
  Handle handle{.resource = resources_.Find(operand)};
  if (!handle || handle.resource->count == 1) return handle;
  handle.index = Index(operand, 1, 0 - handle.resource->first.index);
  if (operand.relative[1] != nullptr && (operand.non_uniform || operand.relative[1]->non_uniform)) {
    handle.flags = Flags::kNonUniform;
  }
  return handle;
}

Value Operands::Access(const Handle& handle, Value variable, std::initializer_list<Value> indices) {
  llvm::SmallVector<Value, 4> all;
  if (handle.index) all.push_back(handle.index);
  all.append(indices);
  if (all.empty()) return variable;
  const Value pointer = c_.b.Access(variable, all);
  c_.shader.SetFlags(pointer, handle.flags);
  return pointer;
}

}  // namespace irpass::dxbc::frontend
