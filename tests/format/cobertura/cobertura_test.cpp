#include <covkit/algorithm/filter.hpp>
#include <covkit/algorithm/summary.hpp>
#include <covkit/format/cobertura/reader.hpp>
#include <covkit/format/cobertura/writer.hpp>

#include "support/coverage.hpp"

namespace cobertura_test {

using namespace testing;
using covkit::error_code;
using covkit::cobertura::reader;

covkit::result<covkit::coverage> read(std::string_view text, const covkit::warning_handler& on_warning = {},
                                      const reader::file_test& exists = {}) {
  return covkit::collect(reader(text, {"c.xml", on_warning, {.declared_items = 100}}, exists));
}

std::string with_lines(const std::string& lines) {
  return "<coverage><class filename='a.c'><lines>\n" + lines + "</lines></class></coverage>";
}

void check_reads_as(std::string_view xml, const std::string& tracefile) {
  CHECK(points(must(read(xml))) == points(parse_tracefile(tracefile + "end_of_record\n")));
}

std::string written(std::string_view tracefile, const covkit::cobertura::write_options& options = {}) {
  std::string xml;
  must(covkit::cobertura::write(parse_tracefile(tracefile), xml, options));
  return xml;
}

TEST_CASE("cobertura: the totals are those that each producer wrote in its root") {
  for (const char* name : {"coverage.py-7.16.xml", "gcovr-8.3.xml", "two-sources.xml"}) {
    const std::string text = read_data(std::string("cobertura/") + name);
    const covkit::totals sum = covkit::summarize(must(read(text)));
    check_contains(text, covkit::detail::concat("lines-valid=\"", sum.lines.found, '"'));
    check_contains(text, covkit::detail::concat("lines-covered=\"", sum.lines.hit, '"'));
    check_contains(text, covkit::detail::concat("branches-valid=\"", sum.branches.found, '"'));
    check_contains(text, covkit::detail::concat("branches-covered=\"", sum.branches.hit, '"'));
  }
}

TEST_CASE("cobertura: the classes of one file add up, and the lines of methods do not count again") {
  check_reads_as(read_data("cobertura/java.xml"),
                 "SF:/p/src/main/java/shop/Cart.java\nFN:3,shop.Cart.<init>()V\nFNDA:2,shop.Cart.<init>()V\n"
                 "FN:4,shop.Cart$1.<init>()V\nFNDA:5,shop.Cart$1.<init>()V\nFN:6,shop.Cart$1.run()V\n"
                 "BRDA:4,0,0,1\nBRDA:4,0,1,0\nBRDA:4,1,0,1\nBRDA:4,1,1,1\nDA:3,2\nDA:4,7\nDA:6,0\n");
}

TEST_CASE("cobertura: the lines of methods serve if the class has none, and namesakes stay apart") {
  check_reads_as(
      "<coverage><class name='a_go' filename='a.go'><method name='init'><line number='3' hits='4'/>"
      "<line number='2' hits='0'/></method><method name='init'><line number='7' hits='0'/></method>"
      "<method name='abstract'/></class><class filename='empty.go'/></coverage>",
      "SF:a.go\nFN:2,init\nFNDA:1,init\nFN:7,init@7\nDA:2,0\nDA:3,4\nDA:7,0\n");
}

TEST_CASE("cobertura: branches come from the fraction, never from the percentage") {
  check_reads_as(with_lines("<line number='1' hits='3.0' branch='True' condition-coverage='66% (2/3)'/>"
                            "<line number='2' hits='0' branch='true' condition-coverage='0% (0/1)'/>"
                            "<line number='3' hits='1' branch='true' condition-coverage='100%'/>"
                            "<line number='4' hits='1' branch='false' condition-coverage='0% (0/2)'/>"),
                 "SF:a.c\nBRDA:1,0,0,1\nBRDA:1,0,1,1\nBRDA:1,0,2,0\nBRDA:2,0,0,-\nDA:1,3\nDA:2,0\nDA:3,1\nDA:4,1\n");
}

TEST_CASE("cobertura: a file name is joined to its source folder") {
  const std::string cases[][3] = {{"/p/", "./a.c", "/p/a.c"},
                                  {"", "a.c", "a.c"},
                                  {".", "a.c", "a.c"},
                                  {"/p", "/q/a.c", "/q/a.c"},
                                  {"C:", "p\\a.c", "C:\\p\\a.c"},
                                  {"C:\\p\\", "a.c", "C:\\p\\a.c"},
                                  {"<![CDATA[/a&b]]>", "c&amp;d.c", "/a&b/c&d.c"}};
  for (const auto& each : cases) {
    check_reads_as("<coverage><class filename='" + each[1] + "'><line number='1' hits='1'/></class><sources><source>" +
                       each[0] + "</source></sources></coverage>",
                   "SF:" + each[2] + "\nDA:1,1\n");
  }
}

TEST_CASE("cobertura: among several source folders the one that holds the file wins, and a doubt is told") {
  const std::string text = read_data("cobertura/two-sources.xml");
  warning_list warnings;
  const auto paths = [&](const reader::file_test& exists) {
    const covkit::coverage data = must(read(text, warnings.handler(), exists));
    return covkit::detail::concat(data.files()[0].path, ' ', data.files()[1].path);
  };
  CHECK(paths([](std::string_view path) { return path.ends_with("one/signs.py") || path.ends_with("two/r&d.py"); }) ==
        "/tmp/sample/one/signs.py /tmp/sample/two/r&d.py");
  CHECK(warnings.all().empty());
  CHECK(paths({}) == "/tmp/sample/one/r&d.py /tmp/sample/one/signs.py");
  check_contains(warnings.of("ambiguous-source"), "r&d.py is in none of the 2 <source> folders");
  paths([](std::string_view) { return true; });
  check_contains(warnings.of("ambiguous-source"), "r&d.py is in 2 of the 2");
}

TEST_CASE("cobertura: a negative count is 0 and a huge one saturates, each with a warning") {
  warning_list warnings;
  const covkit::coverage data = must(read(
      with_lines("<line number='1' hits='-4'/><line number='2' hits='99999999999999999999'/>"), warnings.handler()));
  check_contains(points(data), "DA:1,0\nDA:2,18446744073709551615\n");
  check_contains(warnings.of("negative-count"), "c.xml:2:");
  check_contains(warnings.of("saturated"), "c.xml:2:");
}

TEST_CASE("cobertura: what cannot be understood is an error with its line") {
  for (const char* line : {"<line hits='1'/>", "<line number='4294967296' hits='1'/>", "<line number='1'/>",
                           "<line number='1' hits='1.5'/>", "<line number='1' hits='1' condition-coverage='(3/2)'/>"}) {
    check_fails(read(with_lines(line)), error_code::malformed, "c.xml:2: expected");
  }
  check_fails(read("<coverage><class/></coverage>"), error_code::malformed, "filename");
  check_fails(read("<report/>"), error_code::unsupported, "root element \"report\"");
  check_fails(read("<coverage><project/></coverage>"), error_code::unsupported, "Clover");
  check_fails(read(with_lines("<line number='1' hits='1' condition-coverage='(0/4000000000)'/>")), error_code::limit,
              "declared_items");
}

TEST_CASE("cobertura: a cut report is truncated, and stays so") {
  const std::string text = read_data("cobertura/java.xml");
  for (std::size_t size = 0; size < text.rfind('>'); size += 37) {
    check_fails(read(text.substr(0, size)), error_code::truncated, "truncated");
  }
  reader classes("<coverage><class filename='a.c'>");
  for (int i = 0; i < 2; ++i) check_fails(classes.next(), error_code::truncated, "truncated");
}

TEST_CASE("cobertura: a file that nobody wants is not parsed") {
  const std::string text = with_lines("<line number='x'/>");
  CHECK(must(covkit::collect(reader(text) | covkit::remove({"a.c"}))).empty());
}

TEST_CASE("cobertura: lines, functions and the number of branches survive writing and reading") {
  for (const std::string& path : data_files("lcov/producers/*.info")) {
    const std::string tracefile = read_file(path);
    const covkit::coverage before = covkit::forget_test_names(parse_tracefile(tracefile));
    const std::string xml = written(tracefile);
    const covkit::coverage after = must(covkit::collect(reader(xml)));
    INFO(path);
    CHECK(covkit::summarize(before).lines == covkit::summarize(after).lines);
    CHECK(covkit::summarize(before).functions == covkit::summarize(after).functions);
    CHECK(covkit::summarize(before).branches == covkit::summarize(after).branches);
    CHECK(std::ranges::equal(before.files()[0].lines.counts, after.files()[0].lines.counts));
  }
}

TEST_CASE("cobertura: the writer sums test names, and names files from the root") {
  const std::string xml = written(
      "TN:x\nSF:/p/src/io/a&b.c\nBRDA:1,0,0,1\nBRDA:1,0,1,0\nBRDA:1,0,2,0\nDA:1,1\nDA:2,0\nend_of_record\n"
      "TN:y\nSF:/p/src/io/a&b.c\nBRDA:1,0,1,7\nDA:1,2\nend_of_record\nSF:/p2/c.c\nDA:1,5000000000\nend_of_record\n",
      {.root = "/p/", .timestamp = 9});
  for (const char* part :
       {R"(line-rate="0.6666" branch-rate="0.6666")", R"(lines-covered="2" lines-valid="3")", R"(timestamp="9")",
        "<source>/p</source>", R"(<package name="src.io")", R"(filename="src/io/a&amp;b.c" line-rate="0.5000")",
        R"x(number="1" hits="3" branch="true" condition-coverage="66% (2/3)"/>)x", R"(filename="/p2/c.c")",
        R"(hits="5000000000")"}) {
    check_contains(xml, part);
  }
}

TEST_CASE("cobertura: a method has the rates and the lines of its own range") {
  for (const std::string end : {"4,", ""}) {
    const std::string xml =
        written(covkit::detail::concat("SF:a.c\nFN:1,", end, "f\nFN:1,", end) +
                "unused\nFN:9,g\nFNDA:3,f\nFNDA:1,g\nBRDA:2,0,0,0\n"
                "BRDA:2,0,1,1\nDA:1,3\nDA:2,1\nDA:3,0\nDA:4,0\nDA:9,1\nDA:10,1\nDA:11,0\nend_of_record\n");
    check_contains(xml, R"("f" signature="" line-rate="0.5000" branch-rate="0.5000")");
    check_contains(xml, R"("unused" signature="" line-rate="0.0000" branch-rate="0.0000")");
    check_contains(xml, R"("g" signature="" line-rate="0.6666" branch-rate="1")");
    check_contains(xml, R"x((1/2)"/><line number="3" hits="0"/><line number="4" hits="0"/></lines></method>)x");
  }
}

TEST_CASE("cobertura: a small report cannot declare millions of branches, unless the limit is raised") {
  const std::string text = with_lines("<line number='1' hits='1' condition-coverage='(0/70000)'/>");
  check_fails(covkit::collect(reader(text)), error_code::limit, "declared_items (16777216), which allows");
  must(reader(text, {.limits = {.declared_items = 1 << 25}}).next());
}

TEST_CASE("cobertura: a long name cannot be repeated without limit") {
  const std::string name(4000, 'n');
  std::string methods;
  std::string classes;
  for (int i = 0; i < 10; ++i) {
    methods += "<method name='m'/>";
    classes += covkit::detail::concat("<class filename='", i, ".c'/>");
  }
  check_fails(read("<coverage><class filename='a.c' name='" + name + "'>" + methods + "</class></coverage>"),
              error_code::limit, "class names");
  check_fails(read("<coverage><sources><source>/" + name + "</source></sources>" + classes + "</coverage>"),
              error_code::limit, "possible paths");
}

TEST_CASE("cobertura: the writer tells what it cannot hold, and leaves it out of the totals") {
  warning_list warnings;
  const std::string xml =
      written("SF:a.c\nBRDA:1,0,0,1\nMCDC:2,1,t,1,0,a\nDA:2,1\nend_of_record\n", {.on_warning = warnings.handler()});
  check_contains(xml, R"(branches-valid="0")");
  check_contains(warnings.of("dropped"), "a.c: Cobertura XML cannot hold MC/DC");
  check_contains(warnings.of("dropped"), "a branch on a line that has no count");
}

}  // namespace cobertura_test
