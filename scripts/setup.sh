# shellcheck shell=bash
# Shared by ./run, ./run-tests and .ci/run. Everything it prints goes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(g++ cmake ninja-build ccache libabsl-dev libasmjit-dev libboost-dev libboost-graph-dev libcadical-dev libcereal-dev libcli11-dev libfmt-dev
  nlohmann-json3-dev tao-pegtl-dev libeigen3-dev libhwy-dev libsqlite3-dev libsqlitecpp-dev libtomlplusplus-dev libutf8proc-dev libcsv-dev
  zlib1g-dev)
# They build the web page. Node.js from any other source brings an npm of its own, which Debian's would clash with.
command -v npm >/dev/null || build_packages+=(nodejs npm)
# shellcheck disable=SC2034  # used by the scripts that source this one
test_packages=(libgtest-dev libgmock-dev librapidcheck-dev libzydis-dev python3 libopenmpi-dev openmpi-bin
  dpkg-dev file chromium neovim stockfish gnugo python3-dev python3-numpy pybind11-dev)
# shellcheck disable=SC2034
warnings_as_errors=$([[ ${CI:-} == true ]] && echo ON || echo OFF)

# How to find on another system what a Debian package gives: a program or a header, and then its usual name.
sign_of() {
  case $1 in
    g++) echo "program ${CXX:-c++} a C++20 compiler, such as GCC 12" ;;
    cmake) echo "program cmake CMake 3.25" ;;
    ninja-build) echo "program ninja Ninja" ;;
    python3) echo "program python3 Python 3.11" ;;
    libabsl-dev) echo "header absl/container/flat_hash_map.h Abseil" ;;
    libasmjit-dev) echo "header asmjit/x86.h AsmJit" ;;
    libboost-dev) echo "header boost/asio.hpp Boost" ;;
    libboost-graph-dev) echo "header boost/graph/adjacency_list.hpp Boost.Graph" ;;
    libcadical-dev) echo "header cadical.hpp CaDiCaL" ;;
    libcereal-dev) echo "header cereal/cereal.hpp cereal" ;;
    libcli11-dev) echo "header CLI/CLI.hpp CLI11" ;;
    libfmt-dev) echo "header fmt/core.h fmt" ;;
    nlohmann-json3-dev) echo "header nlohmann/json.hpp nlohmann-json" ;;
    tao-pegtl-dev) echo "header tao/pegtl.hpp PEGTL" ;;
    libeigen3-dev) echo "header eigen3/Eigen/Core Eigen 3" ;;
    libhwy-dev) echo "header hwy/highway.h Highway" ;;
    libsqlite3-dev) echo "header sqlite3.h SQLite 3.35" ;;
    libsqlitecpp-dev) echo "header SQLiteCpp/Database.h SQLiteCpp 3.2" ;;
    libtomlplusplus-dev) echo "header toml++/toml.h toml++" ;;
    libutf8proc-dev) echo "header utf8proc.h utf8proc" ;;
    libcsv-dev) echo "header csv.h libcsv" ;;
    zlib1g-dev) echo "header zlib.h zlib" ;;
    libgtest-dev) echo "header gtest/gtest.h GoogleTest" ;;
    libgmock-dev) echo "header gmock/gmock.h GoogleMock" ;;
    librapidcheck-dev) echo "header rapidcheck.h RapidCheck" ;;
    pybind11-dev) echo "header pybind11/pybind11.h pybind11 2.10" ;;
    libzydis-dev) echo "header Zydis/Zydis.h Zydis" ;;
  esac
}

has_header() {
  if command -v "${CXX:-c++}" >/dev/null; then
    "${CXX:-c++}" -E -x c++ - >/dev/null 2>&1 <<<"#if !__has_include(<$1>)"$'\n#error\n#endif'
  else
    [[ -f /usr/include/$1 || -f /usr/local/include/$1 ]]
  fi
}

name_missing() {
  local package kind sign name missing=()
  for package in "$@"; do
    read -r kind sign name <<<"$(sign_of "$package")"
    case $kind in
      program) command -v "$sign" >/dev/null || missing+=("$name (no $sign on the PATH)") ;;
      header) has_header "$sign" || missing+=("$name (no header $sign)") ;;
    esac
  done
  ((${#missing[@]} > 0)) || return 0
  echo "This system has no apt-get, so please install these with its own package manager:"
  printf '  %s\n' "${missing[@]}"
  echo "If CMake can find them already, set LUDEX_NO_INSTALL=1 to skip this check."
  return 1
}

install_with_apt() {
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  [[ $(id -u) == 0 ]] || as_root=(sudo)
  if ((${#as_root[@]} > 0)) && ! command -v sudo >/dev/null; then
    echo "Ludex needs packages that only root can install, and there is no sudo."
  else
    echo "Ludex will install these packages with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
    # One unreachable source fails the update, though the packages may be had from another.
    "${as_root[@]}" apt-get update -qq || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
      "${missing[@]}" && return
    echo "The packages could not be installed."
  fi
  echo "Run this as root, and then try again:"
  echo "  apt-get update && apt-get install --no-install-recommends ${missing[*]}"
  return 1
}

install_missing() {
  [[ -z ${LUDEX_NO_INSTALL:-} ]] || return 0
  if command -v dpkg-query >/dev/null && command -v apt-get >/dev/null; then
    install_with_apt "$@"
  else
    name_missing "$@"
  fi >&2 </dev/null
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
