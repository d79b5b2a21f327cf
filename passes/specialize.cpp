#include <irpass/passes/specialize.h>

#include <irpass/ir/fold.h>
#include <irpass/ir/soft_float.h>
#include <irpass/ir/text.h>
#include <llvm/ADT/SmallVector.h>

namespace irpass {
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

Result<Value> GivenConstant(Shader& shader, uint32_t id, double given, Type type) {
  if (type.IsFloat()) return shader.Float(type, given);
  const SoftFloat number = SoftFloat::FromDouble(64, given);
  const uint64_t magnitude = number.IntegerMagnitude().value_or(0);
  const bool is_whole = std::is_eq(number <=> SoftFloat::FromInteger(64, number.negative(), magnitude));
  if (!is_whole || magnitude > (number.negative() ? (type.bit_mask() / 2) + 1 : type.bit_mask())) {
    return Error{"the value for specialization constant " + std::to_string(id) + " is not " + PrintType(shader, type)};
  }
  return shader.Constant(type, number.negative() ? 0 - magnitude : magnitude);
}

Result<Value> Freeze(Shader& shader, Value constant, const GivenValue& given, OtherConstants others) {
  const Type type = shader.TypeOf(constant);
  if (const std::optional<uint32_t> id = shader.Find(constant, Decoration::kSpecId)) {
    if (const std::optional<double> number = given(*id)) return GivenConstant(shader, *id, *number, type);
  }
  return others == OtherConstants::kStay ? Value() : shader.WithType(shader.Operand(constant, 0), type);
}

Value Fold(Shader& shader, Value value) {
  const Op op = shader.OpOf(value);
  const Type type = shader.TypeOf(value);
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

// The built-in overrides the modes, and a plain constant cannot be one.
Status SetGroupSize(Shader& shader, const Datum& size) {
  Mode mode{ExecutionMode::kLocalSize};
  for (uint32_t axis = 0; axis < 3; ++axis) mode.arguments[axis] = static_cast<uint32_t>(size[axis]);
  if (std::ranges::count(mode.arguments, 0U) != 0) return Error{"a group must have at least 1 thread along each side"};
  for (EntryPoint& entry : shader.entry_points()) {
    using enum Stage;
    if (std::ranges::count(std::array{kGLCompute, kTaskNV, kMeshNV, kTaskEXT, kMeshEXT}, entry.stage) == 0) continue;
    std::erase_if(entry.modes,
                  [&](const Mode& old) { return old.kind == mode.kind || old.kind == ExecutionMode::kLocalSizeId; });
    entry.modes.push_back(mode);
  }
  return {};
}

Status CheckLengths(const Shader& shader) {
  for (uint32_t index = Type::kFirstDescribed; index < shader.type_count(); ++index) {
    const Value length = shader.Describe(Type(index)).length;
    const std::optional<uint64_t> bits = length ? shader.SplatBits(shader.Resolve(length)) : std::nullopt;
    if (bits && (*bits == 0 || *bits > INT32_MAX)) {
      return Error{"specialization gives an array the length " + std::to_string(static_cast<int32_t>(*bits)) +
                   ", and it must be at least 1"};
    }
  }
  return {};
}

}  // namespace

Result<bool> Specialize(Shader& shader, const GivenValue& given, OtherConstants others) {
  bool changed = false;
  for (const Value global : shader.Globals()) {
    const bool is_specialization = shader.OpOf(global) == Op::kSpecialization;
    const Result<Value> constant = is_specialization ? Freeze(shader, global, given, others) : Fold(shader, global);
    if (!constant) return constant.error();
    if (!*constant) continue;
    const std::optional<Datum> size = DatumOf(shader, *constant);
    if (size && shader.Find(global, Decoration::kBuiltIn) == Raw(BuiltIn::kWorkgroupSize)) {
      if (const Status status = SetGroupSize(shader, *size); !status) return status.error();
    }
    shader.Replace(global, *constant);
    changed = true;
  }
  if (const Status status = changed ? CheckLengths(shader) : Status(); !status) return status.error();
  return changed;
}

}  // namespace irpass
