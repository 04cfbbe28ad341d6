#include <map>
#include <mutex>
#include <string>
#include <utility>

#include <covkit/core/detail/demangle.hpp>
#include <covkit/io/sources.hpp>
#include <covkit/report/detail/html_site.hpp>
#include <covkit/report/detail/short_name.hpp>
#include <covkit/save/html_files.hpp>

#include "support/report_samples.hpp"

namespace report_html_test {

using covkit::detail::concat;
using covkit::detail::contains;
using testing::check_contains;
using testing::must;
using pages = std::map<std::string, std::string>;

pages report(const covkit::comparison& data, const covkit::html::write_options& options = {}) {
  pages all;
  std::mutex mutex;
  const auto keep = [&](const std::string& path, std::string_view content) -> covkit::result<void> {
    const std::lock_guard lock(mutex);
    CHECK(all.emplace(path, content).second);
    return {};
  };
  must(covkit::html::write(data, keep, options));
  return all;
}

std::string page(const pages& all, std::string_view start) {
  return all.lower_bound(concat("index_files/", start))->second;
}

covkit::source_provider always(std::string_view text) {
  return [text](std::string_view) { return std::string(text); };
}

TEST_CASE("demangle: C++ names become readable, with or without LLVM's file prefix, and others stay") {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"_Z1fi", "f(int)"}, {"a.cc:_ZL1fv", "f()"}, {"C:\\src\\a.c;helper", "helper"}, {"f", "f"},
      {"_Zbad", "_Zbad"},  {"a::b", "a::b"},       {"-[A b:c:]", "-[A b:c:]"},        {"Class:method", "Class:method"}};
  for (const auto& each : cases) CHECK(covkit::detail::demangle(each.first) == each.second);
}

TEST_CASE("html: a template's name is what its instances share") {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"std::pair<int, int> const& ns::box<int>::put<char>(char) const &", "ns::box::put"},
      {"bool (anonymous namespace)::operator< <int>(a<int>, a<int>)", "operator<"},
      {"a<((1)>(2))>::operator()(int)", "a::operator()"},
      {"a<int>::operator unsigned int() const", "a::operator unsigned int"},
      {"f<int>(int)::{lambda(int)#1}::operator()(int) const", "f::{lambda#1}::operator()"},
      {"operators::name[abi:cxx11]() [clone .cold]", "operators::name"},
      {"f<(", "f<("}};
  for (const auto& each : cases) CHECK(covkit::detail::reports::short_name(each.first) == each.second);
}

TEST_CASE("html: instances share a row, and the different functions of one line do not") {
  std::string records = "SF:a.cc\n";
  for (const char type : std::string_view("icdflmst")) {
    records += concat("FN:1,_Z1fI", type, "EvT_\nFN:2,_ZN3Box5get_", type, "Ev\n");
    if (type != 't') records += concat("FNDA:1,_ZN3Box5get_", type, "Ev\n");
  }
  const std::string out =
      page(report(testing::parse_tracefile(records + "FNDA:5,_Z1fIiEvT_\nend_of_record\n")), "a_cc");
  for (const std::string_view part :
       {"9 functions with 16 instances, 1 never called", "<small>8 of 9</small>",
        "<summary>f <small>1 of 8 instances ran", "0 × void f&lt;char&gt;(char)", "5 × void f&lt;int&gt;(int)",
        "<td>0<td>Box::get_t()\n", "<td>1<td>Box::get_i()\n"}) {
    check_contains(out, part);
  }
}

TEST_CASE("html: a long return type does not hide a function's name, and no instance is left out") {
  const std::string type = concat(600, std::string(600, 'R'));
  std::string records = concat("SF:a.cc\nFN:1,_Z6wantedIiE", type, "v\n");
  for (int i = 1000; i < 2000; ++i) records += concat("FN:2,_Z4manyILi", i, "EEvv\n");
  const pages all = report(testing::parse_tracefile(records + "end_of_record\n"));
  for (const std::string_view part : {"<summary>wanted<", "0 × wanted&lt;int&gt;()", "many&lt;1000&gt;", "1999EEvv\n"})
    check_contains(page(all, "a_cc"), part);
  check_contains(page(all, "functions.html"), "[\"wanted\",1,");
}

