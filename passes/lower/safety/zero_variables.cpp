// Games read what they never wrote, and work because the guest had zeros there.
#include <irpass/ir/declare.h>
#include <irpass/ir/uses.h>
#include <irpass/passes/access_path.h>
#include <irpass/passes/builtin.h>
#include <irpass/passes/entry_code.h>
#include <irpass/passes/workgroup.h>

#include <algorithm>

namespace irpass {
namespace {

bool HasZero(const Shader& shader, Type type) {
  return !Has(shader.TraitsOf(type), TypeTraits::kOpaque | TypeTraits::kPointer);
}

bool LacksValue(const Shader& shader, Value value) {
  return shader.OpOf(value) == Op::kVariable && HasZero(shader, shader.PointeeOf(value)) &&
         (shader.OperandCount(value) == 0 || shader.OpOf(shader.Operand(value, 0)) == Op::kUndef);
}

bool Initialize(Shader& shader, Value value, bool outputs) {
  const Storage storage = shader.OpOf(value) == Op::kVariable ? shader.StorageOf(value) : Storage::kInput;
  const bool is_chosen = storage == Storage::kFunction || storage == Storage::kPrivate ||
                         (outputs && storage == Storage::kOutput && shader.Find(value, Decoration::kLocation));
  if (is_chosen && LacksValue(shader, value)) {
    shader.TruncateOperands(value, 0);
    shader.AppendOperand(value, shader.Zero(shader.PointeeOf(value)));
    return true;
  }
  // What promoting a variable has left of it.
  bool changed = false;
  for (uint32_t at = 0; at < shader.OperandCount(value); ++at) {
    const Value operand = shader.Operand(value, at);
    if (shader.OpOf(operand) != Op::kUndef || !HasZero(shader, shader.TypeOf(operand))) continue;
    shader.SetOperand(value, at, shader.Zero(shader.TypeOf(operand)));
    changed = true;
  }
  return changed;
}

// The threads share out the elements of an array. Anything else is the first thread's.
void ClearTogether(Builder& b, Value variable, Value thread, Value threads) {
  Shader& shader = b.shader();
  const Type type = shader.PointeeOf(variable);
  const auto clear = [&](Value pointer) { b.Store(pointer, shader.Zero(shader.PointeeOf(pointer).Signless())); };
  if (shader.KindOf(type) != TypeKind::kArray) {
    b.If(b.IEq(thread, shader.Int(0)), [&] { clear(variable); });
    return;
  }
  const Value length = shader.Describe(type).length;
  const Value count = length ? AsWord(b, shader.Resolve(length)) : shader.Int(shader.ElementCount(type));
  const Value loop = b.OpenLoop();
  const Value index = b.AddParam(loop, kI32, thread);
  b.If(b.UGe(index, count), [&] { b.Break(loop); });
  clear(b.Access(variable, index));
  b.Jump(loop, std::array{b.IAdd(index, threads)});
  b.MoveAfter(shader.EndOf(loop));
}

// With stores, since an initial value needs a feature of the host.
bool ClearSharedMemory(Shader& shader, const EntryPoint& entry) {
  Builder b(shader, shader.Next(entry.function));
  Value thread;
  Value threads;
  for (const GlobalUse& use : GlobalsUsedBy(shader, entry.function)) {
    if (!LacksValue(shader, use.global) || shader.StorageOf(use.global) != Storage::kWorkgroup) continue;
    if (!thread) {
      thread = b.Load(RequireBuiltIn(b, entry.function, Storage::kInput, BuiltIn::kLocalInvocationIndex, kI32));
      threads = ThreadCount(b, entry);
    }
    ClearTogether(b, use.global, thread, threads);
  }
  if (thread) WorkgroupBarrier(b);
  return static_cast<bool>(thread);
}

PassResult ZeroVariables(PassContext& context) {
  Shader& shader = context.shader();
  // Invocations of the other stages share their outputs.
  const bool outputs = context.argument("outputs").integer() != 0 &&
                       std::ranges::all_of(shader.entry_points(), [](const EntryPoint& entry) {
                         return entry.stage == Stage::kFragment || std::ranges::count(kVertexStages, entry.stage) != 0;
                       });
  bool changed = false;
  for (const Shader::InstructionRange& range : {shader.Globals(), shader.Code()}) {
    for (const Value value : range) changed |= Initialize(shader, value, outputs);
  }
  if (context.argument("shared").integer() == 0) return changed;
  for (const EntryPoint& entry : std::vector(shader.entry_points())) changed |= ClearSharedMemory(shader, entry);
  return changed;
}

constexpr std::array kParameters = {
    Parameter{.key = "outputs",
              .description = "Whether outputs that have a location start as zero.",
              .default_value = "true"},
    Parameter{.key = "shared", .description = "Whether a workgroup clears its memory first.", .default_value = "false"},
};

}  // namespace

constexpr Pass passes::kZeroVariables{
    .name = "zero-variables",
    .summary = "Starts each variable that has no initial value as zero, and makes `undef` zero.",
    .details = "Run it before `-O`, which assumes what it likes about a value that was never written.",
    .parameters = kParameters,
    .example = {.arguments = "shared", .shader = R"(%out = var output f32 @location(0)
entry vertex function {
  %sum = var function f32
  %x = load f32 %sum
  store %out, %x
})"},
    .run = ZeroVariables,
};

}  // namespace irpass
