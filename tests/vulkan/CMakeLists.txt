find_package(Vulkan REQUIRED)
irpass_add_tests(vulkan pica Vulkan::Vulkan)
