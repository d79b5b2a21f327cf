#include "blocks.h"

#include <irpass/ir/control_flow.h>
#include <irpass/ir/text.h>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>

namespace irpass::guest {
namespace {

class Cutter {
 public:
  Cutter(Shader& shader, Value function, Recording& recording) : shader_(shader), recording_(recording) {
    blocks_.function = function;
  }

  Result<Blocks> Run() {
    FindTargets();
    blocks_.fence = shader_.Insert(shader_.EndOf(blocks_.function), {.op = Op::kUnreachable});
    for (Value statement = shader_.Next(blocks_.function); statement != blocks_.fence; statement = Add(statement)) {
      if (const Status status = BindLabels(statement); !status) return status.error();
      if (const Status status = CheckBranchesIn(statement); !status) return status.error();
    }
    return std::move(blocks_);
  }

 private:
  struct Start {
    Label label;
    Value statement;
  };

  BlockIndex open_index() const { return static_cast<BlockIndex>(blocks_.all.size()); }

  // Most places are never branched to, and so cut nothing. Both lists are taken from their ends.
  void FindTargets() {
    const auto mention = [&](Label label) { blocks_.by_label[label.key()] = kNoBlock; };
    for (const Branch& branch : recording_.branches) {
      if (branch.kind != Branch::Kind::kReturn) mention(branch.target);
      if (branch.stop) mention(*branch.stop);
    }
    for (const Place& hint : llvm::reverse(recording_.hints)) {
      mention(hint.label);
      hints_.push_back({hint.label, FirstAfter(shader_, hint.after)});
    }
    for (const Place& place : llvm::reverse(recording_.places)) {
      if (blocks_.by_label.count(place.label.key()) != 0)
        targets_.push_back({place.label, FirstAfter(shader_, place.after)});
    }
  }

  // Each label gets a block, even an empty one: a branch to the later of two does not reach the earlier.
  Status BindLabels(Value statement) {
    for (bool is_first = true; !targets_.empty() && targets_.back().statement == statement; is_first = false) {
      if (open_.size != 0 || blocks_.all.empty() || !is_first) FallInto(statement);
      const Label label = targets_.pop_back_val().label;
      if (std::exchange(blocks_.by_label[label.key()], open_index()) != kNoBlock)
        return Error{Describe(label) + " is bound twice"};
    }
    while (!hints_.empty() && hints_.back().statement == statement)
      blocks_.hints.push_back({open_index(), hints_.pop_back_val().label});
    return {};
  }

  bool IsSite(Value value) const { return shader_.OpOf(value) == Op::kUnreachable && shader_.ImmediateOf(value) != 0; }

  // A call returns to the end of the outermost construct, so nothing may be left to do on the way there.
  bool EndsAll(std::span<const Value> openers) const {
    for (size_t depth = 0; depth < openers.size(); ++depth) {
      const Value end = shader_.EndOf(openers[depth]);
      if (shader_.OpOf(openers[depth]) == Op::kLoop || FirstAfter(shader_, end) != shader_.Next(end)) return false;
      if (depth != 0 && !IsJumpTo(shader_, shader_.Next(end), shader_.EndOf(openers[depth - 1]))) return false;
    }
    return true;
  }

  Status CheckBranchesIn(Value statement) const {
    if (!shader_.Is(statement, Traits::kOpens)) return {};
    llvm::SmallVector<Value, 8> openers;
    for (const Value value : shader_.Range(statement, shader_.EndOf(statement))) {
      if (shader_.Is(value, Traits::kOpens)) openers.push_back(value);
      if (value == shader_.EndOf(openers.back())) openers.pop_back();
      if (!IsSite(value)) continue;
      if (!shader_.Is(shader_.Next(value), Traits::kStructural) || shader_.Is(shader_.Next(value), Traits::kOpens))
        return Error{Locate(shader_, value) + "a branch or a call must come last in its arm"};
      if (recording_.branches[shader_.ImmediateOf(value) - 1].kind == Branch::Kind::kCall && !EndsAll(openers)) {
        return Error{Locate(shader_, value) +
                     "a call stands in a construct that loops, yields a value or has more to do: use labels instead"};
      }
    }
    return {};
  }

  // Takes an instruction or a whole construct, and returns the next.
  Value Add(Value statement) {
    if (!shader_.Is(statement, Traits::kOpens)) {
      Note(statement);
      if (shader_.Is(statement, Traits::kTerminator)) Close(statement);
      return shader_.Next(statement);
    }

    const Value end = shader_.EndOf(statement);
    const Value next = FirstAfter(shader_, end);
    bool goes_on = false;
    for (const Value value : shader_.Range(statement, next)) {
      Note(value);
      goes_on |= IsJumpTo(shader_, value, end);
    }
    if (open_.sites.empty()) return next;
    open_.branching = statement;
    if (goes_on) {
      FallInto(next);
    } else {
      Close(shader_.Insert(next, {.op = Op::kUnreachable}));
    }
    return next;
  }

  void Note(Value value) {
    ++open_.size;
    if (!IsSite(value)) return;
    blocks_.sites.push_back(value);
    ++open_.sites.size;
  }

  void FallInto(Value next) {
    const Value site =
        shader_.Insert(next, {.op = Op::kUnreachable, .immediate = recording_.Add({Branch::Kind::kFallThrough})});
    Note(site);
    Close(site);
  }

  void Close(Value terminator) {
    open_.last = terminator;
    if (!open_.branching) open_.branching = terminator;
    blocks_.all.push_back(open_);
    open_ = {.sites = {static_cast<uint32_t>(blocks_.sites.size()), 0}};
  }

  Shader& shader_;
  Recording& recording_;
  Blocks blocks_;
  Block open_;
  llvm::SmallVector<Start> targets_;
  llvm::SmallVector<Start> hints_;
};

}  // namespace

Result<Blocks> CutIntoBlocks(Shader& shader, Value function, Recording& recording) {
  return Cutter(shader, function, recording).Run();
}

std::string Describe(Label label) {
  if (label.key() <= UINT32_MAX) return "address " + SpellAddress(static_cast<uint32_t>(label.key()));
  return "label " + std::to_string(label.key() - UINT32_MAX) + " of NewLabel";
}

}  // namespace irpass::guest
