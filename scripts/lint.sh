#!/usr/bin/env bash
# The formatter, the linters and the type checkers. It reads the build that ./run-tests has made.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"
cd "$root"
install_missing git clang-format clang-tidy-22 shellcheck flake8 mypy

git ls-files -z '*.cpp' '*.h' | xargs -0 clang-format --dry-run --Werror
shellcheck --external-sources run run-tests .ci/run scripts/*.sh
git ls-files -z '*.py' | xargs -0 /usr/bin/flake8
git ls-files -z '*.py' | xargs -0 /usr/bin/mypy --strict
npm --prefix build/release/web run --silent lint
# A folder at a time, as it is compiled. Version 22 passes over system headers, which makes it three times as quick
# as the default one.
sed -n 's/^ *"file": "\(.*\)",\?$/\1/p' build/release/compile_commands.json |
  xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy-22 -p build/release --config-file=.clang-tidy --quiet \
    2> >(grep -v 'generated\.$' >&2)
echo "Formatting and lint are clean."
