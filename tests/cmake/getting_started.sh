#!/bin/sh
# Follows docs/getting-started.md on examples/sample. Usage: getting_started.sh PREFIX
# shellcheck source=tests/cmake/common.sh
. "$(dirname "$0")/common.sh"
needs git
page=$checkout/docs/getting-started.md
# The Nth block of a language.
block() { awk -v start="\`\`\`$1" -v wanted="$2" '/^```$/ { on = 0 } on; $0 == start && ++n == wanted { on = 1 }' "$page"; }
follow() { sh -ec "$(block sh "$1")"; }

export HOME="$work"
ln -s "$prefix" "$HOME/.local"
cp -R "$checkout/examples/sample/." .
git init -q && git add .

passes follow 1
printed '^tests/ring_test.c '
passes test -s build-coverage/coverage/html/index.html
block ini 1 >covkit.cfg
passes follow 2
not_printed '^tests/'
passes follow 3
fails follow 4
grep -qxF "$(block text 1)" "$log" || fail "the page's message"
printed 'the line rate fell'
not_printed 'covkit: (warning|error)'
grep -q '2 gates failed' comment.md || fail "the comment"
[ -z "$(block sh 5)" ] || fail "the page has commands that this test does not run"

if command -v actionlint >/dev/null; then
  block yaml 1 >workflow.yml
  passes actionlint workflow.yml
else
  echo "skipped: actionlint is not installed"
fi
