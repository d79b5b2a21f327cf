// A parallel copy becomes moves, in an order in which none overwrites what another still has to read.
#include "code.h"

#include <algorithm>

namespace irpass::dxbc::backend {
namespace {

using Shape = Argument::Shape;

class CopySequencer {
 public:
  explicit CopySequencer(Code& code) : code_(code), first_spare_(code.register_count), done_(code.scratch) {}

  void Run() {
    if (std::ranges::count(code_.operations, kParallelCopy, &Operation::opcode) == 0) return;
    done_.reserve(code_.operations.size());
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
  struct Move {
    Lanes targets;
    Lanes sources;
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
        Move* move = std::ranges::find_if(pending_, [&](const Move& other) {
          return ShareRegister(other.targets[0], target) && ShareRegister(other.sources[0], source);
        });
        if (move == pending_.end()) move = &pending_.emplace_back();
        move->targets.push_back(target);
        move->sources.push_back(source);
      }
    }
  }

  bool Overwrites(const Move& move, const Move& reader) const {
    bool found = false;
    for (const Lane& source : reader.sources) {
      code_.ForEachRead(source, false, [&](TempId read) {
        for (const Lane& target : move.targets) found |= LocationOf(target.value) == LocationOf(read);
      });
    }
    return found && &move != &reader;
  }

  void Sequence() {
    uint32_t spare = first_spare_;
    while (!pending_.empty()) {
      Move* ready = std::ranges::find_if(pending_, [&](const Move& move) {
        return std::ranges::none_of(pending_, [&](const Move& reader) { return Overwrites(move, reader); });
      });
      if (ready != pending_.end()) {
        Add(*ready);
        pending_.erase(ready);
        continue;
      }
      // A cycle: one reader's sources are set aside first.
      Move& reader = *std::ranges::find_if(pending_, [&](const Move& other) { return Overwrites(pending_[0], other); });
      Move aside{{}, reader.sources};
      for (Lane& source : reader.sources) {
        aside.targets.push_back(source = code_.NewTemp());
        code_.temps[source.value].register_index = spare;
        code_.temps[source.value].component = static_cast<uint8_t>(aside.targets.size() - 1);
      }
      Add(aside);
      code_.register_count = std::max(code_.register_count, ++spare);
    }
  }

  void Add(const Move& move) {
    done_.push_back(
        {.opcode = Opcode::kMov,
         .arguments = code_.AddArguments({{Shape::kResult, move.targets}, {Shape::kLanewise, move.sources}})});
  }

  Code& code_;
  uint32_t first_spare_;
  ScratchVector<Operation> done_;
  llvm::SmallVector<Move, 8> pending_;
};

}  // namespace

void SequenceCopies(Code& code) { CopySequencer(code).Run(); }

}  // namespace irpass::dxbc::backend
