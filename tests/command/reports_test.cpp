#include <string>
#include <utility>

#include "support/shell.hpp"

namespace command_reports_test {

using covkit::detail::concat;
using testing::check_contains;
using testing::shell;

const std::string twelve =
    "D=$DATA/differential\n"
    "compare() { covkit diff \"$D/current.info\" --base \"$D/base.info\" --patch \"$D/change.diff\" --root "
    "/project/app \"$@\"; }\n";

TEST_CASE("outputs: one run fills every format, each picked by its extension") {
  const testing::scratch_folder folder;
  const auto run = shell(
      folder,
      twelve +
          "compare -o a.info -o a.xml -o a.gcov -o a.md -o a.json -o a.tsv -o a.other -o site/ -o - --format github");
  CHECK(run.status == 0);
  check_contains(run.out, "::warning file=a.c,line=12,");
  const std::pair<std::string_view, std::string_view> expected[] = {
      {"a.info", "SF:/project/app/a.c\nDA:11,1\nDA:12,0\n"},
      {"a.xml", "filename=\"a.c\""},
      {"a.gcov", "#####:   12:"},
      {"a.md", "| `a.c` |"},
      {"a.json", "\"has_base\":true"},
      {"a.other", "::warning"},
      {"site/index.html", "inc.c"}};
  for (const auto& each : expected) check_contains(testing::read_file(folder / each.first), each.second);
  CHECK(testing::read_file(folder / "a.tsv") == testing::read_data("differential/expected.tsv"));
  check_contains(shell(folder, "covkit report a.info --format sonarqube").out, "<lineToCover");
  check_contains(shell(folder, "covkit report a.info --by folder --sort missed -o x.other && cat x.other").out,
                 "/project/app/ ");
}

TEST_CASE("outputs: another output can go into the new folder of an HTML report") {
  CHECK(shell(testing::scratch_folder(), twelve + "compare -o site/a.md -o site/ && test -s site/a.md").status == 0);
}

TEST_CASE("diff: a marker of the new source hides no loss in a base that is a build folder") {
  if (!testing::has_program("gcc")) return;
  const auto run = shell(testing::scratch_folder(), R"(
    printf '%s\n' '// gone' 'int main(int n, char** v) {' 'if (n > 1)' 'n = 0;' 'n = 5; // LCOV_EXCL_LINE' 'return 0; }' > a.c
    mkdir old new; gcc --coverage "$PWD/a.c" -o old/a; old/a x
    cp a.c was; sed 1d was > a.c; gcc --coverage "$PWD/a.c" -o new/a; new/a
    diff -u was a.c > change.diff
    covkit diff new --base old --patch change.diff --root "$PWD")");
  check_contains(run.out, "1 line lost coverage");
}

TEST_CASE("outputs: asking for HTML too changes no other output") {
  const auto run = shell(testing::scratch_folder(), twelve + R"(
    set -- diff "$D/current.info" --patch "$D/change.diff" --root /project/app
    covkit "$@" -o a.json && covkit "$@" -o b.json -o site/ && cmp a.json b.json && grep -q inc.c site/index.html)");
  CHECK(run.status == 0);
}

TEST_CASE("outputs: a mistake or a failed output leaves every other output as it was") {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"-o a.info.gz", "does not compress"},
      {"--format yaml", "expected one of lcov,"},
      {"-o ./old.md", "twice"},
      {"-o - --format html", "name its folder"},
      {"-o a.json --format tsv", "applies to no output"},
      {"--sort size", "expected name, missed, rate or risk"},
      {"--by line", "expected file, folder, function or component"},
      {"-o nowhere/a.json", "cannot write"},
      {"-o old.md/", "twice"},
      {"-o old.md/site/", "cannot create"}};
  const testing::scratch_folder folder;
  const std::string old = folder.write("old.md", "old");
  for (const auto& each : cases) {
    const auto run = shell(folder, concat(twelve, "compare -o old.md ", each.first));
    CHECK(run.status == 2);
    check_contains(run.err, each.second);
    CHECK(testing::read_file(old) == "old");
  }
}

TEST_CASE("diff: --fail-on-loss fails on a loss, and cannot pass for want of a base") {
  struct gate {
    std::string_view command;
    int status;
    std::string_view message;
  };
  const gate cases[] = {{"compare --fail-under 50", 0, ""},
                        {"compare --fail-under 51", 1, "1 of 2 changed lines ran"},
                        {"compare --fail-on-loss", 1, "coverage was lost (lines: 1)"},
                        {"covkit diff hit.info --base missed.info --fail-on-loss", 0, ""},
                        {"covkit diff branch.info --base hit.info --fail-on-loss", 1, "(branches: 1)"},
                        {"covkit diff missed.info --base hit.info --fail-under 1", 1, "0 of 1 lines ran"},
                        {"covkit diff hit.info --base \"$D/base.info\" --fail-on-loss", 2, "set --map"},
                        {"covkit diff hit.info --patch \"$D/change.diff\" --fail-on-loss", 2, "needs --base"}};
  const testing::scratch_folder folder;
  folder.write("hit.info", "SF:a.c\nBRDA:1,0,0,1\nDA:1,1\nend_of_record\n");
  folder.write("branch.info", "SF:a.c\nBRDA:1,0,0,0\nDA:1,1\nend_of_record\n");
  folder.write("missed.info", "SF:a.c\nDA:1,0\nend_of_record\n");
  for (const gate& each : cases) {
    const auto run = shell(folder, concat(twelve, each.command));
    CHECK(run.status == each.status);
    check_contains(run.err, each.message);
  }
}

