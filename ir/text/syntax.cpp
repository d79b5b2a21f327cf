#include "text/syntax.h"

#include <algorithm>
#include <array>

#include "concat.h"

namespace irpass::text {
namespace {

constexpr auto kFlagWords = std::to_array<Keyword>({
    {"precise", Raw(Flags::kPrecise)},
    {"no_contraction", Raw(Flags::kNoContraction)},
    {"no_reassociation", Raw(Flags::kNoReassociation)},
    {"keep_specials", Raw(Flags::kKeepSpecials)},
    {"keep_nan", Raw(Flags::kKeepNan)},
    {"keep_inf", Raw(Flags::kKeepInf)},
    {"keep_signed_zero", Raw(Flags::kKeepSignedZero)},
    {"relaxed", Raw(Flags::kRelaxed)},
    {"nonuniform", Raw(Flags::kNonUniform)},
});

constexpr auto kAccessWords = std::to_array<Keyword>({
    {"volatile", Raw(MemoryAccess::kVolatile)},
    {"nontemporal", Raw(MemoryAccess::kNontemporal)},
    {"available", Raw(MemoryAccess::kAvailable)},
    {"visible", Raw(MemoryAccess::kVisible)},
    {"non_private", Raw(MemoryAccess::kNonPrivate)},
});

// In the order of the operands that they bring.
constexpr auto kImageOptionWords = std::to_array<Keyword>({
    {"sparse", Raw(ImageOptions::kSparse)},
    {"projective", Raw(ImageOptions::kProjective)},
    {"compare", Raw(ImageOptions::kCompare)},
    {"bias", Raw(ImageOptions::kBias)},
    {"lod", Raw(ImageOptions::kLod)},
    {"grad", Raw(ImageOptions::kGrad)},
    {"const_offset", Raw(ImageOptions::kConstOffset)},
    {"offset", Raw(ImageOptions::kOffset)},
    {"const_offsets", Raw(ImageOptions::kConstOffsets)},
    {"sample", Raw(ImageOptions::kSample)},
    {"min_lod", Raw(ImageOptions::kMinLod)},
    {"available", Raw(ImageOptions::kAvailable)},
    {"visible", Raw(ImageOptions::kVisible)},
    {"non_private", Raw(ImageOptions::kNonPrivate)},
    {"volatile", Raw(ImageOptions::kVolatile)},
    {"sign_extend", Raw(ImageOptions::kSignExtend)},
    {"zero_extend", Raw(ImageOptions::kZeroExtend)},
    {"nontemporal", Raw(ImageOptions::kNontemporal)},
    {"offsets", Raw(ImageOptions::kOffsets)},
});

constexpr auto kHintWords = std::to_array<Keyword>({
    {"always", Raw(Hints::kAlways)},
    {"never", Raw(Hints::kNever)},
    {"loop_body", Raw(Hints::kLoopBody)},
});

constexpr uint32_t EffectBits(Traits effect) { return ForeignOp(SpirvOpcode{}, effect).immediate(); }

constexpr auto kEffectWords = std::to_array<Keyword>({
    {"reads", EffectBits(Traits::kReads)},
    {"writes", EffectBits(Traits::kWrites)},
    {"convergent", EffectBits(Traits::kConvergent)},
    {"unsafe", EffectBits(Traits::kUnsafe)},
    {"pinned", EffectBits(Traits::kPinned)},
    {"terminator", EffectBits(Traits::kTerminator)},
});

constexpr auto kTypeWords = std::to_array<Keyword>({
    {"matrix", Raw(TypeKind::kMatrix)},
    {"array", Raw(TypeKind::kArray)},
    {"ptr", Raw(TypeKind::kPointer)},
    {"image", Raw(TypeKind::kImage)},
    {"sampler", Raw(TypeKind::kSampler)},
    {"sampled_image", Raw(TypeKind::kSampledImage)},
    {"spirv", Raw(TypeKind::kForeign)},
});

constexpr uint32_t kDepth = 1;
constexpr uint32_t kMaybeDepth = 2;
constexpr uint32_t kArrayed = 4;
constexpr uint32_t kMultisampled = 8;
constexpr uint32_t kStorage = 16;
constexpr uint32_t kMaybeStorage = 32;

constexpr auto kImageWords = std::to_array<Keyword>({
    {"depth", kDepth},
    {"maybe_depth", kMaybeDepth},
    {"arrayed", kArrayed},
    {"multisampled", kMultisampled},
    {"storage", kStorage},
    {"maybe_storage", kMaybeStorage},
});

Type SignlessPointee(const Shader& shader, Type pointer) {
  return shader.KindOf(pointer) == TypeKind::kPointer ? shader.Describe(pointer).element.Signless() : kVoid;
}

Type ImpliedBySignature(const OpInfo& info, Type result, uint32_t index, Type first) {
  if (index == 0 && info.result() == 'T') return result;
  switch (index < info.operands().size() ? info.operands()[index] : '.') {
    case 'T':
      return first;
    case 't':
      return first.IsPrimitive() ? first.scalar() : kVoid;
    case 'i':
      return first.IsPrimitive() ? kI32.WithLanes(first.lanes()) : kVoid;
    case 'u':
      return kI32.WithLanes(2);
    case '2':
      return kF32.WithLanes(2);
    case '4':
      return kF32.WithLanes(4);
    case 'd':
      return kF64;
    default:
      return kVoid;
  }
}

}  // namespace

Keywords FlagWords() { return kFlagWords; }
Keywords TypeWords() { return kTypeWords; }
Keywords ImageWords() { return kImageWords; }

Keywords OptionWords(ImmediateKind kind) {
  switch (kind) {
    case ImmediateKind::kAccess:
      return kAccessWords;
    case ImmediateKind::kImage:
      return kImageOptionWords;
    case ImmediateKind::kHints:
      return kHintWords;
    case ImmediateKind::kForeign:
      return kEffectWords;
    default:
      return {};
  }
}

uint32_t PackImageProperties(const ImageInfo& image) {
  uint32_t bits = 0;
  if (image.depth != ImageInfo::Depth::kNo) bits |= image.depth == ImageInfo::Depth::kYes ? kDepth : kMaybeDepth;
  if (image.usage == ImageInfo::Usage::kStorage) bits |= kStorage;
  if (image.usage == ImageInfo::Usage::kUnknown) bits |= kMaybeStorage;
  return bits | (image.arrayed ? kArrayed : 0) | (image.multisampled ? kMultisampled : 0);
}

void UnpackImageProperties(uint32_t bits, ImageInfo& image) {
  if ((bits & kDepth) != 0) image.depth = ImageInfo::Depth::kYes;
  if ((bits & kMaybeDepth) != 0) image.depth = ImageInfo::Depth::kUnknown;
  if ((bits & kStorage) != 0) image.usage = ImageInfo::Usage::kStorage;
  if ((bits & kMaybeStorage) != 0) image.usage = ImageInfo::Usage::kUnknown;
  image.arrayed = (bits & kArrayed) != 0;
  image.multisampled = (bits & kMultisampled) != 0;
}

std::string SpellPrimitive(Type type) {
  std::string word = "bool";
  if (type.IsInt()) word = Concat("i", type.bits());
  if (type.IsSignedInt()) word = Concat("s", type.bits());
  if (type.IsFloat()) word = Concat("f", type.bits());
  if (type.IsVector()) Append(word, "x", type.lanes());
  return word;
}

Type FindPrimitive(std::string_view word) {
  uint32_t lanes = 1;
  if (word.ends_with("x2") || word.ends_with("x3") || word.ends_with("x4")) {
    lanes = static_cast<uint32_t>(word.back() - '0');
    word.remove_suffix(2);
  }
  if (word == "bool") return kBool.WithLanes(lanes);
  if (word.empty() || word == "f8") return kVoid;
  constexpr std::array kKinds = {ScalarKind::kInt, ScalarKind::kSignedInt, ScalarKind::kFloat};
  constexpr std::array<std::string_view, 4> kWidths = {"8", "16", "32", "64"};
  const size_t kind = std::string_view("isf").find(word[0]);
  for (uint32_t width = 0; kind < kKinds.size() && width < kWidths.size(); ++width) {
    if (word.substr(1) == kWidths[width]) return {kKinds[kind], 8U << width, lanes};
  }
  return kVoid;
}

std::string Quote(std::string_view bytes) {
  constexpr std::string_view kHex = "0123456789abcdef";
  std::string quoted = "\"";
  for (const char c : bytes) {
    const auto byte = static_cast<uint8_t>(c);
    if (byte < ' ' || byte > '~') {
      quoted += {'\\', 'x', kHex[byte >> 4], kHex[byte & 15]};
      continue;
    }
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c;
  }
  return quoted + '"';
}

std::string SpellName(std::string_view name) {
  const bool plain = !name.empty() && !IsDigit(name[0]) && std::ranges::all_of(name, IsWordCharacter);
  return plain ? std::string(name) : Quote(name);
}

bool ShowsType(const Shader& shader, Op op, uint32_t immediate) {
  const bool is_declared = op == Op::kCustom && CustomOp(immediate).index() < shader.custom_ops().size();
  return (is_declared ? shader.Describe(CustomOp(immediate)).signature[0] : InfoOf(op).result()) != 'v';
}

Type ImpliedType(const Shader& shader, Op op, Type result, uint32_t index, Type first) {
  const OpInfo& info = InfoOf(op);
  if (op == Op::kStore || Has(TraitsOf(op), Traits::kIsAtomic)) {
    const bool is_data = index > 0 && index < info.operands().size() && info.operands()[index] == '*';
    return is_data ? SignlessPointee(shader, first) : kVoid;
  }
  switch (op) {
    case Op::kVariable:
      return shader.KindOf(result) == TypeKind::kPointer ? shader.Describe(result).element : kVoid;
    case Op::kSpecialization:
      return result;
    case Op::kSelect:
      return index > 0 ? result : kVoid;
    case Op::kConstruct:
      return shader.ElementType(result, index).Signless();
    case Op::kInsert:
      if (index == 0) return result;
      return shader.KindOf(result) == TypeKind::kStruct ? kVoid : shader.ElementType(result, 0).Signless();
    default:
      return ImpliedBySignature(info, result, index, first);
  }
}

}  // namespace irpass::text
