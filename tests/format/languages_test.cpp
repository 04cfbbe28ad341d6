// The readers of Go, JaCoCo, Istanbul, llvm-cov, gcovr and coverage.py, and the writers of other tools' JSON.
#include <algorithm>
#include <array>

#include <covkit/format/codecov/writer.hpp>
#include <covkit/format/coveragepy/reader.hpp>
#include <covkit/format/coveralls/writer.hpp>
#include <covkit/format/gcovr/reader.hpp>
#include <covkit/format/go/reader.hpp>
#include <covkit/format/istanbul/reader.hpp>
#include <covkit/format/jacoco/reader.hpp>
#include <covkit/format/llvm_json/reader.hpp>
#include <covkit/format/llvm_json/writer.hpp>
#include <covkit/model/totals.hpp>

#include "support/coverage.hpp"

namespace languages_test {

using namespace covkit;
using namespace testing;
using detail::concat;

template <class Reader>
result<coverage> read(std::string_view text, const warning_handler& on_warning = {}) {
  return collect(Reader(text, {"in", on_warning}));
}

std::string sample(std::string_view name) { return read_data(concat("languages/", name)); }

/// Hit and found lines, functions, branches and regions.
std::string figures(const coverage& data) {
  totals sum;
  for (const file_view& file : forget_test_names(data).files()) sum += summarize(file);
  std::string text;
  for (const tally each : {sum.lines, sum.functions, sum.branches, sum.regions}) {
    text += concat(text.empty() ? "" : " ", each.hit, '/', each.found);
  }
  return text;
}

std::string lines(const coverage& data) {
  std::string text;
  for (const file_view& file : data.files()) {
    if (!file.test_name.empty()) text += concat(file.test_name, ": ");
    for (std::size_t i = 0; i < file.lines.size(); ++i)
      text += concat(file.lines.keys[i], '=', file.lines.counts[i], ' ');
  }
  return text;
}

TEST_CASE("go: copies of a block are combined first, and then a line takes the largest count that touches it") {
  const std::string blocks = "m/a.go:1.9,3.2 1 1\nm/b.go:1.1,1.1 0 0\nm/a.go:3.2,4.3 1 1\nm/a.go:1.9,3.2 1 1\n";
  CHECK(lines(must(read<go::reader>("mode: count\n" + blocks))) == "1=2 2=2 3=2 4=1 1=0 ");
  CHECK(lines(must(read<go::reader>("mode: set\r\n" + blocks + "mode: set\n" + blocks))) == "1=1 2=1 3=1 4=1 1=0 ");
  CHECK(figures(must(read<go::reader>("mode: atomic\n" + blocks))) == "4/5 0/0 0/0 2/3");
  CHECK(must(read<go::reader>("mode: set\nC:\\m\\a.go:1.1,1.2 1 1")).files()[0].path == "C:\\m\\a.go");
}

TEST_CASE("go: a block that ends at the start of a line does not touch it") {
  CHECK(lines(must(read<go::reader>("mode: count\na.go:4.2,6.1 2 7\na.go:7.3,8.1 1 5\na.go:8.2,8.9 1 0\n"))) ==
        "4=7 5=7 7=5 8=0 ");
}

TEST_CASE("go: a bad profile is refused with its line") {
  check_fails(read<go::reader>("mode: set\na.go:1.1,2.2 1 x\n"), error_code::malformed, "in:2: expected a block");
  check_fails(read<go::reader>("mode: set\na.go:1.1,2.2 1"), error_code::truncated, "in:2: truncated");
  check_fails(read<go::reader>("a.go:1.1,2.2 1 1\n"), error_code::malformed, "mode: set");
  check_fails(read<go::reader>("mode: set\na.go:1.1,4000000000.2 1 1\n"), error_code::limit, "declared_items");
}

TEST_CASE("jacoco: totals are those of the report's own counters") {
  const coverage data = must(read<jacoco::reader>(sample("jacoco/jacoco.xml")));
  CHECK(figures(data) == "10/14 4/6 5/8 0/0");
  check_contains(points(data), "SF:org/example/till/Till.java\nFN:3,Till.<init>()V\nFN:7,Till.add(II)V\n");
}

TEST_CASE("jacoco: methods on one line, and files of one path in two groups, stay apart") {
  const std::string package = R"(<package name="p"><class name="p/A" sourcefilename="A.kt">
      <method name="&lt;init&gt;" desc="()V" line="1"><counter type="METHOD" missed="0" covered="1"/></method>
      <method name="&lt;init&gt;" desc="([I)V" line="1"><counter type="METHOD" missed="1" covered="0"/></method>
      <counter type="METHOD" missed="1" covered="1"/></class>
      <sourcefile name="A.kt"><line nr="1" mi="2" ci="7"/></sourcefile><sourcefile name="I.kt"/></package>)";
  const coverage data = must(read<jacoco::reader>(
      concat("<report><group name='a'>", package, "</group><group name='b'>", package, "</group></report>")));
  CHECK(figures(data) == "2/2 2/4 0/0 0/0");
  CHECK(lines(data) == "1=1 1=1 ");
  CHECK(data.files()[0].path == "b/p/A.kt");
  const auto with_line = [](std::string_view attributes) {
    return read<jacoco::reader>(concat("<report><package><sourcefile name='A'><line ", attributes, "/>"));
  };
  check_fails(with_line("nr='1' ci='x'"), error_code::malformed, "in:1: expected a number in the attribute ci");
  check_fails(with_line("nr='1' mb='4000000000'"), error_code::limit, "declared_items");
}

