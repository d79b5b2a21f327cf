#!/bin/bash
# Builds everything and runs the tests.
#
# Usage: tools/check.sh [--debian] [--build FOLDER] [CMAKE_OPTION...]
#
# Where micromamba is present, the tests use conda-forge's newer SPIRV-Tools, glslang and lavapipe. --debian keeps to
# Debian's.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/setup.sh

folder=build
debian=false
while (($#)); do
  case $1 in
    --debian) debian=true && shift ;;
    --build) folder=${2:?--build needs a folder} && shift 2 ;;
    *) break ;;
  esac
done

install_packages "${build_packages[@]}" "${test_packages[@]}"
build "$folder" -DIRPASS_BUILD_TESTS=ON "$@"

if ! $debian && install_from_conda checkers spirv-tools glslang mesa-lavapipe; then
  checkers=$cache/checkers
else
  checkers=/usr
fi
# Only the checkers go on PATH, and not all that came with them.
mkdir -p "$folder/checkers"
ln -sf "$checkers"/bin/{spirv-as,spirv-dis,spirv-opt,spirv-val,glslangValidator} "$folder/checkers"
PATH=$(realpath "$folder/checkers"):$PATH
export VK_ICD_FILENAMES=$checkers/share/vulkan/icd.d/lvp_icd.$(uname -m).json
# By default a sanitizer exits with 1, which a test could take for a refused shader.
export ASAN_OPTIONS=abort_on_error=1 UBSAN_OPTIONS=abort_on_error=1:print_stacktrace=1

echo "Testing with the checkers in $checkers"
ctest --test-dir "$folder" --parallel "$(nproc)" --output-on-failure --no-tests=error
