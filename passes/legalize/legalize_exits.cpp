// The IR may jump out of any number of constructs, but targets only have `break` and `continue`. A jump that goes
// further breaks with a flag, which is tested after the construct that it left:
//
//   block { loop { if c { jump block's end } ... } ... }
//   block { flag = loop { if c { break true } ... }  if flag { jump block's end } ... }
#include <irpass/ir/control_flow.h>
#include <irpass/ir/limits.h>
#include <irpass/passes/builtin.h>
#include <irpass/passes/legalize_exits.h>

#include <llvm/ADT/SmallVector.h>

#include <algorithm>

namespace irpass {
namespace {

// Finds each loop's body, and wraps in a block each arm that is left early, since `break` cannot leave an `if` or go
// on to the next case.
class ArmWrapper {
 public:
  explicit ArmWrapper(Shader& shader) : shader_(shader), depths_(shader), frames_(shader.scratch()) {}

  bool Run() {
    for (const Value value : shader_.Code()) {
      const Traits traits = shader_.TraitsOf(value);
      if (Has(traits, Traits::kOpens)) {
        depths_[shader_.EndOf(value)] = Depth();
        frames_.push_back({.arm = value, .reach = Depth()});
      } else if (Has(traits, Traits::kStructural)) {
        CloseArm(value);
      } else if (Has(traits, Traits::kTerminator)) {
        NoteTerminator(value);
      }
    }
    return changed_;
  }

  // Whether some jump leaves more than its own construct.
  bool saw_far_jump() const { return saw_far_jump_; }

 private:
  struct Frame {
    Value arm{};
    uint32_t reach = 0;  // the depth of the outermost construct that a terminator inside leads to
    bool is_left_early = false;
    uint32_t repeats = 0;
    Value body{};  // of a loop: the last block after which nothing has left the loop
  };

  uint32_t Depth() const { return static_cast<uint32_t>(frames_.size()); }

  void NoteTerminator(Value terminator) {
    uint32_t depth = 0;
    if (shader_.OpOf(terminator) == Op::kJump) {
      const Value label = shader_.Target(terminator);
      depth = depths_[shader_.EndOf(label)];
      Frame& target = frames_[depth];
      if (shader_.OpOf(label) == Op::kLoop) ++target.repeats;
      if (depth + 1 < Depth()) {
        saw_far_jump_ = true;
        target.is_left_early |= shader_.OpOf(label) == Op::kCase || shader_.OpOf(shader_.OpenerOf(label)) == Op::kIf;
      }
    }
    frames_.back().reach = std::min(frames_.back().reach, depth);
  }

  void CloseArm(Value marker) {
    Frame& frame = frames_.back();
    if (std::exchange(frame.is_left_early, false)) Wrap(frame.arm, marker);
    frame.arm = marker;
    if (shader_.OpOf(marker) != Op::kEnd) return;

    const Frame closed = frame;
    frames_.pop_back();
    const Value opener = shader_.OpenerOf(marker);
    Mark(closed.body, closed.repeats == 1 && IsJumpTo(shader_, shader_.Previous(marker), opener));
    if (frames_.empty()) return;
    Frame& parent = frames_.back();
    parent.reach = std::min(parent.reach, closed.reach);
    const Value block = shader_.OpOf(opener) == Op::kBlock ? opener : Value();
    if (shader_.OpOf(parent.arm) != Op::kLoop) {
      Mark(block, false);
    } else if (block || (closed.reach < Depth() && !IsClosingTest(opener, parent.arm))) {
      Mark(std::exchange(parent.body, block), false);
    }
  }

  // A continue construct may only leave the loop in its very last branch.
  bool IsClosingTest(Value opener, Value loop) const {
    const std::optional<Guard> guard = AsGuard(shader_, opener);
    return guard && shader_.Target(guard->jump) == shader_.EndOf(loop) &&
           IsJumpTo(shader_, shader_.Next(shader_.EndOf(opener)), loop);
  }

  void Mark(Value block, bool is_body) {
    if (!block || Has(shader_.ImmediateOf<Hints>(block), Hints::kLoopBody) == is_body) return;
    shader_.SetImmediate(block, Raw(is_body ? Hints::kLoopBody : Hints::kNone));
    changed_ = true;
  }

  void Wrap(Value arm, Value stop) {
    const Value label = shader_.OpOf(arm) == Op::kCase ? stop : shader_.EndOf(arm);
    const Value end = WrapInBlock(shader_, FirstAfter(shader_, arm), stop, label);
    const Value jump = Builder(shader_, stop).Jump(label);
    for (const Value result : shader_.Params(end)) shader_.AppendOperand(jump, result);
    changed_ = true;
  }

  Shader& shader_;
  ValueMap<uint32_t> depths_;
  ScratchVector<Frame> frames_;
  bool changed_ = false;
  bool saw_far_jump_ = false;
};

class ExitRelay {
 public:
  ExitRelay(Shader& shader, ExitRules rules)
      : shader_(shader),
        is_strict_(rules == ExitRules::kInnermostOnly),
        depths_(shader),
        relayed_by_(shader, 0),
        frames_(shader.scratch()),
        jumps_(1, Jump{}, shader.scratch()) {}

  Result<bool> Run() {
    for (const Value value : shader_.Code()) {
      const Op op = shader_.OpOf(value);
      if (Has(TraitsOf(op), Traits::kOpens)) {
        Open(value);
      } else if (op == Op::kJump) {
        Route(value);
      } else if (op == Op::kEnd) {
        if (frames_.back().has_relayed_jump && !Relay(value, frames_.back().last_jump))
          return limits::Exceeded("exits from several constructs would add", limits::kJumpOperands,
                                  "operands to jumps");
        frames_.pop_back();
      }
    }
    return changed_;
  }

