// What each stage puts round the program's code.
#include "stages.h"

#include "control_flow.h"

namespace irpass::dxbc::frontend {
namespace {

constexpr SpirvOpcode kBeginInterlock{5364};
constexpr SpirvOpcode kEndInterlock{5365};
constexpr uint32_t kMaxPhaseInstances = 128;

void RequireModes(Context& c) {
  using enum ExecutionMode;
  const auto require = [&](const char* what, std::initializer_list<ExecutionMode> choices) {
    const auto count =
        std::ranges::count_if(choices, [&](ExecutionMode mode) { return c.entry.FindMode(mode) != nullptr; });
    if (count != 1) c.Fail(std::string("the program must declare one ") + what);
  };
  switch (c.version.type) {
    case ProgramType::kPixel:
      return c.SetMode(kOriginUpperLeft);
    case ProgramType::kGeometry:
      require("input primitive",
              {kInputPoints, kInputLines, kTriangles, kInputLinesAdjacency, kInputTrianglesAdjacency});
      // fxc declares none for a shader that emits nothing.
      if (c.entry.FindMode(kOutputLineStrip) == nullptr && c.entry.FindMode(kOutputTriangleStrip) == nullptr) {
        c.SetMode(kOutputPoints);
      }
      require("output topology", {kOutputPoints, kOutputLineStrip, kOutputTriangleStrip});
      if (c.entry.FindMode(kInvocations) == nullptr) c.SetMode(kInvocations, {1});
      return require("maximum vertex count", {kOutputVertices});
    case ProgramType::kHull:
      return require("output control point count", {kOutputVertices});
    case ProgramType::kDomain:
      return require("tessellator domain", {kIsolines, kTriangles, kQuads});
    case ProgramType::kCompute:
      return require("thread group", {kLocalSize});
    default:
      return;
  }
}

void RunPhase(Translator& t, ControlFlow& flow, Decoder code) {
  t.c.Spend(kInstructionWork);
  t.operands.ForgetIndexRanges();
  flow.RunDeclarations(code);
  if (flow.is_reachable() && !t.c.error) flow.RunInPlace(code);
}

// Each invocation computes its control point. Then the first runs every instance of the other phases in turn.
void RunHullShader(Translator& t, ControlFlow& flow) {
  Context& c = t.c;
  const Survey& survey = t.survey();
  const Value invocation = t.interface.LoadBuiltIn(BuiltIn::kInvocationId, kI32);
  std::span<const Survey::Phase> phases = survey.phases;
  if (!phases.empty() && phases[0].opcode == Opcode::kHsControlPointPhase) {
    RunPhase(t, flow, phases[0].code);
    if (c.error || !flow.is_reachable()) return;
    t.interface.StoreOutputs(0, invocation);
    phases = phases.subspan(1);
  } else {
    t.interface.PassControlPointThrough(invocation);
  }
  if (survey.reads_output_control_points) {
    c.b.Emit(Op::kControlBarrier,
             {c.shader.Int(Raw(Scope::kWorkgroup)), c.shader.Int(Raw(Scope::kInvocation)), c.shader.Int(0)});
  }

  t.interface.StartPatchConstants();
  flow.OpenIf(c.b.IEq(invocation, c.shader.Int(0)));
  for (const Survey::Phase& phase : phases) {
    if (phase.opcode == Opcode::kHsControlPointPhase) c.Fail("the control point phase must come first, and only once");
    if (phase.instances > kMaxPhaseInstances) c.Fail("a phase has more than 128 instances");
    for (uint32_t instance = 0; instance < phase.instances && flow.is_reachable() && !c.error; ++instance) {
      const Lane id = Lane::Constant(instance);
      t.registers.Set(SingleRegister(OperandType::kForkInstanceId), 0xF, {id, id, id, id});
      t.registers.Set(SingleRegister(OperandType::kJoinInstanceId), 0xF, {id, id, id, id});
      RunPhase(t, flow, phase.code);
    }
  }
  if (c.error) return;
  if (flow.is_reachable()) t.interface.StorePatchConstants();
  flow.CloseIf();
  c.b.Return();
}

// Vulkan wants the critical section entered and left exactly once, outside any branch.
void RunOrdered(Translator& t, ControlFlow& flow, const Decoder& code) {
  Context& c = t.c;
  const bool is_per_sample = std::ranges::any_of(c.entry.variables, [&](Value variable) {
    return c.shader.Find(variable, Decoration::kSample) ||
           c.shader.Find(variable, Decoration::kBuiltIn) == Raw(BuiltIn::kSampleId);
  });
  c.SetMode(is_per_sample ? ExecutionMode::kSampleInterlockOrderedEXT : ExecutionMode::kPixelInterlockOrderedEXT);
  constexpr Traits kEffects = Traits::kReads | Traits::kWrites | Traits::kConvergent;
  c.b.Emit(Op::kForeign, kVoid, Values(), ForeignOp(kBeginInterlock, kEffects).immediate());
  flow.RunInPlace(code);
  if (c.error || !flow.is_reachable()) return;
  c.b.Emit(Op::kForeign, kVoid, Values(), ForeignOp(kEndInterlock, kEffects).immediate());
  t.interface.StoreOutputs();
  c.b.Return();
}

// Direct3D ends a geometry shader once it has emitted as many vertices as it declares. In Vulkan, more are undefined.
void StopAtLastVertex(Context& c, bool has_effects) {
  Shader& shader = c.shader;
  const uint32_t limit = c.entry.FindMode(ExecutionMode::kOutputVertices)->arguments[0];
  llvm::SmallVector<Value> emits;
  Value loop_end;
  bool may_repeat = false;
  for (const Value value : shader.Code()) {
    if (value == loop_end) loop_end = {};
    if (shader.OpOf(value) == Op::kLoop && !loop_end) loop_end = shader.EndOf(value);
    if (shader.OpOf(value) != Op::kEmitVertex) continue;
    emits.push_back(value);
    may_repeat |= static_cast<bool>(loop_end);
  }
  if (emits.empty() || (!may_repeat && emits.size() + (has_effects ? 1 : 0) <= limit)) return;
  const Value emitted = c.Declare(Storage::kPrivate, kI32, "emitted", {}, shader.Int(0));
  for (const Value emit : emits) {
    c.b.MoveAfter(emit);
    const Value count = c.b.IAdd(c.b.Load(emitted), shader.Int(1));
    c.b.Store(emitted, count);
    c.b.If(c.b.UGe(count, shader.Int(limit)), [&] { c.b.Return(); });
  }
}

bool HasUav(const Shader& shader) {
  return std::ranges::any_of(shader.info().dxbc->bindings, [](const RegisterBinding& binding) {
    return binding.source.register_class == RegisterClass::kUav;
  });
}

}  // namespace

void TranslateProgram(Translator& t, Decoder program) {
  Context& c = t.c;
  ControlFlow flow(t);
  flow.RunDeclarations(program);
  RequireModes(c);
  if (c.options.flush_denormals) c.SetMode(ExecutionMode::kDenormFlushToZero, {32});
  if (c.error) return;
  if (c.Is(ProgramType::kHull)) {
    RunHullShader(t, flow);
  } else if (t.resources.has_ordered_views()) {
    RunOrdered(t, flow, program);
  } else {
    flow.RunToReturn(program);
  }
  if (c.error) return;
  t.registers.Finish();
  t.interface.Finish();
  if (c.Is(ProgramType::kHull) || c.Is(ProgramType::kDomain)) t.interface.inputs().KeepVertexCount();
  t.resources.Finish();
  if (c.Is(ProgramType::kGeometry) && !c.error) StopAtLastVertex(c, HasUav(c.shader));
}

}  // namespace irpass::dxbc::frontend
