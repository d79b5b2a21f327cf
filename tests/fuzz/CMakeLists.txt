# The targets are compiled and replayed by the normal tests, and linked to libFuzzer in the build type Fuzz.
add_library(irpass_fuzz_targets STATIC targets.cpp)
irpass_set_options(irpass_fuzz_targets)
target_link_libraries(irpass_fuzz_targets PUBLIC irpass::irpass)

add_library(irpass_fuzz_entry OBJECT entry.cpp)
irpass_set_options(irpass_fuzz_entry)

add_executable(fuzz_tests replay_test.cpp)
irpass_set_options(fuzz_tests)
target_link_libraries(fuzz_tests PRIVATE irpass_fuzz_targets irpass_test_support GTest::gtest_main)
gtest_discover_tests(fuzz_tests TEST_PREFIX fuzz/ DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)

if(CMAKE_BUILD_TYPE STREQUAL Fuzz)
  add_executable(irpass_fuzz)
  target_link_libraries(irpass_fuzz PRIVATE irpass_fuzz_entry irpass_fuzz_targets)
  target_link_options(irpass_fuzz PRIVATE -fsanitize=fuzzer)
endif()
