#include "differential/bindings.h"

#include <irpass/backends/dxbc.h>

namespace irpass::test {
namespace {

constexpr uint32_t kUnboundedCount = 64;
constexpr uint32_t kMaxCount = 1024;

// By ResourceKind.
constexpr std::array kDescriptorTypes = {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                         VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                         VK_DESCRIPTOR_TYPE_SAMPLER,
                                         VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                         VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
                                         VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
                                         VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
                                         VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
                                         VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT};

uint32_t DescriptorCount(const Reflection::Resource& resource) {
  return resource.count != 0 ? std::min(resource.count, kMaxCount) : kUnboundedCount;
}

Words WordsIn(const std::vector<uint8_t>& bytes) { return Defined(std::as_bytes(std::span(bytes))).bits; }

// Only the first elements of an array are seeded. The others, whose results are undefined, share one stand-in.
template <class Map>
ResourceSlot OrStandIn(const Map& seeded, ResourceSlot slot) {
  if (!seeded.contains(slot)) slot.element = ~0U;
  return slot;
}

}  // namespace

Bindings::Bindings(Job& job, const Module& module, const DeviceInputs& inputs)
    : job_(job), module_(module), inputs_(inputs) {
  if (module.shader.info().addressing != AddressingModel::kLogical)
    throw std::runtime_error("it has physical pointers");
  std::vector<const Reflection::Resource*> resources;
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  std::vector<VkDescriptorPoolSize> sizes = {{VK_DESCRIPTOR_TYPE_SAMPLER, 1}};  // a pool cannot be empty
  for (const Reflection::Resource& resource : module.reflection.resources) {
    if (resource.kind == ResourceKind::kPushConstants) continue;
    if (Raw(resource.kind) >= kDescriptorTypes.size())
      throw std::runtime_error("it has a resource of kind " + std::string(NameOf(resource.kind)));
    resources.push_back(&resource);
    bindings.push_back({resource.binding, kDescriptorTypes[Raw(resource.kind)], DescriptorCount(resource),
                        VK_SHADER_STAGE_ALL, nullptr});
    sizes.push_back({bindings.back().descriptorType, bindings.back().descriptorCount});
  }
  auto set_info = Blank<VkDescriptorSetLayoutCreateInfo>(VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO);
  set_info.bindingCount = CountOf(bindings);
  set_info.pBindings = bindings.data();
  VkDescriptorSetLayout set_layout = job.Create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout, set_info);
  VkDescriptorSet set = job.AddDescriptorSet(set_layout, sizes);
  for (const Reflection::Resource* resource : resources) {
    for (uint32_t element = 0; element < DescriptorCount(*resource); ++element) Write(set, *resource, element);
  }

  const VkPushConstantRange push{VK_SHADER_STAGE_ALL, 0, CountOf(inputs.push_constants)};
  if (push.size > 256) throw std::runtime_error("it has more than 256 bytes of push constants");
  auto info = Blank<VkPipelineLayoutCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO);
  info.setLayoutCount = 1;
  info.pSetLayouts = &set_layout;
  info.pushConstantRangeCount = push.size != 0 ? 1 : 0;
  info.pPushConstantRanges = &push;
  layout_ = job.Create(vkCreatePipelineLayout, vkDestroyPipelineLayout, info);
  const bool is_compute = module.entry().stage == Stage::kGLCompute;
  vkCmdBindDescriptorSets(job.commands(), is_compute ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS,
                          layout_, 0, 1, &set, 0, nullptr);
  if (push.size != 0)
    vkCmdPushConstants(job.commands(), layout_, push.stageFlags, 0, push.size, inputs.push_constants.data());
  Barrier(job);
}

void Bindings::Write(VkDescriptorSet set, const Reflection::Resource& resource, uint32_t element) {
  using enum ResourceKind;
  ResourceSlot slot = module_.slots.at(resource.binding);
  slot.element += element;
  const ResourceKind kind = resource.kind;
  VkDescriptorBufferInfo buffer{VK_NULL_HANDLE, 0, VK_WHOLE_SIZE};
  VkDescriptorImageInfo image{VK_NULL_HANDLE, VK_NULL_HANDLE, VK_IMAGE_LAYOUT_GENERAL};
  VkBufferView texels{};
  if (kind == kSampler || kind == kCombinedImageSampler) image.sampler = SamplerAt(slot);
  if (kind == kUniformBuffer || kind == kStorageBuffer) {
    buffer.buffer = BufferAt(slot).handle;
  } else if ((kind == kUniformTexelBuffer || kind == kStorageTexelBuffer) && inputs_.buffers.contains(slot)) {
    texels = AddView(job_, BufferAt(slot), VK_FORMAT_R32_UINT);  // vkd3d's raw buffers and counters
  } else if (kind != kSampler) {
    const DeviceImage& source = ImageAt(slot, resource.type);
    image.imageView = source.view();
    texels = source.texel_view();
    if ((kind == kStorageImage || kind == kStorageTexelBuffer) && inputs_.images.contains(slot))
      writable_images_.insert(slot);
  }
  const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   nullptr,
                                   set,
                                   resource.binding,
                                   element,
                                   1,
                                   kDescriptorTypes[Raw(kind)],
                                   &image,
                                   &buffer,
                                   &texels};
  vkUpdateDescriptorSets(job_.device(), 1, &write, 0, nullptr);
}

