#include <irpass/formats/spirv/op_mapping.h>

#include <algorithm>

namespace irpass::spirv {
namespace {

struct CoreOp {
  Op op;
  Opcode opcode;
};

struct GlslOp {
  Op op;
  uint8_t number;
};

// clang-format off
constexpr auto kCoreOps = std::to_array<CoreOp>({
    {Op::kCopyLogical, Opcode::kCopyLogical},
    {Op::kExtractDynamic, Opcode::kVectorExtractDynamic},
    {Op::kInsertDynamic, Opcode::kVectorInsertDynamic},
    {Op::kSelect, Opcode::kSelect},
    {Op::kAtomicLoad, Opcode::kAtomicLoad},
    {Op::kAtomicStore, Opcode::kAtomicStore},
    {Op::kAtomicExchange, Opcode::kAtomicExchange},
    {Op::kAtomicCompareExchange, Opcode::kAtomicCompareExchange},
    {Op::kAtomicIAdd, Opcode::kAtomicIAdd},
    {Op::kAtomicISub, Opcode::kAtomicISub},
    {Op::kAtomicSMin, Opcode::kAtomicSMin},
    {Op::kAtomicUMin, Opcode::kAtomicUMin},
    {Op::kAtomicSMax, Opcode::kAtomicSMax},
    {Op::kAtomicUMax, Opcode::kAtomicUMax},
    {Op::kAtomicAnd, Opcode::kAtomicAnd},
    {Op::kAtomicOr, Opcode::kAtomicOr},
    {Op::kAtomicXor, Opcode::kAtomicXor},
    {Op::kControlBarrier, Opcode::kControlBarrier},
    {Op::kMemoryBarrier, Opcode::kMemoryBarrier},
    {Op::kINeg, Opcode::kSNegate},
    {Op::kIAdd, Opcode::kIAdd},
    {Op::kISub, Opcode::kISub},
    {Op::kIMul, Opcode::kIMul},
    {Op::kUDiv, Opcode::kUDiv},
    {Op::kSDiv, Opcode::kSDiv},
    {Op::kUMod, Opcode::kUMod},
    {Op::kSRem, Opcode::kSRem},
    {Op::kSMod, Opcode::kSMod},
    {Op::kINot, Opcode::kNot},
    {Op::kIAnd, Opcode::kBitwiseAnd},
    {Op::kIOr, Opcode::kBitwiseOr},
    {Op::kIXor, Opcode::kBitwiseXor},
    {Op::kShl, Opcode::kShiftLeftLogical},
    {Op::kUShr, Opcode::kShiftRightLogical},
    {Op::kSShr, Opcode::kShiftRightArithmetic},
    {Op::kBitfieldInsert, Opcode::kBitFieldInsert},
    {Op::kUBitfield, Opcode::kBitFieldUExtract},
    {Op::kSBitfield, Opcode::kBitFieldSExtract},
    {Op::kBitReverse, Opcode::kBitReverse},
    {Op::kBitCount, Opcode::kBitCount},
    {Op::kNot, Opcode::kLogicalNot},
    {Op::kAnd, Opcode::kLogicalAnd},
    {Op::kOr, Opcode::kLogicalOr},
    {Op::kXor, Opcode::kLogicalNotEqual},
    {Op::kXnor, Opcode::kLogicalEqual},
    {Op::kAny, Opcode::kAny},
    {Op::kAll, Opcode::kAll},
    {Op::kIEq, Opcode::kIEqual},
    {Op::kINe, Opcode::kINotEqual},
    {Op::kULt, Opcode::kULessThan},
    {Op::kULe, Opcode::kULessThanEqual},
    {Op::kUGt, Opcode::kUGreaterThan},
    {Op::kUGe, Opcode::kUGreaterThanEqual},
    {Op::kSLt, Opcode::kSLessThan},
    {Op::kSLe, Opcode::kSLessThanEqual},
    {Op::kSGt, Opcode::kSGreaterThan},
    {Op::kSGe, Opcode::kSGreaterThanEqual},
    {Op::kFEq, Opcode::kFOrdEqual},
    {Op::kFNe, Opcode::kFOrdNotEqual},
    {Op::kFLt, Opcode::kFOrdLessThan},
    {Op::kFLe, Opcode::kFOrdLessThanEqual},
    {Op::kFGt, Opcode::kFOrdGreaterThan},
    {Op::kFGe, Opcode::kFOrdGreaterThanEqual},
    {Op::kFEqU, Opcode::kFUnordEqual},
    {Op::kFNeU, Opcode::kFUnordNotEqual},
    {Op::kFLtU, Opcode::kFUnordLessThan},
    {Op::kFLeU, Opcode::kFUnordLessThanEqual},
    {Op::kFGtU, Opcode::kFUnordGreaterThan},
    {Op::kFGeU, Opcode::kFUnordGreaterThanEqual},
    {Op::kIsNan, Opcode::kIsNan},
    {Op::kIsInf, Opcode::kIsInf},
    {Op::kBitcast, Opcode::kBitcast},
    {Op::kUConvert, Opcode::kUConvert},
    {Op::kSConvert, Opcode::kSConvert},
    {Op::kFConvert, Opcode::kFConvert},
    {Op::kUToF, Opcode::kConvertUToF},
    {Op::kSToF, Opcode::kConvertSToF},
    {Op::kFToU, Opcode::kConvertFToU},
    {Op::kFToS, Opcode::kConvertFToS},
    {Op::kQuantizeToF16, Opcode::kQuantizeToF16},
    {Op::kFNeg, Opcode::kFNegate},
    {Op::kFAdd, Opcode::kFAdd},
    {Op::kFSub, Opcode::kFSub},
    {Op::kFMul, Opcode::kFMul},
    {Op::kFScale, Opcode::kVectorTimesScalar},
    {Op::kFDiv, Opcode::kFDiv},
    {Op::kFRem, Opcode::kFRem},
    {Op::kFMod, Opcode::kFMod},
    {Op::kDot, Opcode::kDot},
    {Op::kMatrixScale, Opcode::kMatrixTimesScalar},
    {Op::kMatrixTimesVector, Opcode::kMatrixTimesVector},
    {Op::kVectorTimesMatrix, Opcode::kVectorTimesMatrix},
    {Op::kMatrixTimesMatrix, Opcode::kMatrixTimesMatrix},
    {Op::kOuterProduct, Opcode::kOuterProduct},
    {Op::kTranspose, Opcode::kTranspose},
    {Op::kCombine, Opcode::kSampledImage},
    {Op::kImageOf, Opcode::kImage},
    {Op::kTexelPointer, Opcode::kImageTexelPointer},
    {Op::kImageSize, Opcode::kImageQuerySize},
    {Op::kImageSizeLod, Opcode::kImageQuerySizeLod},
    {Op::kImageLevels, Opcode::kImageQueryLevels},
    {Op::kImageSamples, Opcode::kImageQuerySamples},
    {Op::kImageLod, Opcode::kImageQueryLod},
    {Op::kTexelsResident, Opcode::kImageSparseTexelsResident},
    {Op::kDdx, Opcode::kDPdx},
    {Op::kDdy, Opcode::kDPdy},
    {Op::kFwidth, Opcode::kFwidth},
    {Op::kDdxFine, Opcode::kDPdxFine},
    {Op::kDdyFine, Opcode::kDPdyFine},
    {Op::kFwidthFine, Opcode::kFwidthFine},
    {Op::kDdxCoarse, Opcode::kDPdxCoarse},
    {Op::kDdyCoarse, Opcode::kDPdyCoarse},
    {Op::kFwidthCoarse, Opcode::kFwidthCoarse},
    {Op::kDemote, Opcode::kDemoteToHelperInvocation},
    {Op::kIsHelper, Opcode::kIsHelperInvocationEXT},
    {Op::kEmitVertex, Opcode::kEmitVertex},
    {Op::kEndPrimitive, Opcode::kEndPrimitive},
    {Op::kConstruct, Opcode::kCompositeConstruct},
    {Op::kCall, Opcode::kFunctionCall},
    {Op::kKill, Opcode::kKill},
    {Op::kTerminate, Opcode::kTerminateInvocation},
    {Op::kUnreachable, Opcode::kUnreachable},
    {Op::kReturn, Opcode::kReturn},
});

constexpr auto kGlslOps = std::to_array<GlslOp>({
    {Op::kRound, 1},
    {Op::kRoundEven, 2},
    {Op::kTrunc, 3},
    {Op::kFAbs, 4},
    {Op::kSAbs, 5},
    {Op::kFSign, 6},
    {Op::kSSign, 7},
    {Op::kFloor, 8},
    {Op::kCeil, 9},
    {Op::kFract, 10},
    {Op::kRadians, 11},
    {Op::kDegrees, 12},
    {Op::kSin, 13},
    {Op::kCos, 14},
    {Op::kTan, 15},
    {Op::kAsin, 16},
    {Op::kAcos, 17},
    {Op::kAtan, 18},
    {Op::kSinh, 19},
    {Op::kCosh, 20},
    {Op::kTanh, 21},
    {Op::kAsinh, 22},
    {Op::kAcosh, 23},
    {Op::kAtanh, 24},
    {Op::kAtan2, 25},
    {Op::kPow, 26},
    {Op::kExp, 27},
    {Op::kLog, 28},
    {Op::kExp2, 29},
    {Op::kLog2, 30},
    {Op::kSqrt, 31},
    {Op::kInverseSqrt, 32},
    {Op::kDeterminant, 33},
    {Op::kMatrixInverse, 34},
    {Op::kFMin, 37},
    {Op::kUMin, 38},
    {Op::kSMin, 39},
    {Op::kFMax, 40},
    {Op::kUMax, 41},
    {Op::kSMax, 42},
    {Op::kFClamp, 43},
    {Op::kUClamp, 44},
    {Op::kSClamp, 45},
    {Op::kMix, 46},
    {Op::kStep, 48},
    {Op::kSmoothStep, 49},
    {Op::kFma, 50},
    {Op::kLdexp, 53},
    {Op::kPackSnorm4x8, 54},
    {Op::kPackUnorm4x8, 55},
    {Op::kPackSnorm2x16, 56},
    {Op::kPackUnorm2x16, 57},
    {Op::kPackHalf2x16, 58},
    {Op::kPackDouble, 59},
    {Op::kUnpackSnorm2x16, 60},
    {Op::kUnpackUnorm2x16, 61},
    {Op::kUnpackHalf2x16, 62},
    {Op::kUnpackSnorm4x8, 63},
    {Op::kUnpackUnorm4x8, 64},
    {Op::kUnpackDouble, 65},
    {Op::kLength, 66},
    {Op::kDistance, 67},
    {Op::kCross, 68},
    {Op::kNormalize, 69},
    {Op::kFaceForward, 70},
    {Op::kReflect, 71},
    {Op::kRefract, 72},
    {Op::kFindLsb, 73},
    {Op::kFindSMsb, 74},
    {Op::kFindUMsb, 75},
    {Op::kInterpolateAtCentroid, 76},
    {Op::kInterpolateAtSample, 77},
    {Op::kInterpolateAtOffset, 78},
    {Op::kNMin, 79},
    {Op::kNMax, 80},
    {Op::kNClamp, 81},
});

constexpr auto kImageOps = std::to_array<ImageOp>({
    {Opcode::kImageSampleImplicitLod, Op::kSample, ImageOptions::kNone},
    {Opcode::kImageSampleExplicitLod, Op::kSampleLod, ImageOptions::kNone},
    {Opcode::kImageSampleDrefImplicitLod, Op::kSample, ImageOptions::kCompare},
    {Opcode::kImageSampleDrefExplicitLod, Op::kSampleLod, ImageOptions::kCompare},
    {Opcode::kImageSampleProjImplicitLod, Op::kSample, ImageOptions::kProjective},
    {Opcode::kImageSampleProjExplicitLod, Op::kSampleLod, ImageOptions::kProjective},
    {Opcode::kImageSampleProjDrefImplicitLod, Op::kSample, ImageOptions::kProjective | ImageOptions::kCompare},
    {Opcode::kImageSampleProjDrefExplicitLod, Op::kSampleLod, ImageOptions::kProjective | ImageOptions::kCompare},
    {Opcode::kImageFetch, Op::kFetch, ImageOptions::kNone},
    {Opcode::kImageGather, Op::kGather, ImageOptions::kNone},
    {Opcode::kImageDrefGather, Op::kGather, ImageOptions::kCompare},
    {Opcode::kImageRead, Op::kImageRead, ImageOptions::kNone},
    {Opcode::kImageWrite, Op::kImageWrite, ImageOptions::kNone},
    {Opcode::kImageSparseSampleImplicitLod, Op::kSample, ImageOptions::kSparse},
    {Opcode::kImageSparseSampleExplicitLod, Op::kSampleLod, ImageOptions::kSparse},
    {Opcode::kImageSparseSampleDrefImplicitLod, Op::kSample, ImageOptions::kCompare | ImageOptions::kSparse},
    {Opcode::kImageSparseSampleDrefExplicitLod, Op::kSampleLod, ImageOptions::kCompare | ImageOptions::kSparse},
    {Opcode::kImageSparseFetch, Op::kFetch, ImageOptions::kSparse},
    {Opcode::kImageSparseGather, Op::kGather, ImageOptions::kSparse},
    {Opcode::kImageSparseDrefGather, Op::kGather, ImageOptions::kCompare | ImageOptions::kSparse},
    {Opcode::kImageSparseRead, Op::kImageRead, ImageOptions::kSparse},
});
// clang-format on

}  // namespace

constinit const std::array<Op, kDenseOpcodes> kOpsByOpcode = [] {
  std::array<Op, kDenseOpcodes> ops{};
  for (const CoreOp& row : kCoreOps) {
    if (Raw(row.opcode) < kDenseOpcodes) ops[Raw(row.opcode)] = row.op;
  }
  return ops;
}();

constinit const std::array<Encoding, kOpCount> kEncodings = [] {
  std::array<Encoding, kOpCount> encodings{};
  for (const CoreOp& row : kCoreOps) encodings[Raw(row.op)] = {row.opcode, 0};
  for (const GlslOp& row : kGlslOps) encodings[Raw(row.op)] = {Opcode::kExtInst, row.number};
  return encodings;
}();

std::optional<Op> FindSparseOpcode(Opcode opcode) {
  const auto found = std::ranges::find(kCoreOps, opcode, &CoreOp::opcode);
  return found != std::end(kCoreOps) ? std::optional(found->op) : std::nullopt;
}

std::optional<Op> FindGlslOp(uint32_t number) {
  const auto found = std::ranges::lower_bound(kGlslOps, number, {}, &GlslOp::number);
  return found != std::end(kGlslOps) && found->number == number ? std::optional(found->op) : std::nullopt;
}

const ImageOp* FindImageOp(Opcode opcode) {
  const auto found = std::ranges::find(kImageOps, opcode, &ImageOp::opcode);
  return found != std::end(kImageOps) ? &*found : nullptr;
}

const ImageOp* FindImageOp(Op op, ImageOptions options) {
  const ImageOptions variant = Without(options, ImageOptions::kSpirvBits);
  const auto found =
      std::ranges::find_if(kImageOps, [&](const ImageOp& row) { return row.op == op && row.variant == variant; });
  return found != std::end(kImageOps) ? &*found : nullptr;
}

}  // namespace irpass::spirv
