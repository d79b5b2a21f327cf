// The opcode and operands of each op, with the signs that SPIR-V insists on.
#include <irpass/formats/spirv/op_mapping.h>
#include <irpass/ir/text.h>

#include "instruction_writer.h"

#include <bit>

namespace irpass::spirv::backend {

Sign InstructionWriter::PrevailingSign(Value value, uint32_t first, uint32_t stop) {
  for (uint32_t index = first; index < stop; ++index) {
    const Value operand = shader_.Operand(value, index);
    if (shader_.TypeOf(operand).IsInt() && !shader_.Is(operand, Traits::kInterned)) return NaturalSign(operand);
  }
  return Sign::kUnsigned;
}

void InstructionWriter::AppendOperands(Value value, uint32_t first, uint32_t stop, std::optional<Sign> sign,
                                       Words& words) {
  for (uint32_t index = first; index < stop; ++index) {
    const Value operand = shader_.Operand(value, index);
    words.push_back(sign && shader_.TypeOf(operand).IsInt() ? Use(operand, *sign) : Use(operand));
  }
}

InstructionWriter::Form InstructionWriter::Encode(Value value, Words& words) {
  const Op op = shader_.OpOf(value);
  switch (op) {
    case Op::kAccess:
    case Op::kLoad:
    case Op::kStore:
    case Op::kArrayLength:
      return EncodeMemory(value, words);
    case Op::kCopy:
    case Op::kOpaque:
    case Op::kConstruct:
    case Op::kExtract:
    case Op::kInsert:
    case Op::kShuffle:
      return EncodeComposite(value, words);
    case Op::kSelect:
      return EncodeSelect(value, words);
    case Op::kSample:
    case Op::kSampleLod:
    case Op::kGather:
    case Op::kFetch:
    case Op::kImageRead:
    case Op::kImageWrite:
      return EncodeImageAccess(value, words);
    case Op::kForeign:
      return EncodeForeign(value, words);
    case Op::kCustom:
      out_.Fail(Locate(shader_, value) + "SPIR-V cannot express `" + std::string(shader_.OpNameOf(value)) +
                "`: a pass must replace it first");
      return {Opcode::kUndef, Sign::kUnsigned};
    default:
      return Has(TraitsOf(op), Traits::kIsAtomic) ? EncodeAtomic(value, words) : EncodePlain(value, words);
  }
}

// Most integer instructions take operands of either sign, and may give either.
InstructionWriter::Form InstructionWriter::EncodePlain(Value value, Words& words) {
  const Op op = shader_.OpOf(value);
  const uint32_t count = shader_.OperandCount(value);
  const Encoding encoding = EncodingOf(op);
  Form form{encoding.opcode};
  if (encoding.opcode == Opcode::kExtInst) words.append({out_.GlslSetId(), encoding.glsl_number});
  if (shader_.TypeOf(value).IsInt()) form.sign = PrevailingSign(value, 0, count);

  uint32_t tied = 0;  // how many leading operands must have the result's sign
  switch (op) {
    case Op::kUDiv:
    case Op::kUMod:
    case Op::kCall:
    case Op::kReturn:
      tied = count;
      [[fallthrough]];
    case Op::kUConvert:
    case Op::kFToU:
      form.sign = Sign::kUnsigned;
      break;
    case Op::kLdexp:
      tied = count;
      [[fallthrough]];
    case Op::kFToS:
      form.sign = Sign::kSigned;
      break;
    case Op::kBitfieldInsert:
    case Op::kInsertDynamic:
    case Op::kUBitfield:
    case Op::kSBitfield:
    case Op::kBitReverse:
    case Op::kExtractDynamic:
      tied = op == Op::kBitfieldInsert || op == Op::kInsertDynamic ? 2 : 1;
      form.sign = PrevailingSign(value, 0, tied);
      break;
    case Op::kBitcast:
      if (shader_.TypeOf(value).IsSignedInt()) form.sign = Sign::kSigned;
      break;
    case Op::kInterpolateAtCentroid:
    case Op::kInterpolateAtSample:
    case Op::kInterpolateAtOffset:
      out_.features.Need(Capability::kInterpolationFunction);
      break;
    default:
      break;
  }
  if (count != 0 && op == Op::kReturn) form.opcode = Opcode::kReturnValue;
  if (count != 0 && op == Op::kEmitVertex) form.opcode = Opcode::kEmitStreamVertex;
  if (count != 0 && op == Op::kEndPrimitive) form.opcode = Opcode::kEndStreamPrimitive;
  AppendOperands(value, 0, tied, form.sign, words);
  AppendOperands(value, tied, count, std::nullopt, words);
  return form;
}

InstructionWriter::Form InstructionWriter::EncodeComposite(Value value, Words& words) {
  const Type type = shader_.TypeOf(value);
  const uint32_t count = shader_.OperandCount(value);
  const uint32_t immediate = shader_.ImmediateOf(value);
  const Op op = shader_.OpOf(value);
  const Sign sign = PrevailingSign(value, 0, count);
  if (op == Op::kExtract) {
    const Type source = shader_.TypeOf(shader_.Operand(value, 0));
    words.append({Use(shader_.Operand(value, 0)), immediate});
    return {Opcode::kCompositeExtract, source.IsDescribed() ? SignOf(shader_.ElementType(source, immediate)) : sign};
  }
  if (op == Op::kInsert) {
    AppendOperands(value, 1, 2, type.IsDescribed() ? SignOf(shader_.ElementType(type, immediate)) : sign, words);
    AppendOperands(value, 0, 1, sign, words);
    words.push_back(immediate);
    return {Opcode::kCompositeInsert, sign};
  }
  for (uint32_t index = 0; index < count; ++index) {
    AppendOperands(value, index, index + 1, type.IsDescribed() ? SignOf(shader_.ElementType(type, index)) : sign,
                   words);
  }
  if (op != Op::kShuffle) return {op == Op::kConstruct ? Opcode::kCompositeConstruct : Opcode::kCopyObject, sign};
  for (uint32_t lane = 0; lane < type.lanes(); ++lane) words.push_back(Swizzle(immediate)[lane]);
  return {Opcode::kVectorShuffle, sign};
}

// Before SPIR-V 1.4, a condition has as many lanes as the values, and those are no aggregates.
InstructionWriter::Form InstructionWriter::EncodeSelect(Value value, Words& words) {
  const Type type = shader_.TypeOf(value);
  const Value condition = shader_.Operand(value, 0);
  Id condition_id = Use(condition);
  if (type.IsVector() && shader_.TypeOf(condition).IsScalar() && out_.features.minor_version() < 4) {
    Words splat = {out_.TypeId(kBool.WithLanes(type.lanes())), out_.NewId()};
    splat.append(type.lanes(), condition_id);
    condition_id = splat[1];
    if (shader_.IsGlobal(value)) {
      out_.globals.Add(Opcode::kSpecConstantComposite, splat);
    } else {
      code_.Add(Opcode::kCompositeConstruct, splat);
    }
  }
  const TypeKind kind = shader_.KindOf(type);
  if (kind == TypeKind::kMatrix || kind == TypeKind::kArray || kind == TypeKind::kStruct) {
    out_.features.NeedVersion(4, "selecting between aggregates");
  }
  words.push_back(condition_id);
  const Sign sign = PrevailingSign(value, 1, 3);
  AppendOperands(value, 1, 3, sign, words);
  return {Opcode::kSelect, sign};
}

InstructionWriter::Form InstructionWriter::EncodeMemory(Value value, Words& words) {
  const Op op = shader_.OpOf(value);
  const uint32_t count = shader_.OperandCount(value);
  const Value pointer = shader_.Operand(value, 0);
  words.push_back(Use(pointer));
  if (op == Op::kAccess) {
    AppendOperands(value, 1, count, std::nullopt, words);
    if (Has(shader_.FlagsOf(value), Flags::kNonUniform)) {
      out_.features.UseNonUniformIndex(shader_, shader_.StorageOf(pointer), shader_.PointeeOf(value));
    }
    return {Opcode::kAccessChain};
  }
  if (op == Op::kArrayLength) {
    words.push_back(shader_.ImmediateOf(value));
    return {Opcode::kArrayLength};
  }
  const Sign sign = SignOf(shader_.PointeeOf(pointer));
  const uint32_t scope_index = op == Op::kStore ? 2 : 1;
  AppendOperands(value, 1, scope_index, sign, words);
  if (const auto access = shader_.ImmediateOf<MemoryAccess>(value); access != MemoryAccess::kNone) {
    words.push_back(Raw(access & MemoryAccess::kAllBits));
    if (Has(access, MemoryAccess::kAligned)) words.push_back(AlignmentOf(access));
    AppendOperands(value, scope_index, count, std::nullopt, words);
  }
  return {op == Op::kStore ? Opcode::kStore : Opcode::kLoad, sign};
}

InstructionWriter::Form InstructionWriter::EncodeAtomic(Value value, Words& words) {
  const Op op = shader_.OpOf(value);
  const Type pointee = shader_.PointeeOf(shader_.Operand(value, 0));
  const uint32_t first_value = op == Op::kAtomicCompareExchange ? 4 : 3;
  AppendOperands(value, 0, first_value, std::nullopt, words);
  AppendOperands(value, first_value, shader_.OperandCount(value), SignOf(pointee), words);
  if (pointee.Signless() == kI64) out_.features.Need(Capability::kInt64Atomics);
  return {EncodingOf(op).opcode, SignOf(pointee)};
}

InstructionWriter::Form InstructionWriter::EncodeImageAccess(Value value, Words& words) {
  constexpr ImageOptions kAnyOffset = ImageOptions::kConstOffset | ImageOptions::kOffset;
  const Op op = shader_.OpOf(value);
  auto options = shader_.ImmediateOf<ImageOptions>(value);
  const TypeInfo* image = &shader_.Describe(shader_.TypeOf(shader_.Operand(value, 0)));
  if (image->kind == TypeKind::kSampledImage) image = &shader_.Describe(image->element);
  const Sign sign = SignOf(image->element);
  if (out_.features.minor_version() < 4) {
    // The image's type says as much.
    options = Without(options, sign == Sign::kSigned ? ImageOptions::kSignExtend : ImageOptions::kZeroExtend);
  }

  if (out_.features.minor_version() < 6) options = Without(options, ImageOptions::kNontemporal);

  uint32_t index = RequiredImageOperands(op, options);
  AppendOperands(value, 0, 2, std::nullopt, words);
  AppendOperands(value, 2, index, op == Op::kImageWrite ? std::optional(sign) : std::nullopt, words);
  if (Has(options, ImageOptions::kSpirvBits)) words.push_back(Raw(options & ImageOptions::kSpirvBits));
  for (uint32_t left = Raw(options & ImageOptions::kWithOperand); left != 0; left &= left - 1) {
    const auto option = static_cast<ImageOptions>(1U << std::countr_zero(left));
    const uint32_t stop = index + OptionalImageOperands(option);
    AppendOperands(value, std::exchange(index, stop), stop,
                   Has(option, kAnyOffset) ? std::optional(Sign::kSigned) : std::nullopt, words);
  }

  Features& features = out_.features;
  if (Has(options, ImageOptions::kOffset | ImageOptions::kConstOffsets))
    features.Need(Capability::kImageGatherExtended);
  if (Has(options, ImageOptions::kMinLod)) features.Need(Capability::kMinLod);
  if (Has(options, ImageOptions::kSignExtend | ImageOptions::kZeroExtend)) features.NeedVersion(4, "extending texels");
  if (image->image.format == ImageFormat::kUnknown && image->image.dim != Dim::kSubpassData) {
    if (op == Op::kImageRead) features.Suggest(Capability::kStorageImageReadWithoutFormat);
    if (op == Op::kImageWrite) features.Suggest(Capability::kStorageImageWriteWithoutFormat);
  }
  const ImageOp* found = FindImageOp(op, options);
  if (found == nullptr) out_.Fail("SPIR-V has no `" + std::string(InfoOf(op).name) + "` with these options");
  return {found != nullptr ? found->opcode : Opcode::kNop, sign};
}

InstructionWriter::Form InstructionWriter::EncodeForeign(Value value, Words& words) {
  for (uint32_t index = 0; index < shader_.OperandCount(value); ++index) {
    const Value operand = shader_.Operand(value, index);
    words.push_back(shader_.IsGlobal(operand) ? out_.GlobalOperand(operand)
                                              : Use(operand, SignOf(shader_.TypeOf(operand))));
  }
  const Opcode opcode = FromForeign(ForeignOp(shader_.ImmediateOf(value)).opcode);
  const bool broadcasts =
      opcode == Opcode::kGroupNonUniformBroadcast || opcode == Opcode::kGroupNonUniformQuadBroadcast;
  if (broadcasts && shader_.OperandCount(value) == 3 && !shader_.IsGlobal(shader_.Operand(value, 2))) {
    out_.features.NeedVersion(5, "broadcasting from a lane that is not a constant");
  }
  return {opcode, SignOf(shader_.TypeOf(value))};
}

}  // namespace irpass::spirv::backend
