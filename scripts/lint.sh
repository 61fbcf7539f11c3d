#!/usr/bin/env bash
# The formatter, the linters and the type checkers. It reads the build that ./run-tests has made.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"
cd "$root"
install_missing git clang-format clang-22 clang-tidy-22 shellcheck flake8 mypy

git ls-files -z '*.cpp' '*.h' | xargs -0 clang-format --dry-run --Werror
shellcheck --external-sources run run-tests .ci/run scripts/*.sh
git ls-files -z '*.py' | xargs -0 /usr/bin/flake8
git ls-files -z '*.py' | xargs -0 /usr/bin/mypy --strict
npm --prefix build/release/web run --silent lint
(cd editors/vscode && npm ci --silent --ignore-scripts --no-audit && npm run --silent lint && npm test --silent)
# A unit at a time, as it is compiled. Version 22 passes over system headers, which makes it three times as quick as
# the default one. Clang cannot read GCC's precompiled headers, so it gets its own.
tidy=$root/build/tidy
mkdir -p "$tidy"
clang++-22 -std=c++20 -DNDEBUG -DFMT_SHARED -w -fpch-instantiate-templates -x c++-header cmake/common_headers.h \
  -o "$tidy/common.pch"
sed -E "s/ (-O.|--param=[^ ]+|-mpopcnt|-fPI[CE]|-fvisibility[^ ]+)//g; s#-Winvalid-pch -include [^ ]+#-include-pch $tidy/common.pch#" \
  build/release/compile_commands.json >"$tidy/compile_commands.json"
sed -n '/cmake_pch\|empty\.cpp/!s/^ *"file": "\(.*\)",\?$/\1/p' "$tidy/compile_commands.json" |
  xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy-22 -p "$tidy" --config-file=.clang-tidy --quiet \
    2> >(grep -v 'generated\.$' >&2)
echo "Formatting and lint are clean."
