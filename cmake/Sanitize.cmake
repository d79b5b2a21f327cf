# The build type Sanitize: ASan, UBSan and the standard library's bounds checks, any finding of which is fatal.
#
# The bounds checks matter because most of the IR lives in vectors with spare capacity, where ASan sees no overrun.
# The vptr check needs RTTI, which the library lacks. Optimizing would cost more time than the tests would save.
string(JOIN " " CMAKE_CXX_FLAGS_SANITIZE
       -O0 -g1 -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)

# Fuzz is the same for libFuzzer, and so needs Clang.
string(REPLACE -O0 "-O1 -fsanitize=fuzzer-no-link" CMAKE_CXX_FLAGS_FUZZ "${CMAKE_CXX_FLAGS_SANITIZE}")

set(CMAKE_CXX_FLAGS_THREADS "-O0 -g1 -fsanitize=thread")
