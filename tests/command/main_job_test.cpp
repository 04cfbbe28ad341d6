#include "support/coverage.hpp"
#include "support/shell.hpp"

namespace main_job_test {

using namespace testing;

constexpr const char* sample = "cp -r \"$SOURCE\"/examples/sample/* .\n";

finished in_sample(const std::string& script) { return shell(scratch_folder(), sample + script); }

TEST_CASE("command: the main job lists the missed changed lines, and its threshold is exact") {
  const std::string job = "covkit diff shard?.info --patch pr.diff --root . --exclude 'tests/*' --fail-under ";
  const finished passed = in_sample(job + "75");
  CHECK(passed.status == 0);
  check_contains(passed.out, "5-6");
  const finished failed = in_sample(job + "75.01");
  CHECK(failed.status == 1);
  check_contains(failed.err, "6 of 8 changed lines");
}

TEST_CASE("command: a change with no measured line passes and says so, but a wrong root does not pass") {
  const finished docs =
      in_sample("printf '+++ README.md\\n@@ -0,0 +1 @@\\n+x\\n' | covkit diff shard1.info --patch - --fail-under 100");
  CHECK(docs.status == 0);
  check_contains(docs.out + docs.err, "no measured line");
  const finished lost = in_sample("covkit diff shard1.info --map =/elsewhere --patch pr.diff --root . --fail-under 1");
  CHECK(lost.status == 2);
  check_contains(lost.err, "--root or --map");
}

TEST_CASE("command: merge, extract and remove agree with lcov") {
  if (!has_program("lcov")) return;
  const std::string_view pairs[][2] = {
      {"merge shard1.info shard2.info", "-a shard1.info -a shard2.info"},
      {"extract shard1.info '*ring*'", "-e shard1.info '*ring*'"},
      {"remove shard2.info 'tests/*' 'src/r?ng.c'", "-r shard2.info 'tests/*' 'src/r?ng.c'"}};
  for (const auto& pair : pairs) {
    const std::string theirs = in_sample("lcov -q --rc lcov_branch_coverage=1 " + std::string(pair[1])).out;
    CHECK(in_sample("covkit " + std::string(pair[0])).out == to_tracefile(parse_tracefile(theirs)));
    CHECK_FALSE(theirs.empty());
  }
}

TEST_CASE("command: the changed lines are those that git blames, for every way that git writes a diff") {
  if (!has_program("git")) return;
  const finished run = shell(scratch_folder(), R"sh(
    set -e
    commit() { git add -A . && git -c user.name=t -c user.email=t@example.org commit -qm change; }
    mkdir repo && cd repo && git init -q . && mkdir b
    odd=$(printf 'gr\303\266 "e".c')
    seq 40 > b/x.c; seq 50 90 > 'old name.c'; printf 'a\r\nb' > "$odd"; echo gone > gone.c; commit
    { echo '++ x;'; seq 3 20; printf 'a\rb\n-- y\n@@ z\n'; seq 22 40; } > b/x.c
    git mv 'old name.c' 'new name.c'; echo 91 >> 'new name.c'; printf 'a\r\nb\r\nc' > "$odd"; rm gone.c; echo new > new.c; commit
    for file in b/x.c "$odd" 'new name.c' new.c; do
      echo "SF:$(pwd -P)/$file"; seq 45 | sed 's/.*/DA:&,0/'; echo end_of_record
      { echo "SF:$(pwd -P)/$file"; git blame -s -- "$file" | sed -n 's/^[^^][^)]* \([0-9]*\)).*/DA:\1,0/p' | tr -d '\r'; echo end_of_record; } >&3
    done > ../all.info 3> ../blamed.info
    covkit merge ../blamed.info -o ../expected.info
    cd b
    for how in diff 'diff -U0' 'diff --no-prefix' '-c core.quotepath=false diff --src-prefix=i/ --dst-prefix=w/' 'format-patch --stdout'; do
      git $how HEAD^ | covkit diff ../../all.info --patch - -o ../../got.info
      cmp ../../got.info ../../expected.info
    done
    grep -c ^DA ../../got.info)sh");
  CHECK(run.err == "");
  CHECK(run.out == "8\n");
}

TEST_CASE("command: an output may be an input, a pipe or a device, and a failure leaves it as it was") {
  const finished run = in_sample(R"sh(
    covkit merge shard1.info shard2.info > both
    covkit merge - shard1.info -o shard1.info < shard2.info && cmp shard1.info both && echo replaced
    mkfifo pipe; covkit merge both -o pipe & cmp pipe both && test -p pipe && echo piped
    { echo first; covkit merge both -o /dev/stdout; } > log; head -n 1 log
    # Given a TMPDIR, TSan writes a file of its own there before main().
    (ulimit -f 0; export TMPDIR=absent; covkit merge shard2.info -o shard1.info 2>/dev/null); echo $?
    covkit merge pr.diff -o shard1.info; echo $?
    cmp shard1.info both && ls -A | grep -c covkit)sh");
  CHECK(run.out == "replaced\npiped\nfirst\n2\n2\n0\n");
  check_contains(run.err, "covkit: error: pr.diff:1: not a tracefile");
}

TEST_CASE("command: each command's help has an example, and misuse exits with 2") {
  for (const std::string name : {"", "merge", "extract", "remove", "diff", "report"}) {
    check_contains(shell(scratch_folder(), "covkit " + name + " --help").out, "Example:\n");
  }
  check_contains(in_sample("covkit --version").out, covkit::version);
  const std::string_view cases[][2] = {{"", "no command"},
                                       {"mrege", "unknown command"},
                                       {"merge", "no input"},
                                       {"merge absent", "absent: cannot open"},
                                       {"merge shard1.info --nope", "unknown option --nope; see 'covkit merge --help'"},
                                       {"merge shard1.info -o", "-o needs a value"},
                                       {"merge shard1.info -jx", "-j: expected a number"},
                                       {"merge shard1.info --keep-going=no", "takes no value"},
                                       {"merge shard1.info --map /a", "FROM=TO"},
                                       {"merge shard1.info --set-limit depth=1", "nesting=N"},
                                       {"extract shard1.info", "pattern"},
                                       {"report shard1.info --exclude '*' --fail-under 0", "left"},
                                       {"diff shard1.info", "--patch"}};
  for (const auto& each : cases) {
    const finished run = in_sample("covkit " + std::string(each[0]));
    CHECK(run.status == 2);
    check_contains(run.err, each[1]);
  }
  check_contains(in_sample("covkit remove -j2 -- shard1.info -x").err,
                 "covkit: warning: the pattern \"-x\" matches no");
}

}  // namespace main_job_test
