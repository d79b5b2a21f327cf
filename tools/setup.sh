# Sourced by the other scripts, from the root of the checkout: installs what they need, and builds.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/irpass

build_packages=(g++ cmake ninja-build ccache llvm-dev libabsl-dev libcli11-dev rapidjson-dev glslang-tools)
test_packages=(libgtest-dev libgmock-dev libbenchmark-dev spirv-tools libvulkan-dev mesa-vulkan-drivers
  pkgconf libvkd3d-dev)
lint_packages=(git python3 mypy clang-19 clang-format-19 clang-tidy-19 libclang-19-dev llvm-19-dev libclang-rt-19-dev)

# install_packages NAME...: installs those that are missing.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian. Going on as if your system had its own form of: $*" >&2
    return
  fi
  local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}"
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  "${apt[@]}" update
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
}

# install_from_conda FOLDER NAME...: installs into $cache/FOLDER, once. Fails without micromamba.
install_from_conda() {
  local prefix=$cache/$1 packages=("${@:2}")
  [[ -f $prefix/.packages && $(<"$prefix/.packages") == "${packages[*]}" ]] && return
  command -v micromamba >/dev/null || return
  echo "Installing ${packages[*]} from conda-forge"
  rm -rf "$prefix"
  micromamba create -y -q -p "$prefix" -c conda-forge "${packages[@]}" && echo "${packages[*]}" >"$prefix/.packages"
}

# build FOLDER [CMAKE_OPTION...]
build() {
  # Lets ccache serve every checkout from the same entries.
  local -x CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1 CMAKE_GENERATOR=Ninja
  cmake -B "$@" --log-level=WARNING
  cmake --build "$1" --parallel "$(nproc)"
}
