#!/bin/sh
# The CMake module on project/. Usage: module.sh PREFIX C_COMPILER GENERATOR
# shellcheck source=tests/cmake/common.sh
. "$(dirname "$0")/common.sh"
needs "$2"
export CC="$2" CMAKE_GENERATOR="$3"
cp -R "$checkout/tests/cmake/project/." .
build() { cmake --build build --target "$1"; }
count_is() {
  passes covkit merge build/coverage/coverage.covkit --no-config --include src/area.c
  printed "^DA:1,$1\$"
}

echo "With no edit, one target gives a report in which code that nothing links counts as zero"
passes cmake -B build -DCMAKE_PROJECT_INCLUDE="$prefix/share/covkit/coverage.cmake"
passes build coverage
printed '^src/area.c +4 +1 '
printed '^src/sign.c +4 +0 '
printed '^src/unused.c +1 +1 '
printed '^tests/sign_test.c '
not_printed 'warning'
test -s build/coverage/html/index.html || fail "no HTML report"

echo "Old counters are cleared, and a run by hand adds to the new ones"
passes build coverage
count_is 1
passes build/tests/area_test
passes build coverage-report
count_is 2
passes build coverage-reset
passes build coverage-report
count_is 0

echo "Only the check applies the gates: 7 of 9 lines are 77.8%"
printf '%s\n' 'exclude = tests/*' 'fail-under = 80' >covkit.cfg
passes build coverage
fails build coverage-check
printed '7 of 9 lines ran'

echo "A source that left the build leaves the report"
passes cmake -B build -DWITHOUT_UNUSED=ON
passes build coverage-check
not_printed 'src/unused.c '

echo "A test that fails still gives a report, and fails the target"
fails env BREAK=1 cmake --build build --target coverage
printed '^src/area.c '
printed 'The tests failed'

echo "Each test gets its own data, and keeps its environment"
passes cmake -B build -DCOVKIT_PER_TEST=ON
passes build coverage-check
count_is 1
[ "$(covkit tests build/coverage/tests.covkit --line src/sign.c:3 2>"$log")" = sign/negative ] || fail "the tests of sign.c:3"
[ "$(covkit tests build/coverage/tests.covkit --line src/area.c:4 2>"$log")" = area ] || fail "the tests of area.c:4"

echo "find_package brings the function, which takes chosen targets"
rm covkit.cfg
passes cmake -B build -UCMAKE_PROJECT_INCLUDE -DROUTE=package -DCMAKE_PREFIX_PATH="$prefix" \
  '-DARGUMENTS=TARGETS;shapes::sign;NAME;cover;OPTIONS;--fail-under;100;CTEST_OPTIONS;-E;zero'
fails build cover-check
printed '3 of 4 lines ran'
not_printed '^(src/area|tests/)|warning'
fails cmake -B build '-DARGUMENTS=TARGETS;nothing'
printed 'builds no target nothing'
