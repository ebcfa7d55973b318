#!/bin/sh
# Usage: lint.sh BUILD_FOLDER VENV_FOLDER JOBS
# Runs every linter from the repository's root, also after one has failed. The build folder must be configured.
set -u

build=$1
venv=$2
jobs=$3
failed=

check() {
    name=$1
    shift
    echo "== $name"
    "$@" || failed="$failed $name"
}

check_format() {
    find include src tests bench examples \( -name '*.[ch]' -o -name '*.cu' -o -name '*.cuh' \) \
        -exec clang-format --dry-run --Werror {} +
}

# The files that the build compiles, since the others have no flags to be read with. Without carets, the compiler does
# not print a count of hidden warnings for each file.
check_tidy() {
    sed -n 's/^ *"file": "\(.*\.c\)",\{0,1\}$/\1/p' "$build/compile_commands.json" | sort -u | tr '\n' '\0' |
        xargs -0 -n 1 -P "$jobs" clang-tidy -p "$build" --quiet --extra-arg=-fno-caret-diagnostics
}

check clang-format check_format
check ruff-check "$venv/bin/ruff" check
check ruff-format "$venv/bin/ruff" format --check
check mypy "$venv/bin/mypy"
check clang-tidy check_tidy

if [ -n "$failed" ]; then
    echo "Failed:$failed" >&2
    exit 1
fi
