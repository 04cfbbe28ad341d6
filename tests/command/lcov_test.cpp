#include "support/coverage.hpp"
#include "support/outcomes.hpp"

namespace lcov_command_test {

using namespace testing;
using covkit::detail::contains;

/// There `lcov` is a link to covkit, $REAL is the real one, and the home folder is empty.
constexpr const char* setup =
    R"(REAL=$(command -v lcov); mkdir bin; ln -s "$COVKIT" bin/lcov; PATH=$PWD/bin:$PATH; hash -r
export HOME="$PWD"; P=$DATA/lcov-command/pipeline; B=$P/demo/build
printf 'SF:/p/a.c\nFN:1,_Z1fv\nBRDA:1,0,0,1\nBRDA:1,0,1,0\nDA:1,1\nDA:2,0\nend_of_record\n' > a.info
printf 'SF:/p/sub/b.c\nDA:1,1\nend_of_record\n' > b.info
)";

finished run(const std::string& script, const scratch_folder& folder = {}) { return shell(folder, setup + script); }

std::string meaning(std::string_view tracefile) {
  return to_tracefile(parse_tracefile(tracefile), {.dialect = covkit::tracefile_dialect::lcov2_2});
}

std::string stage(const std::string& name) { return meaning(read_data("lcov-command/pipeline/expected/" + name)); }

void check_outcomes(std::initializer_list<outcome> cases) { testing::check_outcomes(setup, cases); }

TEST_CASE("lcov command: each operation gives what lcov gave") {
  for (const std::string& args : data_files("lcov-command/operations/*/args")) {
    const std::string folder(covkit::detail::parent_path(args));
    const finished done = run("cp " + shell_quote(folder) + "/*.info .; eval lcov -q \"$(cat " + shell_quote(args) +
                              ")\" && cat out.info");
    INFO(folder);
    CHECK(done.status == 0);
    CHECK(meaning(done.out) == meaning(read_file(folder + "/expected.info")));
  }
}

TEST_CASE("lcov command: --list and --summary print what lcov 1.16 printed") {
  for (const std::string& input : data_files("lcov-command/lists/*.info")) {
    const std::string name(covkit::detail::base_name(input));
    CHECK(run("cd \"$DATA\"/lcov-command/lists; for o in --list --summary; do lcov $o " + name +
              " --rc lcov_branch_coverage=1; done")
              .out == read_file(input.substr(0, input.size() - 4) + "txt"));
  }
}

TEST_CASE("lcov command: a CI script runs unchanged through a link named lcov") {
  const scratch_folder folder;
  const finished done = run(R"(set -e; bash "$P"/pipeline.sh captured
CAPTURED=$P/expected/1-capture.info bash "$P"/pipeline.sh out
lcov -c -d "$B" --substitute "s#^/project/lcov#$P#" | sed "s#^SF:$P#SF:/project/lcov#" > marked.info)",
                            folder);
  CHECK(done.status == 0);
  CHECK(meaning(read_file(folder / "captured/1-capture.info")) == stage("1-capture-no-markers.info"));
  CHECK(meaning(read_file(folder / "marked.info")) == stage("1-capture.info"));
  for (const std::string& expected : data_files("lcov-command/pipeline/expected/?-*.info")) {
    const std::string name(covkit::detail::base_name(expected));
    if (name >= "2") CHECK(meaning(read_file(folder / ("out/" + name))) == stage(name));
  }
  CHECK(read_file(folder / "out/9-summary.txt") == read_data("lcov-command/pipeline/expected/9-summary.txt"));
}

TEST_CASE("lcov command: one covkit diff does the script's job, and finds the files that the script misses") {
  const finished done = run(R"(covkit diff "$B" "$P"/python-coverage.xml --patch "$P"/pr.diff --root "$P"/demo \
--map /project/lcov/demo/build/python="$P"/demo/python --map /project/lcov/demo="$P"/demo \
--exclude '*_test.cc' --exclude '*/python/*/tests/*' --fail-under 90 -o changed.info; s=$?; lcov --summary changed.info; exit $s)");
  CHECK(done.status == 1);
  check_contains(done.out, "(19 of 29 lines)");  // 8 of 16 in C++, and 11 of 13 in Python.
}

