#include "support/outcomes.hpp"

namespace genhtml_command_test {

using namespace testing;

/// There `genhtml` is a link to covkit, and $REAL is the real one.
constexpr const char* setup =
    R"(REAL=$(command -v genhtml); mkdir bin; ln -s "$COVKIT" bin/genhtml; PATH=$PWD/bin:$PATH; hash -r
export HOME="$PWD"; printf 'int f(int n) {\n  if (n) return 1;\n  return 2;\n}\n' > a.c
trace() { printf 'SF:%s/a.c\nFN:1,f\nFNDA:1,f\nBRDA:2,0,0,1\nBRDA:2,0,1,%s\nDA:1,1\nDA:2,%s\nDA:3,%s\nend_of_record\n' "$PWD" $1 $2 $1; }
trace 0 1 > a.info; trace 1 2 > b.info
)";

TEST_CASE("genhtml command: the rates are those that genhtml prints") {
  if (!has_program("genhtml")) return;
  for (const std::string options :
       {"--demangle-cpp a.info",
        "--prefix /absent --prefix . --title T --legend --show-details --branch-coverage a.info",
        "a.info b.info --no-function-coverage", "--precision 3 a.info --rc lcov_branch_coverage=1",
        "b.info -b a.info"}) {
    const scratch_folder folder;
    const finished done =
        shell(folder, covkit::detail::concat(setup, "genhtml ", options,
                                             " --output ours | sed -n '/^Overall/,$p' > got\n\"$REAL\" ", options,
                                             " --output real | sed -n '/^Overall/,$p' > wanted"));
    INFO(options, "\n", done.err);
    check_contains(read_file(folder / "wanted"), "lines......: ");
    CHECK(read_file(folder / "got") == read_file(folder / "wanted"));
    check_contains(read_file(folder / "ours/index.html"), "<html");
  }
}

TEST_CASE("genhtml command: each option is honoured or refused") {
  check_outcomes(setup,
                 {{"genhtml -q a.info -t 'My title' && grep -c 'My title' index.html", 0, "!Overall"},
                  {"genhtml a.info --no-html -o h && test ! -e h", 0, "66.7% (2 of 3 lines)"},
                  {"genhtml a.info --omit-lines 'return 2'", 0, "(2 of 2 lines)"},
                  {"genhtml a.info --fail-under-lines 70", 1, "2 of 3 lines ran"},
                  {"printf 'diff --git a/a.c b/a.c\\nBinary files a/a.c and b/a.c differ\\n' > d; "
                   "genhtml a.info --baseline-file a.info --diff-file d --fail-under-lines 1",
                   2, "cannot judge"},
                  {"genhtml a.info --rc genhtml_branch_coverage=1 --rc lcov_branch_coverage=0", 0, "(1 of 2 branches)"},
                  {"genhtml a.info --exclude a.c", 2, "no source file is left"},
                  {"genhtml a.info --select-script x", 2, "--select-script: not supported"},
                  {"genhtml a.info --no-source", 2, "not supported"},
                  {"genhtml -o h", 2, "no tracefile given"},
                  {": > e.info; genhtml e.info", 2, "e.info"},
                  {"genhtml --version", 0, "genhtml: LCOV version 1.16\n"}});
}

TEST_CASE("genhtml command: it replaces genhtml's index, and no other page") {
  check_outcomes(
      setup, {{"echo '<a>LCOV version 1.16</a>' > index.html; genhtml -q a.info && cat index.html", 0, "!LCOV version"},
              {"echo mine > index.html; genhtml -q a.info; s=$?; cat index.html; exit $s", 2, "mine\n"}});
}

TEST_CASE("genhtml command: with a baseline and a diff the pages are those of covkit diff") {
  check_outcomes(
      setup + std::string(R"(printf -- '--- a/a.c\n+++ b/a.c\n@@ -3 +3 @@\n-  return 3;\n+  return 2;\n' > d)"),
      {{"genhtml a.info --branch-coverage --baseline-file b.info --diff-file d -o g && covkit diff a.info --base "
        "b.info "
        "--patch d -o c/ && diff -r g c",
        0, "(2 of 3 lines)"},
       {"COVKIT_LCOV_VERSION=2 genhtml a.info --branch-coverage -b b.info -o g && covkit diff a.info --base b.info -o "
        "c/ "
        "&& diff -r g c",
        0, "source files: 1"}});
}

}  // namespace genhtml_command_test
