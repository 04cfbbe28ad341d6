#include <string>
#include <vector>

#include <covkit/algorithm/filter.hpp>
#include <covkit/codec/inflate.hpp>
#include <covkit/format/gcov/json_reader.hpp>
#include <covkit/format/gcov/text_reader.hpp>
#include <covkit/format/gcov/text_writer.hpp>

#include "support/gcov_files.hpp"

namespace gcov_text_test {

using namespace covkit;
using namespace testing;

/// The matching files of tests/data/gcov, one after another as from gcov --stdout.
std::string joined(const std::string& pattern) {
  std::string text;
  for (const std::string& path : data_files("gcov/" + pattern)) {
    text += path.ends_with(".gz") ? must(detail::gunzip(read_file(path), {})) : read_file(path);
  }
  return text;
}

result<coverage> from_text(const std::string& text, const warning_handler& on_warning = {}) {
  return collect(gcov::text_reader(text, {"a.gcov", on_warning}));
}

result<coverage> from_json(const std::string& text, const warning_handler& on_warning = {}) {
  return collect(gcov::json_reader(text, {"a.json", on_warning}));
}

std::string json_with(std::string_view file) { return detail::concat(R"({"gcc_version":"9","files":[)", file, "]}"); }

std::string to_text(const coverage& data, const gcov::write_options& options = {}) {
  std::string text;
  must(copy(data.read(), gcov::text_writer(text, options)));
  return text;
}

const std::string header = "        -:    0:Source:a.c\n";

TEST_CASE("gcov JSON: both versions give gcov's counts, whatever the order of their keys") {
  for (const std::string folder : {"gcc-9", "gcc-14-conditions"}) {
    const std::string json = "\xEF\xBB\xBF" + joined(folder + "/*.json.gz") + "\r\n";
    const coverage got = must(from_json(json));
    check_same_points(got, gcov_expected(folder));
    CHECK(got.files()[0].path == "/project/gcov/src/flow.c");
    check_same_points(must(collect(gcov::json_reader(json) | extract({"*.h"}))),
                      must(collect(got.read() | extract({"*.h"}))));
  }
}

TEST_CASE("gcov JSON: counts keep 64 bits, and negative ones become 0") {
  warning_list warnings;
  const std::string json = R"({"format_version":"3","gcc_version":"20","files":[{"lines":[
      {"count":9007199254740993,"line_number":1},{"count":-4,"line_number":2}],"file":"x/../a.c"}]})";
  CHECK(gcov_listing(must(from_json(json, warnings.handler()))) == "a.c:1=9007199254740993, a.c:2=0");
  check_contains(warnings.of("negative-count"), "a.json");
  check_contains(warnings.of("newer-version"), "\"3\"");
}

TEST_CASE("gcov JSON: a file that is cut anywhere is truncated, and other JSON is refused") {
  const std::string json = joined("gcc-14-conditions/*/mixed.json");
  for (std::size_t size = 0; size < json.size(); size += 7) {
    check_fails(from_json(json.substr(0, size)), error_code::truncated, "a.json");
  }
  const char* const cases[][2] = {{R"({"lines":[]})", "with \"file\""},
                                  {R"({"file":"a","lines":[{"count":1}]})", "\"line_number\""},
                                  {R"({"file":"a","lines":[{"count":1.5}]})", "expected an integer"},
                                  {R"({"file":"a","functions":[{"name":"f"}]})", "\"execution_count\""},
                                  {R"({"file":"a","lines":[{"conditions":[{"count":130}]}]})", "64 conditions"}};
  for (const auto& each : cases) check_fails(from_json(json_with(each[0])), error_code::malformed, each[1]);
  check_fails(from_json(R"({"files":{},"meta":1})"), error_code::malformed, "the JSON of gcov");
}

TEST_CASE("gcov text: annotated source gives gcov's counts, with templates counted once") {
  check_same_points(must(from_text(joined("clang-14/*.gcov"))), gcov_expected("clang-14"));
  check_same_points(must(from_text(joined("gcc-7/*/all-blocks.gcov"))),
                    gcov_expected("gcc-7", "expected-all-blocks.info"));
  const std::string text = joined("gcc-14-conditions/*.gcov");
  const coverage json = must(from_json(joined("gcc-14-conditions/*.json.gz")));
  check_same_points(must(from_text(text)), json, "LBC");
  check_same_points(must(collect(gcov::text_reader(text) | extract({"*.c"}))),
                    must(collect(json.read() | extract({"*.c"}))), "LFB");
}

