#!/usr/bin/env bash
# tools/check_threads.sh [FOLDER]: runs the test of parallel compiles under ThreadSanitizer, and then irpass on four
# threads over the shaders in FOLDER, to both outputs.
set -euo pipefail
shaders=${1:+$(realpath "$1")}
cd "$(dirname "$0")/.."

cmake -G Ninja -B build-threads -DCMAKE_BUILD_TYPE=Threads -DCMAKE_CXX_COMPILER=clang++-19 --log-level=WARNING >/dev/null
cmake --build build-threads --target irpass threads_tests

# Its memory layout does not allow for the address randomization of recent kernels.
run() { TSAN_OPTIONS="halt_on_error=1 exitcode=66" setarch -R "$@"; }
run build-threads/tests/threads_tests
[[ -n $shaders ]] || exit 0
for format in spirv dxbc; do
  # Status 1 only says that some shader was refused.
  run build-threads/irpass -O -j 4 --to "$format" "$shaders" -o "build-threads/$format" || (($? == 1))
done
