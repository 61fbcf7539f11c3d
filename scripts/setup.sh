# shellcheck shell=bash
# Shared by ./run, ./run-tests and .ci/run. Everything it prints goes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(g++ cmake ninja-build ccache libabsl-dev libasmjit-dev libboost-dev libboost-graph-dev libcli11-dev libfmt-dev
  nlohmann-json3-dev tao-pegtl-dev libeigen3-dev libsqlite3-dev libtomlplusplus-dev)
# shellcheck disable=SC2034  # used by the scripts that source this one
test_packages=(libgtest-dev libgmock-dev librapidcheck-dev libzydis-dev python3 libopenmpi-dev openmpi-bin)

install_missing() {
  if ! command -v dpkg-query >/dev/null; then
    [[ -d $root/build ]] || echo "This is not Debian. Ludex needs your system's equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2 </dev/null
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    "${missing[@]}" >&2 </dev/null
}

# build TARGET [CMAKE_OPTION...]. The lock lets several commands start at once in one checkout.
build() {
  local target=$1 folder=$root/build/release
  shift
  mkdir -p "$folder"
  (
    cd "$root" || exit
    flock 9
    if [[ ! -f $folder/build.ninja || $# -gt 0 ]]; then cmake --preset release -DLUDEX_TESTS=OFF "$@" >&2 || exit; fi
    cmake --build --preset release --target "$target" | { grep --line-buffered -v -E 'no work to do|Re-checking glob' || true; } >&2
  ) 9>"$folder/.lock" </dev/null
}

prepare_program() {
  install_missing "${build_packages[@]}"
  build ludex
}