TEST_CASE("istanbul: lines are those of nyc's tracefile, and totals those of its summary") {
  const coverage data = must(read<istanbul::reader>(sample("istanbul/coverage-final.json")));
  CHECK(lines(data) == lines(parse_tracefile(sample("istanbul/expected.info"))));
  CHECK(figures(data) == "11/12 4/5 7/10 13/16");
  CHECK(data.files()[0].regions.keys[0] == code_region{4, 3, 4, 45});
}

TEST_CASE("istanbul: namesakes and statements of one extent count apart, whatever the order of the keys") {
  const std::string at = R"({"start":{"line":2,"column":0},"end":{"line":2,"column":null}})";
  const std::string area = concat(R"({"name":"area","decl":)", at, ",\"loc\":", at, '}');
  const std::string maps =
      concat(R"("statementMap":{"9":)", at, R"(,"10":)", at, R"(},"fnMap":{"0":)", area, R"(,"1":)", area, '}');
  warning_list heard;
  const coverage data = must(read<istanbul::reader>(
      concat(R"({"a.ts":{"s":{"10":3,"9":-1},"f":{"0":1,"1":null},)", maps, "}}"), heard.handler()));
  CHECK(figures(data) == "1/1 1/2 0/0 1/2");
  CHECK(lines(data) == "2=3 ");
  CHECK_FALSE(heard.of(warning_kind::negative_count).empty());
  check_fails(read<istanbul::reader>(concat(R"({"a.ts":{"s":{"9":1},)", maps, "}}")), error_code::malformed,
              "same keys");
}

TEST_CASE("llvm-json: lines are those of the lcov export, and regions and branches those of the totals") {
  const coverage plain = must(read<llvm_json::reader>(sample("llvm-json/export.json")));
  CHECK(lines(plain) == lines(parse_tracefile(sample("llvm-json/expected.info"))));
  CHECK(figures(plain).ends_with(" 2/3 7/12 14/20"));
  warning_list heard;
  const coverage instances = must(read<llvm_json::reader>(sample("llvm-json/instances.json"), heard.handler()));
  CHECK(figures(instances).ends_with(" 2/2 8/15 14/18"));
  CHECK(summarize(instances.files()[0]).conditions == tally{4, 0});
  CHECK(heard.all().empty());
  check_fails(read<llvm_json::reader>(R"({"data":[{"files":[{"filename":"a.c","summary":{}}]}]})"),
              error_code::unsupported, "-summary-only");
}

