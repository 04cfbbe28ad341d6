#!/bin/sh
# Runs each example on real data. Usage: examples.sh EXAMPLES_FOLDER COVKIT
set -eux
examples=$1
covkit=$2
data=$(cd "$(dirname "$0")/data" && pwd)
sample=$data/../../examples/sample
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

line_counts() { grep '^DA:' "$1" | sort; }

"$examples/merge_tracefiles" "$sample"/shard?.info >total.info
"$covkit" merge "$sample"/shard?.info | cmp - total.info
test "$("$examples/patch_coverage" total.info "$sample/pr.diff" . 70)" = src/ring.c:5-6
"$examples/own_sink" "$sample/shard2.info" | grep -x 'src/parse.c:10 ran 5 times'

printf 'SF:a.c\nDA:1,1\nDA:2,0\nend_of_record\n' >a.info
printf 'SF:b.c\nDA:1,1\nend_of_record\nSF:a.c\nDA:2' >cut.info
printf 'SF:a.c\nDA:2,1\nend_of_record\n' | gzip >a.gz
"$examples/upload_server" a.info cut.info a.gz >replies
grep '^refused: upload 2:5: truncated' replies
grep -x 'upload 3: 2 of 2 lines so far' replies
mkdir board
printf '#hits\n2 7 a.c\n1 1 tests/t.c\n' >board/1.hits
"$examples/own_format" board a.info >own.info
test "$(line_counts own.info | xargs)" = 'DA:1,1 DA:2,7'

"$examples/capture" "$data/gcov/gcc-12" gcc.info
test "$(line_counts gcc.info)" = "$(line_counts "$data/gcov/gcc-12/expected.info")"

clang=$data/mapping/clang-22
"$examples/llvm_to_lcov" clang.info "$clang/program" "$clang"/*.profraw
test "$(line_counts clang.info)" = "$(line_counts "$clang/expected-22.info")"

mcdc=$data/mapping/clang-22-mcdc
test "$("$examples/editor_query" "$mcdc/program" sub/logic.c "$mcdc/merged.profdata" | sed 1d)" = \
  "$(awk -F '[:,]' '/^SF:/ { ours = /logic[.]c$/ } ours && /^DA:/ { print $2, $3 }' "$mcdc/expected-22.info")"

"$examples/merge_profiles" "$data/profiles/clang-22" merged.profdata
"$covkit" profile merge merged.profdata -o merged.proftext
cmp merged.proftext "$data/profiles/clang-22/expected.proftext"

"$examples/sections_to_profraw" "$data/hip/rdc/sections/dev0.bundle0" device.profraw
"$covkit" profile show --all-functions device.profraw | grep addk

"$examples/call_graph" "$data/callgrind/dispatch/profile.callgrind" handle_b 'test_*' | grep 'test_b.* handle_b'

if [ -x "$examples/mpi_merge" ]; then
  # UCX stays on this machine, and off mmap, which the sanitizers hook too. It and hwloc leak at exit.
  export UCX_TLS=self,sm UCX_MEM_EVENTS=no UCX_MEM_MMAP_HOOK_MODE=none ASAN_OPTIONS=detect_leaks=0
  set -- "$data"/lcov/producers/lcov-*.info "$data"/lcov/producers/llvm*.info "$sample"/shard?.info
  "$covkit" merge "$@" -o one.info -o one.covkit
  for profiles in clang-22 clang-18-mcdc clang-23-ir; do
    runs=$data/profiles/$profiles
    "$covkit" profile merge "$runs"/*.profraw "$runs"/*.profraw "$runs"/*.profraw -o "$profiles.profdata"
  done
  for ranks in 1 3 4; do
    mpiexec -n "$ranks" "$examples/mpi_merge" many.info "$@"
    cmp many.info one.info
    mpiexec -n "$ranks" "$examples/mpi_merge" many.covkit "$@"
    cmp many.covkit one.covkit
    for profiles in clang-22 clang-18-mcdc clang-23-ir; do
      runs=$data/profiles/$profiles
      mpiexec -n "$ranks" "$examples/mpi_merge" many.profdata "$runs"/*.profraw "$runs"/*.profraw "$runs"/*.profraw
      cmp many.profdata "$profiles.profdata"
    done
  done
fi
