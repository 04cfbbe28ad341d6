#include <string>

#include "support/shell.hpp"

namespace gcov_live_test {

using namespace testing;

/// Builds the sample program in build/, as ./prog.
std::string build_with(const std::string& optimisation) {
  return "flags='--coverage " + optimisation + R"('
    set -e; cp -r "$DATA/gcov/src" .; mkdir build; cd build
    gcc $flags -c ../src/flow.c ../src/jump.c ../src/mixed.c ../src/unused.c ../src/unlinked.c
    g++ $flags -c ../src/objects.cpp ../src/main.cpp
    g++ $flags flow.o jump.o mixed.o unused.o objects.o main.o -o prog
  )";
}

void check_passes(const std::string& script) {
  const finished done = shell(scratch_folder(), script);
  INFO(done.out, done.err);
  CHECK(done.status == 0);
}

// The rows of gcov's text are added up by awk, so that no covkit code has a part in what is expected.
const std::string compare_lines = R"(
awk -F: '$3 == "Source" { file = $4; sub(".*/", "", file); last = 0 }
  $1 ~ /^ *([0-9]+\*?|#####|=====)$/ && $2 + 0 > last { last = $2 + 0; sum[file " " last] += $1 }
  END { for (key in sum) print key, sum[key] }' gcov.txt | sort > wanted
covkit merge . --no-markers -o ours.info
awk -F'[:,]' '$1 == "SF" { file = $2; sub(".*/", "", file) } $1 == "DA" { print file, $2, $3 }' ours.info | sort > got
test $(wc -l < got) -gt 100
diff wanted got
)";

TEST_CASE("gcov live: this machine's g++ and gcov agree with covkit, with and without optimisation") {
  if (!has_program("g++") || !has_program("gcov")) return;
  for (const std::string optimisation : {"-O0", "-O2"}) {
    check_passes(build_with(optimisation) + "./prog; for notes in *.gcno; do gcov -t $notes; done > gcov.txt" +
                 compare_lines +
                 "for notes in *.gcno; do gcov -b -j $notes; done\n"
                 "covkit merge *.json.gz --no-markers | diff - ours.info");
  }
}

TEST_CASE("gcov live: gcov and the running program accept merged data, and moved data finds its notes") {
  if (!has_program("g++") || !has_program("gcov")) return;
  check_passes(build_with("-O0") + R"(
    ./prog; ./prog x y; ./prog x y; covkit merge . -o three.info; mkdir ../runs; mv *.gcda ../runs
    GCOV_PREFIX=../one ./prog; GCOV_PREFIX=../two ./prog x y
    covkit profile merge ../one ../two -o ../merged
    GCOV_PREFIX=../merged ./prog x y
    covkit merge . ../merged | diff - three.info
    diff -r ../runs "../merged$PWD"
    covkit profile merge "../one$PWD" "../two$PWD" -o .
    for notes in *.gcno; do gcov -t $notes; done > gcov.txt)" +
               compare_lines);
}

TEST_CASE("gcov live: data from -fprofile-dir is paired, and data from an older build is refused") {
  if (!has_program("g++")) return;
  check_passes(R"(set -e; mkdir build; cd build; echo 'int main() { return 0; }' > ../a.cpp
    g++ --coverage -fprofile-dir=../data -c ../a.cpp; g++ --coverage a.o; ./a.out
    covkit merge . ../data | grep '^DA:1,1'
    g++ --coverage -frandom-seed=1 -c ../a.cpp
    if covkit merge . ../data 2> err; then exit 1; fi
    grep 'a.gcda: stamp .* another build' err)");
}

}  // namespace gcov_live_test
