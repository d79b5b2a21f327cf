find_package(benchmark CONFIG REQUIRED)
find_package(SPIRV-Tools-opt CONFIG REQUIRED)

# Unlike the tests, this is optimized.
set_property(DIRECTORY PROPERTY COMPILE_OPTIONS)

add_executable(irpass_benchmark main.cpp dxbc_suite.cpp guest_suite.cpp host_suite.cpp ../support/random_guest.cpp)
irpass_set_options(irpass_benchmark)
target_link_libraries(irpass_benchmark PRIVATE irpass_test_support benchmark::benchmark SPIRV-Tools-opt)
set_target_properties(irpass_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Shows only that it runs to its end. No test depends on a time.
add_test(NAME benchmark/shader COMMAND glslangValidator -V ${PROJECT_SOURCE_DIR}/examples/lit.vert -o lit.spv)
add_test(NAME benchmark/runs COMMAND irpass_benchmark --benchmark_min_time=0.001 .)
set_tests_properties(benchmark/shader PROPERTIES FIXTURES_SETUP benchmark_shader)
set_tests_properties(benchmark/runs PROPERTIES FIXTURES_REQUIRED benchmark_shader)

add_executable(irpass_scaling scaling.cpp)
irpass_set_options(irpass_scaling)
target_include_directories(irpass_scaling PRIVATE ..)
target_link_libraries(irpass_scaling PRIVATE irpass::irpass absl::strings absl::str_format)
set_target_properties(irpass_scaling PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_test(NAME benchmark/scaling COMMAND irpass_scaling 100 branches)
