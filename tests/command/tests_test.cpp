#include <string>
#include <vector>

#include "support/shell.hpp"

namespace tests_command_test {

using namespace testing;

constexpr std::string_view library = R"(int clamp(int x) {
  if (x > 10)
    return 10;
  return x;
}
int twice(int x) {
  return x * 2;
}
int unused(void) {
  return 0;
}
)";

/// Runs the test that its argument names, or all of them under a recorder.
constexpr std::string_view runner = R"(
#include <covkit/io/recorder.hpp>
extern "C" int clamp(int), twice(int);
void run(std::string_view name) {
  if (name == "high") clamp(99);
  if (name == "low") clamp(3);
  if (name == "both") twice(clamp(2));
  if (name == "dies") _exit(0);
}
int main(int count, char** words) {
  if (count == 2) return run(words[1]), 0;
  RECORDER recorder(words[1]);
  for (int i = 2; i < count; ++i) {
    recorder.start(words[i]);
    run(words[i]);
    recorder.stop();
  }
  return recorder.failure();
}
)";

constexpr std::string_view gtest_program = R"(
#include <gtest/gtest.h>
#include <covkit/io/recorder.hpp>
extern "C" int clamp(int), twice(int);
COVKIT_RECORD_GTEST(RECORDER, "runs");
TEST(Math, Twice) { twice(1); }
struct Clamp : testing::TestWithParam<int> {};
TEST_P(Clamp, Any) { clamp(GetParam()); }
INSTANTIATE_TEST_SUITE_P(Some, Clamp, testing::Values(3, 99));
)";

constexpr std::string_view doctest_program = R"(
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>
#include <covkit/io/recorder.hpp>
extern "C" int clamp(int), twice(int);
COVKIT_RECORD_DOCTEST(RECORDER, "runs");
TEST_CASE("doubles, twice") { twice(1); }
TEST_CASE("clamps") { SUBCASE("low") { clamp(3); } SUBCASE("high") { clamp(99); } }
)";

const std::string with_gcc =
    "set -e; cc=gcc cxx='g++ -DRECORDER=covkit::gcov::recorder' flags=--coverage program=build\n";
const std::string with_clang =
    "set -e; cc=clang-22 cxx='clang++-22 -DRECORDER=covkit::llvm::recorder' program=build/t\n"
    "flags='-fprofile-instr-generate -fcoverage-mapping'\n";

std::vector<std::string> compilers() {
  std::vector<std::string> found;
  if (has_program("g++")) found.push_back(with_gcc);
  if (has_program("clang++-22")) found.push_back(with_clang);
  return found;
}

/// The output of a script that must succeed, on one line.
std::string words_of(const scratch_folder& folder, const std::string& script) {
  const finished done = shell(folder, script);
  INFO(script, "\n", done.out, done.err);
  CHECK(done.status == 0);
  std::string text = done.out.substr(0, done.out.find_last_not_of('\n') + 1);
  for (char& c : text) c = c == '\n' ? ' ' : c;
  return text;
}

/// Makes build/t, in which only lib.c is instrumented, and pr.diff, which changes twice().
void build(const scratch_folder& folder, const std::string& compiler, std::string_view main,
           const std::string& libraries = "") {
  folder.write("lib.c", library);
  folder.write("main.cpp", main);
  folder.write("pr.diff", "--- a/lib.c\n+++ b/lib.c\n@@ -7 +7 @@\n-  return x * 2;\n+  return x * 3;\n");
  words_of(folder, compiler + R"(mkdir build runs
    $cc $flags -c "$PWD/lib.c" -o build/lib.o
    $cxx -std=c++17 -w -I"$SOURCE/include" -c main.cpp -o build/main.o
    $cxx $flags build/lib.o build/main.o -pthread -o build/t )" +
                       libraries);
}

