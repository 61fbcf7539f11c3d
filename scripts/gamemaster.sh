#!/usr/bin/env bash
# Tries Ludex against Stanford's Gamemaster, from a copy of Trendoplasm/cs227b-harness, after ./run-tests.
set -euo pipefail

if (($# < 2)); then
  cat >&2 <<'USAGE'
usage: gamemaster.sh HARNESS play [GAME...] [--hidden] [--window] [--start-clock S] [--play-clock S] [--serve=OPTION]...
       gamemaster.sh HARNESS compare [GAME...] [--matches N]

play     Ludex meets their random player under their manager, in a Chromium that can reach only 127.0.0.1.
         --hidden puts its tab in the background, and --window makes Chromium take the site for a public one.
compare  Ludex must load each game, and agree with their interpreter along random matches.
USAGE
  exit 2
fi
build=$(dirname "$(readlink -f "$0")")/../build/release
exec npm --prefix "$build/web" run gamemaster --silent -- "$build/ludex" "$(readlink -f "$1")" "${@:2}"
