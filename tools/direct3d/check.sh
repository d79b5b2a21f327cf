#!/bin/bash
# Draws with irpass's DXBC through Wine's Direct3D 11, compares the pixels, and reads the RDEF part with D3DReflect.
# Wine takes about 2 GB, so CI does not run this.
#
# Usage: tools/direct3d/check.sh [IRPASS]    (default: build/irpass)
set -euo pipefail
irpass=$(realpath "${1:-$(dirname "$0")/../../build/irpass}")
cd "$(dirname "$0")/../.."
source tools/setup.sh

install_packages glslang-tools wine wine64 gcc-mingw-w64-x86-64-win32 xvfb xauth libgl1 libgl1-mesa-dri

sources=$PWD/tools/direct3d
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
x86_64-w64-mingw32-gcc -Wall -Wextra -Werror "$sources/client.c" -o client.exe -ld3d11 -ld3dcompiler -ldxguid
for source in "$sources"/shaders/*; do
  glslangValidator --quiet -V "$source" -o "${source##*/}.spv"
done

mkdir -p "$cache"
export WINEPREFIX=$cache/wine WINEDEBUG=${WINEDEBUG:--all} WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
for optimize in "" -O; do
  echo "======== irpass --to dxbc $optimize"
  for module in *.spv; do
    "$irpass" "$module" --to dxbc $optimize --tessellation triangle,integer,cw,3 -o "${module%.spv}"
  done
  "$irpass" validate pattern.comp
  "$irpass" validate --link scene.{vert,tesc,tese,geom,frag}
  xvfb-run --auto-servernum sh -c 'wine client.exe; status=$?; wineserver --wait; exit $status'
done
