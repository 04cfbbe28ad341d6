#!/bin/sh
# What an install brings, and the packages. Usage: installed.sh PREFIX BUILD_FOLDER
# shellcheck source=tests/cmake/common.sh
. "$(dirname "$0")/common.sh"
files='bin/covkit share/man/man1/covkit.1 share/bash-completion/completions/covkit share/zsh/site-functions/_covkit
  share/fish/vendor_completions.d/covkit.fish share/covkit/coverage.cmake'

echo "The links work in a prefix that has moved, and stay out of bin"
passes cp -RP "$prefix" moved
for file in $files; do passes test -s "moved/$file"; done
[ "$(ls moved/bin)" = covkit ] || fail "more than covkit in bin"
for name in lcov genhtml llvm-cov llvm-profdata; do
  [ "$(realpath "moved/libexec/covkit/$name")" = "$(realpath moved/bin/covkit)" ] || fail "the link $name"
done
passes moved/libexec/covkit/lcov --summary "$checkout/examples/sample/shard1.info"
printed 'lines\.+:'

echo "Both packages have the same files"
needs dpkg-deb
passes cpack --config "$2/CPackConfig.cmake" -B "$PWD/packages"
passes tar -tzf packages/covkit-*.tar.gz
for file in $files; do printed "/$file\$"; done
passes dpkg-deb --contents packages/covkit_*.deb
for file in $files; do printed "\./usr/$file\$"; done
