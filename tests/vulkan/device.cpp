#include "vulkan/device.h"

#include "support/vkd3d.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <ranges>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace irpass::test {
namespace {

// lavapipe has one queue, which does everything, and one kind of memory, which the host sees.
constexpr uint32_t kQueueFamily = 0;
constexpr uint32_t kMemoryType = 0;

// It is never destroyed. That would unload the driver, whose globals a leak checker would then report.
VkInstance TheInstance() {
  static VkInstance instance{};
  if (instance != VK_NULL_HANDLE) return instance;
  // Vulkan lets a driver approximate the level of detail coarsely. These have lavapipe follow the exact formula.
  setenv("GALLIVM_PERF", "no_rho_approx,no_quad_lod", 0);
  // With no threads of the driver's own, workgroups run in order, as in the interpreter.
  setenv("LP_NUM_THREADS", "0", 0);
  auto application = Blank<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
  application.apiVersion = VK_API_VERSION_1_3;
  auto info = Blank<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
  info.pApplicationInfo = &application;
  Check(vkCreateInstance(&info, nullptr, &instance));
  return instance;
}

VkPhysicalDevice FindLavapipe(VkInstance instance) {
  uint32_t count = 0;
  Check(vkEnumeratePhysicalDevices(instance, &count, nullptr));
  std::vector<VkPhysicalDevice> devices(count);
  Check(vkEnumeratePhysicalDevices(instance, &count, devices.data()));
  for (VkPhysicalDevice device : devices) {
    VkPhysicalDeviceProperties properties{};
    vkGetPhysicalDeviceProperties(device, &properties);
    if (properties.vendorID == VK_VENDOR_ID_MESA && properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) return device;
  }
  throw std::runtime_error("lavapipe was not found: install mesa-vulkan-drivers");
}

bool HasExtension(VkPhysicalDevice device, std::string_view name) {
  uint32_t count = 0;
  Check(vkEnumerateDeviceExtensionProperties(device, nullptr, &count, nullptr));
  std::vector<VkExtensionProperties> all(count);
  Check(vkEnumerateDeviceExtensionProperties(device, nullptr, &count, all.data()));
  return std::ranges::any_of(all,
                             [&](const VkExtensionProperties& one) { return name == std::data(one.extensionName); });
}

}  // namespace

void Check(VkResult result) {
  if (result != VK_SUCCESS) throw std::runtime_error("a Vulkan call returned " + std::to_string(result));
}

Cleanup::~Cleanup() {
  for (const std::function<void()>& step : std::views::reverse(steps_)) step();
}

Device::Device() : physical_(FindLavapipe(TheInstance())) {
  auto features13 = Blank<VkPhysicalDeviceVulkan13Features>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
  auto features12 = Blank<VkPhysicalDeviceVulkan12Features>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
  auto features11 = Blank<VkPhysicalDeviceVulkan11Features>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
  auto features = Blank<VkPhysicalDeviceFeatures2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
  features.pNext = &features11;
  features11.pNext = &features12;
  features12.pNext = &features13;
  auto streams = Blank<VkPhysicalDeviceTransformFeedbackFeaturesEXT>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT);
  auto interlock = Blank<VkPhysicalDeviceFragmentShaderInterlockFeaturesEXT>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT);
  auto robustness =
      Blank<VkPhysicalDeviceRobustness2FeaturesEXT>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT);
  auto cubes = Blank<VkPhysicalDeviceNonSeamlessCubeMapFeaturesEXT>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_NON_SEAMLESS_CUBE_MAP_FEATURES_EXT);
  std::vector<const char*> extensions;
  const auto enable = [&](const char* name, auto& its_features) {
    if (!HasExtension(physical_, name)) return;
    extensions.push_back(name);
    its_features.pNext = std::exchange(features13.pNext, &its_features);
  };
  enable(VK_EXT_TRANSFORM_FEEDBACK_EXTENSION_NAME, streams);
  enable(VK_EXT_FRAGMENT_SHADER_INTERLOCK_EXTENSION_NAME, interlock);
  enable(VK_EXT_ROBUSTNESS_2_EXTENSION_NAME, robustness);
  enable(VK_EXT_NON_SEAMLESS_CUBE_MAP_EXTENSION_NAME, cubes);
  vkGetPhysicalDeviceFeatures2(physical_, &features);

  const float priority = 1;
  auto queue = Blank<VkDeviceQueueCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO);
  queue.queueFamilyIndex = kQueueFamily;
  queue.queueCount = 1;
  queue.pQueuePriorities = &priority;
  auto info = Blank<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
  info.pNext = &features;
  info.queueCreateInfoCount = 1;
  info.pQueueCreateInfos = &queue;
  info.enabledExtensionCount = CountOf(extensions);
  info.ppEnabledExtensionNames = extensions.data();
  Check(vkCreateDevice(physical_, &info, nullptr, &device_));
}

