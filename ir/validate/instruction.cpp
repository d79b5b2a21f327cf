// Checks an instruction against its op's signature, which is compiled from ops.def, and then by the op's own rule.
#include <irpass/ir/text.h>
#include <irpass/ir/validate.h>

#include "concat.h"
#include "validate/checker.h"

namespace irpass {
namespace validate {
namespace {

// There are 64 indices for scalar and vector types, so a set of them is one word.
constexpr uint32_t kFirstPrimitive = kBool.index();
static_assert(Type::kFirstDescribed - kFirstPrimitive == 64);

// A letter of a signature, in a form that takes no branch to test on a scalar or vector.
struct Pattern {
  uint64_t primitives = 0;
  uint32_t like_first = 0;  // the bits of the type's index that must equal those of the first operand's
  char letter = 'v';
};

constexpr bool Admits(char letter, Type type) {
  switch (letter) {
    case 'F':
    case 'f':
      return type.IsFloat();
    case 'I':
    case 'i':
      return type.IsInt();
    case 'B':
    case 'b':
      return type.IsBool();
    case 'V':
      return type.IsFloat() && type.IsVector();
    case 'x':
      return type.IsFloat() && type.IsScalar();
    case 'n':
      return IsScalarInt(type);
    case 't':
      return !type.IsSignedInt() && type.IsScalar();
    case '?':
      return type == kBool;
    case 'w':
      return type == kI32;
    case 'u':
      return type == kI32.WithLanes(2);
    case '2':
      return type == kF32.WithLanes(2);
    case '4':
      return type == kF32.WithLanes(4);
    case 'd':
      return type == kF64;
    case 'T':
    case '*':
      return !type.IsSignedInt();
    default:
      return false;
  }
}

constexpr Pattern PatternOf(char letter, bool may_be_signed) {
  constexpr uint32_t kLaneBits = kMaxLanes - 1;
  Pattern pattern{.letter = letter};
  for (uint32_t bit = 0; bit < 64; ++bit) {
    const Type type(kFirstPrimitive + bit);
    if (IsKnownPrimitive(type) && Admits(letter, may_be_signed ? type.Signless() : type)) {
      pattern.primitives |= uint64_t{1} << bit;
    }
  }
  if (letter == 'T') pattern.like_first = ~0U;
  if (letter == 't') pattern.like_first = ~kLaneBits;
  if (letter == 'f' || letter == 'i' || letter == 'b') pattern.like_first = kLaneBits;
  return pattern;
}

constexpr std::string_view kLetters = "FfIiBbVxnt?wu24dT*Mv";
// The pattern after those of the letters: `*` where a signed type will do.
constexpr uint8_t kAnySign = kLetters.size();

constexpr auto kPatterns = [] {
  std::array<Pattern, kLetters.size() + 1> patterns{};
  for (size_t index = 0; index < kLetters.size(); ++index) patterns[index] = PatternOf(kLetters[index], false);
  patterns[kAnySign] = PatternOf('*', true);
  return patterns;
}();

bool CheckCustom(Checker& c);

constexpr Rule RuleOf(Op op) {
  if (Has(TraitsOf(op), Traits::kIsAtomic)) return CheckAtomic;
  if (Has(TraitsOf(op), Traits::kOpens)) return CheckHints;
  if (IsDirect3DOp(op)) return CheckDirect3DOp;
  // clang-format off
  switch (op) {
    using enum Op;
    case kConstant: return CheckConstant;
    case kComposite: return CheckComposite;
    case kZero: return CheckZero;
    case kTypeOperand: return CheckTypeOperand;
    case kVariable: return CheckVariable;
    case kSpecialization: return CheckSpecialization;
    case kForeign: return CheckForeign;
    case kCustom: return CheckCustom;
    case kOpaque: return CheckOpaque;
    case kCase: return CheckCase;
    case kParam: return CheckParam;
    case kJump: return CheckJump;
    case kCall: return CheckCall;
    case kEmitVertex: case kEndPrimitive: return CheckStream;
    case kAccess: return CheckAccess;
    case kLoad: return CheckLoad;
    case kStore: return CheckStore;
    case kArrayLength: return CheckArrayLength;
    case kInterpolateAtCentroid: case kInterpolateAtSample: case kInterpolateAtOffset: return CheckInterpolation;
    case kCopyLogical: return CheckCopyLogical;
    case kConstruct: return CheckConstruct;
    case kExtract: return CheckExtract;
    case kInsert: return CheckInsert;
    case kShuffle: return CheckShuffle;
    case kExtractDynamic: case kInsertDynamic: case kAny: case kAll: return CheckVectorOperand;
    case kSelect: return CheckSelect;
    case kBitcast: return CheckBitcast;
    case kUConvert: case kSConvert: case kFConvert: return CheckWidthChanges;
    case kQuantizeToF16: return CheckQuantize;
    case kCross: return CheckCross;
    case kMatrixScale: case kMatrixTimesVector: case kVectorTimesMatrix: case kMatrixTimesMatrix:
    case kOuterProduct: case kTranspose: case kDeterminant: case kMatrixInverse: return CheckMatrixOp;
    case kCombine: return CheckCombine;
    case kImageOf: return CheckImageOf;
    case kSample: case kSampleLod: case kGather: case kFetch: case kImageRead: case kImageWrite: return CheckImageAccess;
    case kTexelPointer: return CheckTexelPointer;
    case kImageSize: case kImageSizeLod: case kImageLevels: case kImageSamples: return CheckImageQuery;
    case kImageLod: return CheckImageLod;
    default: return nullptr;
  }
  // clang-format on
}

struct Signature {
  Rule rule = nullptr;
  // These two hold indices into kPatterns.
  uint8_t result = 0;
  std::array<uint8_t, kMaxSignatureOperands> operands{};
  uint8_t count = 0;
  bool variadic = false;
  bool may_be_void = false;
};

constexpr Signature Compile(Op op, const OpInfo& info) {
  const bool signed_operand = op == Op::kBitcast || op == Op::kSpecialization;
  const bool signed_result =
      op == Op::kBitcast || op == Op::kForeign || (Has(TraitsOf(op), Traits::kInterned) && info.result() == '*');
  Signature signature{
      .rule = RuleOf(op),
      .result = signed_result ? kAnySign : static_cast<uint8_t>(kLetters.find(info.result())),
      .variadic = info.variadic(),
      .may_be_void = info.result() == 'v' || op == Op::kFunction || op == Op::kCall || op >= Op::kForeign,
  };
  // A call's function is not a value, so its rule checks that.
  for (const char letter : op == Op::kCall ? "" : info.operands()) {
    signature.operands[signature.count++] = signed_operand ? kAnySign : static_cast<uint8_t>(kLetters.find(letter));
  }
  return signature;
}

constexpr std::array<Signature, kOpCount> kSignatures = {
#define IRPASS_OP(name, text, signature, immediate, traits, description) \
  Compile(Op::k##name, {text, signature, ImmediateKind::immediate, {}}),
#include <irpass/ir/ops.def>
};

bool Matches(const Shader& shader, const Pattern& pattern, Type type, Type first) {
  if (((type.index() ^ first.index()) & pattern.like_first) != 0) return false;
  const uint32_t bit = type.index() - kFirstPrimitive;
  if (bit < 64) return ((pattern.primitives >> bit) & 1) != 0;
  if (!type.IsDescribed() || type.index() >= shader.type_count()) return false;
  if (pattern.letter == 'M') return shader.Describe(type).kind == TypeKind::kMatrix;
  return pattern.letter == '*' || pattern.letter == 'T';
}

std::string Expectation(const Shader& shader, char letter, Type actual, Type first) {
  const auto with_lanes = [&](std::string_view kind) {
    return first.IsVector() ? Concat(kind, " vector of ", first.lanes(), " lanes") : Concat(kind, " scalar");
  };
  // clang-format off
  switch (letter) {
    case 'F': return "a float scalar or vector";
    case 'I': return "a signless integer scalar or vector";
    case 'B': return "a bool scalar or vector";
    case 'f': return with_lanes("a float");
    case 'i': return with_lanes("a signless integer");
    case 'b': return with_lanes("a bool");
    case 'V': return "a float vector";
    case 'x': return "a float scalar";
    case 'n': return "a signless integer scalar";
    case 'M': return "a matrix";
    case 'T': return PrintType(shader, first);
    case 't': return first.IsPrimitive() ? PrintType(shader, first.scalar()) : "a lane of a vector";
    case '?': return "bool";
    case 'w': return "i32";
    case 'u': return "i32x2";
    case '2': return "f32x2";
    case '4': return "f32x4";
    case 'd': return "f64";
    case 'v': return "void";
    default: return actual.IsSignedInt() ? "signless" : "a value";
  }
  // clang-format on
}

[[gnu::cold, gnu::noinline]] bool Explain(Checker& c, uint32_t index, const Pattern& pattern, Type first) {
  const Type actual = index == Checker::kResult ? c.result() : c.type(index);
  return c.Mismatch(index, Expectation(c.shader(), pattern.letter, actual, first));
}

bool CheckSignature(Checker& c, const Signature& signature) {
  if (c.count() != signature.count && (c.count() < signature.count || !signature.variadic)) {
    return c.WrongCount(signature.variadic ? "at least " : "", signature.count);
  }
  const Type first = signature.count > 0 ? c.type(0) : kVoid;
  for (uint32_t index = 0; index < signature.count; ++index) {
    const Pattern& pattern = kPatterns[signature.operands[index]];
    if (!Matches(c.shader(), pattern, c.type(index), first)) return Explain(c, index, pattern, first);
  }
  const Pattern& pattern = kPatterns[signature.result];
  return (c.result().IsVoid() ? signature.may_be_void : Matches(c.shader(), pattern, c.result(), first)) ||
         Explain(c, Checker::kResult, pattern, first);
}

bool CheckCustom(Checker& c) {
  const Shader& shader = c.shader();
  const CustomOp op(c.immediate());
  if (op.index() >= shader.custom_ops().size()) return c.Fail("this shader has not declared the op");
  const OpDefinition& definition = shader.Describe(op);
  if (ForeignOp(op.immediate()).effects != definition.effects) return c.Fail("the op is that of another shader");

  const OpInfo info{.name = {}, .signature = definition.signature, .immediate = {}, .description = {}};
  Signature signature = Compile(Op::kCustom, info);
  const uint32_t least = signature.count + definition.immediates;
  if (c.count() < least || (c.count() > least && !signature.variadic)) {
    return c.Fail(Concat("needs ", signature.count, " operands and ", definition.immediates, " immediates"));
  }
  for (uint32_t index = signature.count; index < c.count(); ++index) {
    const bool is_immediate = index >= c.count() - definition.immediates;
    if (is_immediate ? shader.OpOf(c.operand(index)) != Op::kLiteral : c.type(index).IsVoid()) {
      return c.Mismatch(index, is_immediate ? "an immediate" : "a value");
    }
  }
  signature.variadic = true;
  signature.may_be_void = info.result() == 'v';
  return CheckSignature(c, signature);
}

}  // namespace

bool IsSignature(std::string_view signature) {
  if (signature.size() < 2 || signature[1] != ':' || kLetters.find(signature[0]) == std::string_view::npos)
    return false;
  signature.remove_prefix(2);
  if (signature.ends_with('.')) signature.remove_suffix(1);
  return signature.size() <= kMaxSignatureOperands && signature.find_first_not_of(kLetters) == std::string_view::npos &&
         signature.find('v') == std::string_view::npos;
}

}  // namespace validate

std::optional<Violation> CheckInstruction(const Shader& shader, Value value) {
  validate::Checker checker(shader, value);
  const validate::Signature& signature = validate::kSignatures[Raw(checker.op())];
  if (CheckSignature(checker, signature) && (signature.rule == nullptr || signature.rule(checker))) return std::nullopt;
  return Violation{value, checker.TakeMessage()};
}

}  // namespace irpass
