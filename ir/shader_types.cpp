// A shader's table of types.
#include <irpass/ir/shader.h>

#include <algorithm>

namespace irpass {

Type Shader::ElementType(Type type, uint32_t index) const {
  if (!type.IsDescribed()) return type.IsVector() && index < type.lanes() ? type.scalar() : kVoid;
  const TypeInfo& info = Describe(type);
  switch (info.kind) {
    case TypeKind::kStruct:
      return index < info.count ? Members(type)[index].type : kVoid;
    case TypeKind::kMatrix:
    case TypeKind::kArray:
      return index < info.count || info.count == 0 ? info.element : kVoid;
    default:
      return kVoid;
  }
}

void Shader::DeriveFromElement(TypeInfo& info, Type element) const {
  if (!element.IsDescribed()) return;
  const TypeInfo& inner = Describe(element);
  if (info.kind != TypeKind::kPointer) info.traits |= inner.traits;
  info.depth =
      static_cast<uint16_t>(std::min<uint32_t>(std::max<uint32_t>(info.depth, inner.depth + 1U), kMaxTypeDepth + 1));
}

bool Shader::SameType(const TypeInfo& a, const TypeInfo& b) const {
  return a.kind == b.kind && a.element == b.element && a.count == b.count && a.length == b.length &&
         a.storage == b.storage && a.opcode == b.opcode && a.image == b.image &&
         std::ranges::equal(View(a.attributes), View(b.attributes)) &&
         std::ranges::equal(View(operands_, a.operands), View(operands_, b.operands));
}

Type Shader::InternType(const TypeInfo& info) {
  uint32_t hash = HashStep(Raw(info.kind) + (Raw(info.storage) << 8), info.element.index());
  hash = HashStep(hash, info.count + info.length.index());
  for (const Attribute& attribute : View(info.attributes)) hash = HashStep(hash, attribute.argument);
  for (const Value operand : View(operands_, info.operands)) hash = HashStep(hash, operand.index());
  uint32_t& index =
      interned_types_.FindOrAdd(hash, [&](uint32_t other) { return SameType(info, Describe(Type(other))); });
  if (index != 0) return Type(index);

  index = type_count();
  TypeInfo added = info;
  added.depth = 0;
  if (info.kind == TypeKind::kPointer) {
    added.traits = TypeTraits::kPointer;
  } else if (info.kind == TypeKind::kArray || info.kind == TypeKind::kMatrix) {
    added.traits = info.count == 0 ? TypeTraits::kUnsized : TypeTraits::kNone;
  } else {
    added.traits = TypeTraits::kOpaque;
  }
  DeriveFromElement(added, info.element);
  for (const Value operand : View(operands_, info.operands)) {
    if (OpOf(operand) == Op::kTypeOperand) DeriveFromElement(added, NamedType(operand));
  }
  types_.push_back(added);
  return Type(index);
}

Type Shader::MatrixType(Type column, uint32_t columns) {
  return InternType({.kind = TypeKind::kMatrix, .element = column, .count = columns});
}

Type Shader::ArrayType(Type element, uint32_t count) {
  return InternType({.kind = TypeKind::kArray, .element = element, .count = count});
}

Type Shader::PointerType(Storage storage, Type pointee) {
  return InternType({.kind = TypeKind::kPointer, .element = pointee, .storage = storage});
}

Type Shader::ForeignType(SpirvOpcode opcode, Values operands, AttributeList attributes) {
  return InternType(
      {.kind = TypeKind::kForeign, .opcode = opcode, .operands = AddOperands(operands), .attributes = attributes});
}

Type Shader::DeclareStruct() {
  types_.push_back({.kind = TypeKind::kStruct});
  return Type(type_count() - 1);
}

void Shader::DefineStruct(Type type, std::span<const Member> members, AttributeList attributes, Text name) {
  const auto count = static_cast<uint32_t>(members.size());
  TypeInfo info{.kind = TypeKind::kStruct,
                .count = count,
                .members = {static_cast<uint32_t>(members_.size()), count},
                .attributes = attributes,
                .name = name};
  for (const Member& member : members) {
    DeriveFromElement(info, member.type);
    for (const Attribute& attribute : View(member.attributes)) {
      if (attribute.kind == Decoration::kCoherent || attribute.kind == Decoration::kVolatile) {
        info.traits |= TypeTraits::kCoherent;
      }
    }
  }
  members_.insert(members_.end(), members.begin(), members.end());
  types_[type.index() - Type::kFirstDescribed] = info;
}

}  // namespace irpass
