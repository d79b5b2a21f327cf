#include <irpass/ir/module_info.h>

namespace irpass {

bool ModuleInfo::IsStorageOnly(Type type) const {
  using enum Capability;
  const auto declares_any = [this](std::initializer_list<Capability> choices) {
    return std::ranges::any_of(choices, [this](Capability capability) { return Declares(capability); });
  };
  if (!type.IsPrimitive()) return false;
  if (type.bits() == 8) {
    return !Declares(kInt8) && declares_any({kStorageBuffer8BitAccess, kUniformAndStorageBuffer8BitAccess,
                                             kStoragePushConstant8, kWorkgroupMemoryExplicitLayout8BitAccessKHR});
  }
  return type.bits() == 16 && !Declares(type.IsFloat() ? kFloat16 : kInt16) &&
         declares_any({kStorageBuffer16BitAccess, kUniformAndStorageBuffer16BitAccess, kStoragePushConstant16,
                       kStorageInputOutput16, kWorkgroupMemoryExplicitLayout16BitAccessKHR});
}

}  // namespace irpass
