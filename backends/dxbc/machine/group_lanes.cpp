// An operand names one register. Temps that are read together are put in one group where four lanes allow, which is
// free. Otherwise the instruction is split by register or, if it cannot be, the lanes are gathered with moves.
#include "code.h"

#include <algorithm>
#include <bit>
#include <optional>

namespace irpass::dxbc::backend {
namespace {

using Shape = Argument::Shape;

class Grouper {
 public:
  Grouper(Code& code, bool shifts_take_one_count)
      : code_(code), shifts_take_one_count_(shifts_take_one_count), done_(code.scratch) {}

  void Run() {
    done_.reserve(code_.operations.size() + (code_.operations.size() / 4));
    done_.emplace_back();
    for (const Operation& operation : code_.operations) {
      if (operation.opcode != Opcode::kNop) Arrange(operation);
    }
    code_.operations.swap(done_);
  }

 private:
  // A vector is often read several times in a row, as by the rows of a matrix product.
  struct Gathered {
    uint32_t block = 0;
    Argument from{};
    Argument to{};
  };

  Argument& At(const Operation& operation, size_t index) { return code_.arguments[operation.arguments.offset + index]; }

  bool AreTogether(const Lane& a, const Lane& b) {
    if (a.IsConstant() || b.IsConstant()) return a.IsConstant() == b.IsConstant();
    if (a.kind != b.kind || a.negate != b.negate || a.absolute != b.absolute) return false;
    return a.IsTemp() ? code_.GroupOf(a.value) == code_.GroupOf(b.value) : a.place == b.place;
  }

  // A pinned temp's group counts as full, so that no two claim one component.
  bool TryJoin(TempId a, TempId b) {
    a = code_.GroupOf(a);
    b = code_.GroupOf(b);
    Temp& first = code_.temps[a];
    Temp& second = code_.temps[b];
    if (a == b) return true;
    if (first.group_size + second.group_size > 4 || first.precision != second.precision) return false;
    first.group_size += second.group_size;
    second.group = a;
    return true;
  }

  void JoinResult(const Argument& result) {
    if (result.count == 0 || !result.storage[0].IsTemp()) return;
    for (const Lane& lane : result.lanes()) TryJoin(result.storage[0].value, lane.value);
    if (code_.temps[result.storage[0].value].pinned != Temp::kAnyComponent)
      code_.temps[code_.GroupOf(result.storage[0].value)].group_size = 4;
  }

  // An undefined lane may as well be one that is there.
  void JoinSource(Argument& source) {
    const auto defined =
        std::ranges::find_if(source.lanes(), [](const Lane& lane) { return lane.kind != Lane::Kind::kUndefined; });
    for (uint32_t at = 0; at < source.count; ++at) {
      Lane& lane = source.storage[at];
      if (lane.kind == Lane::Kind::kUndefined && defined != source.lanes().end()) lane = *defined;
      for (uint32_t earlier = 0; earlier < at && lane.IsTemp(); ++earlier) {
        const Lane& other = source.storage[earlier];
        if (other.IsTemp() && other.negate == lane.negate && other.absolute == lane.absolute &&
            TryJoin(other.value, lane.value))
          break;
      }
    }
  }

  void Arrange(const Operation& operation) {
    if (operation.opcode == kParallelCopy) {
      for (size_t pair = 0; pair < operation.arguments.size; pair += 2) JoinResult(At(operation, pair));
      done_.push_back(operation);
      return;
    }
    for (size_t index = 0; index < operation.arguments.size; ++index) {
      Widen(operation, index);
      Argument& argument = At(operation, index);
      if (argument.count < 2 || argument.shape == Shape::kResult || argument.shape == Shape::kHidden) continue;
      const bool is_splittable =
          argument.shape == Shape::kLanewise && InfoOf(operation.opcode).kind == OpcodeKind::kArithmetic;
      // Moves to a place gain nothing that is worth a group's room.
      if (operation.opcode != Opcode::kMov ||
          code_.places[At(operation, 0).storage[0].place].type != OperandType::kOutput)
        JoinSource(argument);
      if (!is_splittable || IsWorthGathering(operation, At(operation, index))) Gather(operation, index);
    }
    Split(operation);
  }

  // Gathering costs its moves once, and splitting an instruction more for each reader.
  bool IsWorthGathering(const Operation& operation, const Argument& source) const {
    constexpr uint32_t kReaders = 3;
    return operation.opcode != Opcode::kMov && std::ranges::all_of(source.lanes(), [&](const Lane& lane) {
             return lane.IsTemp() && !lane.HasModifier() && code_.temps[lane.value].uses >= kReaders;
           });
  }

  MinPrecision PrecisionOf(const Lane& lane) const {
    if (lane.IsConstant()) return MinPrecision::kDefault;
    return lane.IsTemp() ? code_.temps[lane.value].precision : code_.places[lane.place].precision;
  }

  // Raw memory and atomics take no minimum precision, so such a source is moved to a full register first.
  void Widen(const Operation& operation, size_t index) {
    const OpcodeKind kind = InfoOf(operation.opcode).kind;
    if (kind != OpcodeKind::kMemory && kind != OpcodeKind::kAtomic) return;
    const Argument& source = At(operation, index);
    const auto is_narrow = [&](const Lane& lane) { return PrecisionOf(lane) != MinPrecision::kDefault; };
    if (source.shape != Shape::kResult && std::ranges::any_of(source.lanes(), is_narrow)) Move(operation, index, {});
  }

