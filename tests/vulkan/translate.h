// irpass, as the execution tests call it.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "support/spirv_tools.h"

namespace irpass::test {

// Any input, through a pipeline, to SPIR-V. Throws unless each pass leaves valid IR and spirv-val accepts the
// result, since a driver may crash on anything else.
Words Translate(std::span<const std::byte> input, std::string_view pipeline);

}  // namespace irpass::test
