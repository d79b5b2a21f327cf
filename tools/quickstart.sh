#!/bin/bash
# Builds build/irpass, then lowers and optimizes an example shader and shows it before and after.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/setup.sh

install_packages "${build_packages[@]}"
build build -DCMAKE_BUILD_TYPE=Release -DIRPASS_BUILD_TESTS=OFF

show() {
  printf '\n$ %s\n' "$*"
  "$@"
}

pipeline='lower-vertex-formats(1=r10g10b10a2_snorm),force-precise'
glslangValidator --quiet -V examples/lit.vert -o build/lit.spv
printf '\n======== Before: examples/lit.vert, as glslang compiled it\n'
show build/irpass build/lit.spv
printf '\n======== After: the normal is decoded from one word, the bias is pinned, and the rest is optimized\n'
printf "\n\$ build/irpass -O -p '%s' build/lit.spv -o build/lit.opt.spv\n" "$pipeline"
build/irpass -O -p "$pipeline" build/lit.spv -o build/lit.opt.spv
show build/irpass build/lit.opt.spv
printf '\nNext: build/irpass --help, and build/irpass passes\n'
