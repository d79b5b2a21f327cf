// An 8- or 16-bit integer is held in an i32, extended with zeros. Ops that read a sign extend it first, and what may
// have carried into the upper bits is cut off again.
#include <irpass/passes/builtin.h>
#include <irpass/passes/retype.h>
#include <irpass/passes/widths.h>
#include <llvm/ADT/SmallVector.h>

#include <algorithm>

namespace irpass {
namespace {

constexpr ScalarSet kSmall = {kI8, kI16};

bool ReadsSign(Op op, size_t operand) {
  // clang-format off
  switch (op) {
    using enum Op;
    case kSDiv: case kSRem: case kSMod: case kSAbs: case kSSign: case kSMin: case kSMax: case kSClamp: case kSLt:
    case kSLe: case kSGt: case kSGe: case kSConvert: case kSToF: case kFindSMsb: case kLdexp: return true;
    case kSShr: return operand == 0;
    default: return InfoOf(op).immediate == ImmediateKind::kImage;
  }
  // clang-format on
}

bool KeepsUpperBitsClear(Op op) {
  // clang-format off
  switch (op) {
    using enum Op;
    case kIAnd: case kIOr: case kIXor: case kUShr: case kUDiv: case kUMod: case kUMin: case kUMax: case kUClamp:
    case kExtractDynamic: case kInsertDynamic: return true;
    default: return false;
  }
  // clang-format on
}

Value Cut(Builder& b, Value word, Type type) {
  return b.IAnd(word, b.shader().Constant(b.shader().TypeOf(word), type.bit_mask()));
}

Value ExtendSign(Builder& b, Value word, Type type) {
  const Value spare = b.shader().Constant(b.shader().TypeOf(word), 32 - type.bits());
  return b.SShr(b.Shl(word, spare), spare);
}

// The `spirv` instructions that give a struct of a low and a high half. The whole fits in a word.
Value LowerExtended(Builder& b, const WideInstruction& it) {
  enum Opcode : uint8_t { kIAddCarry = 149, kISubBorrow = 150, kUMulExtended = 151, kSMulExtended = 152 };
  Shader& shader = b.shader();
  const uint32_t opcode = Raw(ForeignOp(it.retyped.immediate).opcode);
  const Type half = shader.ElementType(it.type, 0).Signless();
  const auto is_half = [&](Type type) { return type.Signless() == half; };
  if (opcode < kIAddCarry || opcode > kSMulExtended || !kSmall.Contains(half) || shader.ElementCount(it.type) != 2 ||
      !is_half(shader.ElementType(it.type, 1)) || std::ranges::count_if(it.operand_types, is_half) != 2 ||
      it.operands.size() != 2)
    return {};
  const Type words = half.WithBits(32);
  std::array operands = {Reinterpret(b, it.operands[0], words), Reinterpret(b, it.operands[1], words)};
  for (Value& operand : operands) operand = opcode == kSMulExtended ? ExtendSign(b, operand, half) : operand;
  constexpr std::array kOps = {Op::kIAdd, Op::kISub, Op::kIMul, Op::kIMul};
  const Value whole = b.Emit(kOps[opcode - kIAddCarry], words, operands);
  const Value high = Cut(b, b.UShr(whole, shader.Constant(words, opcode == kISubBorrow ? 31 : half.bits())), half);
  return b.Construct(it.retyped.type, Cut(b, whole, half), high);
}

class SmallIntegers final : public WidthLowering {
 public:
  ScalarSet scalars() const override { return kSmall; }
  Type MapType(Shader& /*shader*/, Type type) const override { return type.WithBits(32); }
  Value MapConstant(Shader& shader, Type /*scalar*/, uint64_t bits) const override {
    return shader.Constant(kI32, bits);
  }

  Value FromInterface(Builder& b, Value value, Type type) const override { return Cut(b, value, type); }
  Value ToInterface(Builder& b, Value value, Type type) const override {
    return type.IsSignedInt() ? ExtendSign(b, value, type) : value;
  }

  Value Lower(Builder& b, const WideInstruction& it) const override {
    if (it.op == Op::kForeign) return LowerExtended(b, it);
    llvm::SmallVector<Value, 4> operands(it.operands.begin(), it.operands.end());
    for (size_t at = 0; at < operands.size(); ++at) {
      if (kSmall.Contains(it.operand_types[at]) && ReadsSign(it.op, at))
        operands[at] = ExtendSign(b, operands[at], it.operand_types[at]);
    }
    const Type type = it.retyped.type;
    const bool converts = it.op == Op::kUConvert || it.op == Op::kSConvert;
    const Value result = converts && b.shader().TypeOf(operands[0]) == type
                             ? operands[0]
                             : b.Emit(it.op, type, operands, it.retyped.immediate);
    if (!kSmall.Contains(it.type) || KeepsUpperBitsClear(it.op)) return result;
    if (it.op == Op::kBitReverse) return b.UShr(result, b.shader().Constant(type, 32 - it.type.bits()));
    return Cut(b, result, it.type);
  }
};

}  // namespace

constexpr Pass passes::kLowerSmallIntegers{
    .name = "lower-small-integers",
    .summary = "Computes 8- and 16-bit integers in 32 bits, with the same results.",
    .details =
        "A buffer that holds them becomes an array of words with the same bytes, so its size must be a multiple of 4. "
        "Part of a word is stored with two atomics. Inputs, outputs and other variables become 32 bits wide.",
    .example = {.shader = R"(entry compute function {
}
function %add(%x: i8, %y: i8) -> i8 {
  %sum = iadd i8 %x, %y
  return %sum
})"},
    .run = [](PassContext& context) { return LowerWidth(context, SmallIntegers()); },
};

}  // namespace irpass
