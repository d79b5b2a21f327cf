// Subgroup instructions. A subgroup is a run of Inputs::subgroup_size lanes.
#include <limits>

#include "foreign.h"
#include "machine.h"

namespace irpass::interpreter {
namespace {

using enum spirv::Opcode;
using spirv::Opcode;

// SPIR-V's group operations. The partitioned forms are the first three again, from kPartitioned on.
constexpr uint64_t kReduce = 0;
constexpr uint64_t kInclusiveScan = 1;
constexpr uint64_t kExclusiveScan = 2;
constexpr uint64_t kClustered = 3;
constexpr uint64_t kPartitioned = 6;

// In the order of their opcodes, from kGroupNonUniformIAdd.
constexpr std::array kReductions = {Op::kIAdd, Op::kFAdd, Op::kIMul, Op::kFMul, Op::kSMin, Op::kUMin,
                                    Op::kNMin, Op::kSMax, Op::kUMax, Op::kNMax, Op::kIAnd, Op::kIOr,
                                    Op::kIXor, Op::kAnd,  Op::kOr,   Op::kXor};

Cell IdentityOf(Op op, Type type) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  // clang-format off
  switch (op) {
    case Op::kIMul: return {1};
    case Op::kUMin: case Op::kIAnd: case Op::kAnd: return {type.bit_mask()};
    case Op::kSMin: return {type.bit_mask() >> 1};
    case Op::kSMax: return {SignBit(type.bits())};
    case Op::kFMul: return type.IsFloat() ? FloatCell(type.bits(), 1) : kUnknown;
    case Op::kNMin: return type.IsFloat() ? FloatCell(type.bits(), kInfinity) : kUnknown;
    case Op::kNMax: return type.IsFloat() ? FloatCell(type.bits(), -kInfinity) : kUnknown;
    default: return {};
  }
  // clang-format on
}

// One instruction, as one lane sees it.
class Member {
 public:
  Member(Machine& machine, const Foreign& foreign, uint32_t lane)
      : m_(machine),
        f_(foreign),
        lane_(lane),
        size_(machine.inputs.subgroup_size),
        id_(lane % size_),
        base_(lane - id_) {
    peers_ = {std::ranges::lower_bound(m_.active, base_), std::ranges::lower_bound(m_.active, base_ + size_)};
  }

  bool Run() {
    const Opcode opcode = f_.opcode();
    if (opcode >= kGroupNonUniformIAdd && opcode <= kGroupNonUniformLogicalXor) {
      Reduce(kReductions[Raw(opcode) - Raw(kGroupNonUniformIAdd)]);
      return true;
    }
    if (const std::optional<Cell> answer = Vote(opcode)) {
      f_.Set(lane_, 0, *answer);
      return true;
    }
    return Shuffle(opcode) || Ballot(opcode);
  }

 private:
  Cell Apply(Op op, Type type, Cell a, Cell b) const { return m_.registers.arithmetic().Apply(op, type, type, {a, b}); }

  template <class Test>
  Cell Fold(Op op, Test test) const {
    Cell result = IdentityOf(op, kBool);
    for (const uint32_t peer : peers_) result = Apply(op, kBool, result, test(peer));
    return result;
  }

  Cell Equals(uint32_t operand, uint32_t peer) const {
    const Type type = f_.NumberType(operand);
    Cell all{1};
    for (uint32_t index = 0; index < type.lanes(); ++index) {
      const Cell equal = m_.registers.arithmetic().Apply(type.IsFloat() ? Op::kFEq : Op::kIEq, kBool, type.scalar(),
                                                         {f_.In(operand, lane_, index), f_.In(operand, peer, index)});
      all = Apply(Op::kAnd, kBool, all, equal);
    }
    return all;
  }

  Cell BallotBit(uint32_t operand, uint64_t bit) const {
    const Cell word = f_.In(operand, lane_, bit / 32);
    return {(word.bits >> (bit % 32)) & 1, (word.unknown >> (bit % 32)) & 1};
  }

  // Calls `Cell update(Cell, uint32_t bit)` for each set bit below `stop`.
  template <class Update>
  Cell ScanBallot(uint32_t operand, uint32_t stop, Cell result, Update update) const {
    for (uint32_t bit = 0; bit < stop; ++bit) {
      const Cell set = BallotBit(operand, bit);
      if (!set.known()) return kUnknown;
      if (set.bits != 0) result = update(result, bit);
    }
    return result;
  }

