#include "support/spirv_library.h"

#include <spirv-tools/libspirv.hpp>

namespace irpass::test {

std::string SpirvLibraryComplaint(std::span<const uint32_t> words) {
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_3);
  std::string complaint;
  tools.SetMessageConsumer([&](spv_message_level_t /*level*/, const char* /*source*/, const spv_position_t& /*at*/,
                               const char* message) { complaint += message; });
  spvtools::ValidatorOptions options;
  options.SetFriendlyNames(false);
  return tools.Validate(words.data(), words.size(), options) ? "" : "spirv-val: " + complaint;
}

}  // namespace irpass::test