TEST_CASE("html: a change shows on the source page and on a page of its own") {
  const pages all = report(testing::sample_change(), {.source = always("a\nb\nc\nd\ne\nf\ng\n8\n9\n10\n11\n12\n")});
  for (const std::string_view part :
       {"<div id=L1 class=\"miss added to-change to-miss\"><a href=#L1>1</a><b>0</b>a\n",
        "<div id=L2 class=\"miss added\">", "1 line removed", "renamed from src/old.c", "<b>18446744073709551615</b>",
        "&cross; Branch 2 (a call throws): never taken",
        "&cross; MC/DC condition 1 of 1, &ldquo;x&rdquo;: not shown to decide the outcome when false\">1/2 MC/DC 1/2",
        "f <span class=\"tag lost\">lost", "&cross; Branch 1: never taken (lost)"}) {
    check_contains(page(all, "a_c"), part);
  }
  const std::string changes = page(all, "changes.html");
  for (const std::string_view part : {"1 of 3 changed lines ran", "#L10>", "<td>Lost coverage<td>1<td>1<td>1"})
    check_contains(changes, part);
  for (const std::string_view part : {"#L11>", "b_c-"}) CHECK_FALSE(contains(changes, part));
}

TEST_CASE("html: a patch that matches nothing is a warning, and one that renames and deletes is not") {
  const auto changes = [](std::vector<covkit::file_patch> files) {
    const covkit::coverage data = testing::parse_tracefile("SF:new.c\nDA:1,1\nend_of_record\n");
    return page(report(must(covkit::compare(data, {.patch = covkit::patch{std::move(files)}}))), "changes.html");
  };
  check_contains(changes({}), "the patch changes no file");
  check_contains(changes({{"a.txt", "a.txt", {{1, 1, 1, 1}}}}), "no file of the patch is in the coverage");
  const std::string moved = changes({{"old.c", "new.c"}, {"gone.c", ""}});
  check_contains(moved, "2 changed files: 1 renamed, 1 deleted");
  CHECK_FALSE(contains(moved, "warning"));
}

TEST_CASE("html: GCC's branches are described as far as its data goes") {
  using enum covkit::branch_kind;
  covkit::file_builder file;
  file.start({.path = "a.cc"});
  std::uint32_t id = 0;
  for (const auto kind : {fallthrough, exception, fallthrough, plain}) {
    file.add(covkit::branch{1, 0, id++, kind}, kind == fallthrough ? 2 : 0);
  }
  covkit::merger sum;
  must(sum.put(*must(file.finish())));
  check_contains(page(report(sum.take()), "a_cc"),
                 "unnamed\" title=\"&check; Branch 1 (a call returns): taken 2 times\n"
                 "&cross; Branch 2 (a call throws): never taken\n"
                 "&check; Branch 3 (falls through): taken 2 times\n&cross; Branch 4 (jumps): never taken\">2/4");
}

TEST_CASE("html: columns count a byte-order mark, may span lines, and may lie outside the text") {
  covkit::file_builder file;
  file.start({.path = "a.c"});
  for (const std::uint32_t line : {1U, 2U}) file.add_line(line, 1);
  const auto sense = covkit::branch_sense::when_true;
  file.add(covkit::branch{.line = 1, .columns = {8, 6, 1}, .sense = sense}, 0);
  file.add(covkit::branch{.line = 2, .columns = {90, 99, 0}, .sense = sense}, 0);
  file.add(covkit::branch{.line = 2, .block = 1, .columns = {90, 99, 0}, .sense = sense}, 0);
  file.add(covkit::code_region{1, 8, 1, 9}, 0);
  file.add(covkit::code_region{2, 90, 2, 99}, 0);
  covkit::merger sum;
  must(sum.put(*must(file.finish())));
  const std::string out = page(report(sum.take(), {.source = always("\xEF\xBB\xBFif (a >\r\n    b) f();")}), "a_c");
  for (const std::string_view part :
       {"&ldquo;a &gt; b&rdquo;: never true", "if (<mark>a</mark> &gt;\n", "Condition 2 at column 90"})
    check_contains(out, part);
}

TEST_CASE("html: blocks and chunks say how many rows they have unless they are full") {
  const auto rows = [](std::size_t count) {
    const std::string text(count, '\n');
    return page(report(testing::parse_tracefile("SF:a.c\nDA:1,1\nend_of_record\n"), {.source = always(text)}), "a_c");
  };
  CHECK_FALSE(contains(rows(2000), "--rows"));
  for (const std::string_view part :
       {"<row-block><div class=chunk><div id=L1 ", "<row-block style=--rows:57><div class=chunk><div id=L1001>",
        "<div class=chunk style=--rows:7><div id=L1051>"})
    check_contains(rows(1057), part);
}

