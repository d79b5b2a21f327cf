#include "vulkan/execute.h"

#include <algorithm>
#include <cstring>

namespace irpass::test {
namespace {

// Each attribute has a binding of its own.
struct VertexInput {
  VertexInput(Job& job, std::span<const VertexAttribute> sources) {
    for (const VertexAttribute& source : sources) {
      const uint32_t binding = CountOf(bindings);
      bindings.push_back({binding, source.stride, VK_VERTEX_INPUT_RATE_VERTEX});
      attributes.push_back({source.location, binding, source.format, 0});
      const Buffer buffer = job.AddBuffer(source.data);
      const VkDeviceSize offset = 0;
      vkCmdBindVertexBuffers(job.commands(), binding, 1, &buffer.handle, &offset);
    }
  }

  VkPipelineVertexInputStateCreateInfo State() const {
    auto state = Blank<VkPipelineVertexInputStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO);
    state.vertexBindingDescriptionCount = state.vertexAttributeDescriptionCount = CountOf(bindings);
    state.pVertexBindingDescriptions = bindings.data();
    state.pVertexAttributeDescriptions = attributes.data();
    return state;
  }

  std::vector<VkVertexInputBindingDescription> bindings;
  std::vector<VkVertexInputAttributeDescription> attributes;
};

VkPipelineColorBlendAttachmentState BlendState(const std::optional<Blend>& blend) {
  VkPipelineColorBlendAttachmentState state{};
  state.colorWriteMask =
      VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT;
  if (!blend) return state;
  state.blendEnable = VK_TRUE;
  state.srcColorBlendFactor = state.srcAlphaBlendFactor = blend->source;
  state.dstColorBlendFactor = state.dstAlphaBlendFactor = blend->destination;
  return state;
}

PipelineState StateOf(Job& job, const Draw& draw, VkPipelineLayout layout) {
  std::vector<VkPipelineShaderStageCreateInfo> stages;
  const auto add_stage = [&](VkShaderStageFlagBits stage, const Words& spirv) {
    if (!spirv.empty()) stages.push_back(job.AddStage(stage, spirv));
  };
  add_stage(VK_SHADER_STAGE_VERTEX_BIT, draw.vertex);
  add_stage(VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, draw.tessellation_control);
  add_stage(VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT, draw.tessellation_evaluation);
  add_stage(VK_SHADER_STAGE_GEOMETRY_BIT, draw.geometry);
  add_stage(VK_SHADER_STAGE_FRAGMENT_BIT, draw.fragment);

  return {.stages = stages,
          .layout = layout,
          .attributes = draw.attributes,
          .topology = draw.tessellation_control.empty() ? VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST
                                                        : VK_PRIMITIVE_TOPOLOGY_PATCH_LIST,
          .viewport = {0, 0, static_cast<float>(draw.size.width), static_cast<float>(draw.size.height), 0, 1},
          .formats = std::vector(draw.targets, Target::kFormat),
          .blend = draw.blend};
}

std::vector<Target> BeginRendering(Job& job, const Draw& draw) {
  std::vector<Target> targets;
  std::vector attachments(draw.targets, Blank<VkRenderingAttachmentInfo>(VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO));
  for (VkRenderingAttachmentInfo& attachment : attachments) {
    attachment.imageView = targets.emplace_back(job.AddTarget(draw.size)).view;
    attachment.imageLayout = VK_IMAGE_LAYOUT_GENERAL;
    attachment.loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR;
    std::ranges::copy(draw.clear, attachment.clearValue.color.float32);
  }
  auto info = Blank<VkRenderingInfo>(VK_STRUCTURE_TYPE_RENDERING_INFO);
  info.renderArea.extent = draw.size;
  info.layerCount = 1;
  info.colorAttachmentCount = draw.targets;
  info.pColorAttachments = attachments.data();
  vkCmdBeginRendering(job.commands(), &info);
  vkCmdSetScissor(job.commands(), 0, 1, &info.renderArea);
  return targets;
}

std::vector<Colour> ReadPixels(const Target& target, VkExtent2D size) {
  std::vector<Colour> pixels(size_t{size.width} * size.height);
  for (size_t row = 0; row < size.height; ++row) {
    std::memcpy(&pixels[row * size.width], target.pixels + (row * target.row_pitch), size.width * sizeof(Colour));
  }
  return pixels;
}

}  // namespace

