#pragma once

#include "support/spirv_tools.h"

namespace irpass::test {

// As SpirvValComplaint, but by the SPIRV-Tools library, which costs no process. It may be older than the one on PATH.
std::string SpirvLibraryComplaint(std::span<const uint32_t> words);

}  // namespace irpass::test
