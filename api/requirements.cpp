#include "requirements.h"

#include <irpass/formats/dxbc/patch.h>
#include <irpass/formats/dxbc/spelling.h>
#include <irpass/formats/spirv/grammar.h>

namespace irpass {

void AddRequirements(std::span<const uint32_t> spirv, Reflection& reflection) {
  for (size_t at = spirv::kHeaderWords;; at += spirv[at] >> 16) {
    const auto opcode = static_cast<spirv::Opcode>(spirv[at] & 0xFFFF);
    if (opcode == spirv::Opcode::kCapability) {
      reflection.features.emplace_back(NameOf(static_cast<Capability>(spirv[at + 1])));
    } else if (opcode == spirv::Opcode::kExtension) {
      reflection.features.emplace_back(reinterpret_cast<const char*>(&spirv[at + 1]));
    } else {
      return;
    }
  }
}

void AddRequirements(const DxbcOutput& dxbc, Reflection& reflection) {
  reflection.features = SpellFeatures(FeaturesOf(*dxbc::Container::Parse(dxbc.container)));
  for (const RegisterAssignment& assignment : dxbc.registers) {
    if (assignment.descriptor == RegisterAssignment::kHostConstants) {
      reflection.resources.push_back({.name = "host", .kind = ResourceKind::kHostConstants, .access = Access::kRead});
    }
    for (Reflection::Resource& resource : reflection.resources) {
      Descriptor descriptor{resource.set, resource.binding};
      if (resource.kind == ResourceKind::kPushConstants) descriptor = RegisterAssignment::kPushConstants;
      if (resource.kind == ResourceKind::kHostConstants) descriptor = RegisterAssignment::kHostConstants;
      if (descriptor == assignment.descriptor) resource.registers.push_back(assignment.target);
    }
  }
}

}  // namespace irpass
