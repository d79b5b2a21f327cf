// Direct3D defines results that SPIR-V leaves open, so its ops need guards there. Constant operands need none.
//
//   udiv_total(x, y)  ->  y == 0 ? ~0 : udiv(x, umax(y, 1))
#include <irpass/ir/fold.h>
#include <irpass/passes/builtin.h>
#include <irpass/passes/expand_direct3d_ops.h>

namespace irpass {
namespace {

constexpr SpirvOpcode kUMulExtended{151};
constexpr SpirvOpcode kSMulExtended{152};

class Expander final : BuildObserver {
 public:
  explicit Expander(Shader& shader) : shader_(shader), b_(shader, Shader::kEndOfCode, this), folder_(shader) {}

  Value Expand(Value value) {
    b_.MoveBefore(value);
    // Every step is exact as it stands, and none may be narrowed.
    b_.SetFlags(shader_.FlagsOf(value) & Flags::kKeepSpecials);
    type_ = shader_.TypeOf(value);
    std::ranges::copy(shader_.ResolveOperands(value), in_.begin());
    switch (const Op op = shader_.OpOf(value)) {
      case Op::kUDivTotal:
      case Op::kUModTotal:
        return Divide(op == Op::kUDivTotal ? Op::kUDiv : Op::kUMod);
      case Op::kUMulHigh:
      case Op::kSMulHigh:
        return MultiplyHigh(op == Op::kUMulHigh ? kUMulExtended : kSMulExtended);
      case Op::kUBitfieldMasked:
      case Op::kSBitfieldMasked:
        return ExtractField(op == Op::kSBitfieldMasked);
      case Op::kBitfieldInsertMasked:
        return InsertField();
      case Op::kUMsbFromTop:
      case Op::kSMsbFromTop:
        return FromTop(op == Op::kUMsbFromTop ? b_.FindUMsb(in_[0]) : b_.FindSMsb(in_[0]));
      case Op::kMsad:
        return SumDifferences();
      case Op::kFToUSat:
      case Op::kFToSSat:
        return Saturate(op == Op::kFToSSat);
      case Op::kFToHalfBits:
        return ToHalf();
      case Op::kFract:
        return FractBelowOne();
      default:
        return FromHalf();
    }
  }

 private:
  Value OnBuilt(Value value) override {
    const Value constant = folder_.Fold(shader_, value);
    if (constant) shader_.Remove(value);
    return constant ? constant : value;
  }

  Value Int(uint32_t bits) { return shader_.Constant(type_, bits); }

  Value Divide(Op op) {
    const Value is_zero = b_.IEq(in_[1], Int(0));
    if (shader_.SplatBits(is_zero) == 0U) return b_.Emit(op, {in_[0], in_[1]});
    const Value result = b_.Emit(op, {in_[0], b_.UMax(in_[1], Int(1))});
    return b_.Select(is_zero, Int(~0U), result);
  }

  Value MultiplyHigh(SpirvOpcode opcode) {
    Type& pair = pairs_[type_.lanes() - 1];
    if (pair.IsVoid()) {
      pair = shader_.DeclareStruct();
      shader_.DefineStruct(pair, std::array{Member{type_}, Member{type_}});
    }
    return b_.Extract(b_.Emit(Op::kForeign, pair, {in_[0], in_[1]}, ForeignOp(opcode, Traits::kPure).immediate()), 1);
  }

  // The operands of SPIR-V's bitfield instructions, if all lanes have the same constant field.
  std::optional<std::array<Value, 2>> ConstantField(Value offset, Value count) {
    const std::optional<uint64_t> first = shader_.SplatBits(offset);
    const std::optional<uint64_t> width = shader_.SplatBits(count);
    if (!first || !width) return std::nullopt;
    return std::array{shader_.Constant(kI32, *first), shader_.Constant(kI32, std::min(*width, 32 - *first))};
  }

  Value LowBits(Value count) { return b_.INot(b_.Shl(Int(~0U), count)); }

  Value ExtractField(bool is_signed) {
    const Value offset = b_.IAnd(in_[1], Int(31));
    const Value count = b_.IAnd(in_[2], Int(31));
    if (const auto field = ConstantField(offset, count)) {
      return b_.Emit(is_signed ? Op::kSBitfield : Op::kUBitfield, {in_[0], (*field)[0], (*field)[1]});
    }
    if (!is_signed) return b_.Emit(Op::kIAnd, {b_.UShr(in_[0], offset), LowBits(count)});
    const Value spare = b_.IAnd(b_.INeg(count), Int(31));
    const Value field = b_.SShr(b_.Shl(b_.SShr(in_[0], offset), spare), spare);
    const Value is_empty = b_.IEq(count, Int(0));
    return shader_.SplatBits(is_empty) == 0U ? field : b_.Select(is_empty, Int(0), field);
  }

  Value InsertField() {
    const Value offset = b_.IAnd(in_[2], Int(31));
    const Value count = b_.IAnd(in_[3], Int(31));
    if (const auto field = ConstantField(offset, count)) {
      return b_.BitfieldInsert(in_[0], in_[1], (*field)[0], (*field)[1]);
    }
    const Value mask = b_.Shl(LowBits(count), offset);
    return b_.Emit(Op::kIOr, {b_.IAnd(in_[0], b_.INot(mask)), b_.IAnd(b_.Shl(in_[1], offset), mask)});
  }

  // 31 - bit, but -1 stays.
  Value FromTop(Value bit) { return b_.Emit(Op::kIOr, {b_.IXor(bit, Int(31)), b_.SShr(bit, Int(31))}); }

