// lavapipe, and the Vulkan objects that one job on it needs. A Vulkan error throws, which fails the test.
#pragma once

#include <vulkan/vulkan.h>

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace irpass::test {

void Check(VkResult result);

// A zeroed Vulkan structure with its type set.
template <class Info>
Info Blank(VkStructureType type) {
  Info info{};
  info.sType = type;
  return info;
}

template <class Container>
uint32_t CountOf(const Container& container) {
  return static_cast<uint32_t>(std::size(container));
}

// Runs what it was given in reverse, when it goes out of scope.
class Cleanup {
 public:
  Cleanup() = default;
  ~Cleanup();
  Cleanup(const Cleanup&) = delete;
  Cleanup& operator=(const Cleanup&) = delete;

  void Add(std::function<void()> step) { steps_.push_back(std::move(step)); }

 private:
  std::vector<std::function<void()>> steps_;
};

// Vulkan 1.3, with every feature that the driver has.
class Device {
 public:
  Device();
  ~Device();
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  VkDevice handle() const { return device_; }
  VkPhysicalDevice physical() const { return physical_; }
  uint32_t SubgroupSize() const;
  // lavapipe 22 folds x + 0 and x * 0 even where they are precise.
  bool KeepsPreciseZeros() const {
    VkPhysicalDeviceProperties properties{};
    vkGetPhysicalDeviceProperties(physical_, &properties);
    return VK_API_VERSION_MAJOR(properties.driverVersion) >= 26;
  }

 private:
  VkPhysicalDevice physical_;
  VkDevice device_{};
};

struct Buffer {
  VkBuffer handle{};
  std::span<uint32_t> words{};
};

struct Image {
  VkImage handle{};
  std::byte* memory = nullptr;
};

// Four floats a pixel, in the general layout.
struct Target {
  static constexpr VkFormat kFormat = VK_FORMAT_R32G32B32A32_SFLOAT;

  VkImageView view{};
  std::byte* pixels = nullptr;
  size_t row_pitch = 0;
};

// One command buffer, and the objects that it uses. All memory stays mapped.
class Job {
 public:
  explicit Job(const Device& device);

  VkDevice device() const { return device_; }
  VkCommandBuffer commands() const { return commands_; }

  template <class Info, class Handle>
  Handle Create(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
                void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info) {
    Handle handle{};
    Check(create(device_, &info, nullptr, &handle));
    return Own(handle, destroy);
  }

  template <class Handle>
  Handle Own(Handle handle, void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*)) {
    cleanup_.Add([=, this] { destroy(device_, handle, nullptr); });
    return handle;
  }

  Buffer AddBuffer(std::span<const uint32_t> contents);
  // In the general layout.
  Image AddImage(const VkImageCreateInfo& info, const VkImageSubresourceRange& whole);
  VkDescriptorSet AddDescriptorSet(VkDescriptorSetLayout layout, std::span<const VkDescriptorPoolSize> sizes);
  Target AddTarget(VkExtent2D size);
  VkPipelineShaderStageCreateInfo AddStage(VkShaderStageFlagBits stage, std::span<const uint32_t> spirv);
  // As storage buffers at bindings 0 and up of set 0, and a uniform buffer at kConstantsBinding. There are
  // always a linear, repeating sampler, and a texture of 4 by 2 whose texel at (x, y) is (x, y, x + 10 y, 1).
  VkPipelineLayout Bind(VkPipelineBindPoint point, std::span<const Buffer> buffers, const Buffer& constants);
  // Returns when the host can read the results.
  void Finish();

 private:
  struct Memory {
    VkDeviceMemory handle;
    void* mapped;
  };

  Memory Allocate(const VkMemoryRequirements& requirements);
  VkDescriptorImageInfo AddTexture();

  VkDevice device_;
  Cleanup cleanup_;
  VkCommandBuffer commands_{};
};

}  // namespace irpass::test
