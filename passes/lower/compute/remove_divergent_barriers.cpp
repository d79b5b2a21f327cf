// Some guests count the threads that have left as having arrived. A host may wait for them for ever.
#include <irpass/passes/builtin.h>
#include <irpass/passes/divergence.h>

namespace irpass {
namespace {

PassResult RemoveDivergentBarriers(PassContext& context) {
  if (!context.view().MayContain(Op::kControlBarrier)) return false;
  if (PassResult promoted = context.Run(passes::kPromoteVariables); !promoted) return promoted;
  const auto& divergence = context.Get<Divergence>();
  Shader& shader = context.shader();
  return ForEachInstruction(shader, [&](Builder& b, Value value) {
    if (shader.OpOf(value) != Op::kControlBarrier || divergence.OfFlow(value) < Spread::kSubgroups ||
        shader.SplatBits(shader.Operand(value, 0)) != Raw(Scope::kWorkgroup))
      return false;
    const Value semantics = shader.Operand(value, 2);
    if (shader.SplatBits(semantics) != 0U) b.MemoryBarrier(shader.Operand(value, 1), semantics);
    shader.Remove(value);
    return true;
  });
}

}  // namespace

constexpr Pass passes::kRemoveDivergentBarriers{
    .name = "remove-divergent-barriers",
    .summary = "Stops waiting at each workgroup barrier that only some threads may reach.",
    .details =
        "Its ordering of memory stays. A branch on anything that was read from writable memory counts as divergent, so "
        "use this only on shaders that hang without it.",
    .changes_results = true,
    .example = {.shader = R"(%index = var input i32 @builtin(local_invocation_index)
entry compute local_size(64, 1, 1) function {
  %i = load i32 %index
  %idle = uge bool %i, 48
  if %idle { return }
  control_barrier 2, 2, 264
})"},
    .run = RemoveDivergentBarriers,
};

}  // namespace irpass
