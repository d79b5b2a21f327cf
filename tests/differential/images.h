// The interpreter's images, on the device.
#pragma once

#include "differential/results.h"
#include "vulkan/device.h"

namespace irpass::test {

// Of 32-bit channels, as the interpreter's images are.
VkFormat FormatOf(Type channel, uint32_t channels = 4);

// Makes all that was recorded visible to all that follows.
void Barrier(const Job& job);

VkBufferView AddView(Job& job, const Buffer& buffer, VkFormat format);

class DeviceImage {
 public:
  enum class Use : uint8_t { kDescriptor, kColour, kDepth };

  // Records the upload. Of a depth image, only the first channel counts.
  DeviceImage(Job& job, const ImageData& data, Use use);

  VkImageView view() const { return view_; }
  VkBufferView texel_view() const { return texel_view_; }
  VkFormat format() const { return format_; }

  void RecordDownload(const Job& job) const;
  // Once the job has finished. The channels that the format lacks stay as they are.
  void Read(Words& texels) const;

 private:
  void CreateImage(Job& job, const ImageData& data, Use use);

  uint32_t channels_;
  VkFormat format_;
  Buffer staging_;
  std::vector<VkBufferImageCopy> regions_;
  VkImage image_{};
  VkImageView view_{};
  VkBufferView texel_view_{};
};

}  // namespace irpass::test
