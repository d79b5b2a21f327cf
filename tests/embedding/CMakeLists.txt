# The examples are built here with warnings, and again by a test from an installed copy.
foreach(example custom-pass recompiler)
  add_subdirectory(${PROJECT_SOURCE_DIR}/examples/${example} ${example})
endforeach()
add_executable(embed_example ${PROJECT_SOURCE_DIR}/examples/embed/embed.cpp)
add_executable(output_digest output_digest.cpp)
foreach(target embed_example output_digest)
  target_link_libraries(${target} PRIVATE irpass::irpass)
endforeach()

add_executable(embedding_tests embedding_test.cpp)
target_link_libraries(embedding_tests PRIVATE irpass_test_support GTest::gtest_main)
add_dependencies(embedding_tests irpass clamp_sqrt pica_recompiler output_digest)
string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
string(REPLACE "-DNDEBUG" "" flags "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}} -O0")
target_compile_definitions(embedding_tests PRIVATE
                           IRPASS_PROGRAM="$<TARGET_FILE:irpass>" IRPASS_PLUGIN_FILE="$<TARGET_FILE:clamp_sqrt>"
                           IRPASS_RECOMPILER="$<TARGET_FILE:pica_recompiler>" IRPASS_DIGEST="$<TARGET_FILE:output_digest>"
                           IRPASS_BINARY_DIR="${PROJECT_BINARY_DIR}" IRPASS_CMAKE="${CMAKE_COMMAND}"
                           IRPASS_COMPILER="${CMAKE_CXX_COMPILER}" IRPASS_FLAGS="${flags}"
                           IRPASS_FOLDERS="$<JOIN:${IRPASS_FOLDERS},$<COMMA>>")
gtest_discover_tests(embedding_tests TEST_PREFIX embedding/ DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)

# The same program with the real containers of another LLVM than ours in it, where the machine has one.
file(GLOB other_llvm /usr/lib/llvm-[0-9]*/lib/libLLVMSupport.a)
list(TRANSFORM other_llvm REPLACE "/lib/libLLVMSupport.a$" /include)
list(REMOVE_ITEM other_llvm ${IRPASS_LLVM_HEADERS})
add_executable(output_digest_beside_llvm output_digest.cpp beside_llvm.cpp)
if(other_llvm)
  list(GET other_llvm -1 headers)
else()
  set(headers ${IRPASS_LLVM_HEADERS})
endif()
target_include_directories(output_digest_beside_llvm SYSTEM PRIVATE ${headers})
target_link_libraries(output_digest_beside_llvm PRIVATE ${headers}/../lib/libLLVMSupport.a ${headers}/../lib/libLLVMDemangle.a
                      irpass::irpass tinfo)
add_dependencies(embedding_tests output_digest_beside_llvm)
target_compile_definitions(embedding_tests PRIVATE IRPASS_DIGEST_BESIDE_LLVM="$<TARGET_FILE:output_digest_beside_llvm>"
                           IRPASS_HAS_OTHER_LLVM=$<BOOL:${other_llvm}>)

foreach(target clamp_sqrt pica pica_recompiler embed_example output_digest output_digest_beside_llvm embedding_tests)
  irpass_set_options(${target})
endforeach()
