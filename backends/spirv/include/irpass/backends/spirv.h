// IR to SPIR-V for Vulkan.
#pragma once

#include <irpass/ir/result.h>
#include <irpass/ir/shader.h>

#include <optional>
#include <vector>

namespace irpass {

struct SpirvOptions {
  // Writes SPIR-V 1.this, from 0 to 6. By default, the version that the shader came in.
  std::optional<uint32_t> minor_version;
};

// Replaces `words` by a module. What SPIR-V cannot express is first rewritten in `shader`, with the same results.
Status WriteSpirv(Shader& shader, const SpirvOptions& options, std::vector<uint32_t>& words);

}  // namespace irpass
