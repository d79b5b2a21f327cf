// Instructions that compute registers from registers.
#include "translator.h"

namespace irpass::dxbc::frontend {
namespace {

using enum Opcode;

// The op that takes the same operands in the same order, or kRemoved.
constexpr Op OpOf(Opcode opcode) {
  // clang-format off
  switch (opcode) {
    case kAdd: case kDAdd: return Op::kFAdd;
    case kMul: case kDMul: return Op::kFMul;
    case kDiv: case kDDiv: return Op::kFDiv;
    case kMad: case kDFma: return Op::kFma;
    case kMin: case kDMin: return Op::kNMin;
    case kMax: case kDMax: return Op::kNMax;
    case kEq: case kDEq: return Op::kFEq;
    case kNe: case kDNe: return Op::kFNeU;
    case kLt: case kDLt: return Op::kFLt;
    case kGe: case kDGe: return Op::kFGe;
    case kExp: return Op::kExp2;
    case kLog: return Op::kLog2;
    case kFrc: return Op::kFract;
    case kRsq: return Op::kInverseSqrt;
    case kSqrt: return Op::kSqrt;
    case kRoundNe: return Op::kRoundEven;
    case kRoundNi: return Op::kFloor;
    case kRoundPi: return Op::kCeil;
    case kRoundZ: return Op::kTrunc;
    case kDerivRtx: return Op::kDdx;
    case kDerivRty: return Op::kDdy;
    case kDerivRtxCoarse: return Op::kDdxCoarse;
    case kDerivRtyCoarse: return Op::kDdyCoarse;
    case kDerivRtxFine: return Op::kDdxFine;
    case kDerivRtyFine: return Op::kDdyFine;
    case kFToI: case kDToI: return Op::kFToSSat;
    case kFToU: case kDToU: return Op::kFToUSat;
    case kIToF: case kIToD: return Op::kSToF;
    case kUToF: case kUToD: return Op::kUToF;
    case kDToF: case kFToD: return Op::kFConvert;
    case kF32ToF16: return Op::kFToHalfBits;
    case kF16ToF32: return Op::kHalfBitsToF;
    case kIAdd: return Op::kIAdd;
    case kINeg: return Op::kINeg;
    case kIMin: return Op::kSMin;
    case kIMax: return Op::kSMax;
    case kUMin: return Op::kUMin;
    case kUMax: return Op::kUMax;
    case kILt: return Op::kSLt;
    case kIGe: return Op::kSGe;
    case kULt: return Op::kULt;
    case kUGe: return Op::kUGe;
    case kCountBits: return Op::kBitCount;
    case kFirstBitLo: return Op::kFindLsb;
    case kFirstBitHi: return Op::kUMsbFromTop;
    case kFirstBitShi: return Op::kSMsbFromTop;
    case kBfRev: return Op::kBitReverse;
    case kMsad: return Op::kMsad;
    default: return Op::kRemoved;
  }
  // clang-format on
}

constexpr Kind KindOfLetter(char letter) {
  if (letter == 'f') return Kind::kFloat;
  if (letter == 'd') return Kind::kDouble;
  return letter == 'b' ? Kind::kBool : Kind::kInt;
}

// Bit patterns that small integers and masks are unlikely to have.
bool LooksLikeFloats(const LaneList& lanes) {
  return std::ranges::any_of(lanes, [](Lane lane) { return lane.IsConstant() && Field(lane.index, 23, 8) - 100 < 56; });
}

class Arithmetic {
 public:
  Arithmetic(Translator& translator, const Instruction& instruction)
      : t_(translator), c_(t_.c), in_(instruction), mask_(WriteMask(in_.operands[0])) {}

  void Translate();

