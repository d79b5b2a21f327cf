// A loop that a guest's bad data keeps going for ever takes the host's device with it.
#include <irpass/passes/argument_values.h>
#include <irpass/passes/builtin.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVector.h>

namespace irpass {
namespace {

Value ZeroOrUndef(Shader& shader, Type type) {
  const bool has_zero = !Has(shader.TraitsOf(type), TypeTraits::kOpaque | TypeTraits::kPointer);
  return has_zero ? shader.Zero(type) : shader.Undef(type);
}

// Whether a jump only ends its own arm of an `if` or a block.
bool IsYield(const Shader& shader, Value jump) { return shader.Target(jump) == shader.EndOf(shader.Next(jump)); }

// An `if` that every round reaches, and the condition on which it does nothing but leave the loop. The search stops at
// the next loop, so that all searches together are linear.
std::optional<std::pair<Value, bool>> FindOwnExit(const Shader& shader, Value loop) {
  llvm::SmallDenseSet<uint32_t, 8> inner_labels = {loop.index()};
  const auto only_leaves = [&](Value arm) {
    const Value first = shader.Next(arm);
    return shader.OpOf(first) == Op::kReturn ||
           (shader.OpOf(first) == Op::kJump && inner_labels.count(shader.Target(first).index()) == 0);
  };
  int open_ifs = 0;
  for (const Value value : shader.Inside(loop)) {
    const Op op = shader.OpOf(value);
    if (op == Op::kLoop || op == Op::kSwitch || (op == Op::kJump && !IsYield(shader, value))) break;
    if (shader.Is(value, Traits::kOpens)) inner_labels.insert(shader.EndOf(value).index());
    if (op == Op::kEnd && shader.OpOf(shader.OpenerOf(value)) == Op::kIf) --open_ifs;
    if (op != Op::kIf || open_ifs++ != 0) continue;
    if (only_leaves(value)) return std::pair(value, true);
    if (only_leaves(shader.NextMarker(value))) return std::pair(value, false);
  }
  return std::nullopt;
}

// Returns the count for the next round.
Result<Value> Cap(Builder& b, Value loop, const PassArgument& rounds) {
  Shader& shader = b.shader();
  const Result<Value> limit = LoadArgument(b, rounds);
  if (!limit) return limit.error();
  const std::optional<std::pair<Value, bool>> exit = FindOwnExit(shader, loop);
  const Value count = b.AddParam(loop, kI32, shader.Int(0));
  b.MoveAfter(loop);
  const Value next = b.IAdd(count, shader.Int(1));
  if (exit) {
    // Leaving by its own exit, it has the results that it has worked out so far.
    const auto [branch, leaves_if] = *exit;
    b.MoveBefore(branch);
    const Value condition = shader.Operand(branch, 0);
    shader.SetOperand(branch, 0,
                      leaves_if ? b.Or(condition, b.UGe(count, *limit)) : b.And(condition, b.ULt(count, *limit)));
    return next;
  }
  llvm::SmallVector<Value, 8> results;
  for (const Value param : shader.Params(shader.EndOf(loop)))
    results.push_back(ZeroOrUndef(shader, shader.TypeOf(param)));
  b.If(b.UGt(count, *limit), [&] { b.Break(loop, results); });
  return next;
}

PassResult CapLoops(PassContext& context) {
  Shader& shader = context.shader();
  const PassArgument& rounds = context.argument("rounds");
  if (rounds.is_literal() && rounds.integer() < 1) return Error{"`rounds` must be at least 1"};
  if (!shader.MayContain(Op::kLoop)) return false;
  ValueMap<Value> next_counts(shader);
  Type result;
  bool changed = false;
  for (const Value value : shader.Code()) {
    const Op op = shader.OpOf(value);
    Builder b(shader, value);
    if (op == Op::kFunction) result = shader.TypeOf(value);
    if (op == Op::kLoop) {
      const Result<Value> next = Cap(b, value, rounds);
      if (!next) return next.error();
      next_counts[value] = *next;
      changed = true;
    } else if (op == Op::kJump && next_counts.Get(shader.Target(value))) {
      shader.AppendOperand(value, next_counts.Get(shader.Target(value)));
    } else if (op == Op::kUnreachable && changed) {
      // What follows a loop that never ended is reached now.
      shader.SetOp(value, Op::kReturn);
      if (!result.IsVoid()) shader.AppendOperand(value, ZeroOrUndef(shader, result));
    }
  }
  return changed;
}

constexpr std::array kParameters = {
    Parameter{.key = "rounds",
              .type = ParameterType::kInteger,
              .description = "How often a loop may go back to its start, each time that it is entered.",
              .default_value = "8192",
              .dynamic = true},
};

}  // namespace

constexpr Pass passes::kCapLoops{
    .name = "cap-loops",
    .summary = "Ends each loop after a number of rounds.",
    .details =
        "A loop whose first branch away is its exit leaves by that. Any other stops at its start, and then values that "
        "it yields are zero, while variables keep what they hold; so run this before `-O`.",
    .parameters = kParameters,
    .changes_results = true,
    .example = {.arguments = "rounds=100", .shader = R"(%in = var input f32 @location(0)
entry vertex function {
  loop {
    %x = load f32 %in
    %done = flt bool %x, 1.0
    if %done { break }
  }
})"},
    .run = CapLoops,
};

}  // namespace irpass