  std::optional<Cell> Vote(Opcode opcode) const {
    // The older extensions have no scope before their operands.
    const uint32_t operand = opcode <= kGroupNonUniformQuadSwap ? 1 : 0;
    const auto holds = [&](uint32_t peer) { return f_.In(operand, peer); };
    const auto in_quad = [&](Cell otherwise) {
      return [=, this](uint32_t peer) { return peer / 4 == lane_ / 4 ? f_.In(0, peer) : otherwise; };
    };
    const uint64_t operation = f_.Literal(1).value_or(kReduce);
    // clang-format off
    switch (opcode) {
      case kGroupNonUniformElect: return Cell{lane_ == peers_[0] ? 1U : 0U};
      case kGroupNonUniformAll: case kSubgroupAllKHR: return Fold(Op::kAnd, holds);
      case kGroupNonUniformAny: case kSubgroupAnyKHR: return Fold(Op::kOr, holds);
      case kGroupNonUniformQuadAllKHR: return Fold(Op::kAnd, in_quad({1}));
      case kGroupNonUniformQuadAnyKHR: return Fold(Op::kOr, in_quad({0}));
      case kGroupNonUniformAllEqual: case kSubgroupAllEqualKHR: return Fold(Op::kAnd, [&](uint32_t peer) { return Equals(operand, peer); });
      case kGroupNonUniformInverseBallot: return BallotBit(1, id_);
      case kGroupNonUniformBallotBitExtract: return f_.In(2, lane_).known() && f_.In(2, lane_).bits < size_ ? BallotBit(1, f_.In(2, lane_).bits) : kUnknown;
      case kGroupNonUniformBallotFindLSB: return ScanBallot(1, size_, kUnknown, [](Cell found, uint32_t bit) { return found.known() ? found : Cell{bit}; });
      case kGroupNonUniformBallotFindMSB: return ScanBallot(1, size_, kUnknown, [](Cell, uint32_t bit) { return Cell{bit}; });
      case kGroupNonUniformBallotBitCount: break;
      default: return std::nullopt;
    }
    // clang-format on
    const uint32_t scanned = id_ + (operation == kInclusiveScan ? 1 : 0);
    return ScanBallot(2, operation == kReduce ? size_ : scanned, {},
                      [](Cell count, uint32_t) { return Cell{count.bits + 1}; });
  }

  bool Ballot(Opcode opcode) const {
    if (opcode != kGroupNonUniformBallot && opcode != kSubgroupBallotKHR && opcode != kGroupNonUniformPartitionEXT)
      return false;
    std::array<Cell, 4> words;
    for (const uint32_t peer : peers_) {
      Cell bit = f_.In(opcode == kGroupNonUniformBallot ? 1 : 0, peer);
      if (opcode == kGroupNonUniformPartitionEXT) bit = peer == lane_ ? Cell{1} : Equals(0, peer);
      const uint32_t id = peer - base_;
      words[id / 32].bits |= (bit.bits & 1) << (id % 32);
      words[id / 32].unknown |= (bit.unknown & 1) << (id % 32);
    }
    for (size_t index = 0; index < words.size(); ++index) f_.Set(lane_, index, words[index]);
    return true;
  }

  bool Shuffle(Opcode opcode) const {
    const uint32_t operand = opcode == kSubgroupFirstInvocationKHR || opcode == kSubgroupReadInvocationKHR ? 0 : 1;
    Cell source = f_.In(operand + 1, lane_);
    const uint64_t cluster = f_.operand(3) ? std::max<uint64_t>(f_.In(3, lane_).bits, 1) : size_;
    // clang-format off
    switch (opcode) {
      case kGroupNonUniformBroadcastFirst: case kSubgroupFirstInvocationKHR: source = {peers_[0] - base_}; break;
      case kGroupNonUniformBroadcast: case kGroupNonUniformShuffle: case kSubgroupReadInvocationKHR: break;
      case kGroupNonUniformShuffleXor: source.bits ^= id_; break;
      case kGroupNonUniformShuffleUp: source.bits = id_ - source.bits; break;
      case kGroupNonUniformShuffleDown: source.bits += id_; break;
      case kGroupNonUniformRotateKHR: source.bits = (id_ / cluster * cluster) + ((id_ + source.bits) % cluster); break;
      case kGroupNonUniformQuadBroadcast: source.bits = source.bits < 4 ? (id_ & ~3U) + source.bits : size_; break;
      case kGroupNonUniformQuadSwap: source.bits = id_ ^ (source.bits + 1); break;
      default: return false;
    }
    // clang-format on
    const auto peer = static_cast<uint32_t>(base_ + source.bits);
    const bool exists = source.known() && source.bits < size_ && m_.IsActive(peer);
    for (size_t index = 0; index < f_.Out(lane_).size(); ++index)
      f_.Set(lane_, index, exists ? f_.In(operand, peer, index) : kUnknown);
    return true;
  }

  // Whether a peer's value goes into this lane's result.
  Cell Contributes(uint64_t operation, uint32_t id) const {
    if (operation == kClustered) {
      const uint64_t cluster = f_.In(3, lane_).bits;
      return cluster == 0 || cluster > size_ ? kUnknown : Cell{id / cluster == id_ / cluster ? 1U : 0U};
    }
    const uint64_t scan = operation % kPartitioned;
    if ((scan == kInclusiveScan && id > id_) || (scan == kExclusiveScan && id >= id_)) return {0};
    return operation >= kPartitioned ? BallotBit(3, id) : Cell{1};
  }

  void Reduce(Op op) const {
    const Type type = f_.ResultType().scalar();
    for (size_t index = 0; index < f_.Out(lane_).size(); ++index) {
      std::optional<Cell> result;
      for (const uint32_t peer : peers_) {
        const Cell counts = Contributes(f_.Literal(1).value_or(kReduce), peer - base_);
        if (counts == Cell{0}) continue;
        const Cell term = counts.known() ? f_.In(2, peer, index) : kUnknown;
        result = result ? Apply(op, type, *result, term) : term;
      }
      f_.Set(lane_, index, result.value_or(IdentityOf(op, type)));
    }
  }

  Machine& m_;
  const Foreign& f_;
  uint32_t lane_;
  uint32_t size_;
  uint32_t id_;
  uint32_t base_;
  LaneList peers_;
};

}  // namespace

bool RunSubgroupOp(Machine& m, Value value) {
  const Foreign foreign(m.registers, value);
  return std::ranges::all_of(m.active, [&](uint32_t lane) { return Member(m, foreign, lane).Run(); });
}

}  // namespace irpass::interpreter