Device::~Device() { vkDestroyDevice(device_, nullptr); }

uint32_t Device::SubgroupSize() const {
  auto subgroups = Blank<VkPhysicalDeviceSubgroupProperties>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES);
  auto properties = Blank<VkPhysicalDeviceProperties2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2);
  properties.pNext = &subgroups;
  vkGetPhysicalDeviceProperties2(physical_, &properties);
  return subgroups.subgroupSize;
}

Job::Job(const Device& device) : device_(device.handle()) {
  auto pool = Blank<VkCommandPoolCreateInfo>(VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO);
  pool.queueFamilyIndex = kQueueFamily;
  auto info = Blank<VkCommandBufferAllocateInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO);
  info.commandPool = Create(vkCreateCommandPool, vkDestroyCommandPool, pool);
  info.commandBufferCount = 1;
  Check(vkAllocateCommandBuffers(device_, &info, &commands_));
  const auto begin = Blank<VkCommandBufferBeginInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
  Check(vkBeginCommandBuffer(commands_, &begin));
}

Job::Memory Job::Allocate(const VkMemoryRequirements& requirements) {
  auto info = Blank<VkMemoryAllocateInfo>(VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO);
  info.allocationSize = requirements.size;
  info.memoryTypeIndex = kMemoryType;
  Memory memory{Create(vkAllocateMemory, vkFreeMemory, info), nullptr};
  Check(vkMapMemory(device_, memory.handle, 0, VK_WHOLE_SIZE, 0, &memory.mapped));
  return memory;
}

Buffer Job::AddBuffer(std::span<const uint32_t> contents) {
  auto info = Blank<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
  info.size = contents.size_bytes();
  info.usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
               VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
               VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
               VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT;
  VkBuffer buffer = Create(vkCreateBuffer, vkDestroyBuffer, info);
  VkMemoryRequirements requirements{};
  vkGetBufferMemoryRequirements(device_, buffer, &requirements);
  const Memory memory = Allocate(requirements);
  Check(vkBindBufferMemory(device_, buffer, memory.handle, 0));
  const std::span words(static_cast<uint32_t*>(memory.mapped), contents.size());
  std::ranges::copy(contents, words.begin());
  return {buffer, words};
}

Image Job::AddImage(const VkImageCreateInfo& info, const VkImageSubresourceRange& whole) {
  VkImage image = Create(vkCreateImage, vkDestroyImage, info);
  VkMemoryRequirements requirements{};
  vkGetImageMemoryRequirements(device_, image, &requirements);
  const Memory memory = Allocate(requirements);
  Check(vkBindImageMemory(device_, image, memory.handle, 0));

  auto barrier = Blank<VkImageMemoryBarrier>(VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER);
  barrier.dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
  barrier.oldLayout = info.initialLayout;
  barrier.newLayout = VK_IMAGE_LAYOUT_GENERAL;
  barrier.image = image;
  barrier.subresourceRange = whole;
  vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr,
                       0, nullptr, 1, &barrier);
  return {image, static_cast<std::byte*>(memory.mapped)};
}

VkDescriptorSet Job::AddDescriptorSet(VkDescriptorSetLayout layout, std::span<const VkDescriptorPoolSize> sizes) {
  auto pool = Blank<VkDescriptorPoolCreateInfo>(VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO);
  pool.maxSets = 1;
  pool.poolSizeCount = CountOf(sizes);
  pool.pPoolSizes = sizes.data();
  auto allocation = Blank<VkDescriptorSetAllocateInfo>(VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO);
  allocation.descriptorPool = Create(vkCreateDescriptorPool, vkDestroyDescriptorPool, pool);
  allocation.descriptorSetCount = 1;
  allocation.pSetLayouts = &layout;
  VkDescriptorSet set{};
  Check(vkAllocateDescriptorSets(device_, &allocation, &set));
  return set;
}

