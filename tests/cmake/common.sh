# shellcheck shell=sh
# What the tests here share. Each takes the prefix of an installed covkit, and works in a folder that goes away.
set -eu
prefix=$1
# shellcheck disable=SC2034 # The tests use it.
checkout=$(cd "$(dirname "$0")/../.." && pwd)
PATH=$prefix/bin:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/a project"
cd "$work/a project"
log=$work/log

fail() { cat "$log"; echo "FAILED: $*"; exit 1; }
passes() { "$@" >"$log" 2>&1 || fail "$*"; }
fails() { if "$@" >"$log" 2>&1; then fail "expected an error from $*"; fi; }
printed() { grep -qE -e "$1" "$log" || fail "expected $1"; }
not_printed() { if grep -qE -e "$1" "$log"; then fail "did not expect $1"; fi; }

# CTest counts status 77 as skipped.
needs() { for tool; do command -v "$tool" >/dev/null || { echo "$tool is not installed"; exit 77; }; done; }
