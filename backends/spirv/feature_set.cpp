#include "feature_set.h"

#include <algorithm>

namespace irpass::spirv::backend {
namespace {

using enum Capability;

// The writer knows exactly when these are needed, so a host is not asked for them after a pass has removed the need.
constexpr std::array kRecomputed = {kFloat16, kFloat64, kInt8, kInt16, kInt64, kStorageInputOutput16};

// The grammar does not say which version an extension builds on.
constexpr auto kExtensionVersions = std::to_array<std::pair<std::string_view, uint32_t>>({
    {"SPV_KHR_vulkan_memory_model", 3},
    {"SPV_QCOM_cooperative_matrix_conversion", 3},
    {"SPV_EXT_mesh_shader", 4},
    {"SPV_EXT_shader_invocation_reorder", 4},
    {"SPV_KHR_workgroup_memory_explicit_layout", 4},
    {"SPV_NV_cluster_acceleration_structure", 4},
    {"SPV_NV_linear_swept_spheres", 4},
    {"SPV_NV_shader_invocation_reorder", 4},
    {"SPV_QCOM_image_processing", 4},
    {"SPV_QCOM_image_processing2", 4},
});

template <class Range, class T>
bool Contains(const Range& range, const T& value) {
  return std::ranges::find(range, value) != std::end(range);
}

}  // namespace

Features::Features(const ModuleInfo& source, uint32_t minor_version) : source_(source), minor_version_(minor_version) {
  for (const std::string& extension : source.extensions) NeedExtension(extension);
  for (const Capability capability : source.capabilities) {
    if (!Contains(kRecomputed, capability)) Need(capability);
  }
  if (!Has(kShader)) Need(kShader);
}

bool Features::Has(Capability capability) const { return Contains(available_, capability); }

bool Features::HasExtension(std::string_view name) const { return Contains(extensions_, name); }

void Features::Need(Capability capability) {
  if (Contains(declared_, capability) || (Has(capability) && !source_.Declares(capability))) return;
  declared_.push_back(capability);
  Imply(capability);
  const Requirement* requirement = RequirementOf(capability);
  if (requirement == nullptr || requirement->minor_version <= minor_version_) return;
  if (!requirement->extensions.empty()) return NeedVersion(*requirement, NameOf(capability));
  if (requirement->minor_version != Requirement::kNeverCore)
    NeedVersion(requirement->minor_version, NameOf(capability));
}

void Features::Imply(Capability capability) {
  if (Has(capability)) return;
  available_.push_back(capability);
  const Requirement* requirement = RequirementOf(capability);
  for (uint32_t at = 0; requirement != nullptr && at < requirement->capability_count; ++at) {
    Imply(static_cast<Capability>(requirement->capabilities[at]));
  }
}

void Features::NeedOneOf(const Requirement& requirement) {
  std::optional<Capability> choice;
  for (const uint16_t number : std::span(requirement.capabilities).first(requirement.capability_count)) {
    const auto capability = static_cast<Capability>(number);
    if (Has(capability)) return;
    if (!choice && capability != kKernel && capability != kAddresses) choice = capability;
  }
  if (choice) Need(*choice);
}

void Features::NeedExtension(std::string_view name) {
  if (HasExtension(name)) return;
  extensions_.push_back(name);
  // Drivers took the source as it was.
  if (minor_version_ >= source_.spirv_minor_version && Contains(source_.extensions, name)) return;
  for (const auto& [extension, minor_version] : kExtensionVersions) {
    if (extension == name) NeedVersion(minor_version, name);
  }
}

void Features::NeedVersion(uint32_t minor_version, std::string_view what) {
  if (minor_version <= minor_version_ || shortfall_) return;
  shortfall_ = std::string(what) + " needs SPIR-V 1." + std::to_string(minor_version) + ", and the target is 1." +
               std::to_string(minor_version_);
}

void Features::NeedVersion(const Requirement& requirement, std::string_view what) {
  const std::string_view choices = requirement.extensions;
  if (choices.empty()) {
    // With a capability, it is that which needs a version or an extension.
    if (requirement.capability_count == 0 && requirement.minor_version != Requirement::kNeverCore) {
      NeedVersion(requirement.minor_version, what);
    }
    return;
  }
  for (size_t start = 0; start < choices.size();) {
    const size_t stop = std::min(choices.find(' ', start), choices.size());
    if (HasExtension(choices.substr(start, stop - start))) return;
    start = stop + 1;
  }
  NeedExtension(choices.substr(0, choices.find(' ')));
}

void Features::UseScalar(Type type, bool in_arithmetic) {
  const uint32_t bits = type.bits();
  if (bits == 64) Need(type.IsFloat() ? kFloat64 : kInt64);
  if (bits != 8 && bits != 16) return;
  const Capability for_integers = bits == 16 ? kInt16 : kInt8;
  if (in_arithmetic || !source_.IsStorageOnly(type)) Need(type.IsFloat() ? kFloat16 : for_integers);
}

void Features::UseImage(const ImageInfo& image, Type channel) {
  const bool is_storage = image.usage == ImageInfo::Usage::kStorage;
  Use(image.dim);
  Use(image.format);
  if (is_storage && image.dim == Dim::k1D) Suggest(kImage1D);
  if (is_storage && image.dim == Dim::kBuffer) Suggest(kImageBuffer);
  if (image.dim == Dim::kCube && image.arrayed) Suggest(is_storage ? kImageCubeArray : kSampledCubeArray);
  if (is_storage && image.multisampled && image.dim != Dim::kSubpassData) {
    Suggest(kStorageImageMultisample);
    if (image.arrayed) Suggest(kImageMSArray);
  }
  if (channel.Signless() == kI64) Need(kInt64ImageEXT);
}

void Features::UseSmallStorage(Storage storage, uint32_t bits) {
  const bool is_byte = bits == 8;
  switch (storage) {
    case Storage::kInput:
    case Storage::kOutput:
      return Suggest(kStorageInputOutput16);
    case Storage::kUniform:
      return Suggest(is_byte ? kUniformAndStorageBuffer8BitAccess : kUniformAndStorageBuffer16BitAccess);
    case Storage::kStorageBuffer:
    case Storage::kPhysicalStorageBuffer:
      return Suggest(is_byte ? kStorageBuffer8BitAccess : kStorageBuffer16BitAccess);
    case Storage::kPushConstant:
      return Suggest(is_byte ? kStoragePushConstant8 : kStoragePushConstant16);
    default:
      return;
  }
}

void Features::UseNonUniformIndex(const Shader& shader, Storage storage, Type resource) {
  if (storage == Storage::kUniform) Suggest(kUniformBufferArrayNonUniformIndexing);
  if (storage == Storage::kStorageBuffer) Suggest(kStorageBufferArrayNonUniformIndexing);
  const TypeKind kind = shader.KindOf(resource);
  if (kind == TypeKind::kSampler || kind == TypeKind::kSampledImage) Suggest(kSampledImageArrayNonUniformIndexing);
  if (kind != TypeKind::kImage) return;
  const ImageInfo& image = shader.Describe(resource).image;
  const bool is_storage = image.usage == ImageInfo::Usage::kStorage;
  if (image.dim == Dim::kSubpassData) {
    Suggest(kInputAttachmentArrayNonUniformIndexing);
  } else if (image.dim == Dim::kBuffer) {
    Suggest(is_storage ? kStorageTexelBufferArrayNonUniformIndexing : kUniformTexelBufferArrayNonUniformIndexing);
  } else {
    Suggest(is_storage ? kStorageImageArrayNonUniformIndexing : kSampledImageArrayNonUniformIndexing);
  }
}

void Features::Write(Section& section) const {
  for (const Capability capability : declared_) section.Add(Opcode::kCapability, Raw(capability));
  for (const std::string_view extension : extensions_) {
    Words words;
    AppendString(words, extension);
    section.Add(Opcode::kExtension, words);
  }
}

}  // namespace irpass::spirv::backend
