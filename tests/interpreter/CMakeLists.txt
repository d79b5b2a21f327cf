# LLVM's own arithmetic is the oracle for the folder's, so this program alone links libLLVMSupport.
find_library(IRPASS_LLVM_SUPPORT LLVMSupport HINTS ${IRPASS_LLVM_HEADERS}/../lib NO_DEFAULT_PATH REQUIRED)
find_library(IRPASS_LLVM_DEMANGLE LLVMDemangle HINTS ${IRPASS_LLVM_HEADERS}/../lib NO_DEFAULT_PATH REQUIRED)
irpass_add_tests(interpreter ${IRPASS_LLVM_SUPPORT} ${IRPASS_LLVM_DEMANGLE} tinfo)
target_include_directories(interpreter_tests SYSTEM PRIVATE ${IRPASS_LLVM_HEADERS})
# What is left out needs zlib.
target_link_options(interpreter_tests PRIVATE -Wl,--gc-sections)
