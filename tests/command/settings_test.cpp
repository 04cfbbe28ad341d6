#include <string>
#include <string_view>
#include <utility>

#include "support/shell.hpp"

namespace command_settings_test {

using testing::check_contains;

/// A repository, repo/, in which src/parser has 3 of 4 lines, src/util 4 of 4 and tests 0 of 4.
class project {
 public:
  project() {
    const auto made =
        testing::shell(folder_, R"(mkdir -p repo/.git repo/src/parser repo/src/util repo/tests outside; cd repo
      section() { touch "$1"; printf 'SF:%s\nDA:1,%s\nDA:2,%s\nDA:3,%s\nDA:4,%s\nend_of_record\n' "$PWD/$1" $2 $2 $2 $3; }
      { section src/parser/p.c 1 0; section src/util/u.c 1 1; section tests/t.c 0 0; } > all.info
      { section src/parser/p.c 1 1; section src/util/u.c 1 1; } > old.info; cp old.info ../outside)");
    CHECK(made.status == 0);
  }

  testing::finished run(std::string_view settings, const std::string& script) const {
    folder_.write("repo/covkit.cfg", settings);
    return testing::shell(folder_, "cd repo; " + script);
  }

 private:
  testing::scratch_folder folder_;
};

TEST_CASE("settings: the command line overrides a value and adds to a list, from any folder") {
  const project repo;
  const std::string file = "exclude = tests/*\nfail-under = 90\n";
  check_contains(repo.run(file, "cd src/util; covkit report ../../all.info").err, "7 of 8 lines ran");
  CHECK(repo.run(file, "covkit report all.info --fail-under 87.5").status == 0);
  CHECK(repo.run(file, "covkit report all.info --exclude '*/p.c'").status == 0);
  CHECK(repo.run(file, "covkit report all.info --no-gates").status == 0);
  check_contains(repo.run(file, "covkit merge old.info -o old.covkit").err, "the pattern \"tests/*\" matches no");
  CHECK(repo.run(file, "covkit report old.covkit").err.empty());
  CHECK(repo.run("include = src/*", "covkit extract all.info '*/u.c' | grep -c SF:").out == "1\n");
  const std::string unmet = "[component tests]\ninclude = tests/*\nfail-under = 50\n";
  CHECK(repo.run(unmet, "covkit report all.info").status == 1);
  CHECK(repo.run(unmet, "covkit extract all.info '*'").status == 1);
  check_contains(repo.run(file, "covkit report old.covkit --exclude typo").err, "the pattern \"typo\" matches no");
  check_contains(repo.run(file, "covkit report all.info --no-config").out, "58.3%");
  check_contains(
      repo.run(file, "echo 'include = util/*' > src/own.cfg; covkit report all.info --config src/own.cfg").out,
      "100.0%");
  CHECK(repo.run("output = a.json\n", "cd src; covkit report ../all.info -o b.md && test -f ../a.json -a -f b.md")
            .status == 0);
}

TEST_CASE("settings: the file may be saved and typed in any usual way") {
  const project repo;
  std::string utf16 = "\xFF\xFE";
  for (const char c : std::string_view("exclude = tests/*\r\nfail-under = 90\r\n")) utf16 += {c, '\0'};
  for (const std::string& file :
       {utf16,
        std::string("\xEF\xBB\xBF"
                    "exclude = tests/*\r\nfail-under = 90"),
        std::string("exclude=\xC2\xA0tests/*\rfail-under=90%\r"),
        std::string(
            "; note\n\t--exclude = \"./tests/*\"  # why\n\n fail-under\t=\t90 \nshow-missed\nkeep-going = No\n")}) {
    const auto run = repo.run(file, "covkit report all.info");
    CHECK(run.status == 1);
    check_contains(run.err, "7 of 8 lines ran");
  }
}

TEST_CASE("settings: a mistake is an error with its line") {
  const project repo;
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"\nfail_undr = 80", "covkit.cfg:2: unknown key \"fail_undr\" (did you mean fail-under?)"},
      {"fail-under = 180", "covkit.cfg:1: fail-under: expected a percentage"},
      {"fail-under: 80", "covkit.cfg:1: expected KEY = VALUE"},
      {"keep-going = maybe", "covkit.cfg:1: keep-going: expected yes or no"},
      {"[parser]", "covkit.cfg:1: expected [component NAME]"},
      {"[component a]\n[component a]", "covkit.cfg:2: the component \"a\" has two sections"},
      {"[component a]\ntitle = x", "covkit.cfg:2: a component takes include, exclude and gates"},
      {"config = other.cfg", "belongs on the command line"}};
  for (const auto& each : cases) {
    const auto run = repo.run(each.first, "covkit report all.info");
    CHECK(run.status == 2);
    check_contains(run.err, each.second);
  }
}

