// A call becomes a block that holds a copy of the function, in which each return breaks out of the block.
#include <irpass/ir/clone.h>
#include <irpass/ir/control_flow.h>
#include <irpass/ir/limits.h>
#include <irpass/passes/builtin.h>

namespace irpass {
namespace {

// Returns the instruction that precedes the inlined code.
Value InlineCall(Shader& shader, Cloner& cloner, Value call) {
  const Value function = shader.Operand(call, 0);
  const Value preceding = shader.Previous(call);
  uint32_t index = 1;
  for (const Value param : shader.Params(function)) cloner.Map(param, shader.Operand(call, index++));

  Builder b(shader, call);
  const Value block = b.OpenBlock();
  const Value end = shader.EndOf(block);
  cloner.Clone(FirstAfter(shader, function), shader.EndOf(function), end);
  uint32_t returns = 0;
  for (const Value value : shader.Inside(block)) {
    if (shader.OpOf(value) != Op::kReturn) continue;
    shader.SetOp(value, Op::kJump);
    shader.SetTarget(value, end);
    ++returns;
  }

  if (shader.TypeOf(call).IsVoid()) {
    shader.Remove(call);
  } else {
    const Value result = b.AddParam(end, shader.TypeOf(call));
    shader.SetFlags(result, shader.FlagsOf(call) & Flags::kRelaxed);
    shader.Replace(call, result);
  }
  if (returns == 1 && IsJumpTo(shader, shader.Previous(end), end)) DissolveBlock(shader, block);
  return preceding;
}

// Entry points, and functions that `spirv` instructions name. Without entry points, all functions count.
void FindRoots(const Shader& shader, ValueMap<uint8_t>& is_root) {
  for (const EntryPoint& entry : shader.entry_points()) is_root[entry.function] = 1;
  for (const Shader::InstructionRange& range : {shader.Globals(), shader.Code()}) {
    if (!shader.MayContain(Op::kForeign) && !shader.entry_points().empty()) return;
    for (const Value value : range) {
      if (shader.OpOf(value) == Op::kFunction && shader.entry_points().empty()) is_root[value] = 1;
      if (shader.OpOf(value) != Op::kForeign) continue;
      for (const Value operand : shader.Operands(value)) is_root[operand] = 1;
    }
  }
}

PassResult Inline(PassContext& context) {
  Shader& shader = context.shader();
  if (!shader.FirstFunction() || !shader.NextFunction(shader.FirstFunction())) return false;
  ValueMap<uint8_t> is_root(shader);
  FindRoots(shader, is_root);
  Cloner cloner(shader);
  bool changed = false;

  for (Value function = shader.FirstFunction(); function; function = shader.NextFunction(function)) {
    if (is_root.Get(function) == 0) continue;
    for (Value value = function; value != shader.EndOf(function); value = shader.Next(value)) {
      if (shader.OpOf(value) != Op::kCall) continue;
      if (cloner.copied() > limits::kInlinedInstructions)
        return limits::Exceeded("it would add", limits::kInlinedInstructions, "instructions");
      value = InlineCall(shader, cloner, value);
      changed = true;
    }
  }
  for (Value function = shader.FirstFunction(); function;) {
    const Value next = shader.NextFunction(function);
    if (is_root.Get(function) == 0) {
      shader.RemoveRange(function, next);
      changed = true;
    }
    function = next;
  }
  return changed;
}

constexpr std::string_view kExample = R"(
%out = var output f32 @location(0)
function %twice(%x: f32) -> f32 {
  %sum = fadd f32 %x, %x
  return %sum
}
entry vertex function {
  %y = call f32 %twice(3.0)
  store %out, %y
})";

}  // namespace

constexpr Pass passes::kInline{
    .name = "inline",
    .summary = "Inlines every call, and removes the functions that no entry point needs.",
    .details =
        "A hint against inlining is ignored, as most drivers do, so that later passes can rely on there being no "
        "calls.",
    .example = {.shader = kExample},
    .run = Inline,
};

}  // namespace irpass
