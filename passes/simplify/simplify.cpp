// One walk over the code. Values are simplified as they come, so a constant that decides a branch is known by the time
// that the branch is reached, and a construct's results by the time that they are used.
#include <irpass/ir/control_flow.h>
#include <irpass/passes/builtin.h>
#include <irpass/passes/simplify.h>

#include "branches.h"
#include "value_simplifier.h"

#include <llvm/ADT/SmallVector.h>

namespace irpass {
namespace {

class Walk {
 public:
  Walk(Shader& shader, const RuleSet* more_rules)
      : shader_(shader),
        visible_(shader),
        values_(shader, visible_, more_rules),
        jumps_(shader),
        marks_(shader.scratch()) {}

  void Run() {
    for (Value value = shader_.FirstFunction(); value;) {
      const Op op = shader_.OpOf(value);
      if (Has(TraitsOf(op), Traits::kStructural)) {
        values_.memory().Observe();
        value = op == Op::kEnd ? Close(value) : EnterArm(value);
        continue;
      }
      const Value next = shader_.Next(value);
      if (op == Op::kJump) {
        jumps_.Add(value);
      } else {
        values_.OnBuilt(value);
      }
      value = next;
    }
  }

  bool changed() const { return changed_ || values_.changed(); }
  // Whether code that it had passed has changed since, as when a loop's parameter is replaced.
  bool should_repeat() const { return should_repeat_; }

 private:
  // These return the next instruction to visit.
  Value EnterArm(Value marker) {
    const Op op = shader_.OpOf(marker);
    if (op == Op::kIf || op == Op::kSwitch) {
      if (const Value block = FoldBranch(shader_, marker)) {
        changed_ = true;
        return block;
      }
      changed_ |= UndoNegation(shader_, marker);
    }
    if (op == Op::kLoop) values_.memory().Clobber();
    if (Has(TraitsOf(op), Traits::kOpens)) {
      visible_.Add(marker);
      marks_.push_back(visible_.mark());
    } else {
      visible_.Rewind(marks_.back());
    }
    if (op == Op::kCase) RemoveNeedlessParams(marker);
    return shader_.Next(marker);
  }

  Value Close(Value end) {
    const Value opener = shader_.OpenerOf(end);
    const size_t mark = marks_.back();
    marks_.pop_back();
    if (shader_.OpOf(opener) == Op::kLoop && !jumps_.Any(opener)) {
      for (const Value param : shader_.Params(opener)) shader_.Replace(param, shader_.Operand(param, 0));
      shader_.ReduceToBlock(opener);
      changed_ = should_repeat_ = true;
    }

    const Op op = shader_.OpOf(opener);
    const Value only_exit = jumps_.Only(end);
    const bool ends_last_arm = only_exit == shader_.Previous(end);
    const Value following = FirstAfter(shader_, end);
    if (op == Op::kBlock && ends_last_arm) {
      DissolveBlock(shader_, opener);
      changed_ = true;
      return following;
    }
    if (op == Op::kBlock && IsLeftOnlyByGuards(end)) {
      visible_.Rewind(mark);
      NestGuards(opener);
      return following;
    }
    const bool is_hoisted = op == Op::kIf && only_exit && HoistArm(opener, only_exit);
    if (!is_hoisted || !ends_last_arm) visible_.Rewind(mark);
    if (is_hoisted || op == Op::kFunction) return following;
    if (op == Op::kLoop) should_repeat_ |= RemoveNeedlessParams(opener);
    if (!jumps_.Any(end)) return RemoveUnreachableCode(opener);
    RemoveNeedlessParams(end);
    return shader_.Next(end);
  }

  // Whether a block can become nested ifs, which targets express without the loop or switch that a block needs.
  bool IsLeftOnlyByGuards(Value end) const {
    // Each one nests the rest a level deeper.
    constexpr uint32_t kMaxGuards = 6;
    uint32_t guards = 0;
    for (const Value exit : jumps_.To(end)) {
      if (exit == shader_.Previous(end)) continue;
      if (++guards > kMaxGuards) return false;
      const Value branch = shader_.OpenerOf(shader_.Next(exit));
      if (shader_.OpOf(branch) != Op::kIf || !visible_.Contains(branch) || !jumps_.Only(shader_.EndOf(branch)))
        return false;
      const Value other =
          LoneJump(shader_, exit == TerminatorOf(shader_, branch) ? shader_.NextMarker(branch) : branch);
      if (!other || shader_.Target(other) != shader_.EndOf(branch) || shader_.OperandCount(other) != 0) return false;
    }
    return guards != 0;
  }

