// Gives each temp a register and a component. First the two sides of a copy become one slot wherever they are never
// live together. Then each group of slots takes the first register that has room, so small values share registers.
#include "liveness.h"

#include <algorithm>
#include <queue>

namespace irpass::dxbc::backend {
namespace {

bool Overlap(const Ranges& a, const Ranges& b) {
  if (a.size() > b.size()) return Overlap(b, a);
  return std::ranges::any_of(a, [&](const Range& range) {
    const Range* next = std::ranges::lower_bound(b, range.first, {}, &Range::last);
    return next != b.end() && next->first <= range.last;
  });
}

class Allocator {
 public:
  Allocator(Code& code, ScratchVector<Ranges> ranges)
      : code_(code),
        ranges_(std::move(ranges)),
        slot_of_(code.temps.size(), code.scratch),
        groups_(code.temps.size(), code.scratch),
        registers_(code.scratch) {
    for (TempId temp = 1; temp < code.temps.size(); ++temp) {
      slot_of_[temp] = temp;
      if (!ranges_[temp].empty()) groups_[code.GroupOf(temp)].Add(temp);
    }
  }

  void Run() {
    for (const Operation& operation : code_.operations) {
      const std::span<const Argument> arguments = code_.ArgumentsOf(operation);
      for (size_t pair = 0; operation.opcode == kParallelCopy && pair < arguments.size(); pair += 2) {
        for (uint32_t lane = 0; lane < arguments[pair].count; ++lane)
          Coalesce(arguments[pair], arguments[pair + 1], lane);
      }
    }
    ScratchVector<std::pair<uint32_t, TempId>> by_start(code_.scratch);
    for (TempId group = 1; group < groups_.size(); ++group) {
      if (groups_[group].count == 0) continue;
      std::ranges::sort(groups_[group].slots(), {},
                        [&](TempId slot) { return std::pair(code_.temps[slot].pinned, StartOf(slot)); });
      by_start.emplace_back(StartOf(groups_[group].storage[0]), group);
    }
    std::ranges::sort(by_start);
    for (const auto& [start, group] : by_start) Assign(groups_[group].slots());
    for (TempId temp = 1; temp < code_.temps.size(); ++temp) {
      code_.temps[temp].register_index = code_.temps[SlotOf(temp)].register_index;
      code_.temps[temp].component = code_.temps[SlotOf(temp)].component;
    }
    code_.register_count = static_cast<uint32_t>(registers_.size());
  }

 private:
  struct Group {
    std::span<TempId> slots() { return std::span(storage).first(count); }
    void Add(TempId slot) { storage[count++] = slot; }

    std::array<TempId, 4> storage{};
    uint32_t count = 0;
  };

  struct Register {
    std::array<uint32_t, 4> busy_until{};
    MinPrecision precision{};
  };

  // Times and registers, the earliest first. An entry whose time is no longer its register's is stale.
  using Queue =
      std::priority_queue<std::pair<uint32_t, uint32_t>, std::vector<std::pair<uint32_t, uint32_t>>, std::greater<>>;

  uint32_t StartOf(TempId slot) const { return ranges_[slot].front().first; }

  TempId SlotOf(TempId temp) {
    while (slot_of_[temp] != temp) temp = slot_of_[temp] = slot_of_[slot_of_[temp]];
    return temp;
  }

  bool IsPlain(const Lane& lane) const {
    return lane.IsTemp() && !lane.HasModifier() && code_.temps[lane.value].pinned == Temp::kAnyComponent &&
           code_.temps[lane.value].precision == MinPrecision::kDefault;
  }

