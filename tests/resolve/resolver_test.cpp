#include <covkit/resolve/resolver.hpp>

#include "support/coverage.hpp"
#include "support/made_programs.hpp"

namespace llvm_resolver_test {

using covkit::detail::concat;
using covkit::llvm::file_reader;
using covkit::llvm::resolver;
using testing::made_counts;
using testing::made_function;
using testing::must;
using testing::program;
using testing::raw;
namespace head = testing::head;

constexpr std::uint64_t c0 = head::counter(0);

covkit::coverage collect(file_reader reader) {
  covkit::merger sum;
  must(covkit::feed(reader, sum));
  return sum.take();
}

/// "1=5 2=0 "
std::string lines(file_reader reader) {
  std::string text;
  while (const covkit::file_view* file = must(reader.next())) {
    for (std::size_t i = 0; i < file->lines.size(); ++i) {
      text += concat(file->lines.keys[i], '=', file->lines.counts[i], ' ');
    }
  }
  return text;
}

made_function on_line(std::string name, std::uint64_t line, std::uint64_t hash = 7) {
  return {std::move(name), hash, {{{c0, line, 1, 0, 9}}}};
}

std::vector<covkit::llvm::input_view> views(const std::vector<std::string>& all) {
  std::vector<covkit::llvm::input_view> list;
  list.reserve(all.size());
  for (const std::string& bytes : all) list.push_back({concat("input", list.size()), bytes});
  return list;
}

/// The lines, and then the kinds of warning.
std::string outcome(const std::vector<std::string>& binaries, const std::vector<std::string>& profiles) {
  testing::warning_list warnings;
  const auto code = must(resolver::prepare(views(binaries), {.on_warning = warnings.handler()}));
  std::string text = lines(must(code.measure(views(profiles))).all());
  // All made functions are in one file, so two of one name start on different lines.
  for (const covkit::warning& note : warnings.all()) text += note.kind == "function-start" ? "" : note.kind;
  return text;
}

TEST_CASE("resolver: all files, each file and a filter give the records of llvm-cov") {
  const auto data = [](const char* name) { return testing::read_data(concat("mapping/clang-22-shared/", name)); };
  const auto code = must(resolver::prepare(views({data("program"), data("libshapes.so")})));
  const auto run = must(code.measure(views({data("run1.profraw"), data("run2.profraw")})));
  const std::string expected = testing::points(testing::parse_tracefile(data("expected-22.info")));
  CHECK(testing::points(collect(run.all())) == expected);

  covkit::merger one_by_one;
  for (const std::string& path : code.paths()) must(covkit::feed(run.file(path), one_by_one));
  CHECK(testing::points(one_by_one.take()) == expected);
  CHECK(lines(run.file("/no/such/file.c")).empty());

  covkit::merger halves;
  for (const bool headers : {true, false}) {
    file_reader reader = run.all();
    const auto wanted = [&](std::string_view path) { return path.ends_with(".h") == headers; };
    while (const covkit::file_view* file = must(reader.next_if(wanted))) must(halves.put(*file));
  }
  CHECK(testing::points(halves.take()) == expected);
}

TEST_CASE("resolver: what ran leaves out functions that did not, but not a lambda that never ran inside one that did") {
  const made_function outer{"outer", 7, {{{c0, 1, 1, 4, 2}}}};
  const made_function lambda{"lambda", 7, {{{c0, 2, 5, 2, 3}}}};
  const auto code = must(resolver::prepare(views({program("A", {outer, lambda, on_line("idle", 9)})})));
  const auto run = must(code.measure(views({raw("A", {{{3}, "outer"}, {{0}, "lambda"}, {{0}, "idle"}})})));
  CHECK(lines(run.all()) == "1=3 2=3 3=0 4=0 5=3 9=0 ");
  CHECK(lines(run.executed()) == "1=3 2=3 3=0 4=0 5=3 ");
}

TEST_CASE("resolver: what ran has the line of an empty region, which only the file's last one would lose") {
  const made_function first{"first", 7, {{{c0, 1, 1, 2, 2}, {c0, 1, 10, 0, 10}}}};
  const made_function last{"last", 7, {{{c0, 5, 1, 2, 2}, {c0, 1, 10, 0, 10}}}};
  const auto code = must(resolver::prepare(views({program("A", {first, last})})));
  for (const std::uint64_t calls : {0U, 4U}) {
    const auto run = must(code.measure(views({raw("A", {{{3}, "first"}, {{calls}, "last"}})})));
    const std::string all = lines(run.all());
    CHECK(all.starts_with("1=3 2=3 3=3 5="));
    CHECK(lines(run.executed()) == (calls == 0 ? "1=3 2=3 3=3 " : all));
  }
}

TEST_CASE("resolver: a profile with a program's build id counts for that program alone") {
  const std::string a = program("A", {on_line("main", 1), on_line("shared", 9)});
  const std::string b = program("B", {on_line("main", 2, 8), on_line("shared", 9)});
  const std::string from_a = raw("A", {{{1}, "main"}, {{10}, "shared"}});
  const std::string from_b = raw("B", {{{2}, "main", 8}, {{20}, "shared"}});
  CHECK(outcome({a, b}, {from_a}) == "1=1 2=0 9=10 ");
  CHECK(outcome({a, b}, {from_b, from_b}) == "1=0 2=4 9=40 ");
  CHECK(outcome({a, b, a}, {from_a, from_b}) == "1=1 2=2 9=30 ");
  CHECK(outcome({a, b}, {from_a, raw("C", {{{100}, "shared"}})}) == "1=1 2=0 9=110 ");
  CHECK(outcome({a, program("B", {on_line("main", 2)})}, {from_a}) == "1=1 2=0 9=10 ");
}

TEST_CASE("resolver: without build ids, a program that never ran is still zero and not stale") {
  const std::string a = program("", {on_line("main", 1)});
  CHECK(outcome({a, program("", {on_line("main", 2), on_line("f", 3)})}, {raw("", {{{1}, "main"}})}) == "1=1 2=0 3=0 ");
  const std::string other = program("", {{"main", 8, {{{head::expansion(1), 2, 1, 0, 9}}, {{c0, 5, 1, 0, 9}}}}});
  CHECK(outcome({a, other}, {"main\n7\n1\n1\n"}) == "1=1 2=0 5=0 ");
}

TEST_CASE("resolver: counts that no binary has and those of an older build are warnings, and sound runs have none") {
  const std::string app = program("A", {on_line("main", 1), on_line("f", 2)}, "unmapped");
  const std::string tool = program("T", {on_line("main", 3, 8), on_line("g", 4)});
  const std::string run = raw("A", {{{1}, "main"}, {{1}, "f"}, {{1}, "unmapped"}});
  CHECK(outcome({app}, {run, raw("L", {{{1}, "in_library"}})}) == "1=1 2=1 counts-without-binary");
  CHECK(outcome({app}, {run, raw("L", {{{0}, "in_library"}})}) == "1=1 2=1 ");
  CHECK(outcome({app}, {"f\n7\n1\n1\n\nunmapped\n7\n1\n1\n"}) == "1=0 2=1 ");
  CHECK(outcome({app, tool}, {run, raw("old", {{{1}, "main", 8}, {{1}, "g", 9}})}) == "1=1 2=1 3=1 stale-profile");
  // Probes of the compiler.
  CHECK(outcome({app, tool}, {run, raw("P", {{{1}, "main", 9}})}) == "1=1 2=1 3=0 4=0 ");
  CHECK(outcome({app, tool}, {run, raw("P", {{{1}, "main", 8}, {{1}, "conftest.c:longval"}})}) == "1=1 2=1 3=0 4=0 ");
  CHECK(outcome({app, program("U", {}, "h")}, {run, raw("U", {{{1}, "h"}})}) == "1=1 2=1 no-mapping");
}

TEST_CASE("resolver: a base folder takes the place of the compile folder") {
  const std::string app = program("A", {on_line("f", 1)});
  CHECK(must(resolver::prepare({{"app", app, "/else"}})).paths() == std::vector<std::string>{"/else/a.c"});
}

TEST_CASE("resolver: the number of threads changes neither records nor warnings") {
  std::vector<made_function> functions;
  std::vector<made_counts> counts;
  for (std::uint64_t i = 0; i < 6200; ++i) {
    functions.push_back({concat('f', i),
                         7,
                         {{{c0, 1 + i % 9, 1, 0, 9}, {head::expansion(1), 0, 2, 0, 3}},
                          {{head::decision, 3, 2, 1, 1, 0, 7},
                           {head::condition, c0, c0, 1, 2, 0, 0, 1, 0, 2},
                           {head::condition, c0, c0, 2, 0, 0, 0, 6, 0, 7}}}});
    counts.push_back({{i}, concat('f', i), i % 500 == 0 ? 8U : 7U, std::string(1, static_cast<char>(i % 8))});
  }
  const std::string binary = program("A", functions);
  const covkit::profile profile = testing::make_profile(counts);
  const auto all = [&](std::size_t threads, std::uint64_t steps) {
    testing::warning_list warnings;
    const auto code = must(resolver::prepare(
        {{"made", binary}}, {.threads = threads, .limits = {.graph_steps = steps}, .on_warning = warnings.handler()}));
    covkit::merger sum;
    if (const auto done = feed(must(code.measure_merged(profile)).all(), sum); !done) return to_string(done.error());
    return testing::to_tracefile(sum.take()) + warnings.of("stale-profile");
  };
  for (const std::uint64_t steps : {1000U, 1U}) CHECK(all(3, steps) == all(1, steps));
}

}  // namespace llvm_resolver_test
