#!/bin/bash
# Builds examples/embed in the ways that the tests leave out, since each builds the whole library again: with
# add_subdirectory, with FetchContent from a git URL of this checkout's last commit, and on an installed shared library.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/setup.sh
install_packages git "${build_packages[@]}"

root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
# A host has none of these.
without=(-DCMAKE_DISABLE_FIND_PACKAGE_{Python3,GTest,Vulkan,absl}=ON --no-warn-unused-cli -DCMAKE_CXX_COMPILER_LAUNCHER=ccache)

# host NAME LINES [CMAKE_OPTION...]
host() {
  echo "======== $1"
  mkdir "$1"
  printf '%s\n' 'cmake_minimum_required(VERSION 3.21)' 'project(host C CXX)' 'enable_testing()' "$2" \
    "add_subdirectory(\"$root/examples/embed\" embed)" >"$1/CMakeLists.txt"
  build "$1/build" -S "$1" "${without[@]}" "${@:3}" | tail -n 1
  ctest --test-dir "$1/build" --output-on-failure --no-tests=error | grep 'tests passed'
}

host subdirectory "add_subdirectory(\"$root\" irpass)" -DBUILD_SHARED_LIBS=ON -DIRPASS_INSTALL=ON
cmake --install subdirectory/build --prefix prefix >/dev/null
host shared "" -DCMAKE_PREFIX_PATH="$work/prefix"
ldd shared/build/embed/embed | grep "$work/prefix/.*libirpass"
host fetched "include(FetchContent)
FetchContent_Declare(irpass GIT_REPOSITORY \"file://$root\" GIT_TAG $(git -C "$root" rev-parse HEAD))
FetchContent_MakeAvailable(irpass)"
