// What an instruction or a declaration needs of the shader model, the stage, the phase and SFI0.
#include "rules.h"

namespace irpass::dxbc::validate {
namespace {

using enum Opcode;

// Model 4 gained these with compute shaders, under numbers that are model 5's.
bool IsModel4Extension(Opcode opcode) {
  return opcode == kDclThreadGroup || (opcode >= kDclUavRaw && opcode <= kDclResourceStructured) ||
         (opcode >= kLdRaw && opcode <= kStoreStructured) || opcode == kSync || opcode == kBufInfo ||
         opcode == kAbort || opcode == kDebugBreak;
}

void CheckModel(Check& check, Version version, const Instruction& instruction) {
  const Opcode opcode = instruction.opcode;
  const bool is_cube_array = opcode == kDclResource && instruction.Mode<Dimension>() == Dimension::kTextureCubeArray;
  check.That(version.AtLeast(5, 0) || opcode < kHsDecls || IsModel4Extension(opcode), "it needs shader model 5.0");
  check.That(version.AtLeast(4, 1) || (!is_cube_array && (opcode < kLod || opcode > kSampleInfo)),
             "it needs shader model 4.1");
}

void CheckStage(Check& check, const Declared& declared, Opcode opcode) {
  const bool emits = opcode == kEmit || opcode == kCut || opcode == kEmitThenCut ||
                     (opcode >= kEmitStream && opcode <= kEmitThenCutStream);
  check.That(!emits || declared.Is(ProgramType::kGeometry), "only a geometry shader emits and cuts");
  check.That(opcode < kEvalSnapped || opcode > kEvalCentroid || declared.Is(ProgramType::kPixel),
             "only a pixel shader evaluates inputs");
}

bool IsAvailable(const Declared& declared, OperandType type) {
  using enum OperandType;
  const Opcode phase = declared.phase.opcode;
  switch (type) {
    case kOutputControlPointId:
      return phase == kHsControlPointPhase;
    case kForkInstanceId:
      return phase == kHsForkPhase;
    case kJoinInstanceId:
      return phase == kHsJoinPhase;
    case kOutputControlPoint:
      return phase == kHsForkPhase || phase == kHsJoinPhase;
    case kPatchConstant:
      return phase == kHsJoinPhase || declared.Is(ProgramType::kDomain);
    case kInputControlPoint:
      return declared.Is(ProgramType::kHull) || declared.Is(ProgramType::kDomain);
    case kDomainPoint:
      return declared.Is(ProgramType::kDomain);
    case kGsInstanceId:
      return declared.Is(ProgramType::kGeometry);
    case kInputCoverage:
    case kInnerCoverage:
      return declared.Is(ProgramType::kPixel);
    default:
      if (IsOutput(type) && type != kOutput) return declared.Is(ProgramType::kPixel);
      return (!IsThreadId(type) && type != kThreadGroupId) || declared.Is(ProgramType::kCompute);
  }
}

// The code tells no more of a view's format than its return type.
bool LoadsNormalizedUav(const Declared& declared, const Instruction& instruction) {
  if (instruction.opcode != kLdUavTyped && instruction.opcode != kLdUavTypedS) return false;
  const Binding* view = declared.Find(instruction.operands[instruction.info().operand_count - 1]);
  if (view == nullptr) return false;
  const auto type = static_cast<ReturnType>(Field(view->return_types, 0, 4));
  return type == ReturnType::kUnorm || type == ReturnType::kSnorm;
}

bool PicksLayerEarly(const Declared& declared, const Instruction& instruction) {
  if (instruction.opcode != kDclOutputSiv) return false;
  const SystemName name{instruction.words[0]};
  return (name == SystemName::kRenderTargetArrayIndex || name == SystemName::kViewportArrayIndex) &&
         (declared.Is(ProgramType::kVertex) || declared.Is(ProgramType::kDomain));
}

void CheckFeatureUse(Check& check, const Declared& declared, const Instruction& instruction) {
  const auto needs = [&](bool is_used, Features feature, std::string_view rule) {
    check.That(!is_used || Has(declared.features, feature), rule);
  };
  const Opcode opcode = instruction.opcode;
  const auto declares = [&](OperandType type) {
    return opcode >= kDclInput && opcode <= kDclOutputSiv && instruction.operands[0].type == type;
  };
  if (opcode >= kDDiv && opcode <= kUToD) {
    needs(opcode == kMsad, Features::kShaderExtensions, "msad must be declared in SFI0");
    needs(opcode != kMsad, Features::kDoubleExtensions, "extended doubles must be declared in SFI0");
    check.That(declared.version.AtLeast(5, 1) ||
                   declared.HasFlag(opcode == kMsad ? Control::kShaderExtensions : Control::kDoubleExtensions),
               "before model 5.1, an extension must be declared in the global flags");
  }
  needs(opcode >= kGather4S, Features::kTiledResources, "tiled resources must be declared in SFI0");
  needs(declares(OperandType::kOutputStencilRef), Features::kStencilRef,
        "the stencil reference must be declared in SFI0");
  needs(declares(OperandType::kInnerCoverage), Features::kInnerCoverage, "inner coverage must be declared in SFI0");
  needs(LoadsNormalizedUav(declared, instruction), Features::kTypedUavLoadFormats,
        "typed UAV loads of further formats must be declared in SFI0");
  needs(opcode >= kDclUavTyped && opcode <= kDclUavStructured && instruction.Has(Control::kRasterizerOrdered),
        Features::kRasterizerOrderedViews, "ordered views must be declared in SFI0");
  needs(PicksLayerEarly(declared, instruction), Features::kViewportAndLayerFromAnyStage,
        "a layer or viewport index before the geometry stage must be declared in SFI0");
}

}  // namespace

void CheckRequirements(Check& check, const Declared& declared, const Instruction& instruction) {
  CheckModel(check, declared.version, instruction);
  CheckStage(check, declared, instruction.opcode);
  CheckFeatureUse(check, declared, instruction);
  for (uint32_t position = 0; position < instruction.info().operand_count; ++position) {
    const Operand& operand = instruction.operands[position];
    check.That(IsAvailable(declared, operand.type), "this stage or phase has no such register");
    check.That(!operand.non_uniform || declared.version.AtLeast(5, 1), "the non-uniform bit needs shader model 5.1");
  }
}

}  // namespace irpass::dxbc::validate