TEST_CASE("llvm-json: instances add up, whether a file has few or thousands") {
  for (const std::uint64_t copies : {2U, 3000U}) {
    std::string functions;
    for (std::uint64_t i = 0; i < copies; ++i) {
      functions +=
          concat(i == 0 ? "" : ",", R"({"name":"f)", i, R"(","count":1,"filenames":["a.c"],"regions":)",
                 "[[300,1,70000,200,5000000000,0,0,0],[2,3,2,9,0,0,0,0]],", R"("branches":[[301,5,301,9,7,0,0,0,4]]})");
    }
    const coverage data = must(read<llvm_json::reader>(
        concat(R"({"data":[{"files":[{"filename":"a.c","segments":[]}],"functions":[)", functions, "]}]}")));
    const file_view& file = data.files()[0];
    CHECK(std::ranges::equal(file.regions.keys, std::array{code_region{2, 3, 2, 9}, code_region{300, 1, 70000, 200}}));
    CHECK(std::ranges::equal(file.regions.counts, std::array<std::uint64_t, 2>{0, copies * 5'000'000'000}));
    CHECK(std::ranges::equal(file.branches.counts, std::array<std::uint64_t, 2>{copies * 7, 0}));
  }
}

TEST_CASE("llvm-json: the side that while (true) or while (false) cannot take is in no total, as in llvm-cov's") {
  warning_list heard;
  const coverage data = must(read<llvm_json::reader>(sample("llvm-json/constants.json"), heard.handler()));
  const file_view& file = data.files()[0];
  CHECK(summarize(file).branches == tally{7, 6});
  CHECK(heard.all().empty());
  std::string folded;
  for (const branch& each : file.branches.keys) folded += each.folded ? concat(each.line, ' ') : "";
  CHECK(folded == "5 7 10 ");
}

TEST_CASE("gcovr: totals are those of its summary, and what it excluded is left out") {
  CHECK(figures(must(read<gcovr::reader>(sample("gcovr/coverage.json")))) == "13/18 3/4 7/13 0/0");
  const coverage data = must(read<gcovr::reader>(R"({"files":[{"lines":[
      {"line_number":1,"count":0,"gcovr/noncode":true},{"line_number":2,"count":0,"gcovr/excluded":true},
      {"line_number":3,"count":2,"branches":[{"count":0,"gcovr/excluded":true},{"count":2,"throw":true}],
       "conditions":[{"count":4,"not_covered_true":[1],"not_covered_false":[]}]}],
      "functions":[{"demangled_name":"f","lineno":3,"execution_count":2,"pos":["3:5","4:1"]},
                   {"name":"g","lineno":2,"execution_count":0,"gcovr/excluded":true}],"file":"./a.c"}]})"));
  CHECK(figures(data) == "1/1 1/1 1/1 0/0");
  const file_view& file = data.files()[0];
  CHECK(file.branches.keys[0] == branch{3, 0, 1, branch_kind::exception});
  CHECK(file.functions.keys[0] == function{"f", 3, 4, side::unknown, 5});
  CHECK(summarize(file).conditions == tally{4, 3});
}

TEST_CASE("gcovr: two decisions of one line count apart, as in its totals") {
  const coverage data = must(read<gcovr::reader>(R"({"files":[{"file":"a.c","lines":[{"line_number":3,"count":2,
      "conditions":[{"count":2,"not_covered_true":[],"not_covered_false":[0]},
                    {"count":2,"not_covered_true":[],"not_covered_false":[]}]}]}]})"));
  CHECK(summarize(data.files()[0]).conditions == tally{4, 3});
}

TEST_CASE("coverage.py: contexts are test names, and totals are still those of its summary") {
  const coverage data = must(read<coveragepy::reader>(sample("coveragepy/coverage.json")));
  CHECK(figures(data) == "19/21 5/5 5/8 0/0");
  check_contains(
      lines(data),
      "4=1 5=0 6=0 7=0 8=0 9=0 10=0 13=1 14=0 15=0 16=0 17=0 test_stock.Take.test_all: 5=1 7=1 8=1 9=1 10=1 ");
  CHECK(data.find("stock.py")[1].functions.keys[0] == function{"take", 4, 10});
}

TEST_CASE("coverage.py: docstrings and excluded lines that version 6.5 lists are no statements") {
  const std::string text = sample("coveragepy/old.json");
  warning_list heard;
  const auto source = [](std::string_view path) { return sample(concat("coveragepy/", path)); };
  const coverage data = must(collect(coveragepy::reader(text, {"in", heard.handler()}, source)));
  CHECK(lines(data) == "4=1 7=1 8=1 9=1 11=1 14=1 15=1 16=0 19=1 20=1 ");
  CHECK(figures(data) == "9/10 0/0 3/4 0/0");
  CHECK(heard.all().empty());
  CHECK(figures(must(read<coveragepy::reader>(text, heard.handler()))) == "9/10 0/0 3/4 0/0");
  check_contains(heard.of(warning_kind::totals_differ), "shelf.py lists 2 lines");
}

template <class Reader>
void check_cuts_and_skips(std::string_view name) {
  CAPTURE(name);
  const std::string text = sample(name);
  for (std::size_t size = 0; size < detail::trim_end(text).size(); size += 37) {
    Reader cut(std::string_view(text).substr(0, size));
    check_fails(collect(cut), error_code::truncated, "truncated");
    check_fails(cut.next(), error_code::truncated, "truncated");
  }
  std::size_t asked = 0;
  CHECK(must(Reader(text).next_if([&](std::string_view) { return ++asked == 0; })) == nullptr);
  CHECK(asked == forget_test_names(must(read<Reader>(text))).files().size());
}

