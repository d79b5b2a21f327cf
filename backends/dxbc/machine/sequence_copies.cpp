// A parallel copy becomes moves, in an order in which none overwrites what another still has to read.
#include "code.h"

#include <algorithm>

namespace irpass::dxbc::backend {
namespace {

using Shape = Argument::Shape;

class CopySequencer {
 public:
  explicit CopySequencer(Code& code)
      : code_(code), first_spare_(code.register_count), done_(code.scratch), writers_(code.scratch) {}

  void Run() {
    if (std::ranges::count(code_.operations, kParallelCopy, &Operation::opcode) == 0) return;
    done_.reserve(code_.operations.size());
    writers_.resize(size_t{4} * first_spare_, kNone);
    for (const Operation& operation : code_.operations) {
      if (operation.opcode == kParallelCopy) {
        Collect(operation);
        Sequence();
      } else {
        done_.push_back(operation);
      }
    }
    code_.operations.swap(done_);
  }

 private:
  static constexpr uint32_t kNone = ~0U;

  struct Move {
    Lanes targets;
    Lanes sources;
    uint32_t readers = 0;  // how often other moves have yet to read its targets
    bool has_read = false;
  };

  uint32_t RegisterOf(const Lane& lane) const { return code_.temps[lane.value].register_index; }
  uint32_t LocationOf(TempId temp) const {
    return (code_.temps[temp].register_index * 4) + code_.temps[temp].component;
  }

  bool ShareRegister(const Lane& a, const Lane& b) const {
    if (a.IsConstant() || b.IsConstant()) return a.IsConstant() == b.IsConstant();
    if (a.kind != b.kind || a.negate != b.negate || a.absolute != b.absolute) return false;
    return a.IsTemp() ? RegisterOf(a) == RegisterOf(b) : a.place == b.place;
  }

  void Collect(const Operation& copy) {
    const std::span<const Argument> arguments = code_.ArgumentsOf(copy);
    for (size_t pair = 0; pair < arguments.size(); pair += 2) {
      for (uint32_t lane = 0; lane < arguments[pair].count; ++lane) {
        const Lane& target = arguments[pair].storage[lane];
        const Lane& source = arguments[pair + 1].storage[lane];
        if (source.IsTemp() && !source.HasModifier() && LocationOf(source.value) == LocationOf(target.value)) continue;
        const uint32_t index = writers_[LocationOf(target.value)] = MoveFor(target, source);
        pending_[index].targets.push_back(target);
        pending_[index].sources.push_back(source);
      }
    }
  }

  // The move between the same two registers, which may be new.
  uint32_t MoveFor(const Lane& target, const Lane& source) {
    for (const uint32_t index : std::span(writers_).subspan(size_t{4} * RegisterOf(target), 4)) {
      if (index != kNone && ShareRegister(pending_[index].sources[0], source)) return index;
    }
    pending_.emplace_back();
    return static_cast<uint32_t>(pending_.size()) - 1;
  }

  // Calls `visit(uint32_t)` on each other move that overwrites something that this one reads, once for each read.
  template <class Visit>
  void ForEachOverwriter(uint32_t reader, Visit visit) const {
    for (const Lane& source : pending_[reader].sources) {
      code_.ForEachRead(source, false, [&](TempId read) {
        const uint32_t writer = writers_[LocationOf(read)];
        if (writer != kNone && writer != reader) visit(writer);
      });
    }
  }

  void FinishReading(uint32_t reader) {
    if (std::exchange(pending_[reader].has_read, true)) return;
    ForEachOverwriter(reader, [&](uint32_t writer) {
      if (--pending_[writer].readers == 0) ready_.push_back(writer);
    });
  }

  void Sequence() {
    for (uint32_t index = 0; index < pending_.size(); ++index)
      ForEachOverwriter(index, [&](uint32_t writer) { ++pending_[writer].readers; });
    for (uint32_t index = 0; index < pending_.size(); ++index) {
      if (pending_[index].readers == 0) ready_.push_back(index);
    }
    uint32_t spare = first_spare_;
    for (uint32_t added = 0, unread = 0; added < pending_.size(); ++added) {
      while (added == ready_.size()) SetAside(unread++, spare);
      Add(pending_[ready_[added]]);
      FinishReading(ready_[added]);
    }
    for (const Move& move : pending_) {
      for (const Lane& target : move.targets) writers_[LocationOf(target.value)] = kNone;
    }
    pending_.clear();
    ready_.clear();
  }

  // To break a cycle, a move that holds up another gets its sources from a spare register.
  void SetAside(uint32_t reader, uint32_t& spare) {
    if (pending_[reader].has_read) return;
    bool holds_up = false;
    ForEachOverwriter(reader, [&](uint32_t /*writer*/) { holds_up = true; });
    if (!holds_up) return;
    FinishReading(reader);
    Move aside{{}, pending_[reader].sources};
    for (Lane& source : pending_[reader].sources) {
      aside.targets.push_back(source = code_.NewTemp());
      code_.temps[source.value].register_index = spare;
      code_.temps[source.value].component = static_cast<uint8_t>(aside.targets.size() - 1);
    }
    Add(aside);
    code_.register_count = std::max(code_.register_count, ++spare);
  }

  void Add(const Move& move) {
    done_.push_back(
        {.opcode = Opcode::kMov,
         .arguments = code_.AddArguments({{Shape::kResult, move.targets}, {Shape::kLanewise, move.sources}})});
  }

  Code& code_;
  uint32_t first_spare_;
  ScratchVector<Operation> done_;
  ScratchVector<uint32_t> writers_;  // the pending move that writes each component of each register
  llvm::SmallVector<Move, 8> pending_;
  llvm::SmallVector<uint32_t, 8> ready_;
};

}  // namespace

void SequenceCopies(Code& code) { CopySequencer(code).Run(); }

}  // namespace irpass::dxbc::backend
