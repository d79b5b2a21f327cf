// A Host from Vulkan's feature structs. This header does not include Vulkan's, and nothing here links to it.
//
//   const Host host = HostFromVulkan(features2.features, vulkan11, vulkan12, robustness2, driver_properties);
#pragma once

#include <irpass/host.h>

namespace irpass {
namespace vulkan_detail {

// Those of which a Host's feature takes several.
struct Features {
  bool float16 = false;
  bool int8 = false;
  bool int16 = false;
  bool storage8 = false;
  bool storage16 = false;
};

// A struct is known by its members, so a core struct and that of the extension before it both do.
template <class Struct>
void ReadNumbers(const Struct& given, Host& host, Features& features) {
  if constexpr (requires { given.shaderFloat64; }) {
    host.float64 = given.shaderFloat64;
    host.int64 = given.shaderInt64;
    features.int16 = given.shaderInt16;
  }
  if constexpr (requires { given.shaderFloat16; }) {
    features.float16 = given.shaderFloat16;
    features.int8 = given.shaderInt8;
  }
  if constexpr (requires { given.storageBuffer8BitAccess; })
    features.storage8 = given.storageBuffer8BitAccess && given.uniformAndStorageBuffer8BitAccess;
  if constexpr (requires { given.storageBuffer16BitAccess; })
    features.storage16 = given.storageBuffer16BitAccess && given.uniformAndStorageBuffer16BitAccess;
}

template <class Struct>
void Read(const Struct& given, Host& host, Features& features) {
  constexpr int kMoltenVkDriver = 14;
  ReadNumbers(given, host, features);
  if constexpr (requires { given.features; }) Read(given.features, host, features);
  if constexpr (requires { given.shaderImageGatherExtended; }) host.gather_offsets = given.shaderImageGatherExtended;
  if constexpr (requires { given.robustBufferAccess2; }) host.robust_buffers = given.robustBufferAccess2;
  if constexpr (requires { given.maintenance8; }) host.sample_offsets = given.maintenance8;
  if constexpr (requires { given.driverID; }) host.cheap_precise = static_cast<int>(given.driverID) != kMoltenVkDriver;
  if constexpr (requires { given.workgroupMemoryExplicitLayout; }) {
    host.shared_memory_layout = given.workgroupMemoryExplicitLayout && given.workgroupMemoryExplicitLayout8BitAccess &&
                                given.workgroupMemoryExplicitLayout16BitAccess;
  }
}

}  // namespace vulkan_detail

// Takes the structs that the device was created with, and its driver's properties, in any order. It does not follow
// `pNext`. A feature that none of them has is taken to be missing.
template <class... Structs>
Host HostFromVulkan(const Structs&... structs) {
  static_assert((std::is_class_v<Structs> && ...), "pass the structs, and not pointers to them");
  Host host{.float64 = false,
            .int64 = false,
            .shared_memory_layout = false,
            .robust_buffers = false,
            .gather_offsets = false,
            .sample_offsets = false};
  vulkan_detail::Features features;
  (vulkan_detail::Read(structs, host, features), ...);
  host.float16 = features.float16 && features.storage16;
  host.small_integers = features.int8 && features.int16 && features.storage8 && features.storage16;
  return host;
}

}  // namespace irpass
