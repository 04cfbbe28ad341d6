#include "support/coverage.hpp"
#include "support/outcomes.hpp"

namespace lcov2_command_test {

using namespace testing;

constexpr const char* setup = R"(mkdir bin; ln -s "$COVKIT" bin/lcov; ln -s "$COVKIT" bin/geninfo; PATH=$PWD/bin:$PATH
export HOME="$PWD"; B=$DATA/lcov-command/pipeline/demo/build; cp "$DATA"/lcov-command/filters/*.* .
printf 'SF:/p/a.c\nFN:1,f\nFNDA:1,f\nDA:1,1\nDA:2,0\nend_of_record\n' > a.info
printf 'SF:/p/sub/b.c\nDA:1,1\nend_of_record\n' > b.info
)";

TEST_CASE("lcov 2.x: each filter leaves what lcov 2.5 left") {
  const std::string commands = read_data("lcov-command/filters/commands");
  for (std::string_view rest = commands; !rest.empty();) {
    std::string_view options = covkit::detail::take_until(rest, '\n');
    const std::string name(covkit::detail::take_until(options, ' '));
    const finished done = shell(
        scratch_folder(), setup + ("set -f; o=" + shell_quote(options) + "; lcov -q -a in.info --branch-coverage $o"));
    INFO(name, "\n", done.err);
    CHECK(points(parse_tracefile(done.out)) ==
          points(parse_tracefile(read_data("lcov-command/filters/expected/" + name + ".info"))));
  }
}

TEST_CASE("lcov 2.x: filters come from options and keys, and one that cannot work says so") {
  check_outcomes(setup, {{"lcov --summary in.info", 0, "(8 of 8 functions)"},
                         {"lcov --summary in.info --filter FUNCTION", 0, "(7 of 7 functions)"},
                         {"lcov -a in.info --rc filter=line", 0, "!DA:7,"},
                         {"lcov -a in.info --rc filter=line --filter range", 0, "DA:7,"},
                         {"lcov -a in.info --filter initializer", 0, "DA:17,1\nDA:20,1\n"},
                         {"lcov -a in.info a.info --filter missing", 0, "!SF:/p/a.c"},
                         {"lcov -q -c -d \"$B\" --branch-coverage | lcov -a - --branch-coverage --filter exception", 0,
                          "does not mark exception"},
                         {"lcov -a in.info --filter brace,bogus", 2, "found \"bogus\""},
                         {"lcov -a in.info --erase-functions absent", 0, "no function has a name"},
                         {"lcov -a a.info --filter blank", 0, "/p/a.c: cannot read this source file"},
                         {"mkdir s; mv parts.cpp s; lcov -a in.info --source-directory s", 0, "SF:s/parts.cpp"}});
}

TEST_CASE("lcov 2.x: a pattern that only 2.x would match is a warning, and one switch gives 2.x's meaning") {
  check_outcomes(setup, {{"lcov -q -e b.info /sub/", 0, "would match 1 file, such as /p/sub/b.c"},
                         {"lcov -q -r b.info absent '/p/sub/*'", 0, "!warning"},
                         {"COVKIT_LCOV_VERSION=2 lcov -e b.info /sub/", 0, "SF:/p/sub/b.c"},
                         {"lcov -a a.info b.info --exclude sub --rc covkit_lcov_version=2", 0,
                          "source files: 1\n  lines.......: 50.0%"},
                         {"COVKIT_LCOV_VERSION=2 lcov -r a.info absent", 0, "no source file\n"},
                         {"COVKIT_LCOV_VERSION=2 lcov -r a.info absent --ignore-errors unused", 0, "!warning"},
                         {"COVKIT_LCOV_VERSION=2 lcov -v -a a.info --fail-under-lines 60", 1, "FNA:0,1,f\n"},
                         {"COVKIT_LCOV_VERSION=2 lcov --version", 0, "LCOV version 2.5"},
                         {"lcov -v -a a.info -o out", 2, "-v is --version"},
                         {"COVKIT_LCOV_VERSION=3 lcov -a a.info", 2, "expected 1 or 2"}});
}

TEST_CASE("lcov 2.x: all configuration files count, with their variables") {
  check_outcomes(
      setup,
      {{"echo 'exclude = */a.c' > 1; echo 'exclude = */b.c' > 2; lcov -a a.info b.info --config-file 1 --config-file 2",
        0, "!SF:"},
       {"echo 'exclude = $ENV{T}/$ENV{S}/*' > .lcovrc; T=/p S=sub lcov -a b.info", 0, "!SF:"},
       {"echo 'exclude = $ENV{NOT_SET_HERE}/*' > .lcovrc; lcov -a b.info", 2,
        ".lcovrc:1: the environment variable NOT_SET_HERE"},
       {"mkdir etc; echo 'exclude = *' > etc/lcovrc; LCOV_HOME=$PWD lcov -a b.info", 0, "!SF:"},
       {"echo 'config_file = more' > .lcovrc; echo 'exclude = *' > more; lcov -a b.info", 0, "!SF:"},
       {"echo 'config_file = .lcovrc' > .lcovrc; lcov -a b.info", 2, "loop"}});
}

TEST_CASE("lcov 2.x: inputs may be folders and lists, and an output compressed") {
  check_outcomes(
      setup,
      {{"mkdir -p d/e; mv a.info d; mv b.info d/e; lcov -a d", 0, "(2 of 3 lines)"},
       {"mkdir d; lcov -a d", 2, "holds no *.info file"},
       {"lcov -a -o out a.info b.info", 0, "(2 of 3 lines)"},
       {"lcov --summary a.info b.info", 0, "(2 of 3 lines)"},
       {"lcov --list a.info b.info", 0, "b.c  "},
       {"lcov -q -a a.info -o o.gz && lcov -q -a a.info -o o && gzip -dc o.gz | cmp - o", 0, "!differ"},
       {"cp a.info c.info; sed s/2,0/2,1/ a.info > d.info; lcov -q -a a.info b.info c.info d.info --prune-tests", 0,
        "a.info\nb.info\nd.info\n"},
       {"sed s/FNDA:1/FNDA:0/ a.info > c.info; lcov -q -a c.info a.info --map-functions", 0, "f: /p/a.c:1\n  a.info\n"},
       {"lcov -l a.info --prune-tests", 2, "need --add-tracefile"}});
}

TEST_CASE("lcov 2.x: geninfo and --build-directory give the capture that lcov gives") {
  const std::string captured = setup + std::string("lcov -q -c -d \"$B\" --no-markers -o whole; cp -r \"$B\" b");
  check_outcomes(
      captured,
      {{"geninfo -q b --no-markers -o o && cmp o whole", 0, "!differ"},
       {"geninfo -q b --no-markers && lcov -q -a b -o o && cmp o whole", 0, "!differ"},
       {"find b -name '*.gcno' -delete; lcov -q -c -d b --build-directory \"$B\" --no-markers -o o && cmp o whole", 0,
        "!differ"},
       {"geninfo -o o", 2, "no folder given"},
       {"geninfo --version", 0, "geninfo: LCOV version 1.16"}});
  check_outcomes(
      setup + std::string("ln -s parts.cpp link.c; sub='s#.*/text.cc#link.c#'"),
      {{R"(lcov -c -d "$B" --substitute "$sub" --follow)", 0, "SF:link.c"},
       {R"(lcov -c -d "$B" --substitute "$sub" --follow --rc geninfo_follow_file_links=1)", 0, "/parts.cpp\n"}});
}

}  // namespace lcov2_command_test
