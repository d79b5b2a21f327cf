#include "interface_declarations.h"

#include <bit>

namespace irpass::dxbc::backend {
namespace {

using enum ProgramType;

SystemName SystemNameOf(const SignatureElement& element) {
  const auto after = [&](SystemName first) { return static_cast<SystemName>(Raw(first) + element.semantic_index); };
  // clang-format off
  switch (element.system_value) {
    case SystemValue::kQuadEdgeFactor: return after(SystemName::kQuadU0EdgeFactor);
    case SystemValue::kQuadInsideFactor: return after(SystemName::kQuadUInsideFactor);
    case SystemValue::kTriEdgeFactor: return after(SystemName::kTriUEdgeFactor);
    case SystemValue::kTriInsideFactor: return SystemName::kTriInsideFactor;
    case SystemValue::kLineDetailFactor: return SystemName::kLineDetailFactor;
    case SystemValue::kLineDensityFactor: return SystemName::kLineDensityFactor;
    default: return element.system_value <= SystemValue::kSampleIndex ? static_cast<SystemName>(element.system_value) : SystemName::kNone;
  }
  // clang-format on
}

bool IsGenerated(SystemName name) { return name >= SystemName::kVertexId && name <= SystemName::kSampleIndex; }

// The plain declaration is followed by those for generated and for interpreted values.
void DeclareElement(TokenWriter& out, Opcode plain, uint32_t controls, const Operand& operand, SystemName name) {
  if (name == SystemName::kNone) return out.Declare(plain, controls, operand);
  out.Declare(static_cast<Opcode>(Raw(plain) + (IsGenerated(name) ? 1 : 2)), controls, operand, {Raw(name)});
}

Operand RegisterOperand(OperandType type, const SignatureElement& element, uint32_t mask) {
  return {.type = type,
          .selection = Selection::kMask,
          .mask = static_cast<uint8_t>(mask),
          .precision = element.precision,
          .index_count = 1,
          .values = {element.register_index}};
}

bool IsSingleOutput(OperandType type) {
  using enum OperandType;
  return type == kOutputDepth || type == kOutputCoverage || type == kOutputDepthGreaterEqual ||
         type == kOutputDepthLessEqual || type == kOutputStencilRef;
}

}  // namespace

void InterfaceDeclarations::Note(const Place& place, uint32_t component) {
  const uint32_t number = place.index_count != 0 ? place.indices[place.index_count - 1] % 32 : 0;
  const auto bit = static_cast<uint8_t>(1U << component);
  switch (place.type) {
    case OperandType::kInput:
    case OperandType::kInputControlPoint:
      inputs_[number] |= bit;
      return;
    case OperandType::kOutputControlPoint:
      output_points_[number] |= bit;
      return;
    case OperandType::kPatchConstant:
      patch_inputs_[number] |= bit;
      return;
    case OperandType::kOutput:
      outputs_[place.owner][number] |= bit;
      streams_ |= 1U << place.owner;
      return;
    case OperandType::kStream:
      streams_ |= 1U << number;
      return;
    default:
      if (place.index_count == 0 && place.type != OperandType::kRasterizer) singles_[Raw(place.type)] |= bit;
  }
}

llvm::SmallVector<Element*, 16> InterfaceDeclarations::InOrder(SignatureKind kind) {
  llvm::SmallVector<Element*, 16> ordered;
  for (Element& element : interface_.elements(kind)) {
    if (element.signature.register_index < 32) ordered.push_back(&element);
  }
  std::ranges::sort(ordered, {},
                    [](const Element* it) { return std::tuple(it->signature.register_index, it->signature.mask, it); });
  return ordered;
}

void InterfaceDeclarations::DeclareInput(TokenWriter& out, OperandType type, Element& element, uint32_t mask) {
  mask &= element.signature.mask;
  if (mask == 0) return;
  if (type != OperandType::kOutputControlPoint) element.used |= mask;
  Operand operand = RegisterOperand(type, element.signature, mask);
  const bool has_vertices = type != OperandType::kPatchConstant && target_.input_vertices != 0;
  if (has_vertices) {
    operand.index_count = 2;
    operand.values = {type == OperandType::kOutputControlPoint ? target_.output_control_points : target_.input_vertices,
                      element.signature.register_index};
  }
  const SystemName name = has_vertices && !target_.Is(kGeometry) ? SystemName::kNone : SystemNameOf(element.signature);
  if (!target_.Is(kPixel)) return DeclareElement(out, Opcode::kDclInput, 0, operand, name);
  if (name == SystemName::kSampleIndex || element.interpolation >= Interpolation::kLinearSample)
    target_.NeedModel({4, 1}, "shading each sample");
  DeclareElement(out, Opcode::kDclInputPs, ModeControl(element.interpolation), operand, name);
}

void InterfaceDeclarations::DeclareSingles(TokenWriter& out, bool outputs) {
  using enum OperandType;
  for (uint32_t number = 0; number < kOperandTypeCount; ++number) {
    const auto type = static_cast<OperandType>(number);
    if (singles_[number] == 0 || IsSingleOutput(type) != outputs) continue;
    Operand operand{.type = type, .mask = singles_[number]};
    if (type == kThreadId || type == kThreadGroupId || type == kThreadIdInGroup || type == kDomainPoint)
      operand.selection = Selection::kMask;
    if ((outputs && type != kOutputCoverage) || type == kInputCoverage || type == kInnerCoverage)
      operand.selection = Selection::kScalar;
    if (type == kOutputCoverage) target_.NeedModel({4, 1}, "writing the sample mask");
    if (type == kInputCoverage || type >= kOutputStencilRef)
      target_.NeedModel({5, 0}, "reading coverage or writing the stencil reference");
    if (type == kOutputStencilRef) target_.features |= Features::kStencilRef;
    if (type == kInnerCoverage) target_.features |= Features::kInnerCoverage;
    for (Element& element : interface_.elements(SignatureKind::kOutput))
      element.used |= element.own_type == type ? 1 : 0;
    out.Declare(outputs ? Opcode::kDclOutput : Opcode::kDclInput, 0, operand);
  }
}

void InterfaceDeclarations::DeclareInputs(TokenWriter& out) {
  if (!target_.Is(kPixel) && !target_.Is(kGeometry)) DeclareSingles(out, false);
  const bool has_points = target_.Is(kDomain) || phase_ == Phase::kPatchConstant;
  for (Element* element : InOrder(SignatureKind::kInput)) {
    DeclareInput(out, has_points ? OperandType::kInputControlPoint : OperandType::kInput, *element,
                 inputs_[element->signature.register_index]);
  }
  for (Element* element : InOrder(SignatureKind::kOutput)) {
    DeclareInput(out, OperandType::kOutputControlPoint, *element, output_points_[element->signature.register_index]);
  }
  for (Element* element : InOrder(SignatureKind::kPatchConstant)) {
    DeclareInput(out, OperandType::kPatchConstant, *element, patch_inputs_[element->signature.register_index]);
  }
  if (target_.Is(kPixel) || target_.Is(kGeometry)) DeclareSingles(out, false);
}

void InterfaceDeclarations::DeclareOutput(TokenWriter& out, Element& element) {
  const SignatureElement& signature = element.signature;
  const uint32_t written = outputs_[signature.stream % 4][signature.register_index] & signature.mask;
  if (written == 0 && !element.is_required) return;
  element.used = target_.FromDxbc() ? written : signature.mask;
  const SystemName name =
      phase_ == Phase::kControlPoint || target_.Is(kPixel) ? SystemName::kNone : SystemNameOf(signature);
  const bool picks_layer = name == SystemName::kRenderTargetArrayIndex || name == SystemName::kViewportArrayIndex;
  if (picks_layer && !target_.Is(kGeometry)) target_.features |= Features::kViewportAndLayerFromAnyStage;
  DeclareElement(out, Opcode::kDclOutput, 0, RegisterOperand(OperandType::kOutput, signature, element.used), name);
}

void InterfaceDeclarations::DeclareOutputs(TokenWriter& out) {
  const llvm::SmallVector<Element*, 16> elements = InOrder(OutputKind());
  for (const Element* element : elements) streams_ |= 1U << (element->signature.stream % 4);
  for (uint32_t stream = 0; stream < 4; ++stream) {
    if (((streams_ >> stream) & 1) == 0) continue;
    if (target_.Is(kGeometry)) {
      if (target_.version.major >= 5)
        out.Declare(Opcode::kDclStream, 0, {.type = OperandType::kStream, .index_count = 1, .values = {stream}});
      out.Declare(Opcode::kDclOutputTopology, ModeControl(target_.topology));
    }
    uint32_t scalars = 0;
    for (Element* element : elements) {
      if (element->signature.stream != stream) continue;
      DeclareOutput(out, *element);
      scalars += std::popcount(element->used);
    }
    target_.Limit(uint64_t{scalars} * target_.max_output_vertices, 1024, "scalars from one run of a geometry shader");
  }
  DeclareSingles(out, true);
}

void InterfaceDeclarations::ZeroUnwrittenOutputs(TokenWriter& out) {
  for (const Element* element : InOrder(OutputKind())) {
    const SignatureElement& signature = element->signature;
    const uint32_t unwritten = element->used & ~outputs_[signature.stream % 4][signature.register_index];
    if (unwritten == 0) continue;
    Instruction& move = out.Start();
    move.opcode = Opcode::kMov;
    move.controls = 0;
    move.operands[0] = RegisterOperand(OperandType::kOutput, signature, unwritten);
    move.operands[1] = {.type = OperandType::kImmediate32,
                        .selection = std::has_single_bit(unwritten) ? Selection::kScalar : Selection::kMask};
    out.Add();
  }
}

}  // namespace irpass::dxbc::backend
