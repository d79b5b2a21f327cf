// -O. It is a fixed sequence with bounded repeats, so its time is in proportion to the shader.
#include <irpass/passes/builtin.h>

namespace irpass {
namespace {

// Runs passes until one refuses, and remembers whether any made a change.
class Sequence {
 public:
  explicit Sequence(PassContext& context) : context_(context) {}

  bool operator()(const Pass& pass) {
    if (!outcome_) return false;
    PassResult result = context_.Run(pass);
    const bool changed = result && *result;
    if (changed || !result) outcome_ = std::move(result);
    return changed;
  }

  PassResult outcome() const { return outcome_; }

 private:
  PassContext& context_;
  PassResult outcome_ = false;
};

PassResult Optimize(PassContext& context) {
  constexpr int kMaxRounds = 3;
  Sequence run(context);
  run(passes::kPromoteVariables);
  run(passes::kSimplify);
  run(passes::kRemoveDeadCode);
  // Unrolling makes indices constant, which frees arrays, whose elements may decide branches and count other loops.
  for (int round = 0; round < kMaxRounds; ++round) {
    bool changed = run(passes::kUnrollLoops);
    if (changed) run(passes::kSimplify);
    changed |= run(passes::kPromoteVariables);
    changed |= run(passes::kConvertIfs);
    if (!changed) break;
    run(passes::kSimplify);
    run(passes::kRemoveDeadCode);
  }
  return run.outcome();
}

constexpr std::string_view kExample = R"(
%in = var input f32 @location(0)
%out = var output f32 @location(0)
entry vertex function {
  %local = var function f32
  %x = load f32 %in
  store %local, %x
  %copy = load f32 %local
  %two = fadd f32 1.0, 1.0
  %y = fmul f32 %copy, %two
  store %out, %y
})";

}  // namespace

constexpr Pass passes::kOptimize{
    .name = "optimize",
    .summary = "What `-O` runs: every optimization that keeps each result's bits.",
    .details =
        "It inlines, splits and promotes variables, simplifies and removes dead code. Then it unrolls loops and "
        "converts "
        "ifs, and repeats the earlier steps for what that has opened up, three times at most. It keeps every declared "
        "input, output, binding and specialization constant, and the names of whatever stays.",
    .example = {.shader = kExample},
    .run = Optimize,
};

}  // namespace irpass
