find_package(GTest CONFIG REQUIRED)
find_package(absl CONFIG REQUIRED)
find_package(SPIRV-Tools CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(VKD3D REQUIRED IMPORTED_TARGET libvkd3d-shader)
include(GoogleTest)

# Optimizing test code would cost far more time than it saves.
if(NOT MSVC)
  add_compile_options(-O0)
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(irpass_test_support STATIC ${support_sources})
irpass_set_options(irpass_test_support)
target_include_directories(irpass_test_support PUBLIC .)
target_compile_definitions(irpass_test_support PRIVATE IRPASS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(irpass_test_support PUBLIC irpass::irpass GTest::gmock absl::strings absl::str_format
                      PRIVATE PkgConfig::VKD3D SPIRV-Tools-static)

# irpass_add_tests(AREA [library...]): the program AREA_tests, from the sources in and below tests/AREA.
function(irpass_add_tests area)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/${area}/*.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(${area}_tests ${sources})
  irpass_set_options(${area}_tests)
  target_link_libraries(${area}_tests PRIVATE irpass_test_support GTest::gtest_main ${ARGN})
  gtest_discover_tests(${area}_tests TEST_PREFIX ${area}/ DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                       DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)
endfunction()

# Each folder is an area. One that needs more than the default has a CMakeLists.txt of its own.
file(GLOB areas CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(REMOVE_ITEM areas support)
foreach(area IN LISTS areas)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${area}/CMakeLists.txt)
    add_subdirectory(${area})
  else()
    irpass_add_tests(${area})
  endif()
endforeach()
