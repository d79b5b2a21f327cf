// Atomics and barriers.
#include "selector.h"

namespace irpass::dxbc::backend {
namespace {

using enum Opcode;
using Space = Address::Space;

// SPIR-V's memory semantics.
constexpr uint64_t kAcquires = 0x2 | 0x8 | 0x10;
constexpr uint64_t kReleases = 0x4 | 0x8 | 0x10;
constexpr uint64_t kBufferOrImageMemory = 0x40 | 0x800;
constexpr uint64_t kWorkgroupMemory = 0x100;

// Without and with the old value.
constexpr std::array<Opcode, 2> AtomicOpcodes(Op op) {
  // clang-format off
  switch (op) {
    case Op::kAtomicIAdd: case Op::kAtomicISub: return {kAtomicIAdd, kImmAtomicIAdd};
    case Op::kAtomicSMin: return {kAtomicIMin, kImmAtomicIMin};
    case Op::kAtomicSMax: return {kAtomicIMax, kImmAtomicIMax};
    case Op::kAtomicUMin: return {kAtomicUMin, kImmAtomicUMin};
    case Op::kAtomicUMax: return {kAtomicUMax, kImmAtomicUMax};
    case Op::kAtomicAnd: return {kAtomicAnd, kImmAtomicAnd};
    case Op::kAtomicOr: case Op::kAtomicLoad: return {kAtomicOr, kImmAtomicOr};
    case Op::kAtomicXor: return {kAtomicXor, kImmAtomicXor};
    case Op::kAtomicCompareExchange: return {kAtomicCmpStore, kImmAtomicCmpExch};
    default: return {kImmAtomicExch, kImmAtomicExch};
  }
  // clang-format on
}

}  // namespace

// The frontend has made a consume give the old value, less one.
void Selector::SelectCounter(Value value, const Address& address) {
  const Op op = shader_.OpOf(value);
  if ((op != Op::kAtomicIAdd && op != Op::kAtomicISub) || shader_.SplatBits(shader_.Operand(value, 3)) != 1U)
    return Refuse(value);
  resources_[address.id].has_counter = true;
  const Lane result = code_.NewTemp();
  e_.Add(op == Op::kAtomicIAdd ? kImmAtomicAlloc : kImmAtomicConsume, {Into(result), Whole(BufferLane(address, 0))});
  Define(value, op == Op::kAtomicIAdd ? result : e_.ComputeOne(kIAdd, {result, Lane::Immediate(1)}));
}

void Selector::SelectAtomic(Value value) {
  const Op op = shader_.OpOf(value);
  const Address address = AddressOf(shader_.Operand(value, 0));
  last_load_ = last_store_ = {};
  if (address.space == Space::kCounter) return SelectCounter(value, address);
  const bool is_writable =
      address.space == Space::kShared || ((address.space == Space::kBuffer || address.space == Space::kTexel) &&
                                          resources_[address.id].register_class() == RegisterClass::kUav);
  if (!is_writable || shader_.PointeeOf(shader_.Operand(value, 0)).bits() != 32) return Refuse(value);

  Lanes where;
  if (address.space == Space::kTexel) {
    where = LanesOf(address.coordinate);
  } else {
    for (const Argument& part : WordArguments(WordAt(address, address.location.offset)))
      where.push_back(part.storage[0]);
  }
  const Lane result = code_.NewTemp();
  llvm::SmallVector<Argument, 5> arguments = {
      Into(result), Whole(BufferLane(address, 0)),
      where.size() == 1 && address.space != Space::kTexel ? Scalar(where[0]) : Vector(where)};
  if (op == Op::kAtomicCompareExchange)
    arguments.append({Scalar(OperandLanes(value, 5)[0]), Scalar(OperandLanes(value, 4)[0])});
  if (op == Op::kAtomicLoad) arguments.push_back(Scalar(Lane::Immediate(0)));
  if (arguments.size() == 3)
    arguments.push_back(
        Scalar(op == Op::kAtomicISub ? e_.ComputeOne(kINeg, {OperandLanes(value, 3)}) : OperandLanes(value, 3)[0]));

  // Direct3D's atomics order nothing by themselves.
  const uint64_t semantics = shader_.SplatBits(shader_.Operand(value, 2)).value_or(~uint64_t{0});
  if ((semantics & kReleases) != 0) SelectBarrier(shader_.Operand(value, 1), shader_.Operand(value, 2), false);
  if (!uses_) uses_.emplace(shader_);
  const Opcode opcode = AtomicOpcodes(op)[(*uses_)(value).empty() ? 0 : 1];
  e_.Add(opcode, llvm::ArrayRef<Argument>(arguments).drop_front(2 - InfoOf(opcode).destination_count));
  if ((semantics & kAcquires) != 0) SelectBarrier(shader_.Operand(value, 1), shader_.Operand(value, 2), false);
  Define(value, result);
}

void Selector::SelectBarrier(Value scope, Value semantics, bool waits) {
  const uint64_t memory = shader_.SplatBits(semantics).value_or(~uint64_t{0});
  const bool has_group = target_.Is(ProgramType::kCompute);
  const bool is_local = has_group && shader_.SplatBits(scope).value_or(0) == Raw(Scope::kWorkgroup);
  uint32_t controls = 0;
  if ((memory & kBufferOrImageMemory) != 0)
    controls |= Raw(is_local ? Control::kSyncUavGroup : Control::kSyncUavGlobal);
  // A `sync` must name some memory.
  if (has_group && ((memory & kWorkgroupMemory) != 0 || (waits && controls == 0)))
    controls |= Raw(Control::kSyncSharedMemory);
  if (has_group && waits) controls |= Raw(Control::kSyncThreads);
  if (controls != 0) e_.AddFlow(kSync, {}, controls);
}

}  // namespace irpass::dxbc::backend
