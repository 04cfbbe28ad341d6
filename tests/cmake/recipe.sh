#!/bin/sh
# Runs a recipe of docs/coverage-builds.md twice, which must not add up. Usage: recipe.sh PREFIX meson|cargo
# shellcheck source=tests/cmake/common.sh
. "$(dirname "$0")/common.sh"
needs "$2"
recipe=$(awk -v heading="### $2" '/^```$/ { on = 0 } on; /^#/ { here = tolower($0) == heading } here && /^```sh/ { on = 1 }' \
  "$checkout/docs/coverage-builds.md")

if [ "$2" = meson ]; then
  cp -R "$checkout/tests/cmake/project/." .
  printf '%s\n' "project('shapes', 'c')" \
    "test('area', executable('area_test', 'tests/area_test.c', link_with: shared_library('area', 'src/area.c')))" >meson.build
  source=src/area.c build=build-coverage row='4 +1'
else
  mkdir src
  printf '%s\n' '[package]' 'name = "shapes"' 'version = "0.1.0"' >Cargo.toml
  printf '%s\n' 'pub fn area(side: i32) -> i32 { side * side }' 'pub fn unused() -> i32 { 1 }' \
    '#[test] fn square() { assert_eq!(area(2), 4); }' >src/lib.rs
  source=src/lib.rs build=target/coverage row='3 +1'
fi

passes sh -ec "$recipe"
passes sh -ec "$recipe"
printed "^$source +$row "
not_printed 'covkit: warning'
passes test -s $build/html/index.html
passes covkit merge $build --include $source
printed '^DA:1,1$'