  Value SumDifferences() {
    Value sum = in_[2];
    for (uint32_t shift = 0; shift < 32; shift += 8) {
      const Value reference = b_.UBitfield(in_[0], shader_.Int(shift), shader_.Int(8));
      const Value difference = b_.SAbs(b_.ISub(reference, b_.UBitfield(in_[1], shader_.Int(shift), shader_.Int(8))));
      sum = b_.IAdd(sum, b_.Select(b_.IEq(reference, Int(0)), Int(0), difference));
    }
    return sum;
  }

  Value Saturate(bool is_signed) {
    const Value x = in_[0];
    const Type source = shader_.TypeOf(x);
    const uint32_t largest = is_signed ? INT32_MAX : UINT32_MAX;
    const double stop = largest + 1.0;
    // An f32 cannot hold the largest integer, so it is clamped to the float below and then put right.
    const bool is_single = source.bits() == 32;
    const Value high = shader_.Float(source, is_single ? stop - (stop / (1 << 24)) : largest);
    const Value clamped = b_.NClamp(x, shader_.Float(source, is_signed ? -stop : 0), high);
    Value result = is_signed ? b_.FToS(type_, clamped) : b_.FToU(type_, clamped);
    if (is_single) result = b_.Select(b_.FGe(x, shader_.Float(source, stop)), Int(largest), result);
    return is_signed ? b_.Select(b_.IsNan(x), Int(0), result) : result;
  }

  Value ToHalf() {
    constexpr uint32_t kInfinity = 0x7F800000;
    constexpr uint32_t kSmallestNormal = 0x38800000;
    constexpr uint32_t kBiasDifference = 0x38000000;
    const Type source = shader_.TypeOf(in_[0]);
    const Value bits = b_.Bitcast(type_, in_[0]);
    const Value size = b_.IAnd(bits, Int(0x7FFFFFFF));
    const Value normal = b_.UMin(b_.UShr(b_.ISub(size, Int(kBiasDifference)), Int(13)), Int(0x7BFF));
    const Value denormal = b_.FToU(type_, b_.FMul(b_.FAbs(in_[0]), shader_.Float(source, 1 << 24)));
    const Value finite = b_.Select(b_.ULt(size, Int(kSmallestNormal)), denormal, normal);
    const Value special = b_.Select(b_.IEq(size, Int(kInfinity)), Int(0x7C00), Int(0x7E00));
    const Value half = b_.Select(b_.ULt(size, Int(kInfinity)), finite, special);
    return b_.IOr(half, b_.IAnd(b_.UShr(bits, Int(16)), Int(0x8000)));
  }

  // Just below zero the difference rounds to 1, which `frc` never gives. A minimum would lose a NaN.
  Value FractBelowOne() {
    constexpr uint32_t kLargestBelowOne = 0x3F7FFFFF;
    const Value fraction = b_.FSub(in_[0], b_.Floor(in_[0]));
    const Value limit = shader_.Constant(type_, kLargestBelowOne);
    return b_.Select(b_.FLt(limit, fraction), limit, fraction);
  }

  Value FromHalf() {
    if (type_.lanes() == 1) return b_.Extract(b_.UnpackHalf2x16(in_[0]), 0);
    std::array<Value, kMaxLanes> lanes{};
    for (uint32_t lane = 0; lane < type_.lanes(); ++lane) {
      lanes[lane] = b_.Extract(b_.UnpackHalf2x16(b_.Extract(in_[0], lane)), 0);
    }
    return b_.Construct(type_, Values(lanes).first(type_.lanes()));
  }

  Shader& shader_;
  Builder b_;
  ConstantFolder folder_;
  Type type_;
  std::array<Value, 4> in_{};
  std::array<Type, kMaxLanes> pairs_{};
};

constexpr std::string_view kExample = R"(
%in = var input i32 @location(0)
%out = var output i32 @location(0)
entry vertex function {
  %x = load i32 %in
  %y = udiv_total i32 7, %x
  store %out, %y
})";

}  // namespace

bool ExpandDirect3DOps(Shader& shader) {
  const bool may_have_frc = shader.info().dxbc && shader.MayContain(Op::kFract);
  bool may_have_any = may_have_frc;
  for (uint32_t op = Raw(kFirstDirect3DOp); op <= Raw(kLastDirect3DOp); ++op) {
    may_have_any |= shader.MayContain(static_cast<Op>(op));
  }
  if (!may_have_any) return false;
  Expander expander(shader);
  bool changed = false;
  for (const Value value : shader.Code()) {
    const Op op = shader.OpOf(value);
    const bool is_frc = may_have_frc && op == Op::kFract && shader.TypeOf(value).bits() == 32;
    if (!is_frc && !IsDirect3DOp(op)) continue;
    shader.Replace(value, expander.Expand(value));
    changed = true;
  }
  return changed;
}

constexpr Pass passes::kExpandDirect3DOps{
    .name = "expand-direct3d-ops",
    .summary = "Rewrites the ops that have Direct3D's results, such as `udiv_total` and `ftos_sat`, in SPIR-V's terms.",
    .details =
        "A guard is left out where constant operands make it needless. In a shader that was read from DXBC, `fract` is "
        "also kept below 1. The SPIR-V backend does this by itself.",
    .example = {.shader = kExample},
    .run = [](PassContext& context) -> PassResult { return ExpandDirect3DOps(context.shader()); },
};

}  // namespace irpass
