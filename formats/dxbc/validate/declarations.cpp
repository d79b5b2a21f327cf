#include "rules.h"

#include <algorithm>
#include <bit>

namespace irpass::dxbc::validate {
namespace {

using enum Opcode;

constexpr uint32_t kMaxRows = 4096;

void DeclareResource(Check& check, Declared& declared, const Instruction& declaration) {
  const Operand& operand = declaration.operands[0];
  const bool has_ranges = declared.version.AtLeast(5, 1);
  const bool is_buffer = declaration.opcode == kDclConstantBuffer;
  const size_t words = declaration.info().word_count + (has_ranges ? 1 : 0) + (has_ranges && is_buffer ? 1 : 0);
  const uint32_t indices = is_buffer ? 2 : 1;
  if (!check.That(operand.index_count == (has_ranges ? 3 : indices) && declaration.words.size() >= words,
                  "model 5.1 declares ranges with three indices and a space, and earlier models single registers")) {
    return;
  }
  Binding binding{declaration.opcode, declaration.controls, operand.type, 0, operand.values[0], operand.values[0]};
  if (is_buffer) binding.size = has_ranges ? declaration.words[0] : operand.values[1];
  if (declaration.opcode == kDclResource || declaration.opcode == kDclUavTyped)
    binding.return_types = declaration.words[0];
  check.That(binding.size <= kMaxRows, "a constant buffer has at most 4096 rows");
  if (has_ranges) {
    binding.space = declaration.words[words - 1];
    binding.first = operand.values[1];
    binding.last = operand.values[2];
    for (const auto& [key, other] : declared.bindings) {
      check.That(other.type != binding.type || other.space != binding.space || other.last < binding.first ||
                     binding.last < other.first,
                 "ranges of one class in one space must not overlap");
    }
  } else if (operand.type == OperandType::kUav) {
    check.That(binding.first < (Has(declared.features, Features::k64Uavs) ? 64 : 8),
               "there are 8 UAV slots, or 64 if SFI0 says so");
  } else {
    const uint32_t others = operand.type == OperandType::kSampler ? 16 : 128;
    check.That(binding.first < (is_buffer ? 14 : others),
               "there are 14 constant buffer slots, 128 for views and 16 for samplers");
  }
  if (operand.type == OperandType::kUav && !declared.Is(ProgramType::kPixel) && !declared.Is(ProgramType::kCompute)) {
    check.That(Has(declared.features, Features::kUavsAtEveryStage),
               "UAVs outside pixel and compute shaders must be declared in SFI0");
  }
  check.That(declared.bindings.try_emplace(Declared::KeyOf(operand), binding).second,
             "a register must not be declared twice");
}

const Elements& SignatureOf(const Declared& declared, OperandType type) {
  const bool is_patch_phase = declared.phase.opcode == kHsForkPhase || declared.phase.opcode == kHsJoinPhase;
  if (type == OperandType::kPatchConstant || (type == OperandType::kOutput && is_patch_phase))
    return declared.signatures.patch_constants;
  return type == OperandType::kOutput || type == OperandType::kOutputControlPoint ? declared.signatures.outputs
                                                                                  : declared.signatures.inputs;
}

void DeclareInterface(Check& check, Declared& declared, const Instruction& declaration) {
  const Operand& operand = declaration.operands[0];
  if (!check.That(IsInterface(operand.type) && IsOutput(operand.type) == (declaration.opcode >= kDclOutput),
                  "the register is not of the kind that is declared"))
    return;
  if (operand.index_count == 0) {
    declared.phase.lanes[Raw(operand.type)][0] |= operand.selection == Selection::kMask ? operand.mask : 0xF;
    return;
  }
  const uint32_t number = operand.values[operand.index_count - 1];
  if (!check.That(number < 32, "there are 32 input and output registers")) return;
  const uint32_t stream = operand.type == OperandType::kOutput ? declared.stream : 0;
  uint8_t& lanes = declared.phase.lanes[Raw(operand.type)][(32 * stream) + number];
  check.That((lanes & operand.mask) == 0, "declarations that share a register must not overlap");
  uint32_t in_signature = 0;
  bool is_integer = false;
  for (const SignatureElement& element : SignatureOf(declared, operand.type)) {
    if (element.register_index != number || element.stream != stream || (element.mask & operand.mask) == 0) continue;
    in_signature |= element.mask;
    check.That(operand.precision == MinPrecision::kDefault || element.precision != MinPrecision::kDefault,
               "a register of minimum precision needs it in the signature too, as ISG1, OSG1 or PSG1");
    is_integer |= element.type != ComponentType::kFloat;
  }
  check.That((operand.mask & ~in_signature) == 0, "what is declared must be in the signature");
  if (declaration.opcode >= kDclInputPs && declaration.opcode <= kDclInputPsSiv) {
    const auto mode = declaration.Mode<Interpolation>();
    // Older compilers leave the mode of a generated value undefined.
    if (mode != Interpolation::kUndefined) {
      Interpolation& shared = declared.phase.interpolations[number];
      check.That(shared == Interpolation::kUndefined || shared == mode,
                 "all lanes of a pixel input register share one interpolation mode");
      check.That(!is_integer || mode == Interpolation::kConstant, "integer inputs need constant interpolation");
      shared = mode;
    }
  }
  lanes |= operand.mask;
  if (operand.type == OperandType::kOutput) declared.output_scalars[stream] += std::popcount(operand.mask);
}

void DeclareIndexRange(Check& check, Declared& declared, const Instruction& declaration) {
  const Operand& operand = declaration.operands[0];
  const uint32_t stream = operand.type == OperandType::kOutput ? declared.stream : 0;
  const IndexRange range{operand.type, operand.values[std::max(operand.index_count, uint8_t{1}) - 1],
                         declaration.words[0], operand.mask, stream};
  if (!check.That(range.first < 32 && range.count <= 32 - range.first, "there are 32 input and output registers"))
    return;
  check.That(!declared.Is(ProgramType::kPixel) || operand.type != OperandType::kOutput,
             "pixel outputs cannot be indexed");
  for (const IndexRange& other : declared.phase.ranges) {
    const bool are_apart = other.first + other.count <= range.first || range.first + range.count <= other.first ||
                           (other.mask & range.mask) == 0;
    check.That(other.type != range.type || other.stream != stream || are_apart, "index ranges must not overlap");
  }
  std::optional<SystemValue> group;
  for (const SignatureElement& element : SignatureOf(declared, operand.type)) {
    if (element.register_index - range.first >= range.count || element.stream != stream ||
        (element.mask & range.mask) == 0)
      continue;
    const SystemValue value =
        element.system_value == SystemValue::kLineDensityFactor ? SystemValue::kLineDetailFactor : element.system_value;
    check.That(value == SystemValue::kNone || value >= SystemValue::kQuadEdgeFactor,
               "an index range holds no system values but tessellation factors");
    check.That(group.value_or(value) == value, "an index range must not cross the edge of a group of factors");
    const Interpolation first_mode = declared.phase.interpolations[range.first];
    const Interpolation mode = declared.phase.interpolations[element.register_index];
    check.That(mode == first_mode || mode == Interpolation::kUndefined || first_mode == Interpolation::kUndefined,
               "an index range must not mix interpolation modes");
    group = value;
  }
  declared.phase.ranges.push_back(range);
}

void DeclareShared(Check& check, Declared& declared, const Instruction& declaration) {
  const Words words = declaration.words;
  check.That(declared.Is(ProgramType::kCompute), "only a compute shader has shared memory");
  check.That(words[0] != 0 && words[0] % 4 == 0, "shared memory comes in multiples of 4 bytes");
  declared.shared_bytes +=
      std::min<uint64_t>(uint64_t{words[0]} * (declaration.opcode == kDclSharedRaw ? 1 : words[1]), UINT32_MAX);
  check.That(declared.shared_bytes <= 32768, "there are 32 KiB of shared memory");
  declared.bindings[Declared::KeyOf(declaration.operands[0])] = {.opcode = declaration.opcode,
                                                                 .type = OperandType::kSharedMemory};
}

void DeclareSize(Check& check, Declared& declared, const Instruction& declaration) {
  const Words words = declaration.words;
  Declared::Phase& phase = declared.phase;
  switch (declaration.opcode) {
    case kDclTemps:
      phase.temps = words[0];
      break;
    case kDclIndexableTemp:
      phase.array_rows += words[1];
      declared.bindings[Declared::KeyOf({.type = OperandType::kIndexableTemp, .values = {words[0]}})] = {
          .type = OperandType::kIndexableTemp, .size = words[1]};
      break;
    case kDclThreadGroup:
      declared.thread_group = {words[0], words[1], words[2]};
      check.That(
          words[0] - 1 < 1024 && words[1] - 1 < 1024 && words[2] - 1 < 64 && words[0] * words[1] * words[2] <= 1024,
          "a thread group is at most 1024 by 1024 by 64, and 1024 in all");
      break;
    case kDclMaxOutputVertexCount:
      check.That(uint64_t{words[0]} * std::ranges::max(declared.output_scalars) <= 1024,
                 "a geometry shader emits at most 1024 scalars");
      break;
    case kDclGsInstanceCount:
      check.That(words[0] - 1 < 32, "a geometry shader has at most 32 instances");
      break;
    case kDclInputControlPointCount:
    case kDclOutputControlPointCount: {
      const auto count = declaration.Mode<uint32_t>();
      (declaration.opcode == kDclInputControlPointCount ? declared.input_points : declared.output_points) = count;
      check.That(count <= 32, "a patch has at most 32 control points");
      uint32_t scalars = 0;
      for (const SignatureElement& element : declared.signatures.outputs) scalars += std::popcount(element.mask);
      check.That(scalars * declared.output_points <= 3968, "control points have at most 3968 scalars in all");
      break;
    }
    default:
      break;
  }
  check.That(phase.temps + phase.array_rows <= kMaxRows, "r# and x# together are at most 4096 registers");
}

}  // namespace

bool IsOutput(OperandType type) {
  using enum OperandType;
  return type == kOutput || type == kOutputDepth || type == kOutputCoverage || type == kOutputDepthGreaterEqual ||
         type == kOutputDepthLessEqual || type == kOutputStencilRef;
}

bool IsThreadId(OperandType type) {
  using enum OperandType;
  return type == kThreadId || type == kThreadIdInGroup || type == kThreadIdInGroupFlattened;
}

bool IsInterface(OperandType type) {
  using enum OperandType;
  return IsOutput(type) || type == kInput || type == kPrimitiveId ||
         (type >= kOutputControlPointId && type <= kDomainPoint) || type >= kThreadId;
}

void CheckDeclaration(Check& check, Declared& declared, const Instruction& declaration) {
  const Opcode opcode = declaration.opcode;
  if (opcode >= kDclInput && opcode <= kDclOutputSiv) return DeclareInterface(check, declared, declaration);
  if (opcode == kDclSharedRaw || opcode == kDclSharedStructured) return DeclareShared(check, declared, declaration);
  if ((opcode >= kDclResource && opcode <= kDclSampler) ||
      (opcode >= kDclUavTyped && opcode <= kDclResourceStructured)) {
    return DeclareResource(check, declared, declaration);
  }
  if (opcode == kDclIndexRange) return DeclareIndexRange(check, declared, declaration);
  if (opcode == kDclGlobalFlags) declared.global_flags = declaration.controls;
  declared.has_interfaces |= opcode == kDclInterface;
  if (opcode == kDclStream) {
    declared.has_streams = true;
    if (check.That(declaration.operands[0].values[0] < 4, "there are 4 streams"))
      declared.stream = declaration.operands[0].values[0];
  }
  if (opcode == kCustomData && declaration.Mode<CustomData>() == CustomData::kImmediateConstantBuffer) {
    check.That(!std::exchange(declared.has_table, true) && declaration.words.size() <= size_t{4} * kMaxRows,
               "there is one immediate buffer, of up to 4096 rows");
  }
  DeclareSize(check, declared, declaration);
}

// Minimum precision may be declared without being used: `irpass patch` does that.
void CheckFeatures(Check& check, const Declared& declared) {
  const auto agree = [&](Control flag, Features feature) {
    return declared.HasFlag(flag) == Has(declared.features, feature);
  };
  check.That(agree(Control::kDoubles, Features::kDoubles) &&
                 agree(Control::kRawAndStructuredBuffers, Features::kRawAndStructuredBuffers),
             "SFI0 and the global flags must agree on doubles and on raw buffers");
  check.That(!declared.HasFlag(Control::kMinimumPrecision) || Has(declared.features, Features::kMinimumPrecision),
             "minimum precision must be declared in SFI0");
}

}  // namespace irpass::dxbc::validate
