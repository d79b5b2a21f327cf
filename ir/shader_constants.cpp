// A shader's interned values.
#include <irpass/ir/shader.h>
#include <irpass/ir/soft_float.h>

#include <algorithm>

namespace irpass {

Value Shader::InternPayload(Op op, Type type, uint64_t payload) {
  const Value low(static_cast<uint32_t>(payload));
  const Value high(static_cast<uint32_t>(payload >> 32));
  const uint32_t hash = HashStep(HashStep(type.index() + (uint32_t{Raw(op)} << 24), high.index()), low.index());
  uint32_t& index = interned_values_.FindOrAdd(hash, [&](uint32_t other) {
    const Record& record = records_[other];
    return record.op == op && record.type == type && record.slots[0] == low && record.slots[1] == high;
  });
  if (index == 0) {
    index = value_count();
    records_.push_back({.op = op, .global = true, .type = type, .slots = {low, high, {}}});
  }
  return Value(index);
}

Value Shader::InternText(Op op, std::string_view text) {
  uint32_t hash = Raw(op);
  for (const char letter : text) hash = HashStep(hash, static_cast<uint8_t>(letter));
  uint32_t& index = interned_values_.FindOrAdd(
      hash, [&](uint32_t other) { return records_[other].op == op && StringOf(Value(other)) == text; });
  if (index == 0) {
    index = value_count();
    const Text stored = AddText(text);
    records_.push_back({.op = op, .global = true, .slots = {Value(stored.offset), Value(stored.size), {}}});
  }
  return Value(index);
}

Value Shader::Constant(Type type, uint64_t bits) {
  const Value scalar = InternPayload(Op::kConstant, type.scalar(), bits & type.bit_mask());
  if (type.lanes() == 1) return scalar;
  const std::array<Value, kMaxLanes> lanes = {scalar, scalar, scalar, scalar};
  return Composite(type, Values(lanes).first(type.lanes()));
}

Value Shader::Composite(Type type, Values elements) {
  uint32_t hash = type.index();
  for (const Value element : elements) hash = HashStep(hash, element.index());
  uint32_t& index = interned_values_.FindOrAdd(hash, [&](uint32_t other) {
    const Record& record = records_[other];
    return record.op == Op::kComposite && record.type == type &&
           std::ranges::equal(StoredOperands(Value(other)), elements);
  });
  if (index == 0) {
    index = Create({.op = Op::kComposite, .type = type, .operands = elements}).index();
    records_[index].global = true;
  }
  return Value(index);
}

Value Shader::WithType(Value constant, Type type) {
  if (TypeOf(constant) == type) return constant;
  if (OpOf(constant) != Op::kComposite) return InternPayload(OpOf(constant), type, BitsOf(constant));
  std::array<Value, kMaxLanes> lanes;
  for (uint32_t lane = 0; lane < type.lanes(); ++lane) lanes[lane] = WithType(Operand(constant, lane), type.scalar());
  return Composite(type, Values(lanes).first(type.lanes()));
}

Value Shader::ConstantElement(Value constant, uint32_t index) {
  if (OpOf(constant) == Op::kComposite) return Operand(constant, index);
  const Type type = ElementType(TypeOf(constant), index);
  return OpOf(constant) == Op::kZero ? Zero(type) : Undef(type);
}

Value Shader::Zero(Type type) { return type.IsPrimitive() ? Constant(type, 0) : InternPayload(Op::kZero, type, 0); }
Value Shader::Undef(Type type) { return InternPayload(Op::kUndef, type, 0); }
Value Shader::Float(Type type, double value) {
  return Constant(type, SoftFloat::FromDouble(type.bits(), value).bits());
}
Value Shader::Literal(uint32_t word) { return InternPayload(Op::kLiteral, kVoid, word); }
Value Shader::TypeOperand(Type type) { return InternPayload(Op::kTypeOperand, kVoid, type.index()); }
Value Shader::String(std::string_view text) { return InternText(Op::kString, text); }
Value Shader::Import(std::string_view instruction_set) { return InternText(Op::kImport, instruction_set); }

std::string_view Shader::StringOf(Value value) const {
  return View(Text{At(value).slots[0].index(), At(value).slots[1].index()});
}

std::optional<uint64_t> Shader::SplatBits(Value value) const {
  if (OpOf(value) == Op::kComposite && TypeOf(value).IsVector()) {
    const Values lanes = StoredOperands(value);
    if (std::ranges::count(lanes, lanes[0]) != std::ssize(lanes)) return std::nullopt;
    value = lanes[0];
  }
  if (OpOf(value) != Op::kConstant) return std::nullopt;
  return BitsOf(value);
}

}  // namespace irpass
