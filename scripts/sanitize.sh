#!/usr/bin/env bash
# Builds the program with sanitizers and every assertion, and gives each part of it a short run.
# Arguments are presets: by default `sanitizers` (address and undefined behaviour) and `thread-sanitizer`.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"
cd "$root"
install_missing "${build_packages[@]}" python3

(($# > 0)) || set -- sanitizers thread-sanitizer
for preset in "$@"; do
  cmake --preset "$preset" -DLUDEX_TESTS=OFF -DLUDEX_WARNINGS_AS_ERRORS="$warnings_as_errors"
  cmake --build --preset "$preset" --target ludex
  PYTHONPATH=tests/rulesets python3 -B tests/workout.py "build/$preset/ludex"
done
