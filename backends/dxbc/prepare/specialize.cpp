// DXBC has no specialization constants, so they and the expressions of them become plain constants.
#include <irpass/ir/fold.h>
#include <irpass/ir/soft_float.h>
#include <irpass/ir/text.h>

#include "prepare.h"

namespace irpass::dxbc::backend {
namespace {

Value SignlessElement(Shader& shader, Value constant, uint32_t index) {
  const Value element = shader.ConstantElement(constant, index);
  return shader.WithType(element, shader.TypeOf(element).Signless());
}

Value FoldComposite(Shader& shader, Value value) {
  const Op op = shader.OpOf(value);
  const Type type = shader.TypeOf(value);
  const uint32_t immediate = shader.ImmediateOf(value);
  const Value first = shader.Operand(value, 0);
  if (op == Op::kExtract) return SignlessElement(shader, first, immediate);
  if (shader.ElementCount(type) - 1 >= UINT16_MAX) return {};
  llvm::SmallVector<Value, 16> elements;
  if (op == Op::kInsert) {
    for (uint32_t index = 0; index < shader.ElementCount(type); ++index) {
      elements.push_back(index == immediate ? shader.Operand(value, 1) : shader.ConstantElement(first, index));
    }
  }
  for (uint32_t index = 0; op != Op::kInsert && index < shader.OperandCount(value); ++index) {
    const Value operand = shader.Operand(value, index);
    if (!type.IsVector() || !shader.TypeOf(operand).IsVector()) elements.push_back(operand);
    for (uint32_t lane = 0; type.IsVector() && lane < shader.ElementCount(shader.TypeOf(operand)); ++lane) {
      elements.push_back(shader.ConstantElement(operand, lane));
    }
  }
  llvm::SmallVector<Value, 16> chosen;
  for (uint32_t index = 0; index < shader.ElementCount(type); ++index) {
    chosen.push_back(shader.WithType(elements[op == Op::kShuffle ? Swizzle(immediate)[index] : index],
                                     shader.ElementType(type, index)));
  }
  return shader.Composite(type, chosen);
}

Value GivenConstant(Target& target, const SpecializationValue& given, Type type) {
  if (type.IsFloat()) return target.shader.Float(type, given.number);
  const SoftFloat number = SoftFloat::FromDouble(64, given.number);
  const uint64_t magnitude = number.IntegerMagnitude().value_or(0);
  const bool is_whole = std::is_eq(number <=> SoftFloat::FromInteger(64, number.negative(), magnitude));
  if (!is_whole || magnitude > (number.negative() ? (type.bit_mask() / 2) + 1 : type.bit_mask())) {
    target.Fail("the value for specialization constant " + std::to_string(given.id) + " is not " +
                PrintType(target.shader, type));
  }
  return target.shader.Constant(type, number.negative() ? 0 - magnitude : magnitude);
}

Value Fold(Target& target, Value value) {
  Shader& shader = target.shader;
  const Op op = shader.OpOf(value);
  const Type type = shader.TypeOf(value);
  if (op == Op::kSpecialization) {
    Value constant = shader.WithType(shader.Operand(value, 0), type);
    for (const SpecializationValue& given : target.options.specialization) {
      if (shader.Find(value, Decoration::kSpecId) == given.id) constant = GivenConstant(target, given, type);
    }
    return constant;
  }
  if (op == Op::kVariable || op == Op::kForeign || shader.OperandCount(value) == 0) return {};
  llvm::SmallVector<Datum, 4> operands;
  for (const Value operand : shader.Operands(value)) {
    if (!shader.IsConstantOrUndef(operand)) return {};
    operands.push_back(DatumOf(shader, operand).value_or(Datum{shader.TypeOf(operand)}));
  }
  if (op == Op::kConstruct || op == Op::kExtract || op == Op::kInsert || op == Op::kShuffle)
    return FoldComposite(shader, value);
  if (op == Op::kSelect && operands[0].type.IsScalar()) return shader.Operand(value, operands[0][0] != 0 ? 1 : 2);
  const std::optional<Datum> result = Evaluate(op, type, operands);
  if (result) return ConstantOf(shader, *result);
  // Such as a division by a default of zero.
  return type.IsPrimitive() && !type.IsFloat() ? shader.Zero(type) : Value();
}

void CheckLengths(Target& target) {
  const Shader& shader = target.shader;
  for (uint32_t index = Type::kFirstDescribed; index < shader.type_count(); ++index) {
    const Value length = shader.Describe(Type(index)).length;
    const std::optional<uint64_t> bits = length ? shader.SplatBits(shader.Resolve(length)) : std::nullopt;
    if (bits && (*bits == 0 || *bits > INT32_MAX)) {
      target.Fail("specialization gives an array the length " + std::to_string(static_cast<int32_t>(*bits)) +
                  ", and it must be at least 1");
    }
  }
}

}  // namespace

bool Specialize(Target& target) {
  Shader& shader = target.shader;
  bool changed = false;
  for (const Value global : shader.Globals()) {
    const Value constant = Fold(target, global);
    if (!constant) continue;
    const std::optional<Datum> size = DatumOf(shader, constant);
    if (size && shader.Find(global, Decoration::kBuiltIn) == Raw(BuiltIn::kWorkgroupSize)) {
      for (uint32_t axis = 0; axis < 3; ++axis) target.group_size[axis] = static_cast<uint32_t>((*size)[axis]);
      target.has_group_size = true;
    }
    shader.Replace(global, constant);
    changed = true;
  }
  if (changed) CheckLengths(target);
  return changed;
}

}  // namespace irpass::dxbc::backend
