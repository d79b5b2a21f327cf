// DXBC as a module for the device.
#pragma once

#include <irpass/backends/dxbc.h>

#include "differential/module.h"

namespace irpass::test {

enum class DxbcRunner : uint8_t { kVkd3d, kOurReader };

// `places` says which descriptor of the Inputs each register stands for. vkd3d is `vkd3d-compiler` if that is on PATH,
// and otherwise the library. Throws if it refuses.
Module ModuleOfDxbc(std::span<const std::byte> container, DxbcRunner runner,
                    std::span<const RegisterAssignment> places);

}  // namespace irpass::test
