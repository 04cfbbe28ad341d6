#!/bin/sh
# The CMake module under FetchContent. Usage: fetch.sh PREFIX
# shellcheck source=tests/cmake/common.sh
. "$(dirname "$0")/common.sh"
needs ninja
cp -R "$checkout/tests/cmake/project/." .

echo "Only the coverage targets build the command, and it is not measured"
passes cmake -B build -GNinja -DROUTE=fetch -DCHECKOUT="$checkout"
passes ninja -C build -t commands all
not_printed 'covkit_cli|covkit_compiled'
passes ninja -C build -t commands coverage
printed 'covkit_cli'
not_printed '(--coverage|-fcoverage-mapping).*covkit_(cli|compiled)'

echo "COVKIT_COMMAND spares that build"
passes cmake -B build -DCOVKIT_COMMAND="$prefix/bin/covkit"
passes cmake --build build --target coverage
printed '^src/area.c +4 +1 '
not_printed 'covkit_cli'
