#include <irpass/vulkan_host.h>

#include <gtest/gtest.h>

#include "vulkan/device.h"

namespace irpass::test {
namespace {

TEST(HostFromVulkan, ReadsTheDriversOwnStructs) {
  const Device device;
  auto features = Blank<VkPhysicalDeviceFeatures2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
  auto v11 = Blank<VkPhysicalDeviceVulkan11Features>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
  auto v12 = Blank<VkPhysicalDeviceVulkan12Features>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
  auto robust =
      Blank<VkPhysicalDeviceRobustness2FeaturesEXT>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT);
  features.pNext = &v11;
  v11.pNext = &v12;
  v12.pNext = &robust;
  vkGetPhysicalDeviceFeatures2(device.physical(), &features);
  auto properties = Blank<VkPhysicalDeviceProperties2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2);
  auto driver = Blank<VkPhysicalDeviceDriverProperties>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES);
  properties.pNext = &driver;
  vkGetPhysicalDeviceProperties2(device.physical(), &properties);

  const Host expected{
      .shared_memory_layout = false, .robust_buffers = robust.robustBufferAccess2 == VK_TRUE, .sample_offsets = false};
  EXPECT_EQ(HostFromVulkan(features, v11, v12, robust, driver).Spell(), expected.Spell());

  const Host plain = HostFromVulkan(features.features);
  EXPECT_TRUE(plain.float64 && plain.int64 && plain.gather_offsets);
  EXPECT_FALSE(plain.float16 || plain.small_integers || plain.robust_buffers);

  v12.shaderInt8 = VK_FALSE;
  driver.driverID = VK_DRIVER_ID_MOLTENVK;
  const Host changed = HostFromVulkan(driver, v12, v11, features);
  EXPECT_TRUE(changed.float16);
  EXPECT_FALSE(changed.small_integers || changed.cheap_precise);
}

}  // namespace
}  // namespace irpass::test
