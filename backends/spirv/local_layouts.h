#pragma once

#include <irpass/ir/shader.h>

namespace irpass::spirv::backend {

// Old producers use a buffer's types for local, private and shared variables too, where newer SPIR-V forbids offsets
// and strides. This gives such variables types without them. It needs `copy_logical`, and so SPIR-V 1.4.
void StripLocalLayouts(Shader& shader);

}  // namespace irpass::spirv::backend
