#!/usr/bin/env bash
# Builds examples/own_agent against the last commit through FetchContent, and runs it. Arguments go to CMake.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

build=$scratch/build
# With no build type nothing is optimised, which is the quickest to compile.
cmake -S "$root/examples/own_agent" -B "$build" -G Ninja -DLUDEX_GIT="file://$root" "$@"
cmake --build "$build" --parallel "$(nproc)"
LUDEX_CACHE_DIR=$scratch/cache "$build/own_agent" | grep -E '^sampler won (18|19|20) of 20'

if grep -E '^(MPI_|GTest_DIR|CLI11_DIR|Python3_|[A-Z_]*(NODE|NPM))' "$build/CMakeCache.txt"; then
  echo "As a subproject, Ludex should not look for those." >&2
  exit 1
fi
