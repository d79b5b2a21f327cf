#include <irpass/passes/widths.h>

#include <algorithm>

namespace irpass {

ScalarSet ScalarSet::MaybeIn(const Shader& shader) {
  std::array<bool, Type::kFirstDescribed + 1> seen{};
  const auto see = [&](Type type) { seen[std::min(type.index(), Type::kFirstDescribed)] = true; };
  for (uint32_t index = 0, count = shader.value_count(); index < count; ++index) see(shader.TypeOf(Value(index)));
  for (uint32_t index = Type::kFirstDescribed; index < shader.type_count(); ++index) {
    see(shader.Describe(Type(index)).element);
    for (const Member& member : shader.Members(Type(index))) see(member.type);
  }
  ScalarSet set;
  for (uint32_t index = kBool.index(); index < Type::kFirstDescribed; index += kMaxLanes) {
    if (seen[index] || seen[index + 1] || seen[index + 2] || seen[index + 3]) set.bits_ |= BitOf(Type(index));
  }
  return set;
}

bool ScalarFinder::operator()(Type type) {
  if (!type.IsDescribed()) return scalars_.Contains(type);
  if (known_.size() <= type.index()) known_.resize(shader_->type_count());
  if (const std::optional<bool> known = known_[type.index()]) return *known;
  const TypeInfo& info = shader_->Describe(type);
  bool found = info.kind != TypeKind::kPointer && (*this)(info.element);
  for (const Member& member : shader_->Members(type)) found = found || (*this)(member.type);
  for (const Value operand : shader_->TypeOperands(type))
    found = found || (shader_->OpOf(operand) == Op::kTypeOperand && (*this)(shader_->NamedType(operand)));
  known_[type.index()] = found;
  return found;
}

}  // namespace irpass
