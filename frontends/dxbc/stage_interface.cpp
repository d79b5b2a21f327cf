#include "stage_interface.h"

namespace irpass::dxbc::frontend {
namespace {

using enum ProgramType;

struct SingleInput {
  OperandType type;
  ProgramType stage;
  BuiltIn builtin;
  Type value_type;
};

constexpr std::array<SingleInput, 13> kSingleInputs = {{
    {OperandType::kThreadId, kCompute, BuiltIn::kGlobalInvocationId, kI32.WithLanes(3)},
    {OperandType::kThreadGroupId, kCompute, BuiltIn::kWorkgroupId, kI32.WithLanes(3)},
    {OperandType::kThreadIdInGroup, kCompute, BuiltIn::kLocalInvocationId, kI32.WithLanes(3)},
    {OperandType::kThreadIdInGroupFlattened, kCompute, BuiltIn::kLocalInvocationIndex, kI32},
    {OperandType::kPrimitiveId, kGeometry, BuiltIn::kPrimitiveId, kI32},
    {OperandType::kPrimitiveId, kHull, BuiltIn::kPrimitiveId, kI32},
    {OperandType::kPrimitiveId, kDomain, BuiltIn::kPrimitiveId, kI32},
    {OperandType::kPrimitiveId, kPixel, BuiltIn::kPrimitiveId, kI32},
    {OperandType::kGsInstanceId, kGeometry, BuiltIn::kInvocationId, kI32},
    {OperandType::kOutputControlPointId, kHull, BuiltIn::kInvocationId, kI32},
    {OperandType::kDomainPoint, kDomain, BuiltIn::kTessCoord, kF32.WithLanes(3)},
    {OperandType::kInputCoverage, kPixel, BuiltIn::kSampleMask, kI32},
    {OperandType::kInnerCoverage, kPixel, BuiltIn::kFullyCoveredEXT, kBool},
}};

// The lanes that a declaration names.
uint32_t DeclaredMask(const Operand& operand) { return operand.mask != 0 ? operand.mask : 0xF; }

}  // namespace

StageInterface::StageInterface(Context& context, Registers& registers, const Signatures& signatures)
    : c_(context),
      registers_(registers),
      inputs_(c_, signatures.input, SignatureKind::kInput),
      outputs_(c_, signatures.output, SignatureKind::kOutput),
      patch_constants_(c_, signatures.patch_constant, SignatureKind::kPatchConstant,
                       (c_.Is(kHull) ? outputs_ : inputs_).location_stop()) {}

void StageInterface::FailNotInSignature(const char* what, uint32_t number) {
  c_.Fail(std::string(what) + " register " + std::to_string(number) + " is declared, but is not in the signature");
}

Value StageInterface::BuiltInVariable(BuiltIn builtin, Storage storage, Type type) {
  for (const Value variable : builtins_) {
    if (c_.shader.Find(variable, Decoration::kBuiltIn) == Raw(builtin) && c_.shader.StorageOf(variable) == storage) {
      return variable;
    }
  }
  const std::array<Attribute, 2> attributes = {{{Decoration::kBuiltIn, Raw(builtin)}, {Decoration::kFlat}}};
  const bool is_flat = c_.Is(kPixel) && storage == Storage::kInput && type.IsInt();
  if (builtin == BuiltIn::kSampleMask) type = c_.shader.ArrayType(type, 1);
  return builtins_.emplace_back(
      c_.Declare(storage, type, NameOf(builtin), std::span(attributes).first(is_flat ? 2 : 1)));
}

Value StageInterface::LoadBuiltIn(BuiltIn builtin, Type type) {
  const Value variable = BuiltInVariable(builtin, Storage::kInput, type);
  return c_.b.Load(builtin == BuiltIn::kSampleMask ? c_.b.Access(variable, c_.shader.Int(0)) : variable);
}

void StageInterface::LoadSingle(OperandType type) {
  const auto input =
      std::ranges::find_if(kSingleInputs, [&](const SingleInput& it) { return it.type == type && c_.Is(it.stage); });
  if (input == kSingleInputs.end()) {
    c_.Fail("the stage has no such input");
    return;
  }
  Value value = LoadBuiltIn(input->builtin, input->value_type);
  if (type == OperandType::kInnerCoverage) value = c_.b.Select(value, c_.shader.Int(1), c_.shader.Int(0));
  // A scalar is in every lane.
  const LaneList lanes =
      input->value_type.IsScalar() ? LaneList{{value}, {value}, {value}, {value}} : LaneList(value, input->value_type);
  registers_.Set(SingleRegister(type), FirstLanes(lanes.size()), lanes);
}

void StageInterface::LoadElement(Port& port, Port::Element& element, uint32_t first_register) {
  Builder& b = c_.b;
  LaneList lanes = port.Load(element, {});
  if (element.builtin == BuiltIn::kVertexIndex || element.builtin == BuiltIn::kInstanceIndex) {
    const BuiltIn base = element.builtin == BuiltIn::kVertexIndex ? BuiltIn::kBaseVertex : BuiltIn::kBaseInstance;
    lanes[0] = {b.ISub(lanes[0].value, LoadBuiltIn(base, kI32))};
  }
  if (element.builtin == BuiltIn::kFragCoord && HasLane(element.mask(), 3)) {
    Lane& w = lanes[lanes.size() - 1];
    w = {c_.Emit(Flags::kKeepSpecials, Op::kFDiv, kF32, {c_.shader.Float(kF32, 1), b.Extract(w.value, 3)})};
  }
  registers_.Set(first_register + element.source.register_index, element.mask(), lanes);
}

void StageInterface::DeclareInput(const Operand& operand, Interpolation interpolation) {
  switch (operand.type) {
    case OperandType::kInput:
    case OperandType::kInputControlPoint:
    case OperandType::kPatchConstant:
      break;
    case OperandType::kOutputControlPoint:
    case OperandType::kForkInstanceId:
    case OperandType::kJoinInstanceId:
    case OperandType::kCycleCounter:
      return;
    default:
      return LoadSingle(operand.type);
  }
  const bool is_patch = operand.type == OperandType::kPatchConstant;
  if (is_patch && c_.Is(kHull)) return;
  const bool is_arrayed = !is_patch && !c_.Is(kVertex) && !c_.Is(kPixel);
  const uint32_t number = operand.values[is_arrayed ? 1 : 0];
  Port& port = is_patch ? patch_constants_ : inputs_;
  bool found = false;
  for (Port::Element& element : port.elements()) {
    if (element.source.register_index != number || (element.mask() & DeclaredMask(operand)) == 0) continue;
    found = true;
    element.interpolation = interpolation;
    if (!is_arrayed) LoadElement(port, element, is_patch ? kFirstPatchConstant : kFirstInput);
  }
  if (!found) FailNotInSignature("input", number);
}

void StageInterface::DeclareSingleOutput(OperandType type) {
  if (!c_.Is(kPixel)) {
    c_.Fail("the stage has no such output");
    return;
  }
  Value variable;
  if (type == OperandType::kOutputCoverage) {
    variable = BuiltInVariable(BuiltIn::kSampleMask, Storage::kOutput, kI32);
  } else if (type == OperandType::kOutputStencilRef) {
    variable = BuiltInVariable(BuiltIn::kFragStencilRefEXT, Storage::kOutput, kI32);
    c_.SetMode(ExecutionMode::kStencilRefReplacingEXT);
  } else {
    variable = BuiltInVariable(BuiltIn::kFragDepth, Storage::kOutput, kF32);
    c_.SetMode(ExecutionMode::kDepthReplacing);
    if (type == OperandType::kOutputDepthGreaterEqual) c_.SetMode(ExecutionMode::kDepthGreater);
    if (type == OperandType::kOutputDepthLessEqual) c_.SetMode(ExecutionMode::kDepthLess);
  }
  if (std::ranges::count(single_outputs_, type, &SingleOutput::type) == 0) single_outputs_.push_back({type, variable});
}

void StageInterface::DeclareOutput(const Operand& operand) {
  if (operand.type != OperandType::kOutput) {
    if (IsSingleOutput(operand.type)) return DeclareSingleOutput(operand.type);
    c_.Fail("the declared register is not an output");
    return;
  }
  bool found = false;
  for (Port::Element& element : (first_output_ == kFirstOutput ? outputs_ : patch_constants_).elements()) {
    if (element.source.register_index != operand.values[0] || (element.mask() & DeclaredMask(operand)) == 0) continue;
    found = element.is_declared = true;
    // Direct3D's points are one pixel wide, and Vulkan's have no size unless the shader gives one.
    if (element.builtin == BuiltIn::kPosition && c_.Is(kVertex) && !point_size_) {
      point_size_ = BuiltInVariable(BuiltIn::kPointSize, Storage::kOutput, kF32);
    }
  }
  if (!found) FailNotInSignature("output", operand.values[0]);
}

RegisterLanes StageInterface::Interpolate(uint32_t number, uint32_t mask, Op op, Value where) {
  RegisterLanes lanes = registers_.Get(kFirstInput + number);
  for (Port::Element& element : inputs_.elements()) {
    if (element.source.register_index != number || (element.mask() & mask) == 0) continue;
    if (element.builtin || element.interpolation == Interpolation::kConstant) continue;
    const std::array operands = {inputs_.VariableOf(element), where};
    const Type type = c_.shader.PointeeOf(operands[0]);
    if (!type.IsFloat()) continue;
    const Value value = c_.b.Emit(op, type, Values(operands).first(where ? 2 : 1));
    std::ranges::copy(LaneList(value, type), lanes.begin() + element.first_lane);
  }
  return lanes;
}

LaneList StageInterface::LanesOf(const Port::Element& element, uint32_t first_register) const {
  const RegisterLanes all = registers_.Get(first_register + element.source.register_index);
  LaneList lanes;
  for (uint32_t lane = 0; lane < element.lane_count; ++lane) lanes.Add(all[element.first_lane + lane]);
  return lanes;
}

void StageInterface::StoreOutputs(uint32_t stream, Value vertex) {
  c_.Spend(kInstructionWork * outputs_.elements().size() / 4);
  for (Port::Element& element : outputs_.elements()) {
    if (element.is_declared && element.source.stream == stream) {
      outputs_.Store(element, vertex, LanesOf(element, kFirstOutput), registers_);
    }
  }
  if (point_size_) c_.b.Store(point_size_, c_.shader.Float(kF32, 1));
  for (const auto [type, variable] : single_outputs_) {
    const Value pointer = type == OperandType::kOutputCoverage ? c_.b.Access(variable, c_.shader.Int(0)) : variable;
    const Lane lane = registers_.Get(SingleRegister(type))[0];
    c_.b.Store(pointer, registers_.Gather({lane}, KindOf(c_.shader.PointeeOf(pointer))));
  }
}

void StageInterface::StorePatchConstants() {
  for (Port::Element& element : patch_constants_.elements()) {
    if (!element.is_declared) continue;
    LaneList lanes = LanesOf(element, kFirstPatchConstant);
    if (element.builtin && max_factor_) {
      // Not `nmin`, since a NaN must go on to cull the patch.
      const Value factor = registers_.Gather({lanes[0]}, Kind::kFloat);
      const Value limit = c_.shader.Constant(kF32, *max_factor_);
      lanes[0] = {c_.b.Select(c_.Emit(Flags::kKeepSpecials, Op::kFGt, kBool, {factor, limit}), limit, factor)};
    }
    patch_constants_.Store(element, {}, lanes, registers_);
  }
}

void StageInterface::PassControlPointThrough(Value vertex) {
  for (Port::Element& element : outputs_.elements()) {
    const uint32_t number = element.source.register_index;
    const RegisterLanes all = inputs_.Load(number, element.mask(), vertex);
    registers_.Set(kFirstOutput + number, 0xF, {all[0], all[1], all[2], all[3]});
    outputs_.Store(element, vertex, LanesOf(element, kFirstOutput), registers_);
  }
}

void StageInterface::Finish() {
  for (Port::Element& element : outputs_.elements()) {
    if (!c_.Is(kPixel) || element.is_declared) outputs_.VariableOf(element);
  }
  if (!c_.Is(kHull)) return;
  for (Port::Element& element : patch_constants_.elements()) patch_constants_.VariableOf(element);
}

}  // namespace irpass::dxbc::frontend
