#include "lower/raster/position.h"

#include <irpass/ir/fold.h>
#include <irpass/passes/entry_code.h>
#include <irpass/passes/interface_rewrite.h>

namespace irpass {
namespace {

PassResult MoveCaptureToVarying(PassContext& context, Stage stage) {
  Shader& shader = context.shader();
  if (!HasMode(shader, ExecutionMode::kXfb)) return false;
  const Result<std::vector<Interface>> interfaces = FindInterfaces(shader, stage, Storage::kOutput);
  if (!interfaces) return interfaces.error();
  uint32_t free_location = 0;
  for (const Interface& outputs : *interfaces) {
    for (const Slot& slot : outputs.slots)
      free_location = std::max(free_location, slot.location + slot.location_count());
  }
  const auto is_captured = [](const Slot& slot) { return slot.builtin == BuiltIn::kPosition && slot.capture_offset; };
  return RewriteOutputs(context, stage, is_captured, [&](Builder& b, const Interface& outputs) {
    for (const Slot& slot : outputs.slots) {
      Slot varying = slot;
      varying.builtin.reset();
      varying.location = free_location;
      varying.attributes = shader.Without(slot.attributes, Decoration::kBuiltIn);
      Slot uncaptured = slot;
      uncaptured.capture_offset.reset();
      uncaptured.attributes = shader.Without(slot.attributes, Decoration::kOffset);
      const Value position = b.Load(PointerTo(b, slot));
      for (const Slot* output : {&varying, &uncaptured})
        b.Store(RequireTwin(shader, outputs.function, *output), position);
    }
    return Status();
  });
}

}  // namespace

PassResult EditPosition(PassContext& context, const std::function<Result<Value>(Builder& b, Value position)>& edit) {
  const Result<Stage> stage = LastVertexStage(context.view());
  if (!stage) return stage.error();
  PassResult moved = MoveCaptureToVarying(context, *stage);
  if (!moved) return moved;
  const PassResult edited = AtFinalOutputs(context, kVertexStages, [&](Builder& b, const EntryPoint& entry) -> Status {
    if (!FindBuiltIn(b.shader(), entry.function, Storage::kOutput, BuiltIn::kPosition)) return {};
    const Value pointer = RequireBuiltIn(b, entry.function, Storage::kOutput, BuiltIn::kPosition, kF32.WithLanes(4));
    b.SetFlags(Flags::kPrecise);
    const Result<Value> position = edit(b, b.Load(pointer));
    if (!position) return position.error();
    b.Store(pointer, *position);
    return {};
  });
  return edited ? PassResult(*edited || *moved) : edited;
}

}  // namespace irpass
