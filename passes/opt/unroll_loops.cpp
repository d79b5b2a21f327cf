// A loop whose rounds can be counted becomes a block with a copy of the body for each. The copies keep their exit
// tests, which `simplify` then folds, so other exits need no care.
#include <irpass/ir/clone.h>
#include <irpass/ir/control_flow.h>
#include <irpass/ir/fold.h>
#include <irpass/ir/limits.h>
#include <irpass/passes/builtin.h>

#include <llvm/ADT/SmallVector.h>

namespace irpass {
namespace {

// Instructions in all copies of one loop.
constexpr uint32_t kSmall = 64;
constexpr uint32_t kLargestHinted = 2048;

// Runs a loop on its constant parameters, as far as one test depends on them.
class RoundCounter {
 public:
  RoundCounter(const Shader& shader, const ConstantFolder& folder, Value loop)
      : shader_(shader), folder_(folder), loop_(loop) {}

  // How often the test is passed before it has the value that leaves, if that is at most `limit`.
  std::optional<uint32_t> Count(Value condition, bool leaves_if, uint32_t limit) {
    known_.clear();
    uint32_t index = 0;
    for (const Value param : shader_.Params(loop_)) {
      const std::optional<Datum> initial = DatumOf(shader_, shader_.Operand(param, 0));
      if (initial && known_.size() < kMaxKnown) known_.push_back({param, index, *initial});
      ++index;
    }
    for (uint32_t rounds = 0; rounds <= limit; ++rounds) {
      const std::optional<Datum> outcome = Compute(condition);
      if (!outcome) break;
      if (((*outcome)[0] != 0) == leaves_if) return rounds;
      Advance();
    }
    return std::nullopt;
  }

 private:
  static constexpr size_t kMaxKnown = 16;
  static constexpr uint32_t kMaxDepth = 4;

  struct Known {
    Value param;
    uint32_t index;
    Datum datum;
  };

  void Advance() {
    llvm::SmallVector<Known, 4> next;
    for (const Known& known : known_) {
      const std::optional<Datum> datum = Compute(shader_.Operand(TerminatorOf(shader_, loop_), known.index));
      if (datum) next.push_back({known.param, known.index, *datum});
    }
    known_ = std::move(next);
  }

  std::optional<Datum> Compute(Value value, uint32_t depth = 0) const {
    for (const Known& known : known_) {
      if (known.param == value) return known.datum;
    }
    if (!shader_.Is(value, Traits::kLanewise) || depth == kMaxDepth) return DatumOf(shader_, value);
    llvm::SmallVector<Datum, 4> operands;
    for (const Value operand : shader_.Operands(value)) {
      const std::optional<Datum> datum = Compute(operand, depth + 1);
      if (!datum) return std::nullopt;
      operands.push_back(*datum);
    }
    return folder_.Apply(shader_.OpOf(value), shader_.TypeOf(value), operands);
  }

  const Shader& shader_;
  const ConstantFolder& folder_;
  Value loop_;
  llvm::SmallVector<Known, 4> known_;
};

class Unroller {
 public:
  explicit Unroller(Shader& shader)
      : shader_(shader),
        folder_(shader),
        jumps_(shader),
        starts_(shader.scratch()),
        first_new_value_(shader.value_count()) {}

  // Inner loops come first.
  bool Run() {
    bool changed = false;
    for (const Value value : shader_.Code()) {
      const Op op = shader_.OpOf(value);
      if (op == Op::kJump) jumps_.Add(value);
      if (op == Op::kLoop) starts_.push_back(Position());
      if (!shader_.Is(value, Traits::kPinned | Traits::kTerminator)) ++visited_;
      // Long tables count too.
      visited_ +=
          static_cast<uint32_t>(op == Op::kCase ? shader_.CaseValues(value).size() : shader_.OperandCount(value)) / 32;
      if (op != Op::kEnd || shader_.OpOf(shader_.OpenerOf(value)) != Op::kLoop) continue;
      changed |= TryUnroll(shader_.OpenerOf(value), Position() - starts_.back());
      starts_.pop_back();
    }
    return changed;
  }

