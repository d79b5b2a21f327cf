# The build type Sanitize: ASan, UBSan and the standard library's bounds checks, any finding of which is fatal. Those
# checks matter because most of the IR lives in vectors with spare capacity, where ASan alone sees no overrun. It is
# not optimized, since compiling takes far longer than the tests do.
set(CMAKE_CXX_FLAGS_SANITIZE "-O0 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS")