Target Job::AddTarget(VkExtent2D size) {
  auto info = Blank<VkImageCreateInfo>(VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO);
  info.imageType = VK_IMAGE_TYPE_2D;
  info.format = Target::kFormat;
  info.extent = {size.width, size.height, 1};
  info.mipLevels = info.arrayLayers = 1;
  info.samples = VK_SAMPLE_COUNT_1_BIT;
  info.tiling = VK_IMAGE_TILING_LINEAR;
  info.usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
  info.initialLayout = VK_IMAGE_LAYOUT_PREINITIALIZED;
  const VkImageSubresourceRange whole{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
  auto [image, memory] = AddImage(info, whole);

  auto view = Blank<VkImageViewCreateInfo>(VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO);
  view.image = image;
  view.viewType = VK_IMAGE_VIEW_TYPE_2D;
  view.format = Target::kFormat;
  view.subresourceRange = whole;
  const VkImageSubresource colour{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0};
  VkSubresourceLayout layout{};
  vkGetImageSubresourceLayout(device_, image, &colour, &layout);
  return {Create(vkCreateImageView, vkDestroyImageView, view), memory + layout.offset, layout.rowPitch};
}

VkPipelineShaderStageCreateInfo Job::AddStage(VkShaderStageFlagBits stage, std::span<const uint32_t> spirv) {
  auto code = Blank<VkShaderModuleCreateInfo>(VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
  code.codeSize = spirv.size_bytes();
  code.pCode = spirv.data();
  auto info = Blank<VkPipelineShaderStageCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO);
  info.stage = stage;
  info.module = Create(vkCreateShaderModule, vkDestroyShaderModule, code);
  info.pName = "main";
  return info;
}

VkDescriptorImageInfo Job::AddTexture() {
  const Target texture = AddTarget({4, 2});
  for (size_t y = 0; y < 2; ++y) {
    for (size_t x = 0; x < 4; ++x) {
      const std::array texel = {static_cast<float>(x), static_cast<float>(y), static_cast<float>(x + (10 * y)), 1.0F};
      std::memcpy(texture.pixels + (y * texture.row_pitch) + (x * sizeof(texel)), texel.data(), sizeof(texel));
    }
  }
  auto sampler = Blank<VkSamplerCreateInfo>(VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO);
  sampler.magFilter = sampler.minFilter = VK_FILTER_LINEAR;
  return {Create(vkCreateSampler, vkDestroySampler, sampler), texture.view, VK_IMAGE_LAYOUT_GENERAL};
}

VkPipelineLayout Job::Bind(VkPipelineBindPoint point, std::span<const Buffer> buffers, const Buffer& constants) {
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  std::vector<VkDescriptorBufferInfo> contents;
  std::vector<VkDescriptorPoolSize> pool_sizes;
  const auto add = [&](uint32_t binding, VkDescriptorType type, const Buffer& buffer) {
    bindings.push_back({binding, type, 1, VK_SHADER_STAGE_ALL, nullptr});
    contents.push_back({buffer.handle, 0, VK_WHOLE_SIZE});
    pool_sizes.push_back({type, 1});
  };
  for (const Buffer& buffer : buffers) add(CountOf(bindings), VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, buffer);
  add(kTextureBinding, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, {});
  add(kSamplerBinding, VK_DESCRIPTOR_TYPE_SAMPLER, {});
  add(kConstantsBinding, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, constants);
  auto set_info = Blank<VkDescriptorSetLayoutCreateInfo>(VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO);
  set_info.bindingCount = CountOf(bindings);
  set_info.pBindings = bindings.data();
  VkDescriptorSetLayout set_layout = Create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout, set_info);

  auto write = Blank<VkWriteDescriptorSet>(VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET);
  write.dstSet = AddDescriptorSet(set_layout, pool_sizes);
  const VkDescriptorImageInfo texture = AddTexture();
  write.pImageInfo = &texture;
  write.descriptorCount = 1;
  for (size_t at = 0; at < bindings.size(); ++at) {
    write.dstBinding = bindings[at].binding;
    write.descriptorType = bindings[at].descriptorType;
    write.pBufferInfo = &contents[at];
    vkUpdateDescriptorSets(device_, 1, &write, 0, nullptr);
  }

  auto info = Blank<VkPipelineLayoutCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO);
  info.setLayoutCount = 1;
  info.pSetLayouts = &set_layout;
  VkPipelineLayout layout = Create(vkCreatePipelineLayout, vkDestroyPipelineLayout, info);
  vkCmdBindDescriptorSets(commands_, point, layout, 0, 1, &write.dstSet, 0, nullptr);
  return layout;
}

void Job::Finish() {
  auto barrier = Blank<VkMemoryBarrier>(VK_STRUCTURE_TYPE_MEMORY_BARRIER);
  barrier.srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT;
  barrier.dstAccessMask = VK_ACCESS_HOST_READ_BIT;
  vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0,
                       nullptr, 0, nullptr);
  Check(vkEndCommandBuffer(commands_));
  auto submit = Blank<VkSubmitInfo>(VK_STRUCTURE_TYPE_SUBMIT_INFO);
  submit.commandBufferCount = 1;
  submit.pCommandBuffers = &commands_;
  VkQueue queue{};
  vkGetDeviceQueue(device_, kQueueFamily, 0, &queue);
  Check(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
  Check(vkQueueWaitIdle(queue));
}

}  // namespace irpass::test
