cmake_minimum_required(VERSION 3.21)
project(irpass VERSION 0.1.0 DESCRIPTION "A shader compiler framework" LANGUAGES CXX)

option(IRPASS_BUILD_TOOLS "Build the irpass program" ${PROJECT_IS_TOP_LEVEL})
option(IRPASS_BUILD_TESTS "Build the tests and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(IRPASS_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
endif()

include(cmake/Targets.cmake)

add_subdirectory(ir)
add_subdirectory(passes)