TEST_CASE("tests: a process for each test and a recorder give one snapshot, and it answers as the source reads") {
  for (const std::string& compiler : compilers()) {
    CAPTURE(compiler);
    const scratch_folder folder;
    build(folder, compiler, runner);
    words_of(folder, compiler + R"(
      for name in high low both idle; do
        GCOV_PREFIX=$PWD/runs/$name LLVM_PROFILE_FILE=runs/$name.profraw build/t $name
      done
      covkit merge $program --per-test runs -o all.covkit
      covkit merge $program runs -o sum.info
      covkit merge all.covkit | cmp - sum.info
      export GCOV_PREFIX=$PWD/rest LLVM_PROFILE_FILE=rest.profraw
      build/t one high idle
      build/t two low both
      covkit merge $program one two -o recorded.covkit
      cmp all.covkit recorded.covkit
      covkit merge $program one -o one.covkit
      covkit merge $program two -o two.covkit
      covkit merge two.covkit one.covkit --format snapshot | cmp - all.covkit)");
    const auto ask = [&](const std::string& question) {
      return words_of(folder, "covkit tests all.covkit --root . " + question);
    };
    CHECK(ask("--line lib.c:3") == "high");
    CHECK(ask("--line lib.c:3-4") == "both high low");
    CHECK(ask("--line lib.c:10").empty());
    CHECK(ask("--function twice") == "both");
    CHECK(ask("--minimal") == "both high");
    CHECK(ask("--redundant") == "idle low");
    CHECK(ask("--patch pr.diff 2>&1") == "both covkit: 1 of 4 tests");
    check_contains(ask(""), "0         0  idle");

    const finished died = shell(folder, compiler + R"(build/t cut low dies high
      covkit merge $program cut -o cut.covkit && covkit tests cut.covkit --root . --patch pr.diff)");
    CHECK(died.out == "dies\n");
    check_contains(died.err, R"(ended inside the test "dies")");
  }
}

TEST_CASE("tests: the listener for GoogleTest gives names that --gtest_filter takes back") {
  if (!has_program("clang++-22") || !has_program("pkg-config")) return;
  const scratch_folder folder;
  if (shell(folder, "pkg-config --exists gtest_main").status != 0) {
    MESSAGE("skipped: GoogleTest is not installed");
    return;
  }
  build(folder, with_clang, gtest_program, "$(pkg-config --libs gtest_main)");
  words_of(folder, "build/t && covkit merge build/t runs -o all.covkit");
  const auto run_for = [&](const std::string& line) {
    return words_of(folder, "build/t --gtest_filter=\"$(covkit tests all.covkit --root . --format gtest --line " +
                                line + ")\" | awk '$2 == \"RUN\" { print $4 }'");
  };
  CHECK(run_for("lib.c:3") == "Some/Clamp.Any/1");
  CHECK(run_for("lib.c:3-7") == "Math.Twice Some/Clamp.Any/0 Some/Clamp.Any/1");
  CHECK(run_for("lib.c:10").empty());
}

TEST_CASE("tests: the listener for doctest counts subcases for their test case") {
  if (!has_program("g++")) return;
  const scratch_folder folder;
  if (shell(folder, "echo '#include <doctest/doctest.h>' | g++ -E -x c++ - >/dev/null").status != 0) {
    MESSAGE("skipped: doctest is not installed");
    return;
  }
  build(folder, with_gcc, doctest_program);
  words_of(folder, "build/t && covkit merge build runs -o all.covkit");
  CHECK(words_of(folder, "for n in 3 4 7; do covkit tests all.covkit --root . --line lib.c:$n; done") ==
        "clamps clamps doubles, twice");
}

constexpr std::string_view two_tests =
    "TN:a.1\nSF:x.c\nDA:1,1\nDA:2,1\nDA:3,0\nend_of_record\nTN:b "
    "(1+1)\nSF:x.c\nDA:1,1\nDA:2,0\nDA:3,0\nend_of_record\n";

TEST_CASE("tests: the names in tracefiles, --test-name and --per-test feed one index, also through a snapshot") {
  const scratch_folder folder;
  folder.write("named.info", two_tests);
  folder.write("runs/c.info", "SF:x.c\nDA:2,1\nend_of_record\n");
  folder.write("runs/d/part.info", "TN:suite\nSF:x.c\nDA:2,0\nend_of_record\n");
  const auto ask = [&](const std::string& inputs) {
    return words_of(folder, "covkit tests " + inputs + " --root . --line x.c:2 2>&1");
  };
  CHECK(ask("named.info") == "a.1 covkit: 1 of 2 tests");
  CHECK(ask("named.info --per-test runs") == "a.1 c covkit: 2 of 4 tests");
  words_of(folder, R"(set -e; covkit merge named.info -o named.covkit
    covkit merge --per-test runs -o runs.covkit
    covkit merge runs/c.info --test-name e -o e.covkit
    covkit merge named.covkit runs.covkit e.covkit -o all.covkit
    covkit merge named.covkit | grep -q '^TN:a.1')");
  CHECK(ask("all.covkit") == "a.1 c e covkit: 3 of 5 tests");
  check_contains(shell(folder, "covkit tests runs/c.info --minimal").err, "does not say which test ran what");
}