 private:
  // Where doubles and single lanes meet, the first double goes with the first lane.
  uint32_t SourceMask(Kind source) const {
    const bool writes_doubles = in_.info().TypeOf(0) == 'd';
    if (writes_doubles == (source == Kind::kDouble)) return mask_;
    if (writes_doubles) return (mask_ & 1) | ((mask_ >> 1) & 2);
    return CountLanes(mask_) == 1 ? 0b0011 : 0b1111;
  }
  Value Source(uint32_t index) {
    const Kind kind = KindOfLetter(in_.info().TypeOf(index));
    return t_.operands.Read(in_.operands[index], SourceMask(kind), kind);
  }
  Type ResultType() const { return TypeOf(KindOfLetter(in_.info().TypeOf(0)), CountLanes(mask_)); }
  Value Emit(Op op, std::initializer_list<Value> operands) {
    return Emit(op, ResultType(), {operands.begin(), operands.size()});
  }
  Value Emit(Op op, Type type, Values operands) { return c_.Emit(t_.FlagsOf(in_), op, type, operands); }
  bool HasModifiers() const;
  bool HasValidMask();

  Value Plain(Op op);
  Value Dot(uint32_t lanes);
  Value Shift(Op op);
  Value Logic(Op on_bits, Op on_bools);
  Value Choose(uint32_t condition, uint32_t if_true, uint32_t if_false);
  Value OneOfTwo(uint32_t destination);
  void Move();
  void Interpolate();
  Value Compute();

