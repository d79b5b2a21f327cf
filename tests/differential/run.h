// Runs any vertex, fragment or compute shader on the device, from its reflection.
#pragma once

#include "differential/module.h"
#include "differential/trial.h"
#include "vulkan/device.h"

namespace irpass::test {

// Throws, with the reason, if it cannot.
Results RunOnDevice(const Device& device, const Module& module, const DeviceInputs& inputs);

}  // namespace irpass::test
