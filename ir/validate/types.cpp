// Rules for types and attributes.
#include <irpass/ir/text.h>

#include "concat.h"
#include "validate/checker.h"
#include "validate/parts.h"

namespace irpass::validate {
namespace {

Problem Unless(bool holds, std::string_view rule) { return holds ? Problem() : Problem(rule); }

// A type is deeper than all that it was built from. So where a part is not shallower, it was defined afterwards.
Problem CheckPart(const Shader& shader, const TypeInfo& whole, Type part) {
  if (!IsKnown(shader, part)) return "no part of a type may be void";
  return Unless(!part.IsDescribed() || shader.Describe(part).depth < whole.depth,
                "a struct must be defined before its use, except through a `physical_storage_buffer` pointer");
}

// A type's depth does not count the constants that it mentions, so they must not lead on to further types.
bool IsShallow(const Shader& shader, Value value, bool may_be_array) {
  const Type type = shader.OpOf(value) == Op::kTypeOperand ? shader.NamedType(value) : shader.TypeOf(value);
  if (!shader.Is(value, Traits::kInterned) || !type.IsDescribed()) return true;
  return may_be_array && IsKnown(shader, type) && shader.KindOf(type) == TypeKind::kArray &&
         shader.Describe(type).depth == 0;
}

Problem CheckArray(const Shader& shader, const TypeInfo& info) {
  if (info.length) {
    const Value length = GlobalAt(shader, info.length.index());
    if (info.count != 0 || !length || shader.OpOf(length) == Op::kFunction ||
        !IsScalarInt(shader.TypeOf(length).Signless())) {
      return "an array's length must be a number or a global integer scalar";
    }
  }
  return CheckPart(shader, info, info.element);
}

Problem CheckStruct(const Shader& shader, Type type) {
  for (const Member& member : shader.Members(type)) {
    if (Problem problem = CheckPart(shader, shader.Describe(type), member.type)) return problem;
    if (member.attributes.empty()) continue;
    if (Problem problem = CheckAttributes(shader, member.attributes)) return problem;
    if (Problem problem = CheckPosition(shader, member.attributes, member.type)) return problem;
    if (shader.Find(member.attributes, Decoration::kIndex)) return Problem(kBlendOnlyOnOutputs);
  }
  return std::nullopt;
}

Problem CheckPointer(const Shader& shader, const TypeInfo& info) {
  if (TermOf(info.storage) == nullptr) return Concat("storage class ", Raw(info.storage), " is unknown");
  const bool may_recur = info.storage == Storage::kPhysicalStorageBuffer && IsKnown(shader, info.element) &&
                         shader.KindOf(info.element) == TypeKind::kStruct;
  return may_recur ? std::nullopt : CheckPart(shader, info, info.element);
}

Problem CheckImage(const TypeInfo& info) {
  const ImageInfo& image = info.image;
  if (TermOf(image.dim) == nullptr || TermOf(image.format) == nullptr || image.depth > ImageInfo::Depth::kUnknown ||
      image.usage > ImageInfo::Usage::kStorage) {
    return "the image's dimension, format, depth or usage is unknown";
  }
  return Unless(IsKnownPrimitive(info.element) && info.element.IsScalar() && !info.element.IsBool(),
                "an image's channel must be an integer or float scalar");
}

Problem CheckForeignType(const Shader& shader, Type type) {
  if (TermOf(shader.Describe(type).opcode) == nullptr) return "the opcode is unknown";
  for (const Value operand : shader.TypeOperands(type)) {
    const Value global = LastingGlobalAt(shader, operand.index());
    if (!global) return "a type's operands must be constants or globals";
    if (shader.OpOf(global) != Op::kTypeOperand) {
      if (!IsShallow(shader, global, true)) return "a type's constants must be scalars, vectors or arrays of them";
      continue;
    }
    if (shader.NamedType(global).IsVoid()) continue;
    if (Problem problem = CheckPart(shader, shader.Describe(type), shader.NamedType(global))) return problem;
  }
  return std::nullopt;
}

Problem CheckArgument(const Shader& shader, const Term& term, uint32_t argument) {
  if (term.argument == Argument::kBuiltIn && TermOf(static_cast<BuiltIn>(argument)) == nullptr) {
    return Concat("built-in ", argument, " is unknown");
  }
  if (term.argument == Argument::kString && shader.OpOf(GlobalAt(shader, argument)) != Op::kString) {
    return Concat("@", term.name, " takes a string");
  }
  if (term.argument != Argument::kValue) return std::nullopt;
  const Value value = LastingGlobalAt(shader, argument);
  if (value && IsShallow(shader, value, false)) return std::nullopt;
  return Concat("@", term.name, " takes a scalar or vector constant, or a global that is not private or shared memory");
}

}  // namespace

Value GlobalAt(const Shader& shader, uint32_t index) {
  if (index <= Shader::kEndOfGlobals.index() || index >= shader.value_count()) return {};
  const Value value = shader.Resolve(Value(index));
  return shader.IsGlobal(value) && !shader.IsGone(value) ? value : Value();
}

Value LastingGlobalAt(const Shader& shader, uint32_t index) {
  const Value value = GlobalAt(shader, index);
  if (shader.OpOf(value) == Op::kFunction) return {};
  if (shader.OpOf(value) != Op::kVariable) return value;
  const Type type = shader.TypeOf(value);
  const bool is_pointer = IsKnown(shader, type) && shader.KindOf(type) == TypeKind::kPointer;
  return is_pointer && shader.StorageOf(value) != Storage::kPrivate && shader.StorageOf(value) != Storage::kWorkgroup
             ? value
             : Value();
}

Problem CheckAttributes(const Shader& shader, AttributeList attributes) {
  for (const Attribute& attribute : shader.View(attributes)) {
    const Term* term = TermOf(attribute.kind);
    if (term == nullptr) return Concat("decoration ", Raw(attribute.kind), " is unknown");
    if (Problem problem = CheckArgument(shader, *term, attribute.argument)) return problem;
  }
  return std::nullopt;
}

Problem CheckType(const Shader& shader, Type type) {
  const TypeInfo& info = shader.Describe(type);
  if (info.depth > kMaxTypeDepth) return Concat("types may nest at most ", kMaxTypeDepth, " deep");
  if (Problem problem = CheckAttributes(shader, info.attributes)) return problem;
  switch (info.kind) {
    case TypeKind::kMatrix:
      return Unless(IsKnownPrimitive(info.element) && info.element.IsFloat() && info.element.IsVector() &&
                        info.count >= 2 && info.count <= kMaxLanes,
                    "a matrix has 2 to 4 columns, which are float vectors");
    case TypeKind::kArray:
      return CheckArray(shader, info);
    case TypeKind::kStruct:
      return CheckStruct(shader, type);
    case TypeKind::kPointer:
      return CheckPointer(shader, info);
    case TypeKind::kImage:
      return CheckImage(info);
    case TypeKind::kSampler:
      return std::nullopt;
    case TypeKind::kSampledImage:
      return Unless(IsKnown(shader, info.element) && shader.KindOf(info.element) == TypeKind::kImage,
                    "a sampled image is made of an image");
    case TypeKind::kForeign:
      return CheckForeignType(shader, type);
    default:
      return "void, scalars and vectors are not described";
  }
}

}  // namespace irpass::validate