 private:
  uint32_t Growth() const { return shader_.value_count() - first_new_value_; }
  bool IsSpent() const { return cloner_ && cloner_->copied() > limits::kUnrolledInstructions; }
  uint32_t Position() const { return visited_ + Growth(); }

  bool TryUnroll(Value loop, uint32_t size) {
    constexpr int kMaxTests = 4;
    const auto hints = shader_.ImmediateOf<Hints>(loop);
    const Value repeat = TerminatorOf(shader_, loop);
    if (Has(hints, Hints::kNever) || jumps_.Only(loop) != repeat || IsSpent()) return false;
    const uint32_t limit = (Has(hints, Hints::kAlways) ? kLargestHinted : kSmall) / std::max(size, 1U);

    RoundCounter counter(shader_, folder_, loop);
    int tests = 0;
    for (Value value = shader_.Next(loop); value != repeat && tests < kMaxTests; value = shader_.Next(value)) {
      if (!shader_.Is(value, Traits::kOpens)) continue;
      const Value branch = std::exchange(value, shader_.EndOf(value));
      const Value stay = jumps_.Only(value);
      if (shader_.OpOf(branch) != Op::kIf || !stay) continue;
      const bool leaves_if = stay == shader_.Previous(value);
      if (!leaves_if && stay != TerminatorOf(shader_, branch)) continue;
      ++tests;
      if (const std::optional<uint32_t> rounds =
              counter.Count(shader_.Operand(branch, 0), leaves_if, std::max(limit, 1U))) {
        Unroll(loop, *rounds, branch);
        return true;
      }
    }
    return false;
  }

  // The copies go before the original body, which serves as the last round and ends at the test.
  void Unroll(Value loop, uint32_t rounds, Value test) {
    if (!cloner_) cloner_.emplace(shader_);
    const Value first = FirstAfter(shader_, loop);
    const Value repeat = TerminatorOf(shader_, loop);
    llvm::SmallVector<Value, 8> params;
    llvm::SmallVector<Value, 8> arguments;
    for (const Value param : shader_.Params(loop)) {
      params.push_back(param);
      arguments.push_back(shader_.Operand(param, 0));
    }
    for (uint32_t round = 0; round < rounds; ++round) {
      for (size_t index = 0; index < params.size(); ++index) cloner_->Map(params[index], arguments[index]);
      cloner_->Clone(first, repeat, first);
      for (uint32_t index = 0; index < params.size(); ++index)
        arguments[index] = cloner_->Lookup(shader_.Operand(repeat, index));
    }
    for (size_t index = 0; index < params.size(); ++index) shader_.Replace(params[index], arguments[index]);
    RemoveRestOfArm(shader_, FirstAfter(shader_, shader_.EndOf(test)));
    Builder(shader_, shader_.EndOf(loop)).Unreachable();
    shader_.ReduceToBlock(loop);
  }

  Shader& shader_;
  ConstantFolder folder_;
  IncomingJumps jumps_;
  ScratchVector<uint32_t> starts_;
  std::optional<Cloner> cloner_;
  uint32_t first_new_value_;
  uint32_t visited_ = 0;
};

PassResult UnrollLoops(PassContext& context) {
  return context.shader().MayContain(Op::kLoop) && Unroller(context.shader()).Run();
}

constexpr std::array kPrerequisites = {&passes::kPromoteVariables};

constexpr std::string_view kExample = R"(
%out = var output i32 @location(0)
entry vertex function {
  loop (%i: i32 = 0) {
    %done = uge bool %i, 1
    if %done { break }
    store %out, %i
    %next = iadd i32 %i, 1
    continue %next
  }
})";

}  // namespace

constexpr Pass passes::kUnrollLoops{
    .name = "unroll-loops",
    .summary = "Unrolls loops with a known number of rounds, if they are small or hinted.",
    .details =
        "Small means 64 instructions in all rounds together, and a hint raises that to 2,048. A loop that stays keeps "
        "its hint, for the driver.",
    .prerequisites = kPrerequisites,
    .example = {.shader = kExample},
    .run = UnrollLoops,
};

}  // namespace irpass
