#include <irpass/ir/limits.h>

#include <algorithm>

namespace irpass::limits {
namespace {

// One more than the count, so that zero can mean unknown. It stops growing once it is past the limit.
uint32_t CountMembers(const Shader& shader, Type type, ScratchVector<uint32_t>& counts) {
  while (shader.KindOf(type) == TypeKind::kArray) type = shader.Describe(type).element;
  if (shader.KindOf(type) != TypeKind::kStruct) return 1;
  if (counts[type.index()] != 0) return counts[type.index()];
  uint32_t count = 1;
  for (const Member& member : shader.Members(type))
    count = std::min(count + CountMembers(shader, member.type, counts), kTypeMembers + 2);
  return counts[type.index()] = count;
}

}  // namespace

Error Exceeded(std::string_view subject, uint32_t limit, std::string_view unit) {
  std::string number = std::to_string(limit);
  for (size_t at = number.size(); at > 3; at -= 3) number.insert(at - 3, 1, ',');
  return {std::string(subject) + " more than the limit of " + number + " " + std::string(unit)};
}

Error TooManyHeaderItems() {
  return Exceeded("the shader has", kHeaderItems, "capabilities, extensions, entry points, modes and container parts");
}

Status CheckInputSize(size_t bytes) {
  return bytes <= kInputBytes ? Status() : Exceeded("the input has", kInputBytes, "bytes");
}

Status CheckHeaderItems(const Shader& shader) {
  const ModuleInfo& info = shader.info();
  size_t count = info.capabilities.size() + info.extensions.size() + (info.dxbc ? info.dxbc->parts.size() : 0);
  for (const EntryPoint& entry : shader.entry_points()) count += 1 + entry.modes.size();
  return count <= kHeaderItems ? Status() : TooManyHeaderItems();
}

Status CheckTypeSizes(Shader& shader) {
  ScratchVector<uint32_t> counts(shader.type_count(), shader.scratch());
  for (uint32_t index = Type::kFirstDescribed; index < shader.type_count(); ++index) {
    if (CountMembers(shader, Type(index), counts) > kTypeMembers + 1)
      return Exceeded("a struct has", kTypeMembers, "members, with those of the structs in it");
  }
  return {};
}

}  // namespace irpass::limits