TEST_CASE("html: pages have the same names in another checkout") {
  const auto names = [](const std::string& root, const std::string& path) {
    std::string all;
    for (const auto& each : report({testing::files_named({path}), root})) all += each.first + ' ';
    return all;
  };
  CHECK(names("/one", "/one/src/a.c") == names("C:\\two", "C:\\two\\src\\a.c"));
  CHECK(names("/one", "/one/src/a.c") != names("/one", "/one/lib/a.c"));
}

TEST_CASE("html: a missing or short source gives the counts and a note, however large a line number is") {
  const auto data = testing::parse_tracefile("SF:a.c\nDA:4294967295,7\nend_of_record\nSF:b.c\nDA:1,1\nend_of_record\n");
  testing::warning_list heard;
  const pages all =
      report(data, {.source = [](std::string_view) { return std::nullopt; }, .on_warning = heard.handler()});
  check_contains(page(all, "a_c"), "The source was not found at a.c");
  check_contains(page(all, "a_c"), ">4294967295</a><b>7</b>");
  check_contains(heard.of("missing-source"), "a.c: source not found");
  CHECK(heard.all()[0].count == 2);
  check_contains(page(report(data, {.source = always("x\n")}), "a_c"), "past the end of this source");
  check_contains(page(report(testing::files_named({"a.c"}, "f", {.executed_only = true})), "a_c"), "has no rate");
}

TEST_CASE("html: any path gets a page of its own inside the folder, and any text stays text") {
  const std::string hostile(testing::hostile_text);
  const auto data = testing::files_named(
      {hostile, "../../x.c", "..", "C:\\dir\\x.c", "/x.c", "X.c", "con", std::string(999, 'a')}, hostile);
  covkit::html::write_options options{.title = hostile,
                                      .source = always(hostile),
                                      .threads = 1,
                                      .gates = {{.component = hostile}},
                                      .failures = {{.message = hostile}},
                                      .warnings = {{.message = hostile}}};
  const pages all = report(data, options);
  CHECK(all.size() == 8 + 4);
  for (const auto& each : all) {
    std::string_view name = each.first;
    CHECK((name == "index.html" || covkit::detail::consume(name, "index_files/")));
    CHECK(name.size() < 100);
    CHECK(name.find_first_of("/\\:<\"") == std::string_view::npos);
    CHECK_FALSE(contains(each.second, "<img"));
    CHECK(covkit::detail::valid_utf8(each.second) == each.second);
  }
  check_contains(page(all, "con"), ">device</span>");
  options.threads = 4;
  CHECK(report(data, options) == all);
}

TEST_CASE("html: if a page is refused, there is no index") {
  const auto refuse = [](const std::string& path, std::string_view) -> covkit::result<void> {
    CHECK(path != "index.html");
    if (path.ends_with(".html")) return covkit::error{covkit::error_code::io, "full"};
    return {};
  };
  testing::check_fails(covkit::html::write(testing::sample_change(), refuse), covkit::error_code::io, "full");
  testing::check_fails(covkit::html::write({}, refuse, {.index = "../x.html"}), covkit::error_code::argument,
                       "a file name");
}

TEST_CASE("html: writing a folder replaces covkit's own report, and no file of anyone else's") {
  const testing::scratch_folder folder;
  folder.write("a.c", "int from_the_disk;\n");
  const std::string notes = folder.write("out/index_files/notes.html", "mine");
  const covkit::comparison data(testing::files_named({"a.c", "out"}), folder.path());
  for (int time = 0; time < 2; ++time) must(covkit::html::write_folder(data, folder / "out"));
  CHECK(testing::read_file(notes) == "mine");
  check_contains(
      testing::read_file(folder / concat("out/index_files/", covkit::detail::reports::page_stem("a.c"), ".html")),
      "from_the_disk");
  const std::string index = folder.write("site/index.html", "mine");
  testing::check_fails(covkit::html::write_folder(data, folder / "site"), covkit::error_code::io,
                       "will not replace it");
  CHECK(testing::read_file(index) == "mine");
}

}  // namespace report_html_test
