#include <covkit/algorithm/diff.hpp>

#include "support/coverage.hpp"

namespace patch_coverage_test {

using namespace covkit;
using namespace testing;

patch adds_3_to_6() { return {{{"util.c", "util.c", {{1, 1, 1, 0}, {4, 0, 3, 4}}}, {"gone.c", "", {{1, 9, 1, 0}}}}}; }

coverage line_3_of(const std::string& path) { return parse_tracefile("SF:" + path + "\nDA:3,0\nend_of_record\n"); }

TEST_CASE("patch coverage: the added lines, with the functions, branches and conditions on them") {
  const coverage data = parse_tracefile(
      "SF:/app/util.c\nFN:1,old\nFN:3,added\nBRDA:2,0,0,1\nBRDA:4,0,0,1\nMCDC:4,1,t,1,0,a\nMCDC:7,1,t,1,0,b\n"
      "DA:1,1\nDA:2,0,x\nDA:3,0,y\nDA:4,0\nDA:6,0\nDA:7,0\nend_of_record\nSF:/app/net/util.c\nDA:3,1\nend_of_record\n");
  const coverage changed = must(diff(data, adds_3_to_6(), {"/app"}));
  CHECK(to_tracefile(changed) ==
        to_tracefile(parse_tracefile(
            "SF:/app/util.c\nFN:3,added\nBRDA:4,0,0,1\nMCDC:4,1,t,1,0,a\nDA:3,0,y\nDA:4,0\nDA:6,0\nend_of_record\n")));
  CHECK(missed_lines(changed.files()[0]) == std::vector<line_range>{{3, 4}, {6, 6}});
}

TEST_CASE("patch coverage: all spellings of a file are that file") {
  const coverage twice =
      parse_tracefile("SF:/app/b/../util.c\nDA:3,0\nend_of_record\nSF:util.c\nDA:3,1\nend_of_record\n");
  CHECK(summarize(must(diff(twice, adds_3_to_6(), {"/app/"})).files()[0]).lines == tally{1, 1});
  CHECK_FALSE(must(diff(line_3_of("c:\\app\\util.c"), adds_3_to_6(), {"C:/app"})).empty());
}

TEST_CASE("patch coverage: empty coverage is an error, and paths that never pair are explained") {
  check_fails(diff({}, adds_3_to_6()), error_code::no_data, "empty");
  warning_list heard;
  CHECK(must(diff(line_3_of("/app2/util.c"), adds_3_to_6(), {"/app", heard.handler()})).empty());
  for (const std::string_view part : {"util.c", "/app2/util.c"}) check_contains(heard.of("wrong-root"), part);
  CHECK(must(diff(line_3_of("/app/net/util.c"), adds_3_to_6(), {"/app", heard.handler()})).empty());
  check_contains(heard.of("no-common-path"), "/app/net/util.c");
}

TEST_CASE("patch coverage: a changed file that pairs with nothing is named if a covered one ends like it") {
  const patch change{{{"a.c", "a.c", {{3, 0, 3, 1}}}, {"py/lib/b.py", "py/lib/b.py", {{3, 0, 3, 1}}}}};
  const auto hint = [&](const std::string& others) {
    warning_list heard;
    must(diff(parse_tracefile("SF:/app/a.c\nDA:3,0\nend_of_record\n" + others), change, {"/app", heard.handler()}));
    return heard.of("unpaired-file");
  };
  const auto section = [](const std::string& path) { return "SF:" + path + "\nDA:3,0\nend_of_record\n"; };
  for (const std::string path : {"/app/build/py/lib/b.py", "lib/b.py"})
    check_contains(hint(section(path)), "has " + path);
  CHECK(hint(section("/app/other/b.py") + section("/app/net/a.c")).empty());
}

}  // namespace patch_coverage_test
