// The DXBC that irpass writes, and a way to run it that is not ours.
#pragma once

#include <irpass/backends/dxbc.h>

#include "support/spirv_tools.h"

namespace irpass::test {

// Bindings 0 to 3 are u0 to u3, if they are writable. Throws on a refusal, or if the result is not valid.
std::string ToDxbc(std::span<const std::byte> input, const std::string& pipeline, DxbcOptions options = {});

// Throws if vkd3d refuses.
Words RunnableByVkd3d(const std::string& container);

}  // namespace irpass::test
