#include "differential/images.h"

namespace irpass::test {
namespace {

uint32_t ChannelsOf(ImageFormat format) {
  const std::string_view name = NameOf(format);
  if (format == ImageFormat::kUnknown || format == ImageFormat::kR11fG11fB10f || name.starts_with("rgb")) return 4;
  return name.starts_with("rg") ? 2 : 1;
}

VkImageViewType ViewTypeOf(const ImageInfo& type) {
  // clang-format off
  switch (type.dim) {
    case Dim::k1D: return type.arrayed ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
    case Dim::k3D: return VK_IMAGE_VIEW_TYPE_3D;
    case Dim::kCube: return type.arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
    default: return type.arrayed ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
  }
  // clang-format on
}

}  // namespace

// Each count of channels has an unsigned, a signed and a float format, in that order.
VkFormat FormatOf(Type channel, uint32_t channels) {
  const uint32_t integer = channel.IsSignedInt() ? 1 : 0;
  return static_cast<VkFormat>(VK_FORMAT_R32_UINT + (3 * (channels - 1)) + (channel.IsFloat() ? 2 : integer));
}

void Barrier(const Job& job) {
  auto barrier = Blank<VkMemoryBarrier>(VK_STRUCTURE_TYPE_MEMORY_BARRIER);
  barrier.srcAccessMask = barrier.dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
  vkCmdPipelineBarrier(job.commands(), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1,
                       &barrier, 0, nullptr, 0, nullptr);
}

VkBufferView AddView(Job& job, const Buffer& buffer, VkFormat format) {
  auto info = Blank<VkBufferViewCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO);
  info.buffer = buffer.handle;
  info.format = format;
  info.range = VK_WHOLE_SIZE;
  return job.Create(vkCreateBufferView, vkDestroyBufferView, info);
}

DeviceImage::DeviceImage(Job& job, const ImageData& data, Use use)
    : channels_(use == Use::kDepth ? 1 : ChannelsOf(data.type.format)),
      format_(use == Use::kDepth ? VK_FORMAT_D32_SFLOAT : FormatOf(data.channel, channels_)) {
  Words packed = data.texels;
  packed.resize(packed.size() / 4 * channels_);
  for (size_t at = 0; channels_ != 4 && at < packed.size(); ++at)
    packed[at] = data.texels[(at / channels_ * 4) + (at % channels_)];
  staging_ = job.AddBuffer(packed);
  if (data.type.dim == Dim::kBuffer) {
    texel_view_ = AddView(job, staging_, format_);
  } else {
    CreateImage(job, data, use);
  }
}

void DeviceImage::CreateImage(Job& job, const ImageData& data, Use use) {
  auto info = Blank<VkImageCreateInfo>(VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO);
  info.flags = data.type.dim == Dim::kCube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0;
  info.imageType = data.type.dim <= Dim::k3D ? static_cast<VkImageType>(data.type.dim) : VK_IMAGE_TYPE_2D;
  info.format = format_;
  info.extent = {data.size[0], data.size[1], data.size[2]};
  info.mipLevels = data.levels;
  info.arrayLayers = data.layers;
  info.samples = static_cast<VkSampleCountFlagBits>(data.samples);
  info.usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
  if (use == Use::kColour) info.usage |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
  if (use == Use::kDepth) info.usage |= VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
  if (use == Use::kDescriptor)
    info.usage |= VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;
  const VkImageAspectFlags aspect = use == Use::kDepth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
  const VkImageSubresourceRange whole{aspect, 0, data.levels, 0, data.layers};
  image_ = job.AddImage(info, whole).handle;

  auto view = Blank<VkImageViewCreateInfo>(VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO);
  view.image = image_;
  view.viewType = ViewTypeOf(data.type);
  view.format = format_;
  view.subresourceRange = whole;
  view_ = job.Create(vkCreateImageView, vkDestroyImageView, view);

  if (data.samples > 1) {
    VkClearColorValue colour{};
    std::copy_n(data.texels.begin(), 4, std::begin(colour.uint32));
    return vkCmdClearColorImage(job.commands(), image_, VK_IMAGE_LAYOUT_GENERAL, &colour, 1, &whole);
  }
  for (uint32_t level = 0; level < data.levels; ++level) {
    const std::array<uint32_t, 3> size = data.SizeOf(level);
    regions_.push_back({data.TexelsBefore(level) * channels_ * sizeof(uint32_t),
                        0,
                        0,
                        {aspect, level, 0, data.layers},
                        {},
                        {size[0], size[1], size[2]}});
  }
  vkCmdCopyBufferToImage(job.commands(), staging_.handle, image_, VK_IMAGE_LAYOUT_GENERAL, CountOf(regions_),
                         regions_.data());
}

void DeviceImage::RecordDownload(const Job& job) const {
  if (regions_.empty()) return;
  vkCmdCopyImageToBuffer(job.commands(), image_, VK_IMAGE_LAYOUT_GENERAL, staging_.handle, CountOf(regions_),
                         regions_.data());
}

void DeviceImage::Read(Words& texels) const {
  const uint32_t* packed = staging_.words.data();
  for (size_t at = 0, count = staging_.words.size(); at < count; ++at)
    texels[(at / channels_ * 4) + (at % channels_)] = packed[at];
}

}  // namespace irpass::test