TEST_CASE("gcov text: the intermediate form gives lines, functions, and whether a branch was taken") {
  for (const std::string folder : {"gcc-7", "gcc-8-O2"}) {
    check_same_points(must(from_text(joined(folder + "/*/intermediate.gcov"))), gcov_expected(folder), "LF");
  }
  CHECK(gcov_listing(must(from_text("version:8\nfile:a.c\nfunction:1,3,2,f(int, int)\nlcount:1,2,0\nbranch:1,taken\n"
                                    "branch:1,notexec\nlcount:1,1,0\nbranch:1,nottaken")),
                     "LFEB") == "a.c:1 b0=1, a.c:1 b1=-, a.c:1-3 f(int, int)=2, a.c:1=3");
}

TEST_CASE("gcov text: a byte-order mark, CR LF and blank rows change nothing") {
  const std::string text = joined("gcc-14-conditions/*/objects.gcov");
  std::string saved = "\xEF\xBB\xBF\r\n";
  for (const char c : text) saved += c == '\n' ? std::string(" \r\n") : std::string(1, c);
  check_same_points(must(from_text(saved + "\r\n")), must(from_text(text)), "LFBKC");
}

TEST_CASE("gcov text: rounded counts, percentages and missing sources are warnings") {
  warning_list warnings;
  const std::string text = header +
                           "function int f(a called b) called 2 returned 1%\n 1.2k*: 1:x\nbranch  0 taken 40%\n" +
                           "branch  1 taken 0% (throw)\npaths covered 1 of 2\n -3: 2:y\n-:0:Source:b.c\n-:0:Runs:1\n";
  CHECK(gcov_listing(must(from_text(text, warnings.handler())), "LFBK") ==
        "a.c:1 b0=1, a.c:1 e1=0, a.c:1 int f(a called b)=2, a.c:1=1200, a.c:2=0");
  check_contains(warnings.of("inexact-count"), "with -c");
  check_contains(warnings.of("negative-count"), "a.gcov:1");
  check_contains(warnings.of("no-rows"), "b.c");
  CHECK(gcov_listing(must(collect(gcov::text_reader(text, {}, {"/top", true}))), "B") == "/top/a.c:1 b0=1");
}

TEST_CASE("gcov text: a row that makes no sense is an error with its line") {
  for (const char* row : {"hello", "12x: 2:a", "1: x:a", "branch 0 lost", "function f", "function f called x",
                          "condition outcomes covered 1/200", "condition 0 not covered (true)"}) {
    check_fails(from_text(header + "1: 1:a\n" + row + "\n"), error_code::malformed, "a.gcov:3: expected a row");
  }
  for (const char* row : {"lcount:x,1", "lcount:1", "branch:1,often", "function:1,2", "other:1,2"}) {
    check_fails(from_text(detail::concat("file:a.c\n", row, "\n")), error_code::malformed, "a.gcov:2");
  }
  check_fails(from_text("file:a.c\rlcount:1,1\r"), error_code::malformed, "carriage return");
  check_fails(from_text("1: 1:a\n"), error_code::malformed, "Source:main.c");
  check_fails(from_text(header + "    12:   3"), error_code::truncated, "a.gcov:2: truncated");
}

TEST_CASE("gcov text: what is written is gcov's own text, and reads back") {
  const auto source = [](std::string_view path) {
    return read_data(detail::concat("gcov/src/", detail::base_name(path)));
  };
  const gcov::write_options sources{source};
  const std::string real = joined("gcc-14-conditions/*/flow.gcov");
  const std::string ours = to_text(must(from_text(real)), sources);
  const std::size_t start = real.find("        5:   14:");
  check_contains(ours, real.substr(start, real.find("function with_switch") - start));
  check_contains(ours, "        -:   13:\nfunction with_goto called 5 returned ");

  const coverage all = gcov_expected("gcc-12");
  check_same_points(must(from_text(to_text(all, sources))), all);
  check_same_points(must(from_text(to_text(all))), all);
}

TEST_CASE("gcov text: the writer skips to a distant line, and keeps names on one row") {
  file_builder file;
  file.start({.path = "a\n.c"});
  file.add_line(0, 1);
  file.add_line(4000000000, 1234567890);
  file.add(condition{7, 2, 1, false}, 0);
  file.add(branch{7, 3, 9, branch_kind::exception, false}, 0);
  std::string text;
  gcov::text_writer out(text);
  must(out.put(*must(file.finish())));
  must(out.finish());
  CHECK(text ==
        "        -:    0:Source:a\\x0a.c\n        -:    7:/*EOF*/\nbranch  0 never executed (throw)\n"
        "condition outcomes covered 0/2\ncondition  0 not covered (true false)\n1234567890:4000000000:/*EOF*/\n");
}

}  // namespace gcov_text_test
