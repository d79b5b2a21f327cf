#pragma once

#include "support/spirv_tools.h"

namespace irpass::test {

// What a host calls besides Compile: the C API, reflection, cache keys, copies and binary IR. `shaders` must stay.
void RegisterHostCalls(const std::vector<Words>& shaders);

}  // namespace irpass::test
