#include <algorithm>
#include <string>
#include <vector>

#include <covkit/format/unified_diff/reader.hpp>
#include <covkit/report/detail/wording.hpp>
#include <covkit/report/github.hpp>
#include <covkit/report/json.hpp>
#include <covkit/report/markdown.hpp>
#include <covkit/report/sonarqube.hpp>
#include <covkit/report/text.hpp>
#include <covkit/report/tsv.hpp>

#include "support/report_samples.hpp"

namespace report_writers_test {

using covkit::comparison;
using covkit::detail::concat;
using covkit::detail::contains;
using testing::check_contains;
using testing::must;
using testing::sample_change;

std::string table(const comparison& data, const covkit::text::write_options& options = {}) {
  std::string out;
  must(covkit::text::write(data, out, options));
  return out;
}

std::string markdown(const comparison& data, const covkit::markdown::write_options& options = {}) {
  std::string out;
  must(covkit::markdown::write(data, out, options));
  return out;
}

std::string written(covkit::result<void> (*write)(const comparison&, covkit::output_ref), const comparison& data) {
  std::string out;
  must(write(data, out));
  return out;
}

comparison three_files() {
  return {testing::parse_tracefile("SF:/r/a.c\nDA:1,0\nend_of_record\nSF:/r/lib/b.c\nDA:1,1\nDA:2,0\nDA:3,0\nDA:5,0\n"
                                   "end_of_record\nSF:/r/lib/c.c\nFN:1,f\nFNDA:1,f\nDA:1,1\nend_of_record\n"),
          "/r"};
}

TEST_CASE("reports: a rate is 100.0 only without a miss, and 0.0 only without a hit") {
  using covkit::detail::reports::rate_text;
  CHECK(rate_text({100000, 99999}) == "99.9%");
  CHECK(rate_text({100000, 1}) == "0.1%");
  CHECK(rate_text({3, 2}) == "66.7%");
  CHECK(rate_text({5, 5}) == "100.0%");
  CHECK(rate_text({5, 0}) == "0.0%");
  CHECK(rate_text({0, 0}) == "-");
}

TEST_CASE("text: the table goes by file or folder, sorts, and has a total") {
  CHECK(table(three_files(), {.order = covkit::table_order::missed, .missed_lines = true}) ==
        "File     Lines  Missed    Rate  Functions  Uncovered lines\n"
        "lib/b.c      4       3   25.0%          -  2-3, 5\n"
        "a.c          1       1    0.0%          -  1\n"
        "lib/c.c      1       0  100.0%     100.0%\n"
        "TOTAL        6       4   33.3%     100.0%\n");
  CHECK(table(three_files(), {.rows = covkit::table_rows::folders, .order = covkit::table_order::rate}) ==
        "Folder  Lines  Missed   Rate  Functions\n"
        "./          1       1   0.0%          -\n"
        "lib/        5       3  40.0%     100.0%\n"
        "TOTAL       6       4  33.3%     100.0%\n");
  check_contains(table(three_files(), {.color = true}), "\x1b[31m0.0%\x1b[0m");
}

TEST_CASE("text: no row is wider than the terminal, and no range is dropped") {
  std::string records = "SF:/a/very/long/path/that/goes/on/and/on/name.c\nFN:1,f\nBRDA:1,0,0,1\n";
  for (int line = 1; line < 200; line += 2) records += concat("DA:", line, ",0\n");
  const auto data = testing::parse_tracefile(records + "end_of_record\n");
  for (const std::size_t width : {40U, 60U, 80U, 120U}) {
    const std::string out = table(data, {.width = width, .missed_lines = true});
    for (std::string_view rest = out; !rest.empty();) CHECK(covkit::detail::take_until(rest, '\n').size() <= width);
    CHECK(std::count(out.begin(), out.end(), ',') == 99);
    check_contains(out, "/name.c");
  }
  // Two wide characters, and an e with a combining accent.
  check_contains(table(testing::files_named({"\xE6\x97\xA5\xE6\x9C\xAC"
                                             "e\xCC\x81"})),
                 "\x81      1 ");
}

TEST_CASE("text: a change shows its uncovered and lost lines in plain words, with their source") {
  const std::string out =
      table(sample_change(), {.source = [](std::string_view) { return "one\r\ntwo\n3\n4\n5\n\tsix\x1b"; }});
  for (const std::string_view part :
       {"src/a.c        3       2  33.3%       1     1        0/1       1/2         1/2  1-2\n",
        "src/a.c               1          1         1  6-7\n", "  lost     7 |",
        "1 function and 1 branch lost coverage.\n", "New, not covered", "  new      1 | one\n",
        "  lost     6 |  six\\x1b\n", "1 of 3 changed lines ran (33.3%).\n",
        "1 line lost coverage and 1 gained it.\nLine coverage was 66.7% and is 50.0%.\n"}) {
    check_contains(out, part);
  }
  CHECK_FALSE(contains(out, "b.c"));
  check_contains(table(sample_change(false)), "33.3%        0/1       1/2         1/2  1-2\n");
  check_contains(table(three_files(), {.source = [](std::string_view) { return std::nullopt; }}),
                 "a.c: the source was not found");
  CHECK(table(must(covkit::compare({}, {.patch = covkit::patch{}}))) == "The change touches no measured line.\n");
}

TEST_CASE("tsv: the twelve categories are genhtml's") {
  const auto read = [](std::string_view name) { return testing::read_data(concat("differential/", name)); };
  const std::string diff = read("change.diff");
  const auto compared = must(covkit::compare(
      testing::parse_tracefile(read("current.info")),
      {testing::parse_tracefile(read("base.info")), must(covkit::unified_diff::read(diff)), "/project/app"}));
  CHECK(written(covkit::tsv::write, compared) == read("expected.tsv"));
  check_contains(written(covkit::tsv::write, sample_change(false)), "\n/r/src/a.c\t3\t1\t1\t0\t2\t1\t2\t1\n");
}

TEST_CASE(
    "markdown: a large report stays below GitHub's limit, keeps its totals and losses, and says what it left out") {
  std::string now;
  std::string base;
  for (int file = 0; file < 2000; ++file) {
    now += concat("SF:src/some/folder/file", file, ".c\nDA:1,0\nend_of_record\n");
    base += concat("SF:src/some/folder/file", file, ".c\nDA:1,1\nend_of_record\n");
  }
  const auto compared = must(covkit::compare(testing::parse_tracefile(now), {.base = testing::parse_tracefile(base)}));
  const std::string out = markdown(compared);
  CHECK(out.size() <= 65'000);
  CHECK(out.size() > 64'000);
  for (const std::string_view part : {"| **TOTAL** | 2000 | 2000 |", "| Lost coverage | **2000** |",
                                      "_Left out to fit the size limit: 1", "file0.c` | **1** | 1 |"}) {
    check_contains(out, part);
  }
  check_contains(markdown(sample_change()),
                 "--:|:--|\n| `src/a.c` | 3 | 2 | **33.3%** | 1 | **1** | **0/1** | **1/2** | **1/2** | 1-2 |\n");
  CHECK_FALSE(contains(markdown(sample_change()), "Left out"));
}

TEST_CASE("github: uncovered changed lines and lost lines are annotated") {
  CHECK(written(covkit::github::write, sample_change()) ==
        "::warning file=src/a.c,line=6,endLine=6,title=Lost coverage::No test ran line 6, which ran in the base.\n"
        "::warning file=src/a.c,line=7,endLine=7,title=Lost coverage::A branch on line 7 was covered in the base, and "
        "is not any more.\n"
        "::warning file=src/a.c,line=1,endLine=2,title=Not covered::No test ran lines 1-2.\n");
}

TEST_CASE("github: what fails the job comes first, no level has more than ten, and the rest are counted") {
  std::string now = "SF:a.c\nDA:99,0\n";
  for (int line = 1; line < 50; line += 2) now += concat("DA:", line, ",0\n");
  const auto compared = must(covkit::compare(testing::parse_tracefile(now + "end_of_record\n"),
                                             {testing::parse_tracefile("SF:a.c\nDA:49,1\nend_of_record\n"),
                                              covkit::patch{{{"a.c", "a.c", {{1, 0, 1, 50}}}}}}));
  const auto annotations = [&](covkit::gate_kind failing) {
    const covkit::failed_gate failure{{failing}};
    std::string out;
    must(covkit::github::write(compared, out, {{&failure, 1}}));
    return out;
  };
  const std::string of_loss = annotations(covkit::gate_kind::no_loss);
  CHECK(of_loss.starts_with("::error file=a.c,line=99,"));
  CHECK(std::count(of_loss.begin(), of_loss.end(), '\n') == 1 + 10 + 1);
  check_contains(of_loss, "::notice title=Coverage::15 more");
  const std::string of_rate = annotations(covkit::gate_kind::rate);
  CHECK(of_rate.starts_with("::error file=a.c,line=1,"));
  check_contains(of_rate, "::warning file=a.c,line=21,");
  check_contains(of_rate, "6 more");
  check_contains(of_rate, "Lost coverage: a.c:99\n");
}

TEST_CASE("reports: the rate of the base counts the files that the change deletes") {
  const std::string kept = "SF:a.c\nDA:1,1\nend_of_record\n";
  const auto compared = must(covkit::compare(
      testing::parse_tracefile(kept),
      {testing::parse_tracefile(kept + "SF:gone.c\nDA:1,0\nend_of_record\n"), covkit::patch{{{"gone.c", ""}}}}));
  check_contains(table(compared), "was 50.0% and is 100.0%");
  check_contains(written(covkit::json::write, compared), R"("base":{"found":2,"hit":1})");
}

TEST_CASE("json: counts keep all 64 bits, and points have their category") {
  const std::string out = written(covkit::json::write, sample_change());
  for (const std::string_view part :
       {R"({"schema":"covkit-coverage","version":1,)", R"("name":"src/a.c","base_name":"src/old.c")",
        R"({"line":4,"count":18446744073709551615,"changed":true,"category":"new_covered"})",
        R"x("demangled":"f(int)")x",
        R"("lines":{"found":6,"hit":3,"changed":{"found":3,"hit":1},"base":{"found":3,"hit":2})",
        R"("kind":"exception")"}) {
    check_contains(out, part);
  }
  check_contains(written(covkit::json::write, testing::parse_tracefile("SF:a\nBRDA:1,U0,0,0\nend_of_record\n")),
                 R"("unreachable":true)");
}

TEST_CASE("sonarqube: each line says whether it ran, and how many of its branches did") {
  CHECK(written(
            covkit::sonarqube::write,
            {testing::parse_tracefile(
                 "SF:/r/a.c\nBRDA:1,0,0,1\nBRDA:1,0,1,0\nBRDA:1,U0,2,0\nBRDA:3,0,0,1\nDA:1,1\nDA:2,0\nend_of_record\n"),
             "/r"}) ==
        R"(<?xml version="1.0" encoding="UTF-8"?>
<coverage version="1">
  <file path="a.c">
    <lineToCover lineNumber="1" covered="true" branchesToCover="2" coveredBranches="1"/>
    <lineToCover lineNumber="2" covered="false"/>
    <lineToCover lineNumber="3" covered="true" branchesToCover="1" coveredBranches="1"/>
  </file>
</coverage>
)");
}

TEST_CASE("reports: a file that knows only of code that ran has no rate") {
  const auto data = testing::files_named({"a.c"}, "f", {.executed_only = true});
  for (const std::string& out : {table(data), markdown(data)}) CHECK_FALSE(contains(out, "%"));
  CHECK_FALSE(contains(written(covkit::sonarqube::write, data), "a.c"));
  check_contains(written(covkit::json::write, data), R"("executed_only":true,"totals":{"lines":{"found":0,)");
}

TEST_CASE("reports: markup, quotes, pipes, line ends, commands and stray bytes stay text") {
  const comparison data = testing::files_named({std::string(testing::hostile_text)}, testing::hostile_text);
  const auto count = [](const std::string& text, char c) { return std::count(text.begin(), text.end(), c); };
  check_contains(table(data), R"(
./::error::</script><img src=x>"'|`a`,%0A\x09\x0a\x0d\x1b[2J\xc2\x9b\xff\&  )");
  check_contains(
      written(covkit::github::write, data),
      R"(::warning file=%3A%3Aerror%3A%3A</script><img src=x>"'|`a`%2C%250A\x09%0A%0D\x1b[2J\xc2\x9b\xff\&,line=1,)");
  const std::string rows = written(covkit::tsv::write, data);
  CHECK(count(rows, '\n') == 2);
  CHECK(count(rows, '\t') == 16);
  const std::string comment = markdown(data);
  CHECK(count(comment, '|') == 4 * 8);
  CHECK(count(comment, '<') == 2);
  CHECK(count(comment, '`') == 0);
  for (const std::string& out :
       {comment, written(covkit::json::write, data), written(covkit::sonarqube::write, data)}) {
    CHECK(covkit::detail::valid_utf8(out) == out);
    CHECK(count(out, '\x1b') + count(out, '\r') == 0);
    CHECK_FALSE(contains(out, "<img"));
  }
  check_contains(written(covkit::json::write, testing::files_named({"a\xFF"})), R"("path_hex":"61ff")");
}

}  // namespace report_writers_test
