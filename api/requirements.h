// The part of a Reflection that only a backend's output can tell.
#pragma once

#include <irpass/backends/dxbc.h>
#include <irpass/reflection.h>

namespace irpass {

void AddRequirements(std::span<const uint32_t> spirv, Reflection& reflection);
void AddRequirements(const DxbcOutput& dxbc, Reflection& reflection);

}  // namespace irpass
