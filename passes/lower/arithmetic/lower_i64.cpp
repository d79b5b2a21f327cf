// An i64 is held in an i32x2, and a vector of them in an array of those.
#include <irpass/passes/access_path.h>
#include <irpass/passes/builtin.h>
#include <irpass/passes/lanes.h>
#include <irpass/passes/retype.h>
#include <irpass/passes/widths.h>
#include <llvm/ADT/SmallVector.h>

#include "pair_arithmetic.h"

namespace irpass {
namespace {

constexpr ScalarSet kWide = {kI64};
constexpr Type kPair = PairArithmetic::kPair;

// Each of the three gives none for an op that is not its own.
Value LowerArithmetic(Builder& b, Op op, Value x, Value y, Value z) {
  PairArithmetic p(b);
  const bool is_signed = InfoOf(op).name.starts_with('s');
  const auto min = [&](Value m, Value n) { return b.Select(p.Less(m, n, is_signed), m, n); };
  const auto max = [&](Value m, Value n) { return b.Select(p.Less(m, n, is_signed), n, m); };
  // clang-format off
  switch (op) {
    using enum Op;
    case kINeg: return p.Negate(x);
    case kIAdd: return p.Add(x, y);
    case kISub: return p.Subtract(x, y);
    case kIMul: return p.Multiply(x, y);
    case kUDiv: case kSDiv: return p.Divide(x, y, is_signed).quotient;
    case kUMod: case kSRem: return p.Divide(x, y, is_signed).remainder;
    case kSAbs: return p.Abs(x);
    case kSSign: return max(min(x, p.Extend(b.shader().Int(1), false)), b.shader().Constant(kPair, ~0U));
    case kUMin: case kSMin: return min(x, y);
    case kUMax: case kSMax: return max(x, y);
    case kUClamp: case kSClamp: return min(max(x, y), z);
    case kIEq: return b.All(b.IEq(x, y));
    case kINe: return b.Any(b.INe(x, y));
    case kULt: case kSLt: return p.Less(x, y, is_signed);
    case kUGt: case kSGt: return p.Less(y, x, is_signed);
    case kULe: case kSLe: return b.Not(p.Less(y, x, is_signed));
    case kUGe: case kSGe: return b.Not(p.Less(x, y, is_signed));
    case kSMod: break;
    default: return {};
  }
  // clang-format on
  const Value rest = p.Divide(x, y, true).remainder;
  const Value adjusted = p.Add(rest, y);
  return b.Emit(Op::kSelect, {p.IsZero(rest), rest, b.Select(p.IsNegative(b.IXor(rest, y)), adjusted, rest)});
}

Value LowerBits(Builder& b, const WideInstruction& it) {
  PairArithmetic p(b);
  Shader& shader = b.shader();
  const Value x = it.operands[0];
  const auto count = [&](size_t at) {
    return kWide.Contains(it.operand_types[at]) ? p.Low(it.operands[at]) : AsWord(b, it.operands[at]);
  };
  const auto unless_empty = [&](Value bits, Value field) {
    return b.Select(b.IEq(bits, shader.Int(0)), shader.Zero(kPair), field);
  };
  const auto spare = [&](Value bits) { return b.ISub(shader.Int(64), bits); };
  switch (it.op) {
    case Op::kINot:
    case Op::kIAnd:
    case Op::kIOr:
    case Op::kIXor:
      return it.Emit(b);
    case Op::kShl:
    case Op::kUShr:
    case Op::kSShr:
      return p.Shift(it.op, x, count(1));
    case Op::kUBitfield:
    case Op::kSBitfield: {
      const Value bits = count(2);
      const Value at_top = p.Shift(Op::kShl, x, spare(b.IAdd(count(1), bits)));
      return unless_empty(bits, p.Shift(it.op == Op::kUBitfield ? Op::kUShr : Op::kSShr, at_top, spare(bits)));
    }
    case Op::kBitfieldInsert: {
      const Value offset = count(2);
      const Value bits = count(3);
      const Value ones = unless_empty(bits, p.Shift(Op::kUShr, shader.Constant(kPair, ~0U), spare(bits)));
      const Value mask = p.Shift(Op::kShl, ones, offset);
      return b.IXor(x, b.IAnd(b.IXor(x, p.Shift(Op::kShl, it.operands[1], offset)), mask));
    }
    case Op::kBitReverse:
      return b.BitReverse(b.Shuffle(x, x, {1, 0}, 2));
    case Op::kFindLsb:
      return p.Extend(p.HighestBit(b.IAnd(x, p.Negate(x))), true);
    case Op::kFindUMsb:
      return p.Extend(p.HighestBit(x), true);
    case Op::kFindSMsb:
      return p.Extend(p.HighestBit(b.IXor(x, p.Shift(Op::kSShr, x, shader.Int(63)))), true);
    default:
      return {};
  }
}

Value LowerConversion(Builder& b, const WideInstruction& it) {
  PairArithmetic p(b);
  const Value x = it.operands[0];
  const bool widens = kWide.Contains(it.type);
  const auto from_word = [&](Value word) { return widens ? p.Extend(word, false) : ConvertWidth(b, word, it.type); };
  switch (it.op) {
    case Op::kUConvert:
      return from_word(widens ? AsWord(b, x) : p.Low(x));
    case Op::kSConvert:
      return widens ? p.Extend(ConvertWidth(b, x, kS32), true) : from_word(p.Low(x));
    case Op::kUToF:
      return p.ToFloat(x, it.type);
    case Op::kSToF: {
      const Value magnitude = p.ToFloat(p.Abs(x), it.type);
      const Value negated = b.FNeg(magnitude);
      return b.Select(p.IsNegative(x), negated, magnitude);
    }
    case Op::kFToU:
      return p.FromFloat(x);
    case Op::kFToS: {
      const Value magnitude = p.FromFloat(b.FAbs(x));
      return p.NegateIf(b.FLt(x, b.shader().Zero(it.operand_types[0])), magnitude);
    }
    case Op::kBitCount: {
      if (!kWide.Contains(it.operand_types[0])) return from_word(b.BitCount(kI32, x));
      const Value each = b.BitCount(kPair, x);
      const Value low = p.Low(each);
      return from_word(b.IAdd(low, p.High(each)));
    }
    default:
      return {};
  }
}

class Pairs final : public WidthLowering {
 public:
  ScalarSet scalars() const override { return kWide; }
  Type MapType(Shader& shader, Type type) const override {
    return type.IsScalar() ? kPair : shader.ArrayType(kPair, type.lanes());
  }
  Value MapConstant(Shader& shader, Type /*scalar*/, uint64_t bits) const override {
    return shader.Composite(kPair, std::array{shader.Constant(kI32, bits), shader.Constant(kI32, bits >> 32)});
  }

