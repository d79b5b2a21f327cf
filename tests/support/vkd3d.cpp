#include "support/vkd3d.h"

#include <vkd3d_shader.h>

#include <array>

namespace irpass::test {
namespace {

constexpr vkd3d_shader_resource_binding Binding(vkd3d_shader_descriptor_type type, uint32_t index, uint32_t binding) {
  const uint32_t flags = VKD3D_SHADER_BINDING_FLAG_BUFFER | VKD3D_SHADER_BINDING_FLAG_IMAGE;
  return {type, 0, index, VKD3D_SHADER_VISIBILITY_ALL, flags, {0, binding, 1}};
}

constexpr std::array kBindings = {Binding(VKD3D_SHADER_DESCRIPTOR_TYPE_UAV, 0, 0),
                                  Binding(VKD3D_SHADER_DESCRIPTOR_TYPE_UAV, 1, 1),
                                  Binding(VKD3D_SHADER_DESCRIPTOR_TYPE_UAV, 2, 2),
                                  Binding(VKD3D_SHADER_DESCRIPTOR_TYPE_UAV, 3, 3),
                                  Binding(VKD3D_SHADER_DESCRIPTOR_TYPE_SRV, 0, kTextureBinding),
                                  Binding(VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER, 0, kSamplerBinding),
                                  Binding(VKD3D_SHADER_DESCRIPTOR_TYPE_CBV, 0, kConstantsBinding)};
constexpr vkd3d_shader_spirv_extension kDemote = VKD3D_SHADER_SPIRV_EXTENSION_EXT_DEMOTE_TO_HELPER_INVOCATION;
constexpr vkd3d_shader_compile_option kStorageBuffers = {VKD3D_SHADER_COMPILE_OPTION_BUFFER_UAV,
                                                         VKD3D_SHADER_COMPILE_OPTION_BUFFER_UAV_STORAGE_BUFFER};

}  // namespace

Words TranslateWithVkd3d(std::span<const std::byte> container, Vkd3dBindings bindings) {
  vkd3d_shader_interface_info interface{};
  interface.type = VKD3D_SHADER_STRUCTURE_TYPE_INTERFACE_INFO;
  interface.bindings = kBindings.data();
  interface.binding_count = kBindings.size();

  vkd3d_shader_spirv_target_info target{};
  target.type = VKD3D_SHADER_STRUCTURE_TYPE_SPIRV_TARGET_INFO;
  target.next = bindings == Vkd3dBindings::kForTests ? &interface : nullptr;
  target.environment = VKD3D_SHADER_SPIRV_ENVIRONMENT_VULKAN_1_0;
  target.extensions = &kDemote;
  target.extension_count = 1;

  vkd3d_shader_compile_info info{};
  info.type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO;
  info.next = &target;
  info.source = {container.data(), container.size()};
  info.source_type = VKD3D_SHADER_SOURCE_DXBC_TPF;
  info.target_type = VKD3D_SHADER_TARGET_SPIRV_BINARY;
  info.options = &kStorageBuffers;
  info.option_count = bindings == Vkd3dBindings::kForTests ? 1 : 0;

  vkd3d_shader_code code{};
  if (vkd3d_shader_compile(&info, &code, nullptr) < 0) return {};
  Words words = AsWords({static_cast<const std::byte*>(code.code), code.size});
  vkd3d_shader_free_shader_code(&code);
  return words;
}

std::string Vkd3dVersion() { return vkd3d_shader_get_version(nullptr, nullptr); }

}  // namespace irpass::test