  void NestGuards(Value block) {
    const Value end = shader_.EndOf(block);
    const Value terminator = shader_.Previous(end);
    RemoveNeedlessParams(end);
    // Then the arm that goes on can be hoisted.
    should_repeat_ |= !IsJumpTo(shader_, terminator, end);
    for (const Value exit : jumps_.To(end)) {
      if (exit != terminator) NestRestOfBlock(shader_, exit);
    }
    DissolveBlock(shader_, block);
    changed_ = true;
  }

  // if c { leave } else { A }  ->  if c { leave }  A
  bool HoistArm(Value branch, Value exit) {
    const Value end = shader_.EndOf(branch);
    const Value arm = exit == shader_.Previous(end) ? shader_.NextMarker(branch) : branch;
    if (exit != TerminatorOf(shader_, arm) || (LoneJump(shader_, arm) && shader_.Params(end).empty())) return false;
    shader_.MoveRange(shader_.Next(arm), exit, FirstAfter(shader_, end));
    Builder(shader_, exit).Break(branch);
    ForwardArguments(shader_, exit);
    return changed_ = true;
  }

  Value RemoveUnreachableCode(Value opener) {
    const Value end = shader_.EndOf(opener);
    const bool is_block = shader_.OpOf(opener) == Op::kBlock;
    if (!is_block && shader_.OpOf(shader_.Next(end)) == Op::kUnreachable) return shader_.Next(end);
    RemoveRestOfArm(shader_, shader_.Next(end));
    const Value following = shader_.Next(end);
    if (is_block) {
      DissolveBlock(shader_, opener);
    } else {
      Builder(shader_, following).Unreachable();
    }
    changed_ = true;
    return following;
  }

  // The one value that a parameter can have, if that is in scope.
  Value OnlyValueOf(Value param, Value label, uint32_t index) {
    Value only;
    const auto agrees = [&](Value argument) {
      if (argument == param || shader_.OpOf(argument) == Op::kUndef) return true;
      if (!only) only = argument;
      return only == argument;
    };
    if (shader_.OperandCount(param) != 0) agrees(shader_.Operand(param, 0));
    for (const Value jump : jumps_.To(label)) {
      if (!agrees(shader_.Operand(jump, index))) return {};
    }
    if (!only) return shader_.Undef(shader_.TypeOf(param));
    return visible_.Contains(only) ? only : Value();
  }

  bool RemoveNeedlessParams(Value label) {
    llvm::SmallVector<uint8_t, 32> keep;
    bool removed = false;
    for (const Value param : shader_.Params(label)) {
      const Value only = OnlyValueOf(param, label, static_cast<uint32_t>(keep.size()));
      keep.push_back(only ? 0 : 1);
      if (only) shader_.Replace(param, only);
      removed |= static_cast<bool>(only);
    }
    if (!removed) return false;
    for (const Value jump : jumps_.To(label)) DropArguments(shader_, jump, keep);
    return changed_ = true;
  }

  Shader& shader_;
  VisibleValues visible_;
  ValueSimplifier values_;
  IncomingJumps jumps_;
  ScratchVector<size_t> marks_;
  bool changed_ = false;
  bool should_repeat_ = false;
};

constexpr std::string_view kExample = R"(
%in = var input f32 @location(0)
%out = var output f32 @location(0)
entry vertex function {
  %x = load f32 %in
  %negated = fneg f32 %x
  %again = fneg f32 %negated
  store %out, %again
})";

}  // namespace

bool Simplify(Shader& shader, const RuleSet* more_rules) {
  constexpr int kMaxWalks = 3;
  bool changed = false;
  for (int count = 0; count < kMaxWalks; ++count) {
    Walk walk(shader, more_rules);
    walk.Run();
    changed |= walk.changed();
    if (!walk.should_repeat()) break;
  }
  return changed;
}

constexpr Pass passes::kSimplify{
    .name = "simplify",
    .summary = "Folds constants and branches, applies exact algebraic rules, and merges equal values and loads.",
    .details =
        "It also forwards stores to loads, removes stores that are overwritten, and follows lanes and members through "
        "the instructions that only move them. Every result keeps its bits. Float arithmetic is not folded where "
        "devices differ: on denormals, to NaN, and for functions such as `sin`. A store to a buffer is not forwarded, "
        "since robust access may have dropped it.",
    .example = {.shader = kExample},
    .run = [](PassContext& context) -> PassResult { return Simplify(context.shader()); },
};

}  // namespace irpass
