// In Vulkan every invocation of one program writes its own control point and any of the patch's outputs. Direct3D has
// a program for each. The first is the original without its stores to the patch. The second runs the original once for
// each invocation, without its stores to control points, and reads those from the first.
#include <irpass/ir/builder.h>
#include <irpass/passes/alias.h>

#include "prepare.h"

namespace irpass::dxbc::backend {
namespace {

bool IsInvocationId(const Shader& shader, Value value) {
  return shader.OpOf(value) == Op::kLoad &&
         shader.Find(RootOf(shader, shader.Operand(value, 0)), Decoration::kBuiltIn) == Raw(BuiltIn::kInvocationId);
}

// A hint that means nothing on an output, and survives inlining. Such a load is a fault only if it turns out to be
// needed.
constexpr MemoryAccess kEarlyMark = MemoryAccess::kNontemporal;

enum class Written : uint8_t { kOwnMemory, kControlPoint, kPatch, kResource };

Written KindOfTarget(const Shader& shader, Value pointer) {
  const Value root = RootOf(shader, pointer);
  const Storage storage = shader.StorageOf(root);
  if (storage == Storage::kOutput)
    return IsPerVertex(shader, Stage::kTessellationControl, root) ? Written::kControlPoint : Written::kPatch;
  return storage == Storage::kStorageBuffer ? Written::kResource : Written::kOwnMemory;
}

bool Loads(const Shader& shader, Value value, Written kind) {
  return shader.OpOf(value) == Op::kLoad && KindOfTarget(shader, shader.Operand(value, 0)) == kind;
}

// The binding of the buffer or image that an instruction accesses. All that are declared `aliased` count as one.
uint64_t MemoryOf(const Shader& shader, Value value) {
  const Value operand = shader.Operand(value, 0);
  const Value root = RootOf(shader, shader.OpOf(operand) == Op::kLoad ? shader.Operand(operand, 0) : operand);
  if (shader.Find(root, Decoration::kAliased)) return UINT64_MAX;
  return (uint64_t{shader.Find(root, Decoration::kDescriptorSet).value_or(0)} << 32) |
         shader.Find(root, Decoration::kBinding).value_or(0);
}

void ExtractControlPointPhase(Target& target, Shader& shader) {
  llvm::SmallVector<uint64_t, 4> written;
  for (const Value value : shader.Code()) {
    const Op op = shader.OpOf(value);
    const Written kind = op == Op::kStore ? KindOfTarget(shader, shader.Operand(value, 0)) : Written::kOwnMemory;
    const bool writes_resource = kind == Written::kResource || op == Op::kImageWrite;
    if (writes_resource && std::ranges::count(written, MemoryOf(shader, value)) == 0)
      written.push_back(MemoryOf(shader, value));
    if (kind == Written::kPatch || writes_resource || op == Op::kControlBarrier) shader.Remove(value);
  }
  Tidy(target, shader);
  if (target.error) return;
  for (const Value value : shader.Code()) {
    // Those writes are left to the later phase.
    const bool reads_resource = Loads(shader, value, Written::kResource) || shader.OpOf(value) == Op::kImageRead;
    if (reads_resource && std::ranges::count(written, MemoryOf(shader, value)) != 0)
      return target.Fail("in DXBC a control point cannot depend on a buffer or image that the shader writes");
    const bool picks_vertex = shader.OpOf(value) == Op::kAccess && shader.OperandCount(value) > 1 &&
                              shader.OpOf(shader.Operand(value, 0)) == Op::kVariable &&
                              KindOfTarget(shader, value) == Written::kControlPoint;
    const bool picks_another =
        picks_vertex && target.output_control_points != 1 && !IsInvocationId(shader, shader.Operand(value, 1));
    if (Loads(shader, value, Written::kPatch) || picks_another)
      return target.Fail("in DXBC a control point cannot depend on what other invocations write");
    if (picks_vertex) shader.SetOperand(value, 1, shader.Int(0));
  }
}

void ExtractPatchPhase(Target& target, Shader& shader) {
  const Value original = shader.entry_points()[0].function;
  Builder b(shader);
  const Value invocation = b.AddParam(original, kI32);
  // Each invocation has private variables of its own.
  b.MoveAfter(invocation);
  for (const Value global : shader.Globals()) {
    if (shader.OpOf(global) == Op::kVariable && shader.StorageOf(global) == Storage::kPrivate)
      StoreInitialValue(b, global);
  }
  // The control points hold their final values by now, which is wrong for a load that some store follows.
  ValueMap<uint8_t> is_overwritten(shader);
  bool has_barrier = false;
  for (Value value = shader.Previous(shader.EndOf(original)); value != original;) {
    const Value previous = shader.Previous(value);
    const Op op = shader.OpOf(value);
    if (op == Op::kStore && KindOfTarget(shader, shader.Operand(value, 0)) == Written::kControlPoint) {
      is_overwritten[RootOf(shader, shader.Operand(value, 0))] = 1;
      shader.Remove(value);
    } else if (Loads(shader, value, Written::kControlPoint) &&
               is_overwritten[RootOf(shader, shader.Operand(value, 0))] != 0) {
      shader.SetImmediate(value, Raw(kEarlyMark));
    } else if (op == Op::kControlBarrier) {
      has_barrier = true;
      shader.Remove(value);
    } else if (IsInvocationId(shader, value)) {
      shader.Replace(value, invocation);
    }
    value = previous;
  }
  shader.entry_points()[0].function = b.OpenFunction(kVoid);
  for (uint32_t index = 0; index < target.output_control_points; ++index) b.Call(original, shader.Int(index));
  b.Return();
  Tidy(target, shader);
  if (target.error) return;
  for (const Value value : shader.Code()) {
    const bool is_early =
        Loads(shader, value, Written::kControlPoint) && Has(shader.ImmediateOf<MemoryAccess>(value), kEarlyMark);
    if (is_early || (has_barrier && Loads(shader, value, Written::kPatch))) {
      return target.Fail(
          "in DXBC the patch's outputs can depend only on the control points' final values, and not on other "
          "invocations");
    }
  }
}

}  // namespace

void ExtractPhase(Target& target, Shader& shader, Phase phase) {
  for (const Value value : shader.Code()) {
    if (shader.Is(value, Traits::kIsAtomic))
      return target.Fail("an atomic in a tessellation control shader would run in both phases of a hull shader");
    if (IsInvocationId(shader, value) && shader.TypeOf(value) != kI32)
      return target.Fail("the built-in invocation_id must be a 32-bit integer");
  }
  phase == Phase::kControlPoint ? ExtractControlPointPhase(target, shader) : ExtractPatchPhase(target, shader);
}

}  // namespace irpass::dxbc::backend
