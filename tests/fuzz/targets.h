// Each target takes any bytes as far as they go, through -O and both backends. A refusal is fine. It throws if irpass
// builds invalid IR or writes invalid DXBC.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace irpass::fuzz {

// Returns whether the input was read.
using Target = bool (*)(std::span<const std::byte> input);

// "spirv", "dxbc", "text", "binary" or "pipeline". The last takes a line of passes, and then perhaps a shader as text.
Target FindTarget(std::string_view name);

}  // namespace irpass::fuzz
