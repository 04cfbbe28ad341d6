#include <map>
#include <mutex>
#include <string>
#include <utility>

#include <covkit/io/sources.hpp>
#include <covkit/report/detail/html_functions.hpp>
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
  std::string records = "SF:a.cc\nFN:2,_Z1gv\nFN:2,_Z1hv\nFN:3," + std::string(199, 'x') + "\xC3\xA9\n";
  for (const char type : std::string_view("icdflmst")) records += concat("FN:1,_Z1fI", type, "EvT_\n");
  const std::string out =
      page(report(testing::parse_tracefile(records + "FNDA:5,_Z1fIiEvT_\nend_of_record\n")), "a_cc");
  for (const std::string_view part :
       {"4 functions with 11 instances, 3 never called", "<summary>f <small>1 of 8 instances ran",
        "<b>0</b> void f&lt;char&gt;(char)", "and 5 more", "<td>g()\n", "<td>h()\n", "x&hellip;"}) {
    check_contains(out, part);
  }
}

TEST_CASE("html: a change shows on the source page and on a page of its own") {
  const pages all = report(testing::sample_change(), {.source = always("a\nb\nc\nd\ne\nf\ng\n8\n9\n10\n11\n12\n")});
  for (const std::string_view part :
       {"<tr id=L1 class=\"miss added\"><th>1<td>0<td><td>a</tr>", "1 line removed", "Renamed from src/old.c",
        "<tr id=L4 class=\"part added\"><th>4<td>18446744073709551615", "Branch 2 (exception): not taken\">1/2",
        "Condition x false: not shown to matter\">MC/DC 1/2", "f <span class=\"tag lost\">lost",
        "Branch 1: not taken (lost)"}) {
    check_contains(page(all, "a_c"), part);
  }
  const std::string changes = page(all, "changes.html");
  for (const std::string_view part : {"1 of 3 changed lines ran", "#L10\"", "<td>Lost coverage<td>1<td>1<td>1"})
    check_contains(changes, part);
  for (const std::string_view part : {"#L11\"", "b_c-"}) CHECK_FALSE(contains(changes, part));
  check_contains(page(report(must(covkit::compare({}, {.patch = covkit::patch{}}))), "changes.html"),
                 "No measured file was changed");
}

TEST_CASE("html: a missing or short source gives the counts and a note, however large a line number is") {
  const auto data = testing::parse_tracefile("SF:a.c\nDA:4294967295,7\nend_of_record\nSF:b.c\nDA:1,1\nend_of_record\n");
  testing::warning_list heard;
  const pages all =
      report(data, {.source = [](std::string_view) { return std::nullopt; }, .on_warning = heard.handler()});
  check_contains(page(all, "a_c"), "The source was not found at a.c");
  check_contains(page(all, "a_c"), "<th>4294967295<td>7");
  check_contains(heard.of("missing-source"), "a.c: source not found");
  CHECK(heard.all()[0].count == 2);
  check_contains(page(report(data, {.source = always("x\n")}), "a_c"), "past the end of this source");
  check_contains(page(report(testing::files_named({"a.c"}, "f", {.executed_only = true})), "a_c"), "has no rate");
}

TEST_CASE("html: any path gets a page of its own inside the folder, and any text stays text") {
  const std::string hostile(testing::hostile_text);
  const auto data = testing::files_named(
      {hostile, "../../x.c", "..", "C:\\dir\\x.c", "/x.c", "X.c", "con", std::string(999, 'a')}, hostile);
  const pages all = report(data, {.title = hostile, .source = always(hostile), .threads = 1});
  CHECK(all.size() == 8 + 3);
  for (const auto& each : all) {
    std::string_view name = each.first;
    CHECK((name == "index.html" || covkit::detail::consume(name, "index_files/")));
    CHECK(name.size() < 100);
    CHECK(name.find_first_of("/\\:<\"") == std::string_view::npos);
    CHECK_FALSE(contains(each.second, "<img"));
    CHECK(covkit::detail::valid_utf8(each.second) == each.second);
  }
  check_contains(page(all, "con"), "<span class=tag>device</span>");
  CHECK(report(data, {.title = hostile, .source = always(hostile), .threads = 4}) == all);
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
      testing::read_file(folder / ("out/index_files/" + covkit::detail::reports::page_name(data.files()[0]))),
      "from_the_disk");
  const std::string index = folder.write("site/index.html", "mine");
  testing::check_fails(covkit::html::write_folder(data, folder / "site"), covkit::error_code::io,
                       "will not replace it");
  CHECK(testing::read_file(index) == "mine");
}

}  // namespace report_html_test