  Translator& t_;
  Context& c_;
  const Instruction& in_;
  uint32_t mask_;
};

bool Arithmetic::HasModifiers() const {
  for (uint32_t index = 1; index < in_.info().operand_count; ++index) {
    if (in_.operands[index].negate || in_.operands[index].absolute) return true;
  }
  return in_.Has(Control::kSaturate);
}

bool Arithmetic::HasValidMask() {
  if (in_.info().TypeOf(0) == 'd') {
    return mask_ == 0b0011 || mask_ == 0b1100 || mask_ == 0b1111 || c_.Fail("a double's mask must be xy, zw or xyzw");
  }
  return in_.info().TypeOf(1) != 'd' || CountLanes(mask_) <= 2 ||
         c_.Fail("two doubles cannot give more than two lanes");
}

Value Arithmetic::Plain(Op op) {
  if (Has(TraitsOf(op), Traits::kUsesQuad)) t_.Require(ProgramType::kPixel, in_);
  std::array<Value, 3> sources{};
  const uint32_t count = in_.info().operand_count - 1;
  for (uint32_t index = 0; index < count; ++index) sources[index] = Source(index + 1);
  return Emit(op, ResultType(), Values(sources).first(count));
}

Value Arithmetic::Dot(uint32_t lanes) {
  const std::array sources = {t_.operands.Read(in_.operands[1], FirstLanes(lanes), Kind::kFloat),
                              t_.operands.Read(in_.operands[2], FirstLanes(lanes), Kind::kFloat)};
  return Emit(Op::kDot, kF32, sources);
}

Value Arithmetic::Shift(Op op) {
  const Value shifted = Source(1);
  const Operand& operand = in_.operands[2];
  LaneList counts = t_.operands.Pick(operand, mask_, Kind::kInt);
  bool is_in_range = !operand.negate && !operand.absolute;
  for (Lane& count : counts) {
    if (count.IsConstant()) {
      count.index &= operand.absolute ? ~0U : 31;
    } else {
      is_in_range &= c_.shader.OpOf(count.value) == Op::kIAnd &&
                     c_.shader.SplatBits(c_.shader.Operand(count.value, 1)).value_or(32) < 32;
    }
  }
  const Value count = t_.operands.Modify(operand, t_.registers.Gather(counts, Kind::kInt));
  return Emit(op, {shifted, is_in_range ? count : c_.b.IAnd(count, c_.shader.Constant(ResultType(), 31))});
}

// Comparisons give 0 or ~0, so much of what looks like work on bits is logic.
Value Arithmetic::Logic(Op on_bits, Op on_bools) {
  if (HasModifiers()) return Plain(on_bits);
  Registers& registers = t_.registers;
  LaneList first = t_.operands.Pick(in_.operands[1], mask_);
  if (in_.opcode == kNot) {
    const bool is_bool = registers.KindOf(first) == Kind::kBool;
    return c_.b.Emit(is_bool ? on_bools : on_bits, {registers.Gather(first, is_bool ? Kind::kBool : Kind::kInt)});
  }
  LaneList second = t_.operands.Pick(in_.operands[2], mask_);
  if (registers.KindOf(first) != Kind::kBool && registers.KindOf(second) == Kind::kBool) std::swap(first, second);
  const Kind other = registers.KindOf(second);
  if (registers.KindOf(first) == Kind::kBool) {
    if (IsTruth(other))
      return c_.b.Emit(on_bools, {registers.Gather(first, Kind::kBool), registers.Gather(second, Kind::kBool)});
    if (in_.opcode == kAnd) {
      const Kind kind = other == Kind::kFloat || LooksLikeFloats(second) ? Kind::kFloat : Kind::kInt;
      return c_.b.Emit(Op::kSelect, {registers.Gather(first, Kind::kBool), registers.Gather(second, kind),
                                     c_.shader.Zero(TypeOf(kind, second.size()))});
    }
  }
  return c_.b.Emit(on_bits, {registers.Gather(first, Kind::kInt), registers.Gather(second, Kind::kInt)});
}

Value Arithmetic::Choose(uint32_t condition, uint32_t if_true, uint32_t if_false) {
  LaneList tests = t_.operands.Pick(in_.operands[condition], SourceMask(Kind::kBool), Kind::kInt);
  if (std::ranges::count(tests, tests[0]) == tests.size()) tests = {tests[0]};
  const LaneList first = t_.operands.Pick(in_.operands[if_true], mask_);
  const LaneList second = t_.operands.Pick(in_.operands[if_false], mask_);
  Kind kind = Meet(t_.registers.KindOf(first), t_.registers.KindOf(second));
  if (kind == Kind::kMask) kind = Kind::kBool;
  if (kind == Kind::kBits) kind = LooksLikeFloats(first) || LooksLikeFloats(second) ? Kind::kFloat : Kind::kInt;
  if (HasModifiers()) kind = Kind::kFloat;
  if (in_.opcode == kDMovC) kind = Kind::kDouble;
  return c_.b.Emit(Op::kSelect, {t_.registers.Gather(tests, Kind::kBool),
                                 t_.operands.Modify(in_.operands[if_true], t_.registers.Gather(first, kind)),
                                 t_.operands.Modify(in_.operands[if_false], t_.registers.Gather(second, kind))});
}

// For instructions with two destinations.
Value Arithmetic::OneOfTwo(uint32_t destination) {
  mask_ = WriteMask(in_.operands[destination]);
  if (mask_ == 0) return {};
  const bool is_first = destination == 0;
  if (in_.opcode == kSinCos) return Emit(is_first ? Op::kSin : Op::kCos, {Source(2)});
  if (in_.opcode == kSwapC) return is_first ? Choose(2, 4, 3) : Choose(2, 3, 4);
  Builder& b = c_.b;
  const Value x = Source(2);
  const Value y = Source(3);
  const auto bit = [&](Value carries) {
    return b.Emit(Op::kSelect, {carries, c_.shader.Constant(ResultType(), 1), c_.shader.Zero(ResultType())});
  };
  switch (in_.opcode) {
    case kIMul:
      return is_first ? b.SMulHigh(x, y) : b.IMul(x, y);
    case kUMul:
      return is_first ? b.UMulHigh(x, y) : b.IMul(x, y);
    case kUAddC:
      return is_first ? b.IAdd(x, y) : bit(b.ULt(b.IAdd(x, y), x));
    case kUSubB:
      return is_first ? b.ISub(x, y) : bit(b.ULt(x, y));
    default:
      if (c_.shader.SplatBits(y).value_or(0) != 0) return is_first ? b.UDiv(x, y) : b.UMod(x, y);
      return is_first ? b.UDivTotal(x, y) : b.UModTotal(x, y);
  }
}

void Arithmetic::Move() {
  const LaneList lanes = t_.operands.Pick(in_.operands[1], mask_);
  if (!HasModifiers()) return t_.operands.Write(in_.operands[0], lanes);
  const Value value = t_.registers.Gather(lanes, in_.opcode == kDMov ? Kind::kDouble : Kind::kFloat);
  t_.Write(in_, t_.operands.Modify(in_.operands[1], value));
}

void Arithmetic::Interpolate() {
  const Operand& input = in_.operands[1];
  if (!t_.Require(ProgramType::kPixel, in_)) return;
  if (input.type != OperandType::kInput) c_.Fail("only an input can be interpolated");
  Op op = Op::kInterpolateAtCentroid;
  Value where;
  if (in_.opcode == kEvalSampleIndex) {
    op = Op::kInterpolateAtSample;
    where = t_.operands.Read(in_.operands[2], 1, Kind::kInt);
  } else if (in_.opcode == kEvalSnapped) {
    constexpr Type kOffset = kF32.WithLanes(2);
    op = Op::kInterpolateAtOffset;
    const Value given = t_.operands.Read(in_.operands[2], 0b0011, Kind::kInt);
    const Value sixteenths = c_.b.SBitfield(given, c_.shader.Int(0), c_.shader.Int(4));
    where = c_.b.FMul(c_.b.SToF(kOffset, sixteenths), c_.shader.Float(kOffset, 1.0 / 16));
  }
  const uint32_t read = ReadMask(input, mask_);
  const RegisterLanes lanes = t_.operands.LoadIndexed(
      input, 0, read, [&](uint32_t number) { return t_.interface.Interpolate(number, read, op, where); });
  t_.Write(in_, t_.operands.Modify(input, t_.registers.Gather(Swizzled(lanes, input, mask_), Kind::kFloat)));
}

Value Arithmetic::Compute() {
  switch (in_.opcode) {
    case kDp2:
      return Dot(2);
    case kDp3:
      return Dot(3);
    case kDp4:
      return Dot(4);
    case kRcp:
    case kDRcp:
      return Emit(Op::kFDiv, {c_.shader.Float(ResultType(), 1), Source(1)});
    case kIMad:
    case kUMad:
      return Emit(Op::kIAdd, {Emit(Op::kIMul, {Source(1), Source(2)}), Source(3)});
    case kIShl:
      return Shift(Op::kShl);
    case kIShr:
      return Shift(Op::kSShr);
    case kUShr:
      return Shift(Op::kUShr);
    case kUBfe:
      return Emit(Op::kUBitfieldMasked, {Source(3), Source(2), Source(1)});
    case kIBfe:
      return Emit(Op::kSBitfieldMasked, {Source(3), Source(2), Source(1)});
    case kBfi:
      return Emit(Op::kBitfieldInsertMasked, {Source(4), Source(3), Source(2), Source(1)});
    case kAnd:
      return Logic(Op::kIAnd, Op::kAnd);
    case kOr:
      return Logic(Op::kIOr, Op::kOr);
    case kXor:
      return Logic(Op::kIXor, Op::kXor);
    case kNot:
      return Logic(Op::kINot, Op::kNot);
    case kIEq:
      return Logic(Op::kIEq, Op::kXnor);
    case kINe:
      return Logic(Op::kINe, Op::kXor);
    case kMovC:
    case kDMovC:
      return Choose(1, 2, 3);
    case kCheckAccessFullyMapped:
      return t_.operands.Read(in_.operands[1], 1, Kind::kBool);
    default:
      return Plain(OpOf(in_.opcode));
  }
}

void Arithmetic::Translate() {
  if (in_.info().destination_count == 2) {
    const std::array results = {OneOfTwo(0), OneOfTwo(1)};
    for (uint32_t destination = 0; destination < results.size(); ++destination) {
      if (results[destination]) t_.Write(in_, results[destination], destination);
    }
    return;
  }
  if (mask_ == 0 || !HasValidMask()) return;
  if (in_.opcode == kMov || in_.opcode == kDMov) return Move();
  if (in_.opcode >= kEvalSnapped && in_.opcode <= kEvalCentroid) return Interpolate();
  t_.Write(in_, Compute());
}

}  // namespace

void TranslateArithmetic(Translator& t, const Instruction& instruction) { Arithmetic(t, instruction).Translate(); }

}  // namespace irpass::dxbc::frontend