 private:
  // Depth zero is the function, which stands for "none".
  struct Frame {
    uint32_t loop = 0;       // the depth of the innermost loop
    uint32_t breakable = 0;  // of the innermost loop, switch or block that is no loop's body
    bool is_body = false;
    bool has_relayed_jump = false;
    uint32_t last_jump = 0;  // of those that will go to its end
  };

  struct Jump {
    Value value{};
    uint32_t previous = 0;
  };

  void Open(Value opener) {
    const auto depth = static_cast<uint32_t>(frames_.size());
    const Op op = shader_.OpOf(opener);
    Frame frame{.is_body =
                    !is_strict_ && op == Op::kBlock && Has(shader_.ImmediateOf<Hints>(opener), Hints::kLoopBody)};
    if (depth != 0) {
      frame.loop = op == Op::kLoop ? depth : frames_.back().loop;
      frame.breakable = op == Op::kIf || frame.is_body ? frames_.back().breakable : depth;
    }
    depths_[shader_.EndOf(opener)] = depth;
    frames_.push_back(frame);
  }

  void Route(Value jump) {
    const Value label = shader_.Target(jump);
    const uint32_t depth = depths_[shader_.EndOf(label)];
    const Frame& here = frames_.back();
    const bool may_pass_switch = depth <= here.loop || frames_[depth].is_body;
    const bool stops_at_breakable = depth < here.breakable && (is_strict_ || !may_pass_switch);
    const uint32_t via = stops_at_breakable ? here.breakable : std::max(depth, here.loop);
    if (via == depth && shader_.OpOf(label) != Op::kEnd) return;
    Frame& frame = frames_[via];
    frame.has_relayed_jump |= via != depth;
    jumps_.push_back({jump, frame.last_jump});
    frame.last_jump = static_cast<uint32_t>(jumps_.size()) - 1;
  }

  // The end gains a flag and a set of parameters for each label beyond it, and every jump passes them all.
  bool Relay(Value end, uint32_t last_jump) {
    // The instructions that test a flag take as much memory as this many operands.
    constexpr uint64_t kOperandsPerTest = 8;
    llvm::SmallVector<Value, 4> labels = {end};
    uint64_t jump_count = 0;
    for (uint32_t at = last_jump; at != 0; at = jumps_[at].previous, ++jump_count) {
      const Value label = shader_.Target(jumps_[at].value);
      if (label != end && std::exchange(relayed_by_[label], end) != end) labels.push_back(label);
    }
    for (const Value label : labels) {
      for (Value at = label; at == label || shader_.OpOf(at) == Op::kParam; at = shader_.Next(at))
        operands_ += jump_count + kOperandsPerTest;
    }
    if (operands_ > limits::kJumpOperands) return false;
    for (uint32_t at = last_jump; at != 0; at = jumps_[at].previous) Redirect(jumps_[at].value, labels);

    Builder b(shader_, FirstAfter(shader_, end));
    Value last_param = end;
    for (const Value label : Values(labels).subspan(1)) {
      const Value flag = last_param = b.AddParam(last_param, kBool);
      llvm::SmallVector<Value, 8> arguments;
      for (const Value param : shader_.Params(label)) {
        arguments.push_back(last_param = b.AddParam(last_param, shader_.TypeOf(param)));
      }
      b.If(flag, [&] { b.Jump(label, arguments); });
    }
    return changed_ = true;
  }

  void Redirect(Value jump, Values labels) {
    const Values own = shader_.ResolveOperands(jump);
    const llvm::SmallVector<Value, 8> arguments(own.begin(), own.end());
    shader_.TruncateOperands(jump, 0);
    for (const Value label : labels) {
      const bool is_taken = label == shader_.Target(jump);
      if (label != labels[0]) shader_.AppendOperand(jump, shader_.Bool(is_taken));
      size_t index = 0;
      for (const Value param : shader_.Params(label)) {
        shader_.AppendOperand(jump, is_taken ? arguments[index++] : shader_.Undef(shader_.TypeOf(param)));
      }
    }
    shader_.SetTarget(jump, labels[0]);
  }

  Shader& shader_;
  bool is_strict_;
  ValueMap<uint32_t> depths_;
  ValueMap<Value> relayed_by_;  // for a label, the latest end that passed jumps on to it
  ScratchVector<Frame> frames_;
  ScratchVector<Jump> jumps_;
  uint64_t operands_ = 0;
  bool changed_ = false;
};

constexpr std::string_view kExample = R"(
%in = var input f32 @location(0)
%out = var output f32 @location(0)
entry vertex function {
  %x = load f32 %in
  %far = fgt bool %x, 1.0
  ^outer: loop {
    loop {
      if %far { break ^outer }
      break
    }
    store %out, %x
    break
  }
})";

}  // namespace

Result<bool> LegalizeExits(Shader& shader, ExitRules rules) {
  if (!shader.MayContain(Op::kJump)) return false;
  ArmWrapper wrapper(shader);
  const bool wrapped = wrapper.Run();
  if (!wrapper.saw_far_jump()) return wrapped;
  const Result<bool> relayed = ExitRelay(shader, rules).Run();
  return relayed && wrapped ? true : relayed;
}

constexpr Pass passes::kLegalizeExits{
    .name = "legalize-exits",
    .summary = "Rewrites jumps that leave several constructs, which targets cannot express, with flags.",
    .details = "Backends run this themselves.",
    .example = {.shader = kExample},
    .run = [](PassContext& context) -> PassResult { return LegalizeExits(context.shader()); },
};

}  // namespace irpass
