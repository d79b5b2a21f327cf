// The ops that are one instruction, or a few. The rest have been expanded in the IR.
#include "selector.h"

namespace irpass::dxbc::backend {
namespace {

using enum Opcode;

// The instruction with the same sources in the same order, or kNop.
constexpr Opcode DirectOpcode(Op op) {
  // clang-format off
  switch (op) {
    case Op::kFMul: case Op::kFScale: return kMul;
    case Op::kFma: return kMad;
    case Op::kFMin: case Op::kNMin: return kMin;
    case Op::kFMax: case Op::kNMax: return kMax;
    case Op::kFloor: return kRoundNi;
    case Op::kCeil: return kRoundPi;
    case Op::kTrunc: return kRoundZ;
    case Op::kRound: case Op::kRoundEven: return kRoundNe;
    case Op::kFract: return kFrc;
    case Op::kSqrt: return kSqrt;
    case Op::kInverseSqrt: return kRsq;
    case Op::kExp2: return kExp;
    case Op::kLog2: return kLog;
    case Op::kFEq: return kEq;
    case Op::kFNeU: return kNe;
    case Op::kFLt: return kLt;
    case Op::kFGe: return kGe;
    case Op::kFToS: case Op::kFToSSat: return kFToI;
    case Op::kFToU: case Op::kFToUSat: return kFToU;
    case Op::kSToF: return kIToF;
    case Op::kUToF: return kUToF;
    case Op::kFToHalfBits: return kF32ToF16;
    case Op::kHalfBitsToF: return kF16ToF32;
    case Op::kDdxFine: return kDerivRtxFine;
    case Op::kDdyFine: return kDerivRtyFine;
    case Op::kINeg: return kINeg;
    case Op::kUMin: return kUMin;
    case Op::kUMax: return kUMax;
    case Op::kSMin: return kIMin;
    case Op::kSMax: return kIMax;
    case Op::kINot: case Op::kNot: return kNot;
    case Op::kIAnd: case Op::kAnd: return kAnd;
    case Op::kIOr: case Op::kOr: return kOr;
    case Op::kIXor: case Op::kXor: return kXor;
    case Op::kIEq: case Op::kXnor: return kIEq;
    case Op::kINe: return kINe;
    case Op::kULt: return kULt;
    case Op::kUGe: return kUGe;
    case Op::kSLt: return kILt;
    case Op::kSGe: return kIGe;
    case Op::kBitReverse: return kBfRev;
    case Op::kBitCount: return kCountBits;
    case Op::kFindLsb: return kFirstBitLo;
    case Op::kUMsbFromTop: return kFirstBitHi;
    case Op::kSMsbFromTop: return kFirstBitShi;
    case Op::kMsad: return kMsad;
    case Op::kTexelsResident: return kCheckAccessFullyMapped;
    default: return kNop;
  }
  // clang-format on
}

bool AllAre(LaneView lanes, Lane wanted) { return std::ranges::count(lanes, wanted) == std::ssize(lanes); }

// Whether reading them as one operand is likely to need no move.
bool AreNeighbours(LaneView lanes) {
  return std::ranges::all_of(lanes, [&](const Lane& lane) {
    return lane.kind == lanes[0].kind && lane.place == lanes[0].place &&
           (!lane.IsTemp() || lane.value - lanes[0].value + 3 < 7);
  });
}

Lanes Strided(LaneView lanes, size_t first, size_t step, size_t length) {
  Lanes chosen;
  while (chosen.size() < length) chosen.push_back(lanes[first + (chosen.size() * step)]);
  return chosen;
}

}  // namespace

std::optional<Lanes> Selector::SelectArithmetic(Value value) {
  const Op op = shader_.OpOf(value);
  if (op == Op::kSelect) return SelectChoice(value);
  if (Has(TraitsOf(op), Traits::kUsesQuad) && !target_.Is(ProgramType::kPixel)) return std::nullopt;
  const uint32_t count = shader_.OperandCount(value);
  std::array<Lanes, 3> sources;
  for (uint32_t index = 0; index < std::min(count, 3U); ++index) sources[index] = OperandLanes(value, index);
  const auto& [a, b, c] = sources;
  if (target_.error || a.empty()) return std::nullopt;

  Type source = shader_.TypeOf(shader_.Operand(value, 0));
  if (shader_.KindOf(source) == TypeKind::kMatrix) source = shader_.Describe(source).element;
  if (source.scalar() == kF64 || shader_.TypeOf(value).scalar() == kF64) return SelectDouble(value, a, b, c);
  if (const Opcode opcode = DirectOpcode(op); opcode != kNop) {
    if (count == 1) return e_.Compute(opcode, {a});
    return count == 2 ? e_.Compute(opcode, {a, b}) : e_.Compute(opcode, {a, b, c});
  }
  return source.IsFloat() ? SelectFloat(value, a, b, c) : SelectInteger(value, a, b, c);
}

std::optional<Lanes> Selector::SelectFloat(Value value, LaneView a, LaneView b, LaneView c) {
  const bool has_coarse = target_.version.AtLeast(5, 0);
  const Op op = shader_.OpOf(value);
  switch (op) {
    case Op::kFNeg:
      return Negated(a);
    case Op::kFAbs:
      return Absolute(a);
    case Op::kFAdd:
      return e_.AddFloats(a, b);
    case Op::kFSub:
      return e_.AddFloats(a, Negated(b));
    case Op::kFDiv: {
      // The reciprocal of FragCoord.w is what Direct3D gave in the first place.
      const bool inverts = b.size() == 1 && a[0] == FloatLane(1) && !b[0].negate &&
                           e_.DefinedBy(b[0], kDiv) != nullptr && b[0] == reciprocal_w_;
      return inverts ? Lanes{e_.SourceFor(b[0], 1)} : e_.Compute(kDiv, {a, b});
    }
    case Op::kFGt:
      return e_.Compute(kLt, {b, a});
    case Op::kFLe:
      return e_.Compute(kGe, {b, a});
    case Op::kFClamp:
    case Op::kNClamp:
      if (AllAre(b, FloatLane(0)) && AllAre(c, FloatLane(1))) return e_.Saturate(a);
      return e_.Compute(kMin, {e_.Compute(kMax, {a, b}), c});
    case Op::kSin:
    case Op::kCos:
      return e_.Compute(kSinCos, {a}, op == Op::kSin ? 0 : 1);
    case Op::kDot:
      return Lanes{e_.Dot(a, b)};
    case Op::kDdx:
    case Op::kDdxCoarse:
      return e_.Compute(has_coarse ? kDerivRtxCoarse : kDerivRtx, {a});
    case Op::kDdy:
    case Op::kDdyCoarse:
      return e_.Compute(has_coarse ? kDerivRtyCoarse : kDerivRty, {a});
    case Op::kMatrixScale:
    case Op::kMatrixTimesVector:
    case Op::kVectorTimesMatrix:
    case Op::kMatrixTimesMatrix:
    case Op::kOuterProduct:
    case Op::kTranspose:
      return SelectMatrix(value, a, b);
    default:
      return std::nullopt;
  }
}

// Direct3D uses only the low five bits of a count.
Lanes Selector::ShiftCount(Value shift) {
  const Value count = shader_.Operand(shift, 1);
  const bool is_masked = shader_.OpOf(count) == Op::kIAnd && shader_.SplatBits(shader_.Operand(count, 1)) == 31U;
  return LanesOf(is_masked ? shader_.Operand(count, 0) : count);
}

Lanes Selector::Reduce(Opcode opcode, LaneView lanes) {
  if (lanes.size() == 1) return {lanes[0]};
  const size_t half = lanes.size() / 2;
  Lanes reduced = e_.Compute(opcode, {lanes.take_front(half), lanes.slice(half, half)});
  if (lanes.size() % 2 != 0) reduced.push_back(lanes.back());
  return Reduce(opcode, reduced);
}

std::optional<Lanes> Selector::SelectInteger(Value value, LaneView a, LaneView b, LaneView c) {
  // clang-format off
  switch (shader_.OpOf(value)) {
    case Op::kIAdd: return e_.AddIntegers(a, b);
    case Op::kISub:
      // Taking the base off an index to which it was just added.
      if (a.size() == 1 && e_.DefinedBy(a[0], kIAdd) != nullptr && e_.SourceFor(a[0], 1) == b[0] && !e_.SourceFor(a[0], 0).negate) return Lanes{e_.SourceFor(a[0], 0)};
      return e_.AddIntegers(a, NegatedInteger(b));
    case Op::kIMul: return e_.Compute(kIMul, {a, b}, 1);
    case Op::kSMulHigh: return e_.Compute(kIMul, {a, b}, 0);
    case Op::kUMulHigh: return e_.Compute(kUMul, {a, b}, 0);
    case Op::kUDiv: case Op::kUDivTotal: return e_.Compute(kUDiv, {a, b}, 0);
    case Op::kUMod: case Op::kUModTotal: return e_.Compute(kUDiv, {a, b}, 1);
    case Op::kSAbs: return e_.Compute(kIMax, {a, NegatedInteger(a)});
    case Op::kUClamp: return e_.Compute(kUMin, {e_.Compute(kUMax, {a, b}), c});
    case Op::kSClamp: return e_.Compute(kIMin, {e_.Compute(kIMax, {a, b}), c});
    case Op::kShl: return e_.Compute(kIShl, {a, ShiftCount(value)});
    case Op::kUShr: return e_.Compute(kUShr, {a, ShiftCount(value)});
    case Op::kSShr: return e_.Compute(kIShr, {a, ShiftCount(value)});
    case Op::kUBitfieldMasked: return e_.Compute(kUBfe, {c, b, a});
    case Op::kSBitfieldMasked: return e_.Compute(kIBfe, {c, b, a});
    case Op::kBitfieldInsertMasked: return e_.Compute(kBfi, {OperandLanes(value, 3), c, b, a});
    case Op::kUGt: return e_.Compute(kULt, {b, a});
    case Op::kULe: return e_.Compute(kUGe, {b, a});
    case Op::kSGt: return e_.Compute(kILt, {b, a});
    case Op::kSLe: return e_.Compute(kIGe, {b, a});
    case Op::kAny: return Reduce(kOr, a);
    case Op::kAll: return Reduce(kAnd, a);
    default: return std::nullopt;
  }
  // clang-format on
}

// A double's lanes never carry modifiers, since other instructions would take its halves for floats.
std::optional<Lanes> Selector::SelectDouble(Value value, LaneView a, LaneView b, LaneView c) {
  const auto modified = [](LaneView lanes, bool absolute) {
    Lanes result(lanes.begin(), lanes.end());
    for (Lane& lane : result) {
      lane.absolute |= absolute;
      lane.negate |= !absolute;
    }
    return result;
  };
  // clang-format off
  switch (shader_.OpOf(value)) {
    case Op::kFNeg: return e_.ComputeDoubles(kDMov, {modified(a, false)});
    case Op::kFAbs: return e_.ComputeDoubles(kDMov, {modified(a, true)});
    case Op::kFAdd: return e_.ComputeDoubles(kDAdd, {a, b});
    case Op::kFSub: return e_.ComputeDoubles(kDAdd, {a, modified(b, false)});
    case Op::kFMul: case Op::kFScale: return e_.ComputeDoubles(kDMul, {a, b});
    case Op::kFDiv: return e_.ComputeDoubles(kDDiv, {a, b});
    case Op::kFma: return e_.ComputeDoubles(kDFma, {a, b, c});
    case Op::kFMin: case Op::kNMin: return e_.ComputeDoubles(kDMin, {a, b});
    case Op::kFMax: case Op::kNMax: return e_.ComputeDoubles(kDMax, {a, b});
    case Op::kFClamp: case Op::kNClamp: return e_.ComputeDoubles(kDMin, {e_.ComputeDoubles(kDMax, {a, b}), c});
    case Op::kFEq: return e_.ComputeDoubles(kDEq, {a, b});
    case Op::kFNeU: return e_.ComputeDoubles(kDNe, {a, b});
    case Op::kFLt: return e_.ComputeDoubles(kDLt, {a, b});
    case Op::kFGt: return e_.ComputeDoubles(kDLt, {b, a});
    case Op::kFGe: return e_.ComputeDoubles(kDGe, {a, b});
    case Op::kFLe: return e_.ComputeDoubles(kDGe, {b, a});
    case Op::kFConvert: return e_.ComputeDoubles(shader_.TypeOf(value).bits() == 64 ? kFToD : kDToF, {a});
    case Op::kFToS: case Op::kFToSSat: return e_.ComputeDoubles(kDToI, {a});
    case Op::kFToU: case Op::kFToUSat: return e_.ComputeDoubles(kDToU, {a});
    case Op::kSToF: return e_.ComputeDoubles(kIToD, {a});
    case Op::kUToF: return e_.ComputeDoubles(kUToD, {a});
    default: return std::nullopt;
  }
  // clang-format on
}

Lanes Selector::SelectChoice(Value value) {
  if (Has(shader_.TraitsOf(shader_.TypeOf(value)), TypeTraits::kOpaque | TypeTraits::kPointer)) Refuse(value);
  const Lanes if_true = OperandLanes(value, 1);
  const Lanes if_false = OperandLanes(value, 2);
  const Value condition = shader_.Operand(value, 0);
  const Test test = TestOf(condition);
  const Lanes mask = LanesOf(condition);
  // A bool is all ones or all zeros, so `and` will do, unless the test saves the comparison.
  const bool masks = AllAre(if_false, Lane::Immediate(0)) && std::ranges::none_of(if_true, &Lane::HasModifier);
  Lanes result;
  for (size_t first = 0; first < if_true.size() && !target_.error; first += 4) {
    const size_t count = std::min<size_t>(4, if_true.size() - first);
    const auto spread = [&](const Lanes& lanes) {
      Lanes each;
      for (size_t lane = first; lane < first + count; ++lane)
        each.push_back(lanes[lane * lanes.size() / if_true.size()]);
      return each;
    };
    const LaneView a = LaneView(if_true).slice(first, count);
    const LaneView b = LaneView(if_false).slice(first, count);
    if (masks && AllAre(a, Lane::Immediate(~0U))) {
      result.append(spread(mask));
    } else if (masks && test.lanes == mask) {
      result.append(e_.Compute(kAnd, {spread(mask), a}));
    } else {
      result.append(e_.Compute(kMovC, {spread(test.lanes), test.on_non_zero ? a : b, test.on_non_zero ? b : a}));
    }
  }
  return result;
}

// Dot products if the rows lie in registers, and a sum of columns otherwise.
Lanes Selector::MultiplyMatrix(LaneView matrix, uint32_t rows, bool is_transposed, LaneView vector) {
  const size_t columns = vector.size();
  const auto row = [&](size_t index) {
    return is_transposed ? Strided(matrix, index * columns, 1, columns) : Strided(matrix, index, rows, columns);
  };
  const auto column = [&](size_t index) {
    return is_transposed ? Strided(matrix, index, columns, rows) : Strided(matrix, index * rows, 1, rows);
  };
  Lanes result;
  if (AreNeighbours(row(0)) && (is_transposed || !AreNeighbours(column(0)))) {
    while (result.size() < rows) result.push_back(e_.Dot(row(result.size()), vector));
    return result;
  }
  for (size_t index = 0; index < columns; ++index) {
    const Lanes term = vector[index] == FloatLane(1) ? column(index) : e_.Compute(kMul, {column(index), vector[index]});
    result = index == 0 ? term : e_.AddFloats(term, result);
  }
  return result;
}

Lanes Selector::SelectMatrix(Value value, LaneView a, LaneView b) {
  const Op op = shader_.OpOf(value);
  const Type type = shader_.TypeOf(value);
  if (op == Op::kMatrixTimesVector) return MultiplyMatrix(a, type.lanes(), false, b);
  if (op == Op::kVectorTimesMatrix) return MultiplyMatrix(b, type.lanes(), true, a);
  const uint32_t columns = shader_.ElementCount(type);
  const uint32_t rows = shader_.Describe(type).element.lanes();
  Lanes result;
  for (size_t column = 0; column < columns; ++column) {
    const size_t inner = b.size() / columns;
    if (op == Op::kTranspose) result.append(Strided(a, column, columns, rows));
    if (op == Op::kMatrixScale) result.append(e_.Compute(kMul, {a.slice(column * rows, rows), b}));
    if (op == Op::kOuterProduct) result.append(e_.Compute(kMul, {a, b[column]}));
    if (op == Op::kMatrixTimesMatrix) result.append(MultiplyMatrix(a, rows, false, b.slice(column * inner, inner)));
  }
  return result;
}

}  // namespace irpass::dxbc::backend
