// A branch costs more than a few instructions that are computed needlessly.
//
//   if c { a = ... yield a } else { b = ... yield b }  ->  a = ...  b = ...  select c, a, b
#include <irpass/ir/control_flow.h>
#include <irpass/passes/builtin.h>

namespace irpass {
namespace {

constexpr int kBudget = 8;
constexpr int kBudgetIfHinted = 64;

// In rough units of one addition.
int CostOf(Op op) {
  const bool is_slow = op == Op::kFDiv || op == Op::kFRem || op == Op::kFMod || op >= Op::kSmoothStep;
  return is_slow ? 4 : 1;
}

bool CanSpeculate(const Shader& shader, Value arm, int& budget) {
  const Value terminator = TerminatorOf(shader, arm);
  for (const Value value : shader.Range(shader.Next(arm), terminator)) {
    budget -= CostOf(shader.OpOf(value));
    if (budget < 0 || shader.Is(value, Traits::kEffects)) return false;
  }
  return IsJumpTo(shader, terminator, shader.EndOf(arm));
}

bool ConvertIf(Builder& b, Value end) {
  Shader& shader = b.shader();
  if (shader.OpOf(end) != Op::kEnd) return false;
  const Value branch = shader.OpenerOf(end);
  const auto hints = shader.ImmediateOf<Hints>(branch);
  if (shader.OpOf(branch) != Op::kIf || Has(hints, Hints::kNever)) return false;
  const Value otherwise = shader.NextMarker(branch);
  int budget = Has(hints, Hints::kAlways) ? kBudgetIfHinted : kBudget;
  if (!CanSpeculate(shader, branch, budget) || !CanSpeculate(shader, otherwise, budget)) return false;
  for (const Value param : shader.Params(end)) {
    if (!shader.TypeOf(param).IsPrimitive() || shader.info().IsStorageOnly(shader.TypeOf(param))) return false;
  }

  const Value if_true = TerminatorOf(shader, branch);
  const Value if_false = TerminatorOf(shader, otherwise);
  uint32_t index = 0;
  for (const Value param : shader.Params(end)) {
    b.SetFlags(shader.FlagsOf(param));
    shader.Replace(
        param, b.Select(shader.Operand(branch, 0), shader.Operand(if_true, index), shader.Operand(if_false, index)));
    ++index;
  }
  for (const Value frame : {branch, if_true, otherwise, if_false, end}) shader.Remove(frame);
  return true;
}

PassResult ConvertIfs(PassContext& context) {
  Shader& shader = context.shader();
  return shader.MayContain(Op::kIf) &&
         ForEachInstruction(shader, [](Builder& b, Value end) { return ConvertIf(b, end); });
}

constexpr std::string_view kExample = R"(
%in = var input f32 @location(0)
%out = var output f32 @location(0)
entry vertex function {
  %x = load f32 %in
  %negative = flt bool %x, 0.0
  if %negative -> (%y: f32) { yield 1.0 } else { yield %x }
  store %out, %y
})";

}  // namespace

constexpr Pass passes::kConvertIfs{
    .name = "convert-ifs",
    .summary = "Replaces each `if` whose arms are short and have no effects by selects.",
    .details = "A hint to flatten allows longer arms, and a hint not to is obeyed.",
    .example = {.shader = kExample},
    .run = ConvertIfs,
};

}  // namespace irpass
