// What the writer and the reader of the binary form must agree on. Stored shaders depend on all of it, and on the
// numbers of flags, immediates and primitive types: add, but change nothing without a new version.
//
// After the header, all numbers are LEB128. The module's declarations come first, then records, each of which uses only
// what earlier ones have defined, and last the entry points. A reference to a value is odd for a global, by its number,
// and even for an instruction in a function, by its distance back. Zero is none.
#pragma once

#include <irpass/ir/shader.h>

#include <array>
#include <cstddef>
#include <span>

namespace irpass::binary {

inline constexpr uint32_t kMagic = 0x42'52'49'89;  // "\x89IRB", which no text starts with
inline constexpr uint32_t kVersion = 1;

// Little-endian words: the magic number, the version, the size of the rest, and two of its checksum.
inline constexpr size_t kHeaderSize = 20;

uint64_t Checksum(std::span<const std::byte> bytes);
void FillHeader(std::span<std::byte> bytes);

// What starts a record. An instruction or an interned value starts with kFirstOp plus its place in kOps.
enum class Tag : uint8_t {
  kStop,
  kNextMarker,  // an `else`, a `case` or an `end`, which its opener has declared
  kType,
  kDeclareStruct,
  kDefineStruct,
  kAttributes,
  kFirstOp,
};

// The number after an instruction's tag says which fields follow. Its higher bits count the operands.
enum class Fields : uint32_t {
  kNone = 0,
  kType = 1,  // which otherwise is that of the instruction before
  kImmediate = 2,
  kName = 4,
  kFlags = 8,
  kAddress = 16,
};
inline constexpr uint32_t kFieldBits = 5;

// A jump's immediate is 4 times the number of constructs that it leaves besides its own, plus one of these.
enum class JumpTo : uint8_t { kEnd, kStart, kNextCase };

// A new op goes last.
inline constexpr auto kOps = [] {
  using enum Op;
  // clang-format off
  return std::array{
      kLoad, kStore, kAccess, kConstant, kExtract, kConstruct, kShuffle, kFMul, kFAdd, kVariable, kJump, kParam,
      kComposite, kZero, kUndef, kLiteral, kTypeOperand, kString, kImport, kSpecialization, kFunction, kBlock, kIf,
      kLoop, kSwitch, kReturn, kKill, kTerminate, kUnreachable, kCall, kArrayLength, kAtomicLoad, kAtomicStore,
      kAtomicExchange, kAtomicCompareExchange, kAtomicIAdd, kAtomicISub, kAtomicSMin, kAtomicUMin, kAtomicSMax,
      kAtomicUMax, kAtomicAnd, kAtomicOr, kAtomicXor, kControlBarrier, kMemoryBarrier, kCopy, kOpaque, kCopyLogical,
      kInsert, kExtractDynamic, kInsertDynamic, kSelect, kINeg, kIAdd, kISub, kIMul, kUDiv, kSDiv, kUMod, kSRem,
      kSMod, kSAbs, kSSign, kUMin, kSMin, kUMax, kSMax, kUClamp, kSClamp, kINot, kIAnd, kIOr, kIXor, kShl, kUShr,
      kSShr, kBitfieldInsert, kUBitfield, kSBitfield, kBitReverse, kBitCount, kFindLsb, kFindUMsb, kFindSMsb, kNot,
      kAnd, kOr, kXor, kXnor, kAny, kAll, kIEq, kINe, kULt, kULe, kUGt, kUGe, kSLt, kSLe, kSGt, kSGe, kFEq, kFNe,
      kFLt, kFLe, kFGt, kFGe, kFEqU, kFNeU, kFLtU, kFLeU, kFGtU, kFGeU, kIsNan, kIsInf, kBitcast, kUConvert,
      kSConvert, kFConvert, kUToF, kSToF, kFToU, kFToS, kQuantizeToF16, kPackSnorm4x8, kPackUnorm4x8,
      kPackSnorm2x16, kPackUnorm2x16, kPackHalf2x16, kPackDouble, kUnpackSnorm4x8, kUnpackUnorm4x8,
      kUnpackSnorm2x16, kUnpackUnorm2x16, kUnpackHalf2x16, kUnpackDouble, kUDivTotal, kUModTotal, kUMulHigh,
      kSMulHigh, kUBitfieldMasked, kSBitfieldMasked, kBitfieldInsertMasked, kUMsbFromTop, kSMsbFromTop, kMsad,
      kFToUSat, kFToSSat, kFToHalfBits, kHalfBitsToF, kFNeg, kFSub, kFScale, kFDiv, kFRem, kFMod, kFma, kFAbs,
      kFSign, kFMin, kFMax, kFClamp, kNMin, kNMax, kNClamp, kFloor, kCeil, kTrunc, kRound, kRoundEven, kFract, kMix,
      kStep, kSmoothStep, kLdexp, kSqrt, kInverseSqrt, kPow, kExp, kExp2, kLog, kLog2, kRadians, kDegrees, kSin,
      kCos, kTan, kAsin, kAcos, kAtan, kAtan2, kSinh, kCosh, kTanh, kAsinh, kAcosh, kAtanh, kDot, kCross, kLength,
      kDistance, kNormalize, kFaceForward, kReflect, kRefract, kMatrixScale, kMatrixTimesVector, kVectorTimesMatrix,
      kMatrixTimesMatrix, kOuterProduct, kTranspose, kDeterminant, kMatrixInverse, kCombine, kImageOf, kSample,
      kSampleLod, kGather, kFetch, kImageRead, kImageWrite, kTexelPointer, kImageSize, kImageSizeLod, kImageLevels,
      kImageSamples, kImageLod, kTexelsResident, kDdx, kDdy, kFwidth, kDdxFine, kDdyFine, kFwidthFine, kDdxCoarse,
      kDdyCoarse, kFwidthCoarse, kInterpolateAtCentroid, kInterpolateAtSample, kInterpolateAtOffset, kDemote,
      kIsHelper, kEmitVertex, kEndPrimitive, kForeign, kCustom,
  };
  // clang-format on
}();
static_assert(kOps.size() + 5 == kOpCount, "all but `removed`, `forward`, `else`, `case` and `end`");

// An Archive reads or writes: Number, String, Reference, List and HasOrigin each take what they fill or store.

template <class Archive>
void TransferArgument(Archive& archive, const Term* term, uint32_t& argument) {
  if (term == nullptr || (term->argument != Argument::kValue && term->argument != Argument::kString)) {
    return archive.Number(argument);
  }
  Value value(argument);  // NOLINT(misc-const-correctness): a reader fills it.
  archive.Reference(value);
  argument = value.index();
}

template <class Archive, class Attributes>
void TransferAttributes(Archive& archive, Attributes& attributes) {
  archive.List(attributes, [&](Attribute& attribute) {
    archive.Number(attribute.kind);
    TransferArgument(archive, TermOf(attribute.kind), attribute.argument);
  });
}

// All but its slices.
template <class Archive>
void Transfer(Archive& archive, TypeInfo& info) {
  archive.Number(info.kind);
  archive.Reference(info.element);
  if (info.kind == TypeKind::kArray || info.kind == TypeKind::kMatrix) archive.Number(info.count);
  if (info.kind == TypeKind::kArray) archive.Reference(info.length);
  if (info.kind == TypeKind::kPointer) archive.Number(info.storage);
  if (info.kind == TypeKind::kForeign) archive.Number(info.opcode);
  if (info.kind != TypeKind::kImage) return;
  archive.Number(info.image.dim, info.image.format, info.image.depth, info.image.usage);
  archive.Number(info.image.arrayed, info.image.multisampled);
}

template <class Archive, class Origin>
void TransferOrigin(Archive& archive, Origin& origin) {
  archive.Number(origin.major, origin.minor);
  archive.List(origin.bindings, [&](auto& binding) {
    archive.Number(binding.source.register_class, binding.source.index, binding.source.space, binding.descriptor.set,
                   binding.descriptor.binding);
  });
  archive.List(origin.parts, [&](auto& part) {
    archive.String(part.tag);
    archive.String(part.data);
  });
}

template <class Archive, class Info, class Ops>
void TransferModule(Archive& archive, Info& info, Ops& ops) {
  archive.Number(info.spirv_minor_version, info.addressing, info.memory_model);
  archive.List(info.capabilities, [&](auto& capability) { archive.Number(capability); });
  archive.List(info.extensions, [&](auto& extension) { archive.String(extension); });
  if (archive.HasOrigin(info.dxbc)) TransferOrigin(archive, *info.dxbc);
  archive.List(ops, [&](auto& op) {
    archive.String(op.name);
    archive.String(op.signature);
    archive.Number(op.immediates, op.effects);
  });
}

template <class Archive>
void Transfer(Archive& archive, std::vector<EntryPoint>& entries) {
  archive.List(entries, [&](EntryPoint& entry) {
    archive.Number(entry.stage);
    archive.String(entry.name);
    archive.Reference(entry.function);
    archive.List(entry.variables, [&](Value& variable) { archive.Reference(variable); });
    archive.List(entry.modes, [&](Mode& mode) {
      archive.Number(mode.kind);
      const Term* term = TermOf(mode.kind);
      for (uint32_t& argument : std::span(mode.arguments).first(term != nullptr ? term->argument_count : 0)) {
        TransferArgument(archive, term, argument);
      }
    });
  });
}

}  // namespace irpass::binary

template <>
inline constexpr bool irpass::kIsBitmask<irpass::binary::Fields> = true;
