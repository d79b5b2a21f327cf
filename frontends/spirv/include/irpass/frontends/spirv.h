// SPIR-V to IR.
#pragma once

#include <irpass/ir/result.h>
#include <irpass/ir/shader.h>

#include <cstddef>
#include <span>

namespace irpass {

// Whether it starts with SPIR-V's magic number, in either byte order.
bool IsSpirv(std::span<const std::byte> bytes);

// Clears `shader` and fills it with valid IR. Line and debug information other than names is dropped. An error names
// the word offset.
Status ReadSpirv(std::span<const std::byte> bytes, Shader& shader);

}  // namespace irpass
