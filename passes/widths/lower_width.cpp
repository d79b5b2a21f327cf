#include <irpass/passes/access_path.h>
#include <irpass/passes/widths.h>
#include <llvm/ADT/SmallVector.h>

#include "retyper.h"
#include "words.h"

#include <algorithm>

namespace irpass {
namespace widths {
namespace {

bool HasLayout(const Shader& shader, Value variable) {
  const Storage storage = shader.StorageOf(variable);
  const Type type = shader.PointeeOf(variable);
  if (storage == Storage::kWorkgroup)
    return type.IsDescribed() && shader.Find(shader.Describe(type).attributes, Decoration::kBlock);
  return storage == Storage::kUniform || storage == Storage::kStorageBuffer || storage == Storage::kPushConstant;
}

// Moves the arms into a new switch on an i32, and notes which labels took the place of which.
void SwitchOnWord(Shader& shader, Value old, ValueMap<Value>& labels) {
  Builder b(shader, old);
  const Value selector = shader.Operand(old, 0);
  // A wide selector is mapped to the number of its case value, from 1.
  const bool is_wide = shader.TypeOf(selector).bits() > 32;
  Value word = is_wide ? shader.Int(0) : AsWord(b, selector);
  const Value opener = b.OpenSwitch(word, shader.ImmediateOf<Hints>(old));
  b.MoveBefore(opener);
  uint32_t number = 0;
  Value last = opener;
  for (Value marker = shader.NextMarker(old); marker != shader.EndOf(old); marker = shader.NextMarker(marker)) {
    llvm::SmallVector<Value, 4> values(shader.CaseValues(marker).begin(), shader.CaseValues(marker).end());
    for (Value& value : values) {
      const Value label = is_wide ? shader.Int(++number) : AsWord(b, value);
      if (is_wide) word = b.Select(b.IEq(selector, value), label, word);
      value = label;
    }
    labels[marker] = last = shader.InsertCase(last, values);
    shader.MoveRange(shader.Next(marker), shader.NextMarker(marker), shader.NextMarker(last));
  }
  shader.SetOperand(opener, 0, word);
  labels[shader.EndOf(old)] = shader.EndOf(opener);
  shader.RemoveRange(old, shader.Next(shader.EndOf(old)));
}

void SwitchOnWords(Shader& shader, ScalarSet scalars) {
  std::vector<Value> switches;
  for (const Value value : shader.Code()) {
    if (shader.OpOf(value) == Op::kSwitch && scalars.Contains(shader.TypeOf(shader.Operand(value, 0))))
      switches.push_back(value);
  }
  if (switches.empty()) return;
  ValueMap<Value> labels(shader);
  for (const Value old : switches) SwitchOnWord(shader, old, labels);
  for (const Value value : shader.Code()) {
    if (shader.OpOf(value) == Op::kJump && labels.Get(shader.Target(value)))
      shader.SetTarget(value, labels.Get(shader.Target(value)));
  }
}

// What remains of bitcasts are those that change only the sign, and those between i64 and its two words.
Value ReduceBitcast(Builder& b, Value value, ScalarSet scalars) {
  const Shader& shader = b.shader();
  const Type to = shader.TypeOf(value);
  const Type from = shader.TypeOf(shader.Operand(value, 0));
  const bool is_affected = (scalars.Contains(from) || scalars.Contains(to)) && from.Signless() != to.Signless();
  return is_affected ? BitcastThroughWords(b, shader.Operand(value, 0), to) : Value();
}

bool Uses(const Shader& shader, ScalarSet scalars) {
  ScalarFinder holds(shader, scalars);
  for (const Shader::InstructionRange& range : {shader.Globals(), shader.Code()}) {
    for (const Value value : range) {
      const Type type = shader.TypeOf(value);
      if (holds(shader.KindOf(type) == TypeKind::kPointer ? shader.PointeeOf(value) : type)) return true;
    }
  }
  return false;
}

void UndeclareUnused(Shader& shader, ScalarSet lowered) {
  using enum Capability;
  if (!Uses(shader, {kI8})) {
    Undeclare(shader, {kStorageBuffer8BitAccess, kUniformAndStorageBuffer8BitAccess, kStoragePushConstant8},
              "SPV_KHR_8bit_storage");
  }
  if (!Uses(shader, {kI16, kF16})) {
    Undeclare(
        shader,
        {kStorageBuffer16BitAccess, kUniformAndStorageBuffer16BitAccess, kStoragePushConstant16, kStorageInputOutput16},
        "SPV_KHR_16bit_storage");
  }
  if (lowered.Contains(kI64)) Undeclare(shader, {kInt64Atomics});
  for (EntryPoint& entry : shader.entry_points()) {
    std::erase_if(entry.modes, [&](const Mode& mode) {
      const uint32_t subject = mode.arguments[0];
      if (mode.kind == ExecutionMode::kFPFastMathDefault) return lowered.Contains(shader.NamedType(Value(subject)));
      return mode.kind >= ExecutionMode::kDenormPreserve && mode.kind <= ExecutionMode::kRoundingModeRTZ &&
             (subject == 16 || subject == 64) && lowered.Contains(kF32.WithBits(subject));
    });
  }
}

}  // namespace
}  // namespace widths

PassResult LowerWidth(PassContext& context, const WidthLowering& lowering) {
  const ScalarSet scalars = lowering.scalars();
  if (!ScalarSet::MaybeIn(context.view()).Intersects(scalars)) return false;
  Shader& shader = context.shader();
  ScalarFinder holds(shader, scalars);
  PassResult packed = PackIntoWords(context, [&](Value variable) {
    return widths::HasLayout(shader, variable) && holds(shader.PointeeOf(variable));
  });
  if (!packed) return packed;
  widths::SwitchOnWords(shader, scalars);
  const bool prepared = ForEachInstruction(shader, [&](Builder& b, Value value) {
    const Value simpler =
        shader.OpOf(value) == Op::kBitcast ? widths::ReduceBitcast(b, value, scalars) : lowering.Prepare(b, value);
    if (simpler) shader.Replace(value, simpler);
    return static_cast<bool>(simpler);
  });
  PassResult retyped = widths::Retype(shader, lowering);
  if (!retyped || !(*packed || prepared || *retyped)) return retyped;
  widths::UndeclareUnused(shader, scalars);
  return true;
}

}  // namespace irpass