void BindPipeline(Job& job, const PipelineState& state) {
  const VertexInput vertex_input(job, state.attributes);
  const VkPipelineVertexInputStateCreateInfo input = vertex_input.State();
  auto assembly =
      Blank<VkPipelineInputAssemblyStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO);
  assembly.topology = state.topology;
  auto patches =
      Blank<VkPipelineTessellationStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO);
  patches.patchControlPoints = 3;

  auto view = Blank<VkPipelineViewportStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO);
  view.viewportCount = view.scissorCount = 1;
  view.pViewports = &state.viewport;
  const VkDynamicState scissor = VK_DYNAMIC_STATE_SCISSOR;
  auto dynamic = Blank<VkPipelineDynamicStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO);
  dynamic.dynamicStateCount = 1;
  dynamic.pDynamicStates = &scissor;
  auto depth = Blank<VkPipelineDepthStencilStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO);
  depth.depthTestEnable = depth.depthWriteEnable = state.depth_format != VK_FORMAT_UNDEFINED ? VK_TRUE : VK_FALSE;
  depth.depthCompareOp = VK_COMPARE_OP_ALWAYS;

  auto raster =
      Blank<VkPipelineRasterizationStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO);
  raster.rasterizerDiscardEnable = state.stages.back().stage != VK_SHADER_STAGE_FRAGMENT_BIT ? VK_TRUE : VK_FALSE;
  raster.depthClampEnable = depth.depthTestEnable;
  raster.lineWidth = 1;
  auto samples = Blank<VkPipelineMultisampleStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO);
  samples.rasterizationSamples = VK_SAMPLE_COUNT_1_BIT;

  const std::vector blends(CountOf(state.formats), BlendState(state.blend));
  auto blend = Blank<VkPipelineColorBlendStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO);
  blend.attachmentCount = CountOf(state.formats);
  blend.pAttachments = blends.data();
  auto rendering = Blank<VkPipelineRenderingCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
  rendering.colorAttachmentCount = CountOf(state.formats);
  rendering.pColorAttachmentFormats = state.formats.data();
  rendering.depthAttachmentFormat = state.depth_format;

  auto info = Blank<VkGraphicsPipelineCreateInfo>(VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO);
  info.pNext = &rendering;
  info.stageCount = CountOf(state.stages);
  info.pStages = state.stages.data();
  info.pVertexInputState = &input;
  info.pInputAssemblyState = &assembly;
  info.pTessellationState = &patches;
  info.pViewportState = &view;
  info.pRasterizationState = &raster;
  info.pMultisampleState = &samples;
  info.pColorBlendState = &blend;
  info.pDepthStencilState = &depth;
  info.pDynamicState = &dynamic;
  info.layout = state.layout;
  VkPipeline pipeline{};
  Check(vkCreateGraphicsPipelines(job.device(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
  vkCmdBindPipeline(job.commands(), VK_PIPELINE_BIND_POINT_GRAPHICS, job.Own(pipeline, vkDestroyPipeline));
}

std::vector<Words> Execute(const Device& device, const Dispatch& dispatch) {
  Job job(device);
  std::vector<Buffer> buffers(dispatch.buffers.size());
  std::ranges::transform(dispatch.buffers, buffers.begin(), [&](const Words& words) { return job.AddBuffer(words); });
  std::vector<Buffer> bound(dispatch.bindings.size());
  std::ranges::transform(dispatch.bindings, bound.begin(), [&](size_t index) { return buffers.at(index); });

  std::vector<VkSpecializationMapEntry> entries(dispatch.specialization.size());
  for (uint32_t id = 0; id < entries.size(); ++id)
    entries[id] = {id, id * uint32_t{sizeof(uint32_t)}, sizeof(uint32_t)};
  const VkSpecializationInfo specialization{CountOf(entries), entries.data(), entries.size() * sizeof(uint32_t),
                                            dispatch.specialization.data()};

  auto info = Blank<VkComputePipelineCreateInfo>(VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO);
  info.stage = job.AddStage(VK_SHADER_STAGE_COMPUTE_BIT, dispatch.shader);
  info.stage.pSpecializationInfo = &specialization;
  info.layout =
      job.Bind(VK_PIPELINE_BIND_POINT_COMPUTE, bound.empty() ? buffers : bound, job.AddBuffer(dispatch.constants));
  VkPipeline pipeline{};
  Check(vkCreateComputePipelines(job.device(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
  vkCmdBindPipeline(job.commands(), VK_PIPELINE_BIND_POINT_COMPUTE, job.Own(pipeline, vkDestroyPipeline));
  vkCmdDispatch(job.commands(), dispatch.groups, 1, 1);
  job.Finish();

  std::vector<Words> results(buffers.size());
  std::ranges::transform(buffers, results.begin(),
                         [](const Buffer& buffer) { return Words(buffer.words.begin(), buffer.words.end()); });
  return results;
}

Drawn Execute(const Device& device, const Draw& draw) {
  Job job(device);
  const Buffer buffer = job.AddBuffer(draw.buffer);
  VkPipelineLayout layout = job.Bind(VK_PIPELINE_BIND_POINT_GRAPHICS, {&buffer, 1}, buffer);
  BindPipeline(job, StateOf(job, draw, layout));
  const std::vector<Target> targets = BeginRendering(job, draw);
  if (draw.indices.empty()) {
    vkCmdDraw(job.commands(), draw.vertex_count, draw.instance_count, draw.first_vertex, draw.first_instance);
  } else {
    vkCmdBindIndexBuffer(job.commands(), job.AddBuffer(draw.indices).handle, 0, VK_INDEX_TYPE_UINT32);
    vkCmdDrawIndexed(job.commands(), CountOf(draw.indices), draw.instance_count, 0,
                     static_cast<int32_t>(draw.first_vertex), draw.first_instance);
  }
  vkCmdEndRendering(job.commands());
  job.Finish();

  Drawn drawn{{}, Words(buffer.words.begin(), buffer.words.end())};
  for (const Target& target : targets) drawn.targets.push_back(ReadPixels(target, draw.size));
  return drawn;
}

Words CoveringTriangle() {
  return CompileGlsl("vert", R"(#version 450
void main() { gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1); })");
}

bool CanFetch(const Device& device, VkFormat format) {
  VkFormatProperties properties{};
  vkGetPhysicalDeviceFormatProperties(device.physical(), format, &properties);
  return (properties.bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT) != 0;
}

}  // namespace irpass::test
