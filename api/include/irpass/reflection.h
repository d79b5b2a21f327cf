// What a host must know to build a pipeline from a shader: its stages, their interfaces, and the resources.
//
//   if (compiler.Compile(bytes, {.optimize = true, .reflect = true})) {
//     for (const Reflection::Resource& resource : compiler.reflection().resources) ...
//   }
#pragma once

#include <irpass/ir/shader.h>

#include <optional>
#include <string>
#include <vector>

namespace irpass {

// Vulkan's descriptor types, push constants, and the constants that DXBC output may need from the host.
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
  kHostConstants,
  kOther,
};

// Such as "uniform_buffer".
std::string_view NameOf(ResourceKind kind);

// What the code does with a variable. With kNone, a resource need not be bound.
enum class Access : uint8_t {
  kNone = 0,
  kRead = 1,
  kWrite = 2,
  kAtomic = 4,
  kQuery = 8,  // of its size
};
template <>
inline constexpr bool kIsBitmask<Access> = true;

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
    // A bit for each lane that is read, of an input, or written, of an output, in any of its vectors.
    uint32_t used_lanes = 0;
  };

  struct Entry {
    Stage stage{};
    std::string name{};
    // Their arguments are numbers, with defaults for specialization constants. Modes that have others are left out.
    std::vector<Mode> modes{};
    // By location, and then the built-ins.
    std::vector<Varying> inputs{};
    std::vector<Varying> outputs{};
    // A bit for each location below 64 of a varying that has used lanes.
    uint64_t input_mask = 0;
    uint64_t output_mask = 0;
    bool discards = false;
    bool writes_depth = false;
  };

  struct Field {
    std::string name{};
    Type type{};
    uint32_t offset = 0;
  };

  struct Resource {
    std::string name{};
    ResourceKind kind{};
    Type type{};  // of one descriptor
    uint32_t set = 0;
    uint32_t binding = 0;
    uint32_t count = 1;                 // zero if the array is unbounded, or its length is specialized
    Access access = Access::kNone;      // by any entry point
    std::vector<Field> fields{};        // of a block, with those that passes have added
    std::vector<Register> registers{};  // in DXBC output
  };

  struct Specialization {
    std::string name{};
    Type type{};
    uint32_t id = 0;
    uint64_t default_bits = 0;
  };

  std::vector<Entry> entry_points{};
  // All that are declared, used or not, by set and binding. Push constants come last.
  std::vector<Resource> resources{};
  std::vector<Specialization> specializations{};
  // What the output needs of the device: SPIR-V's capabilities, as text IR spells them, and extensions, or Direct3D's
  // optional features. Only Compiler fills this and `registers`.
  std::vector<std::string> features{};
};

Reflection Reflect(const Shader& shader);

}  // namespace irpass
