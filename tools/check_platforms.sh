#!/bin/bash
# Builds the library with Clang and libc++, with MinGW (run under Wine) and for aarch64 (run under qemu), and checks that
# each writes the same bytes as this machine's build. The packages take about 3 GB, so CI does not run this.
#
# Usage: tools/check_platforms.sh [SHADER...]    (default: the tests' own)
set -euo pipefail
shaders=()
for shader in "$@"; do shaders+=("$(realpath "$shader")"); done
cd "$(dirname "$0")/.."
source tools/setup.sh
install_packages "${build_packages[@]}" "${test_packages[@]}" clang-19 libc++-19-dev libc++abi-19-dev \
  g++-mingw-w64-x86-64-posix wine wine64 g++-aarch64-linux-gnu qemu-user

work=$PWD/build-platforms
mkdir -p "$work/shaders"
if ((${#shaders[@]} == 0)); then
  for source in tests/vulkan/shaders/*.comp tools/direct3d/shaders/*; do
    shaders+=("$work/shaders/${source##*/}.spv")
    glslangValidator --quiet -V --target-env vulkan1.1 -Itests/vulkan/shaders "$source" -o "${shaders[-1]}"
  done
  shaders+=("$PWD"/tests/ir/stored/*.ir)
fi
cat >"$work/CMakeLists.txt" <<EOF
cmake_minimum_required(VERSION 3.21)
project(platforms CXX)
add_subdirectory(.. irpass)
add_executable(output_digest ../tests/embedding/output_digest.cpp)
target_link_libraries(output_digest PRIVATE irpass::irpass)
EOF
# Only headers are taken from LLVM, so this machine's serve every target.
headers=(/usr/lib/llvm-[0-9]*/include/llvm/ADT)
export WINEPREFIX=$cache/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
mkdir -p "$cache"

# check NAME RUNNER [CMAKE_OPTION...]
check() {
  build "$work/$1" -S "$work" -DIRPASS_LLVM_HEADERS="${headers[0]%/llvm/ADT}" -DIRPASS_WERROR=ON \
    -DCMAKE_CXX_COMPILER_LAUNCHER=ccache "${@:3}" >"$work/$1.log" || { cat "$work/$1.log" && exit 1; }
  printf '%s\0' "${shaders[@]}" | xargs -0 -n 50 "$2" "$work/$1"/output_digest* | tr -d '\r' >"$work/$1.txt"
  diff "$work/native.txt" "$work/$1.txt"
  echo "$1: the same bytes for $(wc -l <"$work/$1.txt") shaders"
}

build build -DIRPASS_BUILD_TESTS=ON >/dev/null
printf '%s\0' "${shaders[@]}" | xargs -0 build/tests/embedding/output_digest >"$work/native.txt"
check libc++ env -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_CXX_FLAGS=-stdlib=libc++
check mingw wine -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix -DCMAKE_EXE_LINKER_FLAGS=-static
check aarch64 qemu-aarch64 -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
  -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ -DCMAKE_EXE_LINKER_FLAGS=-static
