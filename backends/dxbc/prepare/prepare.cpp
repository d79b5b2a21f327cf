#include "prepare.h"

#include <irpass/formats/spirv/grammar.h>
#include <irpass/ir/clone.h>
#include <irpass/ir/control_flow.h>
#include <irpass/passes/alias.h>
#include <irpass/passes/builtin.h>
#include <irpass/passes/entry_code.h>
#include <irpass/passes/interface.h>
#include <irpass/passes/legalize_exits.h>
#include <irpass/passes/run.h>
#include <irpass/passes/specialize.h>
#include <irpass/passes/widen_position.h>
#include <irpass/passes/widths.h>

namespace irpass::dxbc::backend {
namespace {

bool Run(Target& target, Shader& shader, const Pass& pass) {
  const PassResult result = target.error ? PassResult(false) : RunPass(pass, shader);
  if (!result) target.Fail(result.error().message);
  return result && *result;
}

void ChooseEntryPoint(Target& target) {
  constexpr std::array kTypeByStage = {ProgramType::kVertex,   ProgramType::kHull,  ProgramType::kDomain,
                                       ProgramType::kGeometry, ProgramType::kPixel, ProgramType::kCompute};
  std::vector<EntryPoint>& entries = target.shader.entry_points();
  const std::string& name = target.options.entry_point;
  if (!name.empty()) std::erase_if(entries, [&](const EntryPoint& entry) { return entry.name != name; });
  if (entries.empty())
    return target.Fail(name.empty() ? "the shader has no entry point"
                                    : "the shader has no entry point named \"" + name + "\"");
  if (entries.size() > 1)
    return target.Fail("a DXBC container holds one entry point, and the shader has " + std::to_string(entries.size()) +
                       "; choose one by name");
  const Stage stage = entries[0].stage;
  if (Raw(stage) >= kTypeByStage.size()) return target.Fail("DXBC has no " + std::string(NameOf(stage)) + " stage");
  std::erase_if(entries[0].variables, [&](Value variable) { return target.shader.OpOf(variable) != Op::kVariable; });

  const std::optional<DxbcOrigin>& origin = target.shader.info().dxbc;
  const ShaderModel model =
      target.options.model.value_or(origin ? ShaderModel{origin->major, origin->minor} : ShaderModel{});
  if ((model.major != 4 && model.major != 5) || model.minor > 1)
    return target.Fail("the shader model must be 4.0, 4.1, 5.0 or 5.1");
  target.version = {kTypeByStage[Raw(stage)], model.major, model.minor};
}

// DXBC has no specialization constants.
bool FreezeConstants(Target& target) {
  const auto given = [&](uint32_t id) {
    std::optional<double> number;
    for (const SpecializationValue& value : target.options.specialization) {
      if (value.id == id) number = value.number;
    }
    return number;
  };
  const Result<bool> changed = Specialize(target.shader, given, OtherConstants::kTakeDefaults);
  if (!changed) target.Fail(changed.error().message);
  return changed && *changed;
}

// An interlock becomes a property of the views, and non-semantic instructions have no effect to keep.
bool RemoveForeignMarkers(Shader& shader, Resources& resources) {
  return shader.MayContain(Op::kForeign) && ForEachInstruction(shader, [&](Builder& /*b*/, Value value) {
           if (shader.OpOf(value) != Op::kForeign) return false;
           const spirv::Opcode opcode = spirv::FromForeign(ForeignOp(shader.ImmediateOf(value)).opcode);
           const bool is_interlock = opcode == spirv::Opcode::kBeginInvocationInterlockEXT ||
                                     opcode == spirv::Opcode::kEndInvocationInterlockEXT;
           const Value set = opcode == spirv::Opcode::kExtInst && shader.OperandCount(value) != 0
                                 ? shader.Operand(value, 0)
                                 : Value();
           const bool is_remark = shader.OpOf(set) == Op::kImport && shader.StringOf(set).starts_with("NonSemantic.") &&
                                  shader.TypeOf(value).IsVoid();
           resources.is_rasterizer_ordered |= is_interlock;
           if (is_interlock || is_remark) shader.Remove(value);
           return is_interlock || is_remark;
         });
}

// An input attachment is a texture that is read at the pixel's own position.
bool AddressInputAttachments(Shader& shader) {
  Value position;
  return shader.MayContain(Op::kImageRead) && ForEachInstruction(shader, [&](Builder& b, Value value) {
           if (shader.OpOf(value) != Op::kImageRead ||
               shader.Describe(shader.TypeOf(shader.Operand(value, 0))).image.dim != Dim::kSubpassData)
             return false;
           if (!position) position = DeclareBuiltIn(shader, BuiltIn::kFragCoord, kF32.WithLanes(4));
           const Value loaded = b.Load(position);
           shader.SetOperand(value, 1, b.FToS(kI32.WithLanes(2), b.Shuffle(loaded, loaded, {0, 1}, 2)));
           return true;
         });
}

// An output register cannot be read, and fxc indexes no input but by vertex. Such variables get a private copy.
bool ShadowInterface(Target& target, Shader& shader, Phase phase) {
  const EntryPoint& entry = shader.entry_points()[0];
  const auto is_written = [&](Value variable) {
    return shader.StorageOf(variable) == Storage::kOutput &&
           (phase != Phase::kPatchConstant || !IsPerVertex(shader, entry.stage, variable));
  };
  llvm::SmallVector<Value, 4> shadowed;
  ValueMap<uint8_t> is_shadowed(shader, 0);
  for (const Value value : shader.Code()) {
    const Op op = shader.OpOf(value);
    if (op != Op::kAccess && op != Op::kLoad) continue;
    const Value pointer = shader.Operand(value, 0);
    if (shader.StorageOf(pointer) != Storage::kInput && shader.StorageOf(pointer) != Storage::kOutput) continue;
    const Value root = RootOf(shader, pointer);
    if (shader.OpOf(root) != Op::kVariable) continue;
    bool needs_copy = op == Op::kLoad && is_written(root);
    for (uint32_t at = 1; op == Op::kAccess && at < shader.OperandCount(value); ++at) {
      needs_copy |= !shader.IsConstant(shader.Operand(value, at)) &&
                    (at != 1 || pointer != root || !IsPerVertex(shader, entry.stage, root));
    }
    if (needs_copy && std::exchange(is_shadowed[root], 1) == 0) shadowed.push_back(root);
  }
  if (shadowed.empty()) return false;

  const std::vector<Value> exits = FinalOutputPoints(shader, entry.stage, entry.function);
  target.OwnLimit(shadowed.size(), limits::kDxbcResources, "inputs and outputs");
  target.OwnLimit(uint64_t{4} * shadowed.size() * exits.size(), limits::kDxbcOperands, "operands");
  if (target.error) return false;
  for (const Value variable : shadowed) {
    Builder b(shader, shader.Next(entry.function));
    const Value twin = b.Variable(shader.StorageOf(variable), shader.PointeeOf(variable));
    shader.SetAttributes(twin, shader.AttributesOf(variable));
    shader.entry_points()[0].variables.push_back(twin);
    if (!is_written(variable)) b.Store(variable, b.Load(twin));
    for (const Value exit : is_written(variable) ? Values(exits) : Values()) {
      b.MoveBefore(exit);
      b.Store(twin, b.Load(variable));
    }
  }
  MakePrivate(shader, shadowed);
  return true;
}

// DXBC's numbers are 32 bits wide, or f64.
bool LowerWidths(Target& target, Shader& shader) {
  if (!ScalarSet::MaybeIn(shader).Intersects({kI8, kI16, kI64, kF16})) return false;
  // Constants fold more easily at their own width, and dead code need not be lowered.
  Tidy(target, shader);
  bool changed = false;
  for (const Pass* pass : {&passes::kLowerI64, &passes::kLowerF16, &passes::kLowerSmallIntegers})
    changed |= Run(target, shader, *pass);
  return changed;
}

// An output's initial value is a store before anything else.
void StoreInitialOutputs(Shader& shader) {
  const EntryPoint& entry = shader.entry_points()[0];
  for (const Value variable : entry.variables) {
    Builder b(shader, shader.Next(entry.function));
    if (shader.StorageOf(variable) == Storage::kOutput && !IsPerVertex(shader, entry.stage, variable))
      StoreInitialValue(b, variable);
  }
}

// A case that has code may not fall through, so it gets a copy of the next. The last go first.
void DuplicateFallThroughs(Target& target, Shader& shader) {
  if (!shader.MayContain(Op::kCase)) return;
  Cloner cloner(shader);
  for (Value marker = shader.Previous(Shader::kEndOfCode); marker && !target.error; marker = shader.Previous(marker)) {
    if (shader.OpOf(marker) != Op::kCase) continue;
    const Value jump = shader.Previous(marker);
    if (IsJumpTo(shader, jump, marker)) {
      uint32_t index = 0;
      for (const Value param : shader.Params(marker)) cloner.Map(param, shader.Operand(jump, index++));
      cloner.Clone(FirstAfter(shader, marker), shader.NextMarker(marker), jump);
      shader.Remove(jump);
      target.OwnLimit(cloner.copied(), limits::kFallThroughInstructions,
                      "instructions for its cases that fall through");
    }
    for (const Value param : shader.Params(marker)) shader.Replace(param, shader.Operand(param, 0));
  }
}

}  // namespace

void StoreInitialValue(Builder& b, Value variable) {
  Shader& shader = b.shader();
  if (shader.OperandCount(variable) == 0 || !shader.IsConstant(shader.Operand(variable, 0))) return;
  const Value initial = shader.Operand(variable, 0);
  b.Store(variable, shader.WithType(initial, shader.TypeOf(initial).Signless()));
  shader.TruncateOperands(variable, 0);
}

Value DeclareBuiltIn(Shader& shader, BuiltIn builtin, Type type) {
  const Value variable = Builder(shader).Variable(Storage::kInput, type);
  shader.SetAttributes(variable, shader.With({}, {Decoration::kBuiltIn, Raw(builtin)}));
  shader.entry_points()[0].variables.push_back(variable);
  return variable;
}

void Tidy(Target& target, Shader& shader) {
  for (const Pass* pass : {&passes::kPromoteVariables, &passes::kSimplify, &passes::kRemoveDeadCode})
    Run(target, shader, *pass);
}

void PrepareEntryPoint(Target& target) {
  ChooseEntryPoint(target);
  if (target.error) return;
  Shader& shader = target.shader;
  WidenPosition(shader);
  StoreInitialOutputs(shader);
  const bool specialized = FreezeConstants(target);
  // Global `spirv` instructions could keep other entry points' functions alive.
  for (const Value global : shader.Globals()) {
    if (shader.OpOf(global) == Op::kForeign && shader.TypeOf(global).IsVoid()) shader.Remove(global);
  }
  const bool lowered = LowerWidths(target, shader);
  if (Run(target, shader, passes::kPromoteVariables) || specialized || lowered) Tidy(target, shader);
  if (!target.error) ReadModes(target);
  if (target.error || !target.Is(ProgramType::kCompute)) return;
  NoteDivergentBarriers(target);
  InitializeSharedMemory(target);
}

void PrepareCode(Target& target, Shader& shader, Phase phase, Resources& resources) {
  if (target.error) return;
  bool changed = RemoveForeignMarkers(shader, resources);
  changed |= AddressInputAttachments(shader);
  changed |= ShadowInterface(target, shader, phase);
  changed |= target.Is(ProgramType::kPixel) && TrackHelpers(shader);
  changed |= ExpandMath(shader);
  changed |= ExpandDoubles(shader);
  if (changed) Tidy(target, shader);
  if (target.error) return;
  // Tidying may have promoted a variable, whose dynamic indices are then ops to expand.
  if (changed) ExpandMath(shader);
  if (const Result<bool> legal = LegalizeExits(shader, ExitRules::kInnermostOnly); !legal)
    return target.Fail(legal.error().message);
  DuplicateFallThroughs(target, shader);
}

}  // namespace irpass::dxbc::backend
