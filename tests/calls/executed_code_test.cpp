#include <string>

#include <covkit/calls/baseline.hpp>
#include <covkit/calls/executed_code.hpp>
#include <covkit/format/lcov/reader.hpp>

#include "support/call_profiles.hpp"

namespace executed_code_test {

using covkit::coverage;
using covkit::detail::concat;
using testing::must;

coverage executed(const covkit::call_graph& graph, covkit::executed_code_options options = {}) {
  return must(covkit::collect(covkit::executed_code(graph, options)));
}
coverage sample(const std::string& name) { return executed(testing::sample_calls(name)); }

coverage tracefile(const std::string& name) {
  const std::string text = testing::read_data("callgrind/baseline/" + name + ".info");
  return must(covkit::collect(covkit::lcov::reader(text)));
}

// What ran, as "4=11 " for a line and "odd@4=11 " for a function.
std::string lines(const coverage& all, std::string_view path, bool counts = true) {
  std::string text;
  for (const covkit::file_view& file : all.find(path)) {
    for (std::size_t i = 0; i < file.lines.size(); ++i) {
      if (file.lines.counts[i] != 0)
        text += concat(file.lines.keys[i], counts ? concat('=', file.lines.counts[i]) : "", ' ');
    }
  }
  return text;
}

std::string functions(const coverage& all, std::string_view path) {
  std::string text;
  for (const covkit::file_view& file : all.find(path)) {
    for (std::size_t i = 0; i < file.functions.size(); ++i) {
      const covkit::function& key = file.functions.keys[i];
      if (file.functions.counts[i] != 0)
        text += concat(key.name, '@', key.start_line, '=', file.functions.counts[i], ' ');
    }
  }
  return text;
}

constexpr std::string_view syntax_c = "/project/callgrind/src/syntax.c";
constexpr std::string_view syntax_h = "/project/callgrind/src/syntax.h";
constexpr std::string_view shapes = "/project/callgrind/src/shapes.cpp";

TEST_CASE("executed code: fitted to a baseline, the lines and calls that ran are gcov's") {
  const coverage gcov = tracefile("syntax.gcov");
  for (const char* name : {"syntax", "parts"}) {
    testing::warning_list warnings;
    const coverage fitted = must(covkit::fit_to_baseline(sample(name), gcov, warnings.handler()));
    CHECK(lines(fitted, syntax_c, false) == lines(gcov, syntax_c, false));
    CHECK(lines(fitted, syntax_h, false) == lines(gcov, syntax_h, false));
    CHECK(functions(fitted, syntax_c) == functions(gcov, syntax_c));
    testing::check_contains(warnings.of("line-not-in-baseline"), "syntax.c:16");
    CHECK(fitted.find("stdlib/stdlib/atoi.c").front().executed_only);
  }
}

TEST_CASE("executed code: only a profile with addresses counts a line's runs") {
  CHECK(lines(sample("syntax"), syntax_h) == lines(tracefile("syntax.gcov"), syntax_h));
  CHECK(lines(sample("parts"), syntax_h) == "2=1 3=1 4=1 ");
  // One instruction in two contexts, the same address in another object, and lines that are none.
  const auto graph =
      must(testing::read_calls("positions: instr line\nevents: Ir\nfl=d/../a.c\nfn=f\n8 1 3\n9 1 4\n9 0 1\n9 2 0\n9 "
                               "4294967297 9\nfl=./a.c\nfn=f'2\n8 1 2\nob=lib\nfn=g\n8 1 4\n"));
  CHECK(lines(executed(graph), "a.c") == "1=5 ");
}

TEST_CASE("executed code: Valgrind's suffixes fold, unless asked not to, and Rust's lifetimes stay") {
  const std::string_view path = "/project/callgrind/src/recursion.c";
  testing::check_contains(functions(sample("recursion"), path), "=177 ");
  CHECK(functions(sample("producers/contexts"), path) == functions(sample("recursion"), path));
  testing::check_contains(functions(executed(testing::sample_calls("recursion"), {.keep_suffixes = true}), path),
                          "fib'2@");
  for (const char* name : {"<&'a T as X<'b, 'c>>::f", "f'", "'f", "g() const &"}) {
    CHECK(covkit::detail::calls::without_suffixes(name) == name);
  }
  CHECK(covkit::detail::calls::without_suffixes("g() const &'2'main") == "g() const &");
}

TEST_CASE("executed code: other producers give their functions and call sites, and no built-in file") {
  const coverage php = sample("producers/xdebug");
  CHECK(php.files().size() == 1);
  CHECK(functions(php, php.files()[0].path) == "{main}@1=1 fib@2=10 shout@5=2 ");
  CHECK(lines(php, php.files()[0].path, false) == "1 2 3 5 6 8 ");
  CHECK(functions(sample("producers/pyprof2calltree"), "fib.py") == "<module>@1=1 fib@1=177 main@5=1 ");
  CHECK(lines(sample("producers/pprof"), "spin.go", false) == "12 18 21 25 26 ");
}

TEST_CASE("baseline: C++ functions get the baseline's names and counts, from a mangled profile or a demangled one") {
  for (const char* name : {"shapes.gcov", "shapes.llvm"}) {
    const coverage real = tracefile(name);
    for (const char* profile : {"baseline/shapes", "baseline/shapes-mangled"}) {
      CHECK(functions(must(covkit::fit_to_baseline(sample(profile), real)), shapes) == functions(real, shapes));
    }
  }
}

TEST_CASE("baseline: a name in another spelling is matched by its line, unless that leaves a choice") {
  const auto graph = must(testing::read_calls(concat("events: Ir\nfl=", shapes,
                                                     "\nfn=geo::box::area(void) const\n5 1\nfn=box::operator<(box)\n10 "
                                                     "1\nfn=int geo::twice<signed>(signed)\n14 1\n")));
  testing::warning_list warnings;
  CHECK(functions(must(covkit::fit_to_baseline(executed(graph), tracefile("shapes.llvm"), warnings.handler())),
                  shapes) == "_ZNK3geo3box4areaEv@6=1 _ZNK3geo3boxltERKS0_@10=1 ");
  testing::check_contains(warnings.of("function-not-in-baseline"), "twice<signed>");
}

TEST_CASE("baseline: a function is not credited to a neighbour, and paths that never meet are pointed out") {
  const auto graph = must(
      testing::read_calls(concat("events: Ir\nfl=", syntax_c, "\nfn=other\n6 1\nfn=early\n1 1\nfn=odd.isra.0\n4 1\n")));
  CHECK(functions(must(covkit::fit_to_baseline(executed(graph), tracefile("syntax.gcov"))), syntax_c) == "odd@4=1 ");
  testing::warning_list warnings;
  must(covkit::fit_to_baseline(sample("diamond"), tracefile("syntax.gcov"), warnings.handler()));
  testing::check_contains(warnings.of("baseline-unmatched"), "mapping");
}

}  // namespace executed_code_test
