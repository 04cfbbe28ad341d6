#include <string>

#include "support/shell.hpp"

namespace calls_command_test {

using testing::check_contains;
using testing::finished;

// $C is the folder of samples, and $P one small profile.
finished run(const std::string& script) {
  return testing::shell(testing::scratch_folder(), "C=$DATA/callgrind; P=$C/dispatch/profile.callgrind\n" + script);
}

TEST_CASE("covkit calls: the extension picks the report, and TSV's caveats go to standard error") {
  const finished all =
      run("covkit calls \"$P\" --called test_a -o a.tsv -o a.json -o a.gv -o - && cat a.tsv a.json a.gv");
  CHECK(all.status == 0);
  for (const char* part :
       {"Where the cost of test_a goes", "function\tinclusive\t", "{\"direction\":\"called\"", "digraph calls"}) {
    check_contains(all.out, part);
  }
  check_contains(all.err, "proportional estimates");
  check_contains(run("gzip <\"$P\" | covkit calls - --callers handle_b --from 'test_*' --limit 1").out,
                 "test_a -> dispatch -> handle_b\nand 1 more");
}

TEST_CASE("covkit calls: a mistake exits with 2 and says what to do") {
  const std::pair<const char*, const char*> cases[] = {
      {"--called main", "name a profile"},
      {"\"$P\"", "name a function"},
      {"\"$P\" --called main --callers main", "not both"},
      {"\"$P\" --called main --from x", "--from goes with --callers"},
      {"\"$P\" --called main --format xml", "found \"xml\""},
      {"\"$P\" --called main -o a.callgrind", "written whole"},
      {"\"$P\" --called dispach", "are: \"dispatch\""},
      {"\"$P\" --called main --event Dr", "it has Ir"},
      {"\"$C\" --called main", "folder"},
      {"/dev/null --called main", "no costs"},
      {"cut --called main", "cut:30: truncated"},
      {"\"$P\" other --called main", "other: the event \"Ir\" has two definitions"}};
  for (const auto& [arguments, message] : cases) {
    const finished outcome =
        run("head -30 \"$P\" >cut; printf 'event: Ir = A\\nevents: A\\n1 1\\n' >other; covkit calls " +
            std::string(arguments));
    CHECK(outcome.status == 2);
    check_contains(outcome.err, message);
  }
}

TEST_CASE("covkit calls: callgrind_annotate sees in a merged profile what it sees in the original") {
  if (!testing::has_program("callgrind_annotate")) return;
  const finished outcome = run(R"(
    show() { callgrind_annotate --show=Ir --threshold=100 --auto=no "$@" | grep '%' | sed 's/ \[.*//' | sort; }
    covkit calls "$C/syntax-plain/profile.callgrind" -o once && covkit calls "$C/parts/profile.callgrind" once -o twice || exit
    show "$C/syntax-plain/profile.callgrind" >a; show once >b; diff a b || exit
    show --inclusive=yes twice)");
  CHECK(outcome.status == 0);
  CHECK(outcome.err.empty());
  check_contains(outcome.out, "2,184 (100.0%)");
}

TEST_CASE("covkit: a Callgrind profile passes no threshold alone, and has gcov's rate with a zero baseline") {
  const std::string inputs =
      "sed 's/^\\(DA:[0-9]*\\),.*/\\1,0/; s/^FNDA:[0-9]*/FNDA:0/' \"$C/baseline/syntax.gcov.info\" >zero.info\n"
      "P=$C/syntax/profile.callgrind\n";
  CHECK(run(inputs + "covkit report \"$P\" --fail-under 0").status == 2);
  CHECK_FALSE(covkit::detail::contains(run(inputs + "covkit report \"$P\"").out, "100"));
  check_contains(run(inputs + "covkit merge \"$P\" zero.info --map /project=/p --fail-under 95").err, "16 of 17 lines");
  CHECK(run(inputs + "covkit merge zero.info \"$P\" --fail-under 94").status == 0);
  check_contains(run("printf 'events: Ir\\nfn=f\\n0 1\\n' | covkit merge -").err, "-g");
}

}  // namespace calls_command_test
