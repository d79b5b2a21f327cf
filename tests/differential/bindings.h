// Gives a module the buffers, images, samplers and constants of the Inputs.
#pragma once

#include "differential/images.h"
#include "differential/module.h"
#include "differential/trial.h"

namespace irpass::test {

class Bindings {
 public:
  // Records the uploads, and binds everything.
  Bindings(Job& job, const Module& module, const DeviceInputs& inputs);

  VkPipelineLayout layout() const { return layout_; }
  // The module, specialized. It refers to this object.
  VkPipelineShaderStageCreateInfo AddStage(VkShaderStageFlagBits stage);
  // Finishes the job, and returns the buffers and images as it left them.
  Results Finish();

 private:
  void Write(VkDescriptorSet set, const Reflection::Resource& resource, uint32_t element);
  const Buffer& BufferAt(ResourceSlot slot);
  const DeviceImage& ImageAt(ResourceSlot slot, Type type);
  VkSampler SamplerAt(ResourceSlot slot);

  Job& job_;
  const Module& module_;
  const DeviceInputs& inputs_;
  VkPipelineLayout layout_{};
  std::map<ResourceSlot, Buffer> buffers_;
  std::map<ResourceSlot, DeviceImage> images_;
  std::map<ResourceSlot, VkSampler> samplers_;
  std::set<ResourceSlot> writable_images_;
  std::vector<VkSpecializationMapEntry> constants_;
  std::vector<uint64_t> constant_bits_;
  VkSpecializationInfo specialization_{};
};

}  // namespace irpass::test