  // An array has no vector ops.
  Value Prepare(Builder& b, Value value) const override {
    Shader& shader = b.shader();
    const Op op = shader.OpOf(value);
    const Type type = shader.TypeOf(value);
    bool has_vector = kWide.Contains(type) && type.IsVector();
    for (const Value operand : shader.Operands(value))
      has_vector |= kWide.Contains(shader.TypeOf(operand)) && shader.TypeOf(operand).IsVector();
    if (!has_vector) return {};
    if (shader.Is(value, Traits::kLanewise) || op == Op::kOpaque) return Scalarized(b, value);
    if (op == Op::kExtractDynamic) return ExtractBySelects(b, shader.Operand(value, 0), shader.Operand(value, 1));
    if (op == Op::kInsertDynamic) {
      const Value index = AsWord(b, shader.Operand(value, 2));
      return BuildLanes(b, type, [&](uint32_t lane) {
        const Value old = LaneOf(b, shader.Operand(value, 0), lane);
        return b.Select(b.IEq(index, shader.Int(lane)), shader.Operand(value, 1), old);
      });
    }
    if (!type.IsVector() || (op != Op::kShuffle && op != Op::kConstruct)) return {};
    llvm::SmallVector<Value, 8> lanes;
    for (uint32_t at = 0; at < shader.OperandCount(value); ++at) {
      const Value operand = shader.Operand(value, at);
      for (uint32_t lane = 0; lane < shader.TypeOf(operand).lanes(); ++lane) lanes.push_back(LaneOf(b, operand, lane));
    }
    const Swizzle order = op == Op::kShuffle ? shader.ImmediateOf<Swizzle>(value) : Swizzle{0, 1, 2, 3};
    return BuildLanes(b, type, [&](uint32_t lane) { return lanes[order[lane]]; });
  }

  Value Lower(Builder& b, const WideInstruction& it) const override {
    if (it.op == Op::kForeign) return {};
    if (const Value converted = LowerConversion(b, it)) return converted;
    llvm::SmallVector<Value, 4> operands(it.operands.begin(), it.operands.end());
    if (kWide.Contains(it.operand_types[0])) {
      operands.resize(3);
      const Value result = LowerArithmetic(b, it.op, operands[0], operands[1], operands[2]);
      return result ? result : LowerBits(b, it);
    }
    if (kWide.Contains(it.type)) return {};
    // What is left are indices and counts.
    for (size_t at = 0; at < operands.size(); ++at) {
      if (!kWide.Contains(it.operand_types[at])) continue;
      if (it.operand_types[at].IsVector()) return {};
      operands[at] = PairArithmetic(b).Low(operands[at]);
    }
    return b.Emit(it.op, it.retyped.type, operands, it.retyped.immediate);
  }
};

}  // namespace

constexpr Pass passes::kLowerI64{
    .name = "lower-i64",
    .summary = "Computes 64-bit integers in pairs of words, with the same results.",
    .details =
        "A buffer that holds them becomes an array of words with the same bytes. An input or output becomes two "
        "unsigned words. Vectors of them in an interface, atomics on them, and their use as addresses are refused.",
    .example = {.shader = R"(entry compute function {
}
function %add(%x: i64, %y: i64) -> i64 {
  %sum = iadd i64 %x, %y
  return %sum
})"},
    .run = [](PassContext& context) { return LowerWidth(context, Pairs()); },
};

}  // namespace irpass