TEST_CASE("lcov command: options match as in Getopt::Long") {
  check_outcomes({{"lcov -OUT=o -add a.info --add-tracefile=b.info -j2 --parallel; cat o", 0, "SF:/p/sub/b.c"},
                  {"lcov '*/a.c' -j 2 -r a.info -r a.info -- -x", 0, "no data found\n  functions"},
                  {"lcov --su a.info --fail 50", 0, "lines......: 50.0% (1 of 2 lines)"},
                  {"lcov -a a.info --demangle-cpp c++filt --comment hi", 0, "#hi\nTN:\nSF:/p/a.c\nFN:1,f()\n"},
                  {"mkdir -p x/y; mv b.info x/y; lcov -a '?.info' '*/*/b*'", 0, "(2 of 3 lines)"},
                  {"lcov -a a.info --gcov-tool g --ignore-errors unused,mismatch --compat-libtool", 0, "!covkit:"},
                  {"lcov --version", 0, "lcov: LCOV version 1.16\n"},
                  {"lcov -h", 0, "--subtract-covered"},
                  {"lcov --no a.info", 2, "could be any of"},
                  {"lcov --bogus", 2, "unknown option --bogus"},
                  {"lcov -a", 2, "needs a value"},
                  {"lcov --quiet=1", 2, "takes no value"},
                  {"lcov a.info", 2, "no operation"},
                  {"lcov -a a.info -l a.info", 2, "only one operation"},
                  {"lcov --subtract a.info", 2, "left side"},
                  {"lcov -c", 2, "--directory is missing"}});
}

TEST_CASE("lcov command: what would change the result and is not supported is an error") {
  check_outcomes(
      {{"lcov -a a.info --version-script x", 2, "--version-script: not supported"},
       {"lcov --diff a.info x.diff", 2, "--diff: not supported"},
       {"lcov -a a.info --rc split_char=+", 2, "split_char: not supported"},
       {"echo 'case_insensitive = 1' > .lcovrc; lcov -a a.info", 2, ".lcovrc:1: case_insensitive: not supported"},
       {"lcov -a a.info --rc geninfo_unexecuted_blocks=1", 0, "has no effect"}});
}

TEST_CASE("lcov command: options override --rc, which overrides the configuration file") {
  check_outcomes({{"lcov -a a.info", 0, "!BRDA"},
                  {"printf 'genhtml_x=1\\r\\n branch_coverage = 1 # on\\r\\n' > .lcovrc; lcov -a a.info", 0, "BRDA"},
                  {"echo lcov_branch_coverage=1 > .lcovrc; lcov -a a.info --rc branch_coverage=0", 0, "!BRDA"},
                  {"echo lcov_branch_coverage=1 > .lcovrc; lcov -a a.info --config-file /dev/null", 0, "!BRDA"},
                  {"lcov -a a.info --branch-coverage --rc lcov_branch_coverage=0", 0, "BRDA"},
                  {"echo 'substitute = s#/p#/q# # moved' > rc; lcov -a a.info --config-file rc", 0, "SF:/q/a.c"},
                  {"echo nonsense > .lcovrc; lcov -a a.info", 0, ".lcovrc:1: expected KEY=VALUE"},
                  {"lcov -a a.info --rc nonsense", 2, "expected KEY=VALUE"},
                  {"lcov -l a.info --rc lcov_list_width=9", 2, "more than 40"},
                  {"lcov -a a.info --config-file absent", 2, "absent"}});
}

TEST_CASE("lcov command: --substitute works as Perl's s does") {
  const char* const cases[][2] = {{R"(s/\/(sub)\//\/${1}2\/$1\//)", "/p/sub2/sub/b.c"},
                                  {R"(s{\A/P/(s)} {/\1$&}i)", "/s/p/sub/b.c"},
                                  {R"(s|b|\$|g)", "/p/su$/$.c"},
                                  {R"(s,[a\-z]|\Q.c\E\z,,)", "/p/sub/b"}};
  for (const auto& each : cases) {
    check_contains(run("lcov -a b.info --substitute " + shell_quote(each[0])).out, "SF:" + std::string(each[1]) + '\n');
  }
  for (const char* wrong : {"y/a/b/", "s/a/b", "s/a/b/e", R"(s/a\Kb//)", "s/a/$ENV{X}/", "s/$HOME//"}) {
    CHECK(run("lcov -a b.info --substitute " + shell_quote(wrong)).status == 2);
  }
}