TEST_CASE("other tools' reports: one that is cut is truncated, and a filter is asked once about each file") {
  check_cuts_and_skips<jacoco::reader>("jacoco/jacoco.xml");
  check_cuts_and_skips<istanbul::reader>("istanbul/coverage-final.json");
  check_cuts_and_skips<llvm_json::reader>("llvm-json/instances.json");
  check_cuts_and_skips<gcovr::reader>("gcovr/coverage.json");
  check_cuts_and_skips<coveragepy::reader>("coveragepy/coverage.json");
}

/// The readers have short cuts for text as its tool writes it, which a blank turns off.
template <class Reader>
void check_blanks(std::string_view name, char before) {
  CAPTURE(name);
  const std::string text = sample(name);
  std::string spaced;
  for (const char c : text) spaced += c == before ? concat(' ', c) : concat(c);
  const coverage plain = must(read<Reader>(text));
  const coverage other = must(read<Reader>(spaced));
  CHECK(points(other) == points(plain));
  REQUIRE(other.files().size() == plain.files().size());
  for (std::size_t i = 0; i < plain.files().size(); ++i) {
    CHECK(std::ranges::equal(other.files()[i].regions.keys, plain.files()[i].regions.keys));
    CHECK(std::ranges::equal(other.files()[i].regions.counts, plain.files()[i].regions.counts));
  }
}

TEST_CASE("other tools' reports: blanks between the tokens change nothing") {
  check_blanks<go::reader>("go/cover.out", '\n');
  check_blanks<jacoco::reader>("jacoco/jacoco.xml", '=');
  check_blanks<istanbul::reader>("istanbul/coverage-final.json", '}');
  check_blanks<llvm_json::reader>("llvm-json/instances.json", ']');
}

TEST_CASE("llvm-json: what is written reads back with the same lines and totals") {
  for (const coverage& data : {must(read<llvm_json::reader>(sample("llvm-json/instances.json"))),
                               must(read<llvm_json::reader>(sample("llvm-json/export.json"))),
                               must(read<gcovr::reader>(sample("gcovr/coverage.json")))}) {
    std::string text;
    must(llvm_json::write(data, text));
    const coverage again = must(read<llvm_json::reader>(text));
    CHECK(lines(again) == lines(data));
    CHECK(figures(again).substr(0, figures(again).find(' ', 6)) == figures(data).substr(0, figures(data).find(' ', 6)));
    CHECK(summarize(again.files()[0]).regions == summarize(data.files()[0]).regions);
    CHECK(summarize(again.files()[0]).branches.hit == summarize(data.files()[0]).branches.hit);
  }
}

constexpr std::string_view two_tests =
    "TN:x\nSF:/top/a\"b.c\nDA:2,1\nDA:3,0\nDA:4,1\nBRDA:2,0,0,1\nBRDA:2,0,1,0\nBRDA:4,0,0,0\nend_of_record\n"
    "TN:y\nSF:a\"b.c\nDA:1,7\nDA:2,2\nend_of_record\n";

TEST_CASE("codecov: a file is listed once, by its path from the root") {
  std::string text;
  must(codecov::write(parse_tracefile(two_tests), text, {.root = "/top"}));
  CHECK(text ==
        "{\"coverage\":{\n"
        R"("a\"b.c":{"1":7,"2":"1/2","3":0,"4":true})"
        "\n}}\n");
}

TEST_CASE("coveralls: a file has its digest, an item for every line, and four numbers for each branch") {
  std::string text;
  const auto source = [](std::string_view) { return "a\nb\nc\nd\ne"; };
  must(coveralls::write(parse_tracefile(two_tests), text, {.root = "/top", .source = source}));
  // The digest is that of md5sum.
  CHECK(text ==
        "{\"source_files\":[\n"
        R"({"name":"a\"b.c","source_digest":"b2280b7f6a0b2293eac436e0c070f7f3",)"
        R"("coverage":[7,3,0,1,null],"branches":[2,0,0,1,2,0,1,0,4,0,0,0]})"
        "\n]}\n");
  check_fails(coveralls::write(parse_tracefile("SF:a\nDA:4000000000,1\nend_of_record\n"), text), error_code::limit,
              "a list of");
}

}  // namespace languages_test
