#include <irpass/formats/dxbc/program.h>

#include "reflection.h"

namespace irpass::dxbc::backend {
namespace {

// The words of the part.
enum Counter : uint8_t {
  kInstructions = 0,
  kTemps = 1,
  kDeclarations = 3,
  kFloat = 4,
  kSigned = 5,
  kUnsigned = 6,
  kStaticFlow = 7,
  kDynamicFlow = 8,
  kArrayRows = 10,
  kArrayMoves = 11,
  kCuts = 12,
  kEmits = 13,
  kSamples = 14,
  kLoads = 15,
  kComparisons = 16,
  kBiases = 17,
  kGradients = 18,
  kMoves = 19,
  kConditionalMoves = 20,
  kConversions = 21,
  kUncounted = 22,
  kInputPrimitive = 23,
  kOutputTopology = 24,
  kMaxOutputVertices = 25,
  kModel4Words = 29,
  kGeometryInstances = 29,
  kControlPoints = 30,
  kTessellatorOutput = 31,
  kPartitioning = 32,
  kDomain = 33,
  kBarriers = 34,
  kAtomics = 35,
  kStores = 36,
  kModel5Words = 37,
};

Counter CounterOf(const Instruction& instruction) {
  using enum Opcode;
  const OpcodeInfo& info = instruction.info();
  const auto is_array = [&](uint32_t operand) {
    return instruction.operands[operand].type == OperandType::kIndexableTemp;
  };
  // clang-format off
  switch (instruction.opcode) {
    case kMov: return is_array(0) || is_array(1) ? kArrayMoves : kMoves;
    case kMovC: return kConditionalMoves;
    case kRet: case kBreak: case kContinue: case kElse: return kStaticFlow;
    case kLoop: case kSwitch: return kDynamicFlow;
    case kCut: case kCutStream: return kCuts;
    case kEmit: case kEmitStream: return kEmits;
    case kSample: case kSampleL: case kGather4: case kGather4Po: return kSamples;
    case kSampleC: case kSampleCLz: case kGather4C: case kGather4PoC: return kComparisons;
    case kSampleB: return kBiases;
    case kSampleD: return kGradients;
    case kLd: case kLdMs: case kLdRaw: case kLdStructured: case kLdUavTyped: return kLoads;
    case kStoreRaw: case kStoreStructured: case kStoreUavTyped: return kStores;
    case kFToI: case kFToU: case kIToF: case kUToF: case kF32ToF16: case kF16ToF32: return kConversions;
    case kSync: return kBarriers;
    default: break;
  }
  // clang-format on
  if (info.kind == OpcodeKind::kTest) return kDynamicFlow;
  if (info.kind == OpcodeKind::kAtomic) return kAtomics;
  if (info.kind != OpcodeKind::kArithmetic) return kUncounted;
  const char letter = info.TypeOf(info.operand_count - 1);
  if (letter == 'f' || letter == 'd') return kFloat;
  return letter == 'i' ? kSigned : kUnsigned;
}

void NoteDeclaration(const Instruction& declaration, std::span<uint32_t> words) {
  using enum Opcode;
  const auto mode = declaration.Mode<uint32_t>();
  if (declaration.opcode >= kDclInput && declaration.opcode <= kDclOutputSiv) ++words[kDeclarations];
  // clang-format off
  switch (declaration.opcode) {
    case kDclTemps: words[kTemps] = std::max(words[kTemps], declaration.words[0]); return;
    case kDclIndexableTemp: words[kArrayRows] += declaration.words[1]; return;
    case kDclInputPrimitive: words[kInputPrimitive] = mode; return;
    case kDclOutputTopology: words[kOutputTopology] = mode; return;
    case kDclMaxOutputVertexCount: words[kMaxOutputVertices] = declaration.words[0]; return;
    case kDclGsInstanceCount: words[kGeometryInstances] = declaration.words[0]; return;
    case kDclInputControlPointCount: case kDclOutputControlPointCount: words[kControlPoints] = mode; return;
    case kDclTessOutputPrimitive: words[kTessellatorOutput] = mode; return;
    case kDclTessPartitioning: words[kPartitioning] = mode; return;
    case kDclTessDomain: words[kDomain] = mode; return;
    default: return;
  }
  // clang-format on
}

}  // namespace

std::vector<std::byte> WriteStatistics(std::span<const uint32_t> program) {
  std::array<uint32_t, kModel5Words> words{};
  Result<Decoder> decoder = Decoder::Open(std::as_bytes(program));
  for (Instruction instruction; decoder->Next(instruction);) {
    if (instruction.info().kind == OpcodeKind::kDeclaration) {
      NoteDeclaration(instruction, words);
    } else if (instruction.info().kind != OpcodeKind::kPhase) {
      ++words[kInstructions];
      ++words[CounterOf(instruction)];
    }
  }
  words[kUncounted] = 0;
  const auto bytes = std::as_bytes(std::span(words).first(decoder->version().major >= 5 ? kModel5Words : kModel4Words));
  return {bytes.begin(), bytes.end()};
}

}  // namespace irpass::dxbc::backend