TEST_CASE("tests: JSON gives the tests of each line on request, and diff names those that a lost line had") {
  const scratch_folder folder;
  folder.write("base.info", two_tests);
  folder.write("now.info", "SF:x.c\nDA:1,1\nDA:2,0\nDA:3,0\nend_of_record\n");
  const std::string json = words_of(folder, "covkit report base.info --show-tests --format json");
  check_contains(json, "\"tests\":[\"a.1\",\"b (1+1)\"]");
  check_contains(json, R"({"line":1,"count":2,"tests":[0,1]},{"line":2,"count":1,"tests":[0]})");
  const std::string diff = "covkit diff now.info --base base.info --root . ";
  check_contains(words_of(folder, diff), "Line 2 of x.c used to be run by a.1.");
  check_contains(words_of(folder, diff + "--format json"), R"("former_tests":[{"lines":[2],"tests":["a.1"]}])");
}

TEST_CASE("tests: ctest runs just the selection, and nothing if it is empty") {
  if (!has_program("ctest")) return;
  const scratch_folder folder;
  folder.write("named.info", two_tests);
  folder.write("CTestTestfile.cmake",
               "add_test(a.1 true)\nadd_test(ax1 false)\nadd_test(a.12 false)\nadd_test(\"b (1+1)\" true)\n");
  const auto run_for = [](const std::string& line) {
    return "ctest -R \"$(covkit tests named.info --root . --format ctest --line " + line + ")\" 2>&1";
  };
  check_contains(words_of(folder, run_for("x.c:1")), "0 tests failed out of 2");
  check_contains(words_of(folder, run_for("x.c:3")), "No tests were found");
}

TEST_CASE("tests: a file that covkit.cfg leaves out of reports still matters, and one that --exclude names is told") {
  const scratch_folder folder;
  folder.write("named.info", two_tests);
  folder.write("covkit.cfg", "exclude = tests/*\nformat = markdown\n");
  folder.write("pr.diff", "--- a/tests/t.c\n+++ b/tests/t.c\n@@ -1 +1 @@\n-int a;\n+int b;\n");
  const std::string ask = "covkit tests named.info --root . --patch pr.diff ";
  CHECK(words_of(folder, ask) == "a.1 b (1+1)");
  CHECK(words_of(folder, ask + "--exclude 'tests/*' 2>&1") ==
        "covkit: passed over 1 excluded file, such as tests/t.c covkit: 0 of 2 tests");
}

TEST_CASE("tests: the contexts of coverage.py are tests") {
  const scratch_folder folder;
  folder.write("m.py", "def f(x):\n    return x\n\ndef g(x):\n    return -x\n");
  folder.write("pr.diff", "--- a/m.py\n+++ b/m.py\n@@ -5 +5 @@\n-    return -x\n+    return x\n");
  folder.write("coverage.json", R"({"meta": {"format": 3, "show_contexts": true}, "files": {"m.py": {
    "executed_lines": [1, 2, 4, 5], "missing_lines": [], "excluded_lines": [],
    "contexts": {"1": [""], "2": ["t.test_f", "t.test_g|setup"], "4": [""], "5": ["t.test_g|run"]},
    "functions": {"f": {"executed_lines": [2], "missing_lines": []},
                  "g": {"executed_lines": [5], "missing_lines": []}}}}})");
  const std::string ask = "covkit tests coverage.json --root . ";
  CHECK(words_of(folder, ask + "--line m.py:2") == "t.test_f t.test_g");
  CHECK(words_of(folder, ask + "--function g") == "t.test_g");
  CHECK(words_of(folder, ask + "--patch pr.diff") == "t.test_g");
}

}  // namespace tests_command_test
