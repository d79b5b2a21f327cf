# How irpass's own targets are declared.

# Only LLVM's headers are used; ir/llvm_support.cpp says why.
file(GLOB llvm_include_hints /usr/lib/llvm-[0-9]*/include)
find_path(IRPASS_LLVM_HEADERS llvm/ADT/SmallVector.h HINTS ${llvm_include_hints} REQUIRED)

function(irpass_set_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic $<$<BOOL:${IRPASS_WERROR}>:-Werror>)
    # GCC 12 sees overlapping copies in every `"text" + std::string`.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
  endif()
endfunction()

# irpass_add_library(NAME [DEPENDS library...]): irpass::NAME, from the sources in and below the current folder, with
# the public headers in its include/. It sees only the headers of those that it depends on. All are linked as one
# library, irpass::irpass.
function(irpass_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" DEPENDS)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  set(target irpass_${name})
  add_library(${target} OBJECT ${sources})
  set_property(GLOBAL APPEND PROPERTY irpass_parts ${target})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)
  add_library(irpass::${name} ALIAS ${target})
  irpass_set_options(${target})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE .)
  target_include_directories(${target} SYSTEM PRIVATE ${IRPASS_LLVM_HEADERS})
  target_compile_definitions(${target} PRIVATE llvm=irpass_llvm LLVM_DISABLE_ABI_BREAKING_CHECKS_ENFORCING=1)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
  endif()
  target_link_libraries(${target} PUBLIC ${arg_DEPENDS})
endfunction()