  // All lanes that go between the same two groups are decided together, since only together may they fit.
  void Coalesce(const Argument& targets, const Argument& sources, uint32_t first) {
    if (!IsPlain(sources.storage[first])) return;
    const TempId to = code_.GroupOf(targets.storage[first].value);
    const TempId from = code_.GroupOf(sources.storage[first].value);
    llvm::SmallVector<TempId, 8> paired;
    for (uint32_t lane = first; lane < targets.count; ++lane) {
      const Lane& source = sources.storage[lane];
      if (!IsPlain(source) || code_.GroupOf(source.value) != from || code_.GroupOf(targets.storage[lane].value) != to)
        continue;
      const std::array slots = {SlotOf(targets.storage[lane].value), SlotOf(source.value)};
      const bool is_taken = std::ranges::find_first_of(paired, slots) != paired.end();
      if (!is_taken && !Overlap(ranges_[slots[0]], ranges_[slots[1]])) paired.append(slots.begin(), slots.end());
    }
    if (paired.empty() || (to != from && groups_[to].count + groups_[from].count - (paired.size() / 2) > 4)) return;

    for (size_t at = 0; at < paired.size(); at += 2) Unite(paired[at], paired[at + 1]);
    Group merged;
    for (const TempId group : {to, from}) {
      for (const TempId slot : groups_[group].slots()) {
        if (SlotOf(slot) == slot) merged.Add(slot);
      }
      groups_[group] = {};
    }
    groups_[to] = merged;
    code_.temps[from].group = to;
  }

  void Unite(TempId a, TempId b) {
    if (ranges_[a].size() < ranges_[b].size()) std::swap(a, b);
    for (const Range& range : ranges_[b])
      ranges_[a].insert(std::ranges::lower_bound(ranges_[a], range.first, {}, &Range::first), range);
    slot_of_[b] = a;
  }

  bool TryRegister(std::span<const TempId> slots, uint32_t index) {
    Register candidate = registers_[index];
    if (candidate.precision != code_.temps[slots[0]].precision) return false;
    uint32_t taken = 0;
    for (const TempId slot : slots) {
      Temp& temp = code_.temps[slot];
      const auto is_free = [&](uint32_t component) {
        return ((taken >> component) & 1) == 0 && candidate.busy_until[component] < StartOf(slot) &&
               (temp.pinned == Temp::kAnyComponent || temp.pinned == component);
      };
      temp.component = 0;
      while (temp.component < 4 && !is_free(temp.component)) ++temp.component;
      if (temp.component == 4) return false;
      temp.register_index = index;
      taken |= 1U << temp.component;
      candidate.busy_until[temp.component] = ranges_[slot].back().last;
    }
    registers_[index] = candidate;
    return true;
  }

  // Until when the register has fewer than `lanes` free.
  uint32_t BusyUntil(uint32_t index, size_t lanes) const {
    std::array<uint32_t, 4> times = registers_[index].busy_until;
    std::ranges::sort(times);
    return times[lanes - 1];
  }

  Queue& QueueOf(MinPrecision precision, size_t lanes) {
    return queues_[precision == MinPrecision::kDefault ? 0 : 1][lanes - 1];
  }

  // The first registers are all tried. Of the others, only the one that has had room for longest is.
  void Assign(std::span<const TempId> slots) {
    constexpr uint32_t kTriedInTurn = 48;
    const Temp& first = code_.temps[slots[0]];
    for (uint32_t index = 0; index < kTriedInTurn; ++index) {
      if (index == registers_.size()) registers_.push_back({.precision = first.precision});
      if (TryRegister(slots, index)) return;
    }
    const size_t wanted = first.pinned == Temp::kAnyComponent ? slots.size() : 4;
    Queue& queue = QueueOf(first.precision, wanted);
    while (!queue.empty() && queue.top().first != BusyUntil(queue.top().second, wanted)) queue.pop();
    if (queue.empty() || !TryRegister(slots, queue.top().second)) {
      registers_.push_back({.precision = first.precision});
      TryRegister(slots, static_cast<uint32_t>(registers_.size()) - 1);
    }
    for (size_t lanes = 1; lanes <= 4; ++lanes)
      QueueOf(first.precision, lanes).emplace(BusyUntil(first.register_index, lanes), first.register_index);
  }

  Code& code_;
  ScratchVector<Ranges> ranges_;
  ScratchVector<TempId> slot_of_;
  ScratchVector<Group> groups_;
  ScratchVector<Register> registers_;
  std::array<std::array<Queue, 4>, 2> queues_;
};

}  // namespace

Status AllocateRegisters(Code& code) {
  Result<ScratchVector<Ranges>> ranges = FindLiveRanges(code);
  if (!ranges) return ranges.error();
  Allocator(code, std::move(*ranges)).Run();
  return {};
}

}  // namespace irpass::dxbc::backend
