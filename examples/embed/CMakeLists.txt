# A host of its own, on an installed irpass:
#
#   cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && ctest --test-dir build
cmake_minimum_required(VERSION 3.21)
project(embed LANGUAGES C CXX)

if(NOT TARGET irpass::irpass)
  find_package(irpass 0.1 REQUIRED)
endif()

add_executable(embed embed.cpp)
target_link_libraries(embed PRIVATE irpass::irpass)
target_compile_options(embed PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-fno-exceptions -fno-rtti>)

add_executable(embed_c embed.c)
target_link_libraries(embed_c PRIVATE irpass::irpass)

enable_testing()
add_test(NAME embed COMMAND embed ${PROJECT_SOURCE_DIR}/tint.ir)
set_tests_properties(embed PROPERTIES PASS_REGULAR_EXPRESSION
                     "state 1: [0-9]+ bytes of DXBC\n  tint: set 0, binding 0, read\n  unused: set 0, binding 1, unused")
add_test(NAME embed_c COMMAND embed_c ${PROJECT_SOURCE_DIR}/tint.ir)
set_tests_properties(embed_c PROPERTIES PASS_REGULAR_EXPRESSION "[0-9]+ bytes of DXBC\ntint is in b0\n")
