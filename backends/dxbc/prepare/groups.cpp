// What Vulkan does for a workgroup, and Direct3D does not.
#include <irpass/passes/divergence.h>
#include <irpass/passes/workgroup.h>

#include "prepare.h"

namespace irpass::dxbc::backend {
namespace {

constexpr uint32_t kMaxSharedBytes = 32768;

// With loops, since one store of the whole would take an instruction for each row.
void Clear(Builder& b, Layout& layout, Value pointer) {
  Shader& shader = b.shader();
  const Type type = shader.PointeeOf(pointer);
  if (layout.LaneCount(type) == 0) return;
  if (shader.KindOf(type) == TypeKind::kArray) {
    b.For(shader.Int(layout.ElementCount(type)), [&](Value index) { Clear(b, layout, b.Access(pointer, index)); });
  } else if (shader.KindOf(type) == TypeKind::kStruct) {
    for (uint32_t index = 0; index < shader.ElementCount(type); ++index)
      Clear(b, layout, b.Access(pointer, shader.Int(index)));
  } else {
    b.Store(pointer, shader.Zero(type.Signless()));
  }
}

// Each thread takes every `threads`th element.
void ClearTogether(Builder& b, Layout& layout, Value array, Value thread, uint32_t threads) {
  Shader& shader = b.shader();
  const uint32_t count = layout.ElementCount(shader.PointeeOf(array));
  b.For(shader.Int((count + threads - 1) / threads), [&](Value round) {
    const Value index = b.IAdd(b.IMul(round, shader.Int(threads)), thread);
    b.If(b.ULt(index, shader.Int(count)), [&] { Clear(b, layout, b.Access(array, index)); });
  });
}

uint32_t ThreadCount(const Target& target) {
  return target.group_size[0] * target.group_size[1] * target.group_size[2];
}

}  // namespace

void InitializeSharedMemory(Target& target) {
  Shader& shader = target.shader;
  Builder b(shader, shader.Next(target.entry().function));
  Layout layout(shader);
  Value thread;
  uint64_t bytes = 0;
  for (const Value global : shader.Globals()) {
    if (shader.OpOf(global) != Op::kVariable || shader.StorageOf(global) != Storage::kWorkgroup ||
        shader.OperandCount(global) == 0 || !shader.IsConstant(shader.Operand(global, 0)))
      continue;
    target.Limit(bytes += layout.SizeOf(shader.PointeeOf(global), Packing::kTight), kMaxSharedBytes,
                 "bytes of shared memory");
    if (target.error) return;
    if (!thread) thread = b.Load(DeclareBuiltIn(shader, BuiltIn::kLocalInvocationIndex, kI32));
    const bool is_zero = shader.OpOf(shader.Operand(global, 0)) == Op::kZero;
    if (is_zero && shader.KindOf(shader.PointeeOf(global)) == TypeKind::kArray) {
      ClearTogether(b, layout, global, thread, ThreadCount(target));
    } else {
      b.If(b.IEq(thread, shader.Int(0)), [&] { is_zero ? Clear(b, layout, global) : StoreInitialValue(b, global); });
    }
    shader.TruncateOperands(global, 0);
  }
  if (thread) WorkgroupBarrier(b);
}

// Keeping the threads that have left alive is no cure: they could hang in a loop that their exit was there to guard.
void NoteDivergentBarriers(Target& target) {
  if (target.FromDxbc() || ThreadCount(target) == 1 || !target.shader.MayContain(Op::kControlBarrier)) return;
  const Divergence divergence(target.shader);
  for (const Value value : target.shader.Code()) {
    if (target.shader.OpOf(value) != Op::kControlBarrier || divergence.OfFlow(value) < Spread::kSubgroups) continue;
    return target.Notice(
        "a barrier follows a branch or return that may differ between threads; as in Vulkan, the result is undefined "
        "unless all threads of a group go the same way");
  }
}

}  // namespace irpass::dxbc::backend
