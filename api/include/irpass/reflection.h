// What a host must know to build a pipeline from a shader: its stages, their interfaces, and the resources.
//
//   if (compiler.Read(bytes)) {
//     for (const Reflection::Resource& resource : Reflect(compiler.shader()).resources) ...
//   }
#pragma once

#include <irpass/ir/shader.h>

#include <optional>
#include <string>
#include <vector>

namespace irpass {

// Vulkan's descriptor types, and push constants.
enum class ResourceKind : uint8_t {
  kUniformBuffer,
  kStorageBuffer,
  kSampler,
  kCombinedImageSampler,
  kSampledImage,
  kStorageImage,
  kUniformTexelBuffer,
  kStorageTexelBuffer,
  kInputAttachment,
  kAccelerationStructure,
  kPushConstants,
  kOther,
};

// Such as "uniform_buffer".
std::string_view NameOf(ResourceKind kind);

// Types are the shader's. Names are empty where the source has none; a DXBC resource's is its register.
struct Reflection {
  // An input or an output. A block whose members have built-ins or locations of their own gives one for each member.
  struct Varying {
    std::string name{};
    Type type{};
    std::optional<BuiltIn> builtin{};
    std::optional<uint32_t> location{};
    uint32_t component = 0;
    uint32_t blend_source = 0;
    bool is_per_patch = false;
  };

  struct Entry {
    Stage stage{};
    std::string name{};
    // Their arguments are numbers, with defaults for specialization constants. Modes that have others are left out.
    std::vector<Mode> modes{};
    // By location, and then the built-ins.
    std::vector<Varying> inputs{};
    std::vector<Varying> outputs{};
  };

  struct Resource {
    std::string name{};
    ResourceKind kind{};
    Type type{};  // of one descriptor
    uint32_t set = 0;
    uint32_t binding = 0;
    uint32_t count = 1;  // zero if the array is unbounded, or its length is specialized
  };

  std::vector<Entry> entry_points{};
  // All that are declared, used or not, by set and binding. Push constants come last.
  std::vector<Resource> resources{};
};

Reflection Reflect(const Shader& shader);

}  // namespace irpass