TEST_CASE("lcov command: an empty result is a file that the next call reads, and it passes no threshold") {
  check_outcomes({{"lcov -e a.info '/x/*' -o e && ! test -s e && lcov -a e -a b.info", 0, "(1 of 1 line)"},
                  {"lcov -e a.info -o e; lcov -l e; lcov --summary e --fail-under-lines 1", 1, "0 of 0 lines"},
                  {"lcov -c -d bin -o e && test -f e", 0, "holds no .gcda file"},
                  {"lcov --summary a.info --fail-under-lines 50.01 -q", 1, "!Summary"},
                  {"lcov -a a.info --fail-under-lines 90", 0, "fails only --summary"},
                  {"lcov -a a.info --branch-coverage --fail-under-branches 51", 1, "1 of 2 branches"},
                  {"sed s/DA:2,0/DA:2,x/ a.info > z; lcov -a z -a b.info --ignore-errors gcov", 2, "z:6"},
                  {"sed s/DA:2,0/DA:2,x/ a.info > z; lcov -a z -a b.info --ignore-errors corrupt", 0, "skipped"},
                  {"printf 'a=1\\rb=2\\r' > rc; lcov -l a.info --config-file rc", 2, "carriage return"},
                  {"lcov -r a.info './*' '*/' '*/./*' '*//*'", 0, "SF:/p/a.c"},
                  {"lcov -e a.info './*' '*/' '*/./*' '*//*'", 0, "!SF:"},
                  {"lcov -e a.info '/p/.//*.c'", 0, "SF:/p/a.c"},
                  {"lcov -a absent --ignore-errors gcov,corrupt", 2, "absent"},
                  {"sed s/1,1/1,0/ a.info > z; lcov a.info --subtract-covered z", 0, "(1 of 1 line)"}});
}

TEST_CASE("lcov command: a capture takes lcov's options and defaults") {
  check_outcomes(
      {{R"(lcov -c -d "$B")", 0, "!gelu_kernel"},
       {R"(lcov -c -d "$B" --all)", 0, "gelu_kernel"},
       {R"(lcov -c -i -d "$B" -o i; lcov --summary i)", 0, "0.0% (0 of 86 lines)"},
       {R"(lcov -c -d "$B" -t a-b)", 0, "TN:a_b\n"},
       {R"(lcov -c -d "$B" --no-recursion)", 0, "!SF:"},
       {R"(ln -s "$B" bin/link; lcov -c -d bin)", 0, "!SF:"},
       {R"(ln -s "$B" bin/link; lcov -c -f -d bin)", 0, "SF:"},
       {R"(lcov -c -d "$B" --no-external)", 0, "!SF:"},
       {R"(lcov -c -d "$B" --no-external -b /project/lcov/demo/paddle/utils -o o; lcov --summary o)", 0, "of 9 lines"},
       {R"(cp -r "$B" b; echo x > b/stray.profraw; lcov -c -d b --all)", 0, "SF:"},
       {R"(cp -r "$B" b; lcov -z -d b -d absent && find b -name '*.gc*' | sed 's/.*gc/kind:/')", 0, "!kind:da"},
       {R"(cp -r "$B" b; truncate -s 30 $(find b -name text.cc.gcda); lcov -c -d b)", 2, "truncated"},
       {R"(cp -r "$B" b; truncate -s 30 $(find b -name text.cc.gcda); lcov -c -d b --ignore-errors source,gcov)", 0,
        "skipped"}});
}

TEST_CASE("lcov command: a capture of fresh objects agrees with the real lcov, and its tools read the result") {
  if (!has_program("lcov") || !has_program("gcc") || !has_program("genhtml")) return;
  const scratch_folder folder;
  folder.write("m.c",
               "int main(int n, char** v) {\n  if (n > 5) return 1;  // NEVER\n  if (!v) return 2;  // LCOV_EXCL_LINE\n"
               "  for (; n < 3; ++n) v = 0;  // GCOVR_EXCL_LINE\n  while (n < 9) ++n;\n  return 0;\n}\n");
  const finished done = run(R"(set -e; gcc --coverage m.c -o m; ./m
both() { name=$1; shift; lcov -q -c -d . "$@" -o ours-$name; "$REAL" -q -c -d . "$@" -o real-$name; }
both plain --no-external --checksum -t unit
both marked --rc lcov_branch_coverage=1 --rc 'lcov_excl_line=NEVER|NOT' --rc 'lcov_excl_br_line=^\s*while'
both moved --no-markers --rc 'geninfo_adjust_src_path=m\.c => $n.c'
genhtml ours-plain -o html)",
                            folder);
  INFO(done.err);
  CHECK(done.status == 0);
  check_contains(done.out, "(5 of 5 lines)");
  for (const std::string name : {"plain", "marked", "moved"}) {
    CHECK(meaning(read_file(folder / ("ours-" + name))) == meaning(read_file(folder / ("real-" + name))));
  }
}

TEST_CASE("cobertura: several source folders are searched where --map puts them, whatever the filters") {
  const std::string merge =
      R"(covkit merge "$DATA"/cobertura/two-sources.xml --map /tmp/sample="$DATA"/cobertura/src )";
  check_contains(run(merge).out, "/cobertura/src/two/r&d.py\n");
  CHECK_FALSE(contains(run(merge + "--exclude '*/two/*'").out, "r&d.py"));
}

}  // namespace lcov_command_test