  // The lanes that are not in the first temp's register are moved there, or all to a new one if it has no room.
  void Gather(const Operation& operation, size_t index) {
    const Argument& source = At(operation, index);
    const auto first_temp = std::ranges::find_if(source.lanes(), &Lane::IsTemp);
    const Lane anchor = first_temp != source.lanes().end() ? *first_temp : source.storage[0];
    const auto strays =
        std::ranges::count_if(source.lanes(), [&](const Lane& lane) { return !AreTogether(lane, anchor); });
    if (strays == 0) return;
    for (const Gathered& known : gathered_) {
      if (known.block != operation.block || !std::ranges::equal(known.from.lanes(), source.lanes())) continue;
      At(operation, index).storage = known.to.storage;
      return;
    }
    Gathered& entry = gathered_[gathered_count_++ % gathered_.size()] = {operation.block, source};
    const Temp* group = anchor.IsTemp() && !anchor.HasModifier() ? &code_.temps[code_.GroupOf(anchor.value)] : nullptr;
    const bool keeps_anchor =
        group != nullptr && group->group_size + strays <= 4 && group->precision == MinPrecision::kDefault;
    Move(operation, index, keeps_anchor ? std::optional(anchor) : std::nullopt);
    entry.to = At(operation, index);
  }

  // Moves a source's lanes to the anchor's register, or without one to a new register.
  void Move(const Operation& operation, size_t index, std::optional<Lane> anchor) {
    Argument source = At(operation, index);
    Lanes from;
    Lanes to;
    for (Lane& lane : source.lanes()) {
      if (anchor && AreTogether(lane, *anchor)) continue;
      from.push_back(lane);
      to.push_back(lane = code_.NewTemp());
      TryJoin(anchor ? anchor->value : to[0].value, lane.value);
    }
    At(operation, index) = source;
    Split({.opcode = Opcode::kMov, .arguments = code_.AddArguments({{Shape::kResult, to}, {Shape::kLanewise, from}})});
  }

  bool ShareOperands(const Operation& operation, uint32_t a, uint32_t b) {
    const Opcode opcode = operation.opcode;
    const bool is_shift = opcode == Opcode::kIShl || opcode == Opcode::kIShr || opcode == Opcode::kUShr;
    if (is_shift && shifts_take_one_count_ && At(operation, 2).storage[a] != At(operation, 2).storage[b]) return false;
    return std::ranges::all_of(code_.ArgumentsOf(operation), [&](const Argument& argument) {
      return argument.shape != Shape::kLanewise || AreTogether(argument.storage[a], argument.storage[b]);
    });
  }

  // Adds one instruction for each set of lanes that read the same registers.
  void Split(const Operation& operation) {
    uint32_t count = 0;
    for (const Argument& argument : code_.ArgumentsOf(operation)) {
      if (argument.shape == Shape::kLanewise) count = argument.count;
    }
    const uint32_t all = (1U << count) - 1;
    uint32_t left = all;
    do {
      uint32_t mask = left & (0 - left);
      for (uint32_t lane = 1; lane < count; ++lane) {
        const bool is_later = (left & ~mask & (1U << lane)) != 0;
        if (is_later && ShareOperands(operation, static_cast<uint32_t>(std::countr_zero(left)), lane))
          mask |= 1U << lane;
      }
      left &= ~mask;
      Add(mask == all ? operation : Part(operation, mask));
    } while (left != 0);
  }

  Operation Part(Operation operation, uint32_t mask) {
    const std::span<const Argument> whole = code_.ArgumentsOf(operation);
    llvm::SmallVector<Argument, 5> part(whole.begin(), whole.end());
    for (Argument& argument : part) {
      if (argument.shape != Shape::kLanewise && argument.shape != Shape::kResult) continue;
      uint8_t kept = 0;
      for (uint32_t lane = 0; lane < argument.count; ++lane) {
        if (((mask >> lane) & 1) != 0) argument.storage[kept++] = argument.storage[lane];
      }
      argument.count = kept;
    }
    operation.arguments = code_.AddArguments(part);
    return operation;
  }

  // mov x0[1].x, a   mov x0[1].y, b  ->  mov x0[1].xy, ab
  // Not for outputs, where one operand must not span two elements of the signature.
  bool ExtendLastMove(const Operation& move) {
    const Operation& last = done_.back();
    if (move.opcode != Opcode::kMov || last.opcode != Opcode::kMov || move.controls != last.controls ||
        move.is_precise != last.is_precise)
      return false;
    const Argument& targets = At(move, 0);
    Argument& all_targets = At(last, 0);
    Argument& all_sources = At(last, 1);
    if (targets.storage[0].IsTemp() || code_.places[targets.storage[0].place].type != OperandType::kIndexableTemp ||
        !AreTogether(targets.storage[0], all_targets.storage[0]) ||
        !AreTogether(At(move, 1).storage[0], all_sources.storage[0]) ||
        std::ranges::find_first_of(all_targets.lanes(), targets.lanes()) != all_targets.lanes().end()) {
      return false;
    }
    for (uint32_t lane = 0; lane < targets.count; ++lane) {
      all_targets.storage[all_targets.count++] = targets.storage[lane];
      all_sources.storage[all_sources.count++] = At(move, 1).storage[lane];
    }
    return true;
  }

  void Add(const Operation& operation) {
    if (ExtendLastMove(operation)) return;
    for (const Argument& argument : code_.ArgumentsOf(operation)) {
      if (argument.shape == Shape::kResult) JoinResult(argument);
    }
    done_.push_back(operation);
  }

  Code& code_;
  bool shifts_take_one_count_;
  ScratchVector<Operation> done_;
  std::array<Gathered, 4> gathered_{};
  size_t gathered_count_ = 0;
};

}  // namespace

void GroupLanes(Code& code, bool shifts_take_one_count) { Grouper(code, shifts_take_one_count).Run(); }

}  // namespace irpass::dxbc::backend
