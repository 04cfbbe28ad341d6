#include <string>

#include "support/shell.hpp"

namespace command_noise_test {

using testing::check_contains;
using testing::shell;

// Only libstdc++ can search a line of any length, and do so without backtracking.
#ifdef __GLIBCXX__
constexpr std::size_t long_line = 100000;
#else
constexpr std::size_t long_line = 3;
#endif

TEST_CASE("noise options: lists and expressions add up, and each filter says what it dropped") {
  const testing::scratch_folder folder;
  folder.write("a.cpp", "void f() {\n  g();\n  log(1);\n  assert(x);\n}\n" + std::string(long_line, 'a') + "trace;\n");
  folder.write("a.info",
               "SF:a.cpp\nDA:1,1\nDA:2,1\nDA:3,0\nDA:4,1\nDA:5,1\nDA:6,0\nBRDA:2,0,0,1\nBRDA:4,0,0,1\nend_of_record\n");
  const auto run = shell(folder,
                         "covkit merge a.info --filter branch,brace --filter exception --exclude-lines '^\\s*logs?\\(' "
                         "--exclude-lines '(a*)*b|(a|c)*.*trace;$' --exclude-branches assert");
  CHECK(run.status == 0);
  check_contains(run.out, "SF:a.cpp\nDA:1,1\nDA:2,1\nDA:4,1\nLF:3\n");
  for (const char* said :
       {"--exclude-lines dropped 2 lines", "--exclude-branches dropped 1 branch\n", "branch filter dropped 1 branch\n",
        "brace filter dropped 1 line\n", "warning: no exception branch"}) {
    check_contains(run.err, said);
  }
  for (const std::string wrong :
       {"--filter brase", "--filter ''", "--exclude-lines 'a)(b'", "--exclude-functions ''"}) {
    CHECK(shell(folder, "covkit merge a.info " + wrong).status == 2);
  }
  check_contains(shell(folder, "covkit merge a.info --exclude-lines '" + std::string(5000, '(') + "'").err,
                 "at most 4096 bytes");
}

TEST_CASE("noise options: both spellings drop the same exception branches of GCC, and count them") {
  const testing::scratch_folder folder;
  const std::string merge = "covkit merge --no-markers '" + testing::data_path("gcov/gcc-12") + "'";
  const auto count = [&](const std::string& options) {
    return std::stoi(shell(folder, merge + options + " | grep -c ^BRDA").out);
  };
  const int dropped = count("") - count(" --filter exception");
  CHECK(dropped > 1);
  const auto run = shell(folder, merge + " --no-exception-branches");
  CHECK(run.out == shell(folder, merge + " --filter exception").out);
  check_contains(run.err, "the exception filter dropped " + std::to_string(dropped) + " branches\n");
}

TEST_CASE("noise options: a table points out external files, which are skipped unparsed on request") {
  const testing::scratch_folder folder;
  const auto section = [](const std::string& path, const char* count = "1") {
    return "SF:" + path + "\nDA:1," + count + "\nend_of_record\n";
  };
  folder.write("a.info", section("a.c") + section("../b.c") + section(folder.path() + "x/c.h") +
                             section("build/CMakeFiles/3.25.1/CompilerIdC/CMakeCCompilerId.c"));
  CHECK(shell(folder, "covkit report a.info --root .")
            .out.ends_with("2 of 4 files are outside the root; --no-external leaves them out.\n"));
  folder.write("b.info", section("/usr/include/d.h", "bad"));
  const auto run = shell(folder, "covkit merge a.info b.info --root . --no-external | grep SF:");
  CHECK(run.out == "SF:a.c\n");
  CHECK(run.err == "covkit: note: --no-external dropped 4 files\n");
}

TEST_CASE("noise options: a base is filtered on its own text, and an emptied file is not unmeasured") {
  const testing::scratch_folder folder;
  folder.write("b.c", "// New.\nvoid f() {\n  log(1);\n  g();\n}\n");
  folder.write("dump.c", "void dump() {\n  g();\n}\n");
  folder.write(
      "change.diff",
      "diff --git a/a.c b/b.c\nrename from a.c\nrename to b.c\n--- a/a.c\n+++ b/b.c\n@@ -0,0 +1 @@\n+// New.\n"
      "diff --git a/dump.c b/dump.c\n--- /dev/null\n+++ b/dump.c\n@@ -0,0 +1,3 @@\n+void dump() {\n+  g();\n+}\n");
  folder.write("old.info", "SF:a.c\nDA:1,1\nDA:2,1\nDA:3,1\nDA:4,1\nend_of_record\n");
  const std::string dump = "SF:dump.c\nFN:1,dump\nDA:1,0\nDA:2,0\nDA:3,0\nend_of_record\n";
  folder.write("new.info", "SF:b.c\nDA:2,1\nDA:3,0\nDA:4,1\nDA:5,0\nend_of_record\n" + dump);
  folder.write("plain-old.info", "SF:a.c\nDA:1,1\nDA:3,1\nend_of_record\n");
  folder.write("plain-new.info", "SF:b.c\nDA:2,1\nDA:4,1\nend_of_record\n");
  folder.write("dump.info", dump);
  const std::string diff = "covkit diff --root . --patch change.diff ";
  const std::string filters = " --filter brace --exclude-lines log --exclude-functions dump --fail-on-unmeasured";
  const auto run = shell(folder, diff + "new.info --base old.info --fail-on-loss --format tsv" + filters);
  CHECK(run.status == 0);
  CHECK(run.out == shell(folder, diff + "plain-new.info --base plain-old.info --format tsv").out);
  CHECK(run.err.find("warning") == std::string::npos);
  CHECK(shell(folder, diff + "dump.info --fail-under 100" + filters).status == 0);
}

}  // namespace command_noise_test
