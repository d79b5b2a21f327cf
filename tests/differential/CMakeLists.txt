find_package(Vulkan REQUIRED)
add_library(irpass_differential_support STATIC bindings.cpp dxbc_module.cpp images.cpp module.cpp results.cpp routes.cpp
                                               run.cpp trial.cpp ../vulkan/device.cpp ../vulkan/execute.cpp)
irpass_set_options(irpass_differential_support)
target_link_libraries(irpass_differential_support PUBLIC irpass_test_support Vulkan::Vulkan)

add_executable(irpass_differential main.cpp)
irpass_set_options(irpass_differential)
target_link_libraries(irpass_differential PRIVATE irpass_differential_support)
set_target_properties(irpass_differential PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(differential_tests random_test.cpp shaders_test.cpp)
irpass_set_options(differential_tests)
target_link_libraries(differential_tests PRIVATE irpass_differential_support GTest::gtest_main)
target_compile_definitions(differential_tests PRIVATE IRPASS_DIFFERENTIAL="$<TARGET_FILE:irpass_differential>")
add_dependencies(differential_tests irpass_differential)
gtest_discover_tests(differential_tests TEST_PREFIX differential/ DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                     DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)
