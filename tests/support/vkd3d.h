// vkd3d's translation of DXBC to SPIR-V, as a second opinion and as a peer to time.
#pragma once

#include "support/spirv_tools.h"

namespace irpass::test {

// Where the execution tests bind t0, s0 and b0. Each uN is a storage buffer at binding N, and all are in set 0.
inline constexpr uint32_t kTextureBinding = 13;
inline constexpr uint32_t kSamplerBinding = 14;
inline constexpr uint32_t kConstantsBinding = 15;

enum class Vkd3dBindings : uint8_t { kItsOwn, kForTests };

// Empty if it refuses. Version 1.2 crashes on a few real shaders.
Words TranslateWithVkd3d(std::span<const std::byte> container, Vkd3dBindings bindings);

std::string Vkd3dVersion();

}  // namespace irpass::test
