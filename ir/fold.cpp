#include <irpass/ir/fold.h>
#include <irpass/ir/soft_float.h>

#include <algorithm>

namespace irpass {
namespace {

bool AnyLane(const Datum& datum, bool (SoftFloat::*test)() const) {
  for (uint32_t lane = 0; datum.type.IsFloat() && lane < datum.type.lanes(); ++lane) {
    if ((SoftFloat(datum.type.bits(), datum.lanes[lane]).*test)()) return true;
  }
  return false;
}

}  // namespace

std::optional<Datum> DatumOf(const Shader& shader, Value value) {
  Datum datum{shader.TypeOf(value)};
  if (!shader.IsConstant(value) || !datum.type.IsPrimitive()) return std::nullopt;
  for (uint32_t lane = 0; lane < datum.type.lanes(); ++lane) {
    const Value scalar = datum.type.IsVector() ? shader.Operand(value, lane) : value;
    if (shader.OpOf(scalar) != Op::kConstant) return std::nullopt;
    datum.lanes[lane] = shader.BitsOf(scalar);
  }
  return datum;
}

Value ConstantOf(Shader& shader, const Datum& datum) {
  std::array<Value, kMaxLanes> lanes;
  for (uint32_t lane = 0; lane < datum.type.lanes(); ++lane)
    lanes[lane] = shader.Constant(datum.type.scalar(), datum.lanes[lane]);
  return datum.type.IsScalar() ? lanes[0] : shader.Composite(datum.type, Values(lanes).first(datum.type.lanes()));
}

bool HasMode(const Shader& shader, ExecutionMode mode) {
  return std::ranges::any_of(shader.entry_points(),
                             [mode](const EntryPoint& entry) { return entry.FindMode(mode) != nullptr; });
}

std::optional<Datum> ConstantFolder::Apply(Op op, Type result, std::span<const Datum> operands) const {
  const std::optional<Datum> datum = Evaluate(op, result, operands);
  if (!datum || !Has(TraitsOf(op), Traits::kFloat) || op == Op::kSelect) return datum;
  const auto has_denormal = [](const Datum& checked) { return AnyLane(checked, &SoftFloat::IsDenormal); };
  if (std::ranges::any_of(operands, has_denormal) || has_denormal(*datum) || AnyLane(*datum, &SoftFloat::IsNan))
    return std::nullopt;
  return rounds_toward_zero_ && result.IsFloat() ? std::nullopt : datum;
}

Value ConstantFolder::Fold(Shader& shader, Value value) const {
  std::array<Datum, 4> operands;
  size_t count = 0;
  for (const Value operand : shader.Operands(value)) {
    const std::optional<Datum> datum = DatumOf(shader, operand);
    if (!datum || count == operands.size()) return {};
    operands[count++] = *datum;
  }
  const std::optional<Datum> result = Apply(shader.OpOf(value), shader.TypeOf(value), std::span(operands).first(count));
  return result ? ConstantOf(shader, *result) : Value();
}

}  // namespace irpass
