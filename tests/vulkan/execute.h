// Runs shaders on lavapipe. Their entry points are named `main`.
//
//   const Device device;
//   const std::vector<Words> after = Execute(device, Dispatch{.shader = spirv, .buffers = {input, output}});
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "support/spirv_tools.h"
#include "vulkan/device.h"

namespace irpass::test {

struct Dispatch {
  Words shader{};
  std::vector<Words> buffers{};
  std::vector<size_t> bindings{};  // the buffer at each, so that two may alias; by default, the buffers in order
  Words specialization{};          // for ids 0 and up
  uint32_t groups = 1;
  Words constants = {0};  // a uniform buffer at kConstantsBinding
};

// Returns the buffers, as the shader left them.
std::vector<Words> Execute(const Device& device, const Dispatch& dispatch);

using Colour = std::array<float, 4>;

struct VertexAttribute {
  uint32_t location = 0;
  VkFormat format = VK_FORMAT_UNDEFINED;
  uint32_t stride = 0;
  Words data{};
};

// The result is source * `source` + destination * `destination`, in all four channels.
struct Blend {
  VkBlendFactor source;
  VkBlendFactor destination;
};

struct PipelineState {
  std::vector<VkPipelineShaderStageCreateInfo> stages{};  // nothing is rasterized unless the last is for fragments
  VkPipelineLayout layout{};
  std::vector<VertexAttribute> attributes{};
  VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
  VkViewport viewport{};
  std::vector<VkFormat> formats{};
  VkFormat depth_format = VK_FORMAT_UNDEFINED;  // with one, depth is clamped and always written
  std::optional<Blend> blend{};
};

// Also binds the attributes. The caller sets the scissor.
void BindPipeline(Job& job, const PipelineState& state);

// A list of triangles, or with tessellation of patches that have three points.
struct Draw {
  Words vertex{};
  Words tessellation_control{};
  Words tessellation_evaluation{};
  Words geometry{};
  Words fragment{};  // without one, nothing is rasterized
  std::vector<VertexAttribute> attributes{};
  uint32_t vertex_count = 3;
  Words indices{};            // in place of the count
  uint32_t first_vertex = 0;  // or what is added to the indices
  uint32_t instance_count = 1;
  uint32_t first_instance = 0;
  Words buffer = {0};  // at binding 0
  VkExtent2D size = {1, 1};
  uint32_t targets = 1;
  Colour clear{};
  std::optional<Blend> blend{};
};

struct Drawn {
  std::vector<std::vector<Colour>> targets;  // row by row
  Words buffer;
};

Drawn Execute(const Device& device, const Draw& draw);

// A vertex shader whose three vertices cover every pixel.
Words CoveringTriangle();

bool CanFetch(const Device& device, VkFormat format);

}  // namespace irpass::test
