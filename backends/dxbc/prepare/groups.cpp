// What Vulkan does for a workgroup, and Direct3D does not.
#include <irpass/passes/alias.h>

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

// Follows in one walk what depends on a thread's ID, and so misses what reaches a loop only from an earlier round.
class Divergence {
 public:
  explicit Divergence(Shader& shader) : shader_(shader), varies_(shader), depths_(shader) {}

  bool ReachesBarrier() {
    for (const Value value : shader_.Code()) {
      const Op op = shader_.OpOf(value);
      if (op == Op::kControlBarrier && parted_at_ != kTogether) return true;
      bool varies = varies_.Get(value) != 0 || (op == Op::kLoad && IsThreadId(shader_.Operand(value, 0)));
      for (const Value operand : shader_.Operands(value)) varies |= varies_.Get(operand) != 0;
      varies_[value] = varies ? 1 : 0;
      FollowFlow(value, varies);
    }
    return false;
  }

 private:
  static constexpr uint32_t kTogether = ~0U;

  bool IsThreadId(Value pointer) const {
    const std::optional<uint32_t> builtin = shader_.Find(RootOf(shader_, pointer), Decoration::kBuiltIn);
    return builtin == Raw(BuiltIn::kGlobalInvocationId) || builtin == Raw(BuiltIn::kLocalInvocationId) ||
           builtin == Raw(BuiltIn::kLocalInvocationIndex);
  }

  void FollowFlow(Value value, bool varies) {
    const Op op = shader_.OpOf(value);
    if (shader_.Is(value, Traits::kOpens)) {
      if (varies) parted_at_ = std::min(parted_at_, depth_);
      depths_[shader_.EndOf(value)] = depth_++;
    } else if (op == Op::kEnd && parted_at_ == --depth_) {
      parted_at_ = kTogether;
    } else if (op == Op::kReturn && parted_at_ != kTogether) {
      parted_at_ = 0;
    } else if (op == Op::kJump) {
      const Value label = shader_.Target(value);
      if (parted_at_ != kTogether) parted_at_ = std::min(parted_at_, depths_[shader_.EndOf(label)]);
      uint32_t index = 0;
      for (const Value param : shader_.Params(label)) {
        const bool carries_varying = varies_.Get(shader_.Operand(value, index++)) != 0;
        if (carries_varying || parted_at_ != kTogether) varies_[param] = 1;
      }
    }
  }

  Shader& shader_;
  ValueMap<uint8_t> varies_;
  ValueMap<uint32_t> depths_;
  uint32_t depth_ = 0;
  uint32_t parted_at_ = kTogether;  // the depth of the construct at whose end the threads meet again
};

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
  const Value group = thread ? shader.Int(Raw(Scope::kWorkgroup)) : Value();
  constexpr uint32_t kAcquireAndReleaseWorkgroupMemory = 0x108;
  if (thread) b.ControlBarrier(group, group, shader.Int(kAcquireAndReleaseWorkgroupMemory));
}

// Keeping the threads that have left alive is no cure: they could hang in a loop that their exit was there to guard.
void NoteDivergentBarriers(Target& target) {
  if (target.FromDxbc() || ThreadCount(target) == 1 || !target.shader.MayContain(Op::kControlBarrier)) return;
  if (Divergence(target.shader).ReachesBarrier()) {
    target.Notice(
        "a barrier follows a branch or return that depends on the thread's ID; as in Vulkan, the result is "
        "undefined unless all threads of a group go the same way");
  }
}

}  // namespace irpass::dxbc::backend