TEST_CASE("settings: keys of other commands are passed over, and the fronts read none") {
  const project repo;
  const std::string file = "exclude = tests/*\nmax-drop = 12\nevent = Ir\n";
  CHECK(repo.run(file, "covkit report all.info").err.empty());
  check_contains(repo.run(file, "covkit diff all.info --base old.info").err, "12.50 points");
  const auto no_base =
      repo.run(file, "printf '%s\\n' '--- a/x.md' '+++ b/x.md' '@@ -0,0 +1 @@' +x | covkit diff all.info --patch -");
  CHECK(no_base.status == 0);
  check_contains(no_base.err, "max-drop is not checked without --base");
  check_contains(repo.run("exclude = tests/*\nnonsense", "covkit lcov -q -a all.info").out, "tests/t.c");
}

TEST_CASE("settings: no path leads out of the repository") {
  const project repo;
  repo.run("",
           "ln -s ../outside out; ln -s ../outside/new.md dangling.md; mkdir runs; ln -s ../../outside/old.info "
           "runs/a.profraw");
  for (const std::string_view line :
       {"output = ../outside/a.md", "output = out/a.md", "output = dangling.md", "output = .git/a.md", "root = ..",
        "source-folder = out", "base = out/old.info", "base = runs", "patch = ../outside/old.info",
        "map = src=../outside", "base-folder = ../outside"}) {
    const auto run = repo.run(line, "covkit diff all.info --base old.info; echo $?; ls ../outside .git");
    CHECK(run.out == "2\n../outside:\nold.info\n\n.git:\n");
    check_contains(run.err, "leads out of the repository");
  }
  CHECK(repo.run("", "rm covkit.cfg; echo nonsense > ../covkit.cfg; covkit report all.info").status == 0);
  check_contains(repo.run("", "ln -sf ../covkit.cfg .; covkit report all.info").err, "within the repository");
}

TEST_CASE("components: they are rows in every report, and all gates are checked in one run") {
  const project repo;
  const std::string file =
      "fail-under = 80\nfail-under-file = 1\n[component parser]\ninclude = src/parser/*\nfail-under = 95\n"
      "[component util]\ninclude = src/util/*\nfail-under = 100\nmax-drop = 0\n";
  const auto run = repo.run(file, "covkit report all.info --by component -o - -o a.md -o a.json");
  CHECK(run.status == 1);
  CHECK(run.err ==
        "covkit: 7 of 12 lines ran: 58.33% is below the required 80%; worst: tests/t.c (4 missed), src/parser/p.c (1 "
        "missed)\n"
        "covkit: 1 of 3 files is below the required 1% of lines; worst: tests/t.c (0.00%)\n"
        "covkit: component parser: 3 of 4 lines ran: 75.00% is below the required 95%; worst: src/parser/p.c (1 "
        "missed)\n");
  for (const std::string_view row : {"\nparser ", "\nutil ", "\n(other files) "}) check_contains(run.out, row);
  check_contains(repo.run(file, "cat a.md").out, "3 gates failed");
  check_contains(repo.run(file, "covkit report all.info --format markdown").out, "| `parser` | 4 | 1 | 75.0% |");
  check_contains(repo.run(file, "covkit merge all.info --no-gates --format json").out, R"({"name":"parser")");
  check_contains(repo.run("", "covkit report all.info --by component").err, "needs [component NAME]");
}

TEST_CASE("gates: a change without branches passes a gate on them only if the build has some") {
  const testing::scratch_folder folder;
  folder.write("pr.diff", "--- a/a.c\n+++ b/a.c\n@@ -0,0 +1 @@\n+f();\n");
  folder.write("a.info", "SF:a.c\nDA:1,1\nend_of_record\n");
  folder.write("b.info", "SF:b.c\nBRDA:1,0,0,0\nDA:1,1\nend_of_record\n");
  CHECK(testing::shell(folder, "covkit diff a.info b.info --patch pr.diff --fail-under-branches 100").status == 0);
  CHECK(testing::shell(folder, "covkit diff a.info --patch pr.diff --fail-under-branches 100").status == 2);
}

TEST_CASE("badge: it is well-formed, has the rate, and refers to nothing") {
  const project repo;
  const std::string badge = repo.run("exclude = tests/*", "covkit report all.info -o a.svg && cat a.svg").out;
  check_contains(badge, "<title>coverage: 87.5%</title>");
  CHECK_FALSE(covkit::detail::contains(badge, "href"));
  if (testing::has_program("xmllint")) CHECK(repo.run("", "xmllint --noout a.svg").status == 0);
}

}  // namespace command_settings_test