TEST_CASE("diff: an unmeasured file is named in every report, and fails only its own gate") {
  const testing::scratch_folder folder;
  folder.write("a.info", "SF:used.c\nDA:1,1\nend_of_record\n");
  folder.write("pr.diff", "--- /dev/null\n+++ b/fresh.c\n@@ -0,0 +1 @@\n+int f(void) { return 1; }\n");
  const std::string job = "covkit diff a.info --patch pr.diff --root . ";
  CHECK(shell(folder, job + "--fail-under 90 -o a.txt -o a.md -o a.json -o site/ -o a.log --format github").status ==
        0);
  CHECK(shell(folder, job + "-o a.txt").status == 0);
  for (const std::string_view name : {"a.txt", "a.md", "a.json", "a.log", "site/index.html"}) {
    check_contains(testing::read_file(folder / name), "fresh.c");
    CHECK_FALSE(covkit::detail::contains(testing::read_file(folder / name), "no measured line"));
  }
  check_contains(testing::read_file(folder / "a.json"), R"("unmeasured":["fresh.c"])");
  CHECK(shell(folder, job + "--fail-on-unmeasured").status == 1);
  CHECK(shell(folder, job + "--fail-on-unmeasured --exclude 'fresh*'").status == 0);
  CHECK(shell(folder, "mkdir empty; covkit merge a.info empty --fail-under 1").status == 2);
}

TEST_CASE("report: colour appears only on a terminal, and not with NO_COLOR") {
  const testing::scratch_folder folder;
  const auto coloured = [&](const std::string& command) {
    const auto run = shell(folder, "unset NO_COLOR; export TERM=xterm COVKIT DATA\n" + command);
    check_contains(run.out, "TOTAL");
    return covkit::detail::contains(run.out, "\x1b[");
  };
  const std::string report = R"("$COVKIT" report "$DATA/differential/base.info")";
  CHECK_FALSE(coloured(report));
  if (shell(folder, "script -qc true /dev/null").status != 0) {
    MESSAGE("skipped: util-linux's script is not installed");
    return;
  }
  CHECK(coloured("script -qc '" + report + "' /dev/null"));
  CHECK_FALSE(coloured("NO_COLOR=1 script -qc '" + report + "' /dev/null"));
}

TEST_CASE("outputs: other parsers read back odd paths from JSON and XML") {
  if (!testing::has_program("node") || !testing::has_program("xmllint")) return;
  const testing::scratch_folder folder;
  const std::string path = "/<a>&\"'|\t\\\xC3\xA9.c";
  folder.write("a.info", "SF:" + path + "\nFN:1,\xFF\x01\nBRDA:1,0,0,1\nMCDC:1,1,t,1,0,\"\nDA:1,1\nend_of_record\n");
  const auto run = shell(folder, R"sh(covkit report a.info -o a.json -o a.xml --format sonarqube
    node -p 'require("./a.json").files[0].path'; printf '%s\n' "$(xmllint --xpath 'string(//file/@path)' a.xml)")sh");
  CHECK(run.out == concat(path, '\n', path, '\n'));
}

TEST_CASE("html: the cases of tests/browser pass in Chromium") {
  if (!testing::has_program("chromium") || !testing::has_program("node")) return;
  const auto run = shell(testing::scratch_folder(), R"(node "$SOURCE/tests/browser/run.js" chromium "$COVKIT" .)");
  INFO(run.err);
  CHECK(run.status == 0);
}

TEST_CASE("html: clang's data names operands and outcomes, and marks the code that never ran") {
  if (!testing::has_program("clang-22")) return;
  const testing::scratch_folder folder;
  folder.write("a.c", R"(int main(int n, char** v) {
  int x = n > 1 && v[1] ? 1 : 2;
  switch (n) { case 1: break; case 2: x = 0; }
  do { ++x; } while (0);
  return 0;
}
)");
  const auto run = shell(folder, R"(clang-22 -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc a.c -o a &&
    ./a && covkit report a default.profraw --root . -o h/ && cat h/index_files/a_c-*)");
  for (const std::string_view part :
       {"&cross; &ldquo;n &gt; 1&rdquo;: never true, false 1 time", "&cross; &ldquo;v[1]&rdquo;: never evaluated",
        "<mark>v[1]</mark> ? <mark>1</mark> : 2",
        "&cross; MC/DC &ldquo;n &gt; 1&rdquo;: not shown to decide the outcome", "&ldquo;case 1&rdquo;: taken 1 time",
        "&cross; &ldquo;case 2&rdquo;: never taken",
        "&cross; The switch on &ldquo;n&rdquo;, to a case or past all: ", "&check; &ldquo;0&rdquo;: false 1 time\""}) {
    check_contains(run.out, part);
  }
}

}  // namespace command_reports_test
