// The SPIR-V writer adds what the code needs to what the source declared. These are for the rest.
#pragma once

#include <irpass/ir/shader.h>

namespace irpass {

// For one that only a device's feature demands, on which the writer takes a SPIR-V source at its word.
inline void RequireCapability(Shader& shader, Capability capability) {
  ModuleInfo& info = shader.info();
  if (!info.capabilities.empty() && !info.Declares(capability)) info.capabilities.push_back(capability);
}

// For one whose uses a pass has removed. If any is left, the writer declares it again. Returns whether it was there.
inline bool DropCapability(Shader& shader, Capability capability, std::string_view extension = {}) {
  return std::erase(shader.info().capabilities, capability) + std::erase(shader.info().extensions, extension) != 0;
}

}  // namespace irpass