const Buffer& Bindings::BufferAt(ResourceSlot slot) {
  slot = OrStandIn(inputs_.buffers, slot);
  if (buffers_.contains(slot)) return buffers_[slot];
  Words words;
  const Descriptor descriptor{slot.set, slot.binding};
  if (inputs_.buffers.contains(slot)) words = WordsIn(inputs_.buffers.at(slot));
  if (descriptor == RegisterAssignment::kPushConstants) words = WordsIn(inputs_.push_constants);
  if (descriptor == RegisterAssignment::kHostConstants) {
    const auto [x, y, z] = inputs_.workgroups.value_or(std::array{1U, 1U, 1U});
    words = {0, 0, 0, 0, x, y, z, 0};
  }
  if (words.empty()) words.resize(4);
  return buffers_[slot] = job_.AddBuffer(words);
}

const DeviceImage& Bindings::ImageAt(ResourceSlot slot, Type type) {
  slot = OrStandIn(inputs_.images, slot);
  if (images_.contains(slot)) return images_.at(slot);
  const Shader& shader = module_.shader;
  if (shader.KindOf(type) == TypeKind::kSampledImage) type = shader.Describe(type).element;
  ImageData blank{.type = shader.Describe(type).image, .channel = shader.Describe(type).element.WithBits(32)};
  blank.layers = blank.type.dim == Dim::kCube ? 6 : 1;
  blank.texels.resize(size_t{4} * blank.layers);
  const ImageData& data = inputs_.images.contains(slot) ? inputs_.images.at(slot) : blank;
  return images_.try_emplace(slot, job_, data, DeviceImage::Use::kDescriptor).first->second;
}

VkSampler Bindings::SamplerAt(ResourceSlot slot) {
  slot = OrStandIn(inputs_.samplers, slot);
  if (samplers_.contains(slot)) return samplers_[slot];
  const SamplerState state = inputs_.samplers.contains(slot) ? inputs_.samplers.at(slot) : SamplerState();
  auto info = Blank<VkSamplerCreateInfo>(VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO);
  info.flags = VK_SAMPLER_CREATE_NON_SEAMLESS_CUBE_MAP_BIT_EXT;
  info.magFilter = info.minFilter = static_cast<VkFilter>(state.filter);
  info.mipmapMode = static_cast<VkSamplerMipmapMode>(state.level_filter);
  info.addressModeU = info.addressModeV = info.addressModeW = static_cast<VkSamplerAddressMode>(state.wrap);
  info.compareEnable = inputs_.comparing_samplers.contains({slot.set, slot.binding}) ? VK_TRUE : VK_FALSE;
  info.compareOp = info.compareEnable == VK_TRUE ? static_cast<VkCompareOp>(state.compare) : VK_COMPARE_OP_NEVER;
  info.maxLod = VK_LOD_CLAMP_NONE;
  return samplers_[slot] = job_.Create(vkCreateSampler, vkDestroySampler, info);
}

VkPipelineShaderStageCreateInfo Bindings::AddStage(VkShaderStageFlagBits stage) {
  for (const Reflection::Specialization& constant : module_.reflection.specializations) {
    if (!module_.specializes || !inputs_.specialization.contains(constant.id)) continue;
    constants_.push_back({constant.id, 8 * CountOf(constants_), constant.type.IsBool() ? 4 : constant.type.bits() / 8});
    constant_bits_.push_back(inputs_.specialization.at(constant.id));
  }
  specialization_ = {CountOf(constants_), constants_.data(), 8 * constants_.size(), constant_bits_.data()};
  VkPipelineShaderStageCreateInfo info = job_.AddStage(stage, module_.words);
  info.pName = module_.entry().name.c_str();
  info.pSpecializationInfo = &specialization_;
  return info;
}

Results Bindings::Finish() {
  Barrier(job_);
  for (const ResourceSlot slot : writable_images_) images_.at(slot).RecordDownload(job_);
  job_.Finish();
  Results results = Untouched(inputs_);
  for (const auto& [slot, buffer] : buffers_) {
    if (inputs_.buffers.contains(slot)) results[ResultName("buffer", slot)] = Defined(std::as_bytes(buffer.words));
  }
  for (const ResourceSlot slot : writable_images_) images_.at(slot).Read(results[ResultName("image", slot)].bits);
  for (const auto& [slot, image] : inputs_.images) {
    if (image.samples > 1) results.erase(ResultName("image", slot));  // no copy can read it
  }
  return results;
}

}  // namespace irpass::test
