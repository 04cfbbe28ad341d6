#include <covkit/resolve/coverage_reader.hpp>

#include "support/coverage.hpp"
#include "support/made_mapping.hpp"

namespace llvm_coverage_reader_test {

using covkit::error_code;
using covkit::detail::concat;
using covkit::llvm::coverage_reader;
using testing::check_contains;
using testing::made_function;
using testing::make_mapping;
using testing::make_profile;
using testing::must;
using testing::numbers;
namespace head = testing::head;

constexpr std::uint64_t c0 = head::counter(0), c1 = head::counter(1), c2 = head::counter(2);

/// "/src/a.c f@1=5 1=5 b1.0=- m1.0=1", and a line end, for each file.
std::string describe(coverage_reader reader) {
  std::string text;
  while (const covkit::file_view* file = must(reader.next())) {
    text += file->path;
    for (std::size_t i = 0; i < file->functions.size(); ++i) {
      const covkit::function& key = file->functions.keys[i];
      text += concat(' ', key.name, '@', key.start_line, '=', file->functions.counts[i]);
    }
    for (std::size_t i = 0; i < file->lines.size(); ++i)
      text += concat(' ', file->lines.keys[i], '=', file->lines.counts[i]);
    for (std::size_t i = 0; i < file->branches.size(); ++i) {
      const covkit::branch& key = file->branches.keys[i];
      text += concat(" b", key.line, '.', key.id, '=', key.evaluated ? concat(file->branches.counts[i]) : "-");
    }
    for (std::size_t i = 0; i < file->conditions.size(); i += 2) {
      const covkit::condition& key = file->conditions.keys[i];
      text += concat(" m", key.line, '.', key.index, '=', key.unreachable ? "U" : concat(file->conditions.counts[i]));
    }
    text += '\n';
  }
  return text;
}

const made_function plain{.files = {{{c0, 1, 1, 1, 2}}}};
const made_function placeholder{.hash = 0, .files = {{{0, 1, 1, 1, 2}}}};

TEST_CASE("llvm coverage: every mapping version gives the same record, and an empty profile a zero baseline") {
  for (std::uint32_t version = 1; version <= 6; ++version) {
    CHECK(describe({make_mapping({plain}, version), make_profile({{{5}}})}) == "/src/a.c f@1=5 1=5 2=5\n");
  }
  CHECK(describe({make_mapping({plain}), {}}) == "/src/a.c f@1=0 1=0 2=0\n");
}

TEST_CASE("llvm coverage: a branch count keeps all 64 bits") {
  const made_function f{.files = {{{c0, 1, 1, 0, 9}, {head::branch, c0, c1, 0, 2, 0, 3}}}};
  check_contains(describe({make_mapping({f}), make_profile({{{1ULL << 32, 1ULL << 63}}})}),
                 "b1.0=4294967296 b1.1=9223372036854775808");
}

TEST_CASE("llvm coverage: a negative count reads as 0 and a sum saturates, each with a warning") {
  const made_function f{.files = {{{c0, 1, 1, 0, 9}, {head::difference(0), 1, 1, 0, 9}, {head::sum(1), 1, 1, 0, 9}}},
                        .expressions = {c0, c1, c2, c2}};
  testing::warning_list warnings;
  CHECK(describe({make_mapping({f}), make_profile({{{1, 2, 1ULL << 63}}}), {warnings.handler()}}) ==
        "/src/a.c f@1=1 1=1 2=0 3=18446744073709551615\n");
  check_contains(warnings.of("negative-count"), "/src/a.c");
  check_contains(warnings.of("saturated"), "/src/a.c");
}

TEST_CASE("llvm coverage: an expression of any depth is evaluated without recursion") {
  constexpr std::uint64_t depth = 100000;
  made_function f{.files = {{{head::sum(0), 1, 1, 0, 9}}}};
  for (std::uint64_t i = 1; i <= depth; ++i)
    f.expressions.insert(f.expressions.end(), {i < depth ? head::sum(i) : 0, c0});
  check_contains(describe({make_mapping({f}), make_profile({{{3}}})}), " 1=300000\n");
}

TEST_CASE("llvm coverage: overlapping, empty and skipped regions give llvm-cov's lines") {
  const made_function f{.files = {{{c0, 1, 1, 9, 2},
                                   {c1, 1, 1, 2, 5},
                                   {c2, 1, 1, 3, 5},
                                   {c1, 4, 3, 0, 3},
                                   {head::skipped, 1, 1, 0, 1},
                                   {head::skipped, 1, 0, 0, 0},
                                   {c1, 3, 1, 0, 1}}}};
  CHECK(describe({make_mapping({f}), make_profile({{{1, 20, 3}}})}) ==
        "/src/a.c f@1=1 1=1 2=20 3=20 4=3 5=3 6=3 7=1 10=1\n");
}

TEST_CASE("llvm coverage: a placeholder never hides the real function, and gives no warning") {
  for (const std::uint64_t hash : {7ULL, 7ULL | 1ULL << 60}) {
    made_function real = plain;
    real.hash = hash;
    const covkit::profile profile = make_profile({{{5}, "f", hash}});
    const covkit::llvm::mapping apart[] = {make_mapping({placeholder}), make_mapping({real}), make_mapping({real})};
    testing::warning_list warnings;
    CHECK(describe({apart, profile, {warnings.handler()}}) == "/src/a.c f@1=5 1=5 2=5\n");
    CHECK(describe({make_mapping({placeholder, placeholder, real, plain}), profile}) == "/src/a.c f@1=5 1=5 2=5\n");
    CHECK(describe({make_mapping({placeholder}), make_profile({{{5}, "f", 0}})}).empty());
    CHECK(warnings.all().empty());
  }
}

TEST_CASE("llvm coverage: a stale profile gives one warning that names the functions") {
  std::vector<made_function> functions(7, {.files = {{{c1, 1, 1, 0, 2}}}});
  std::vector<testing::made_counts> counts;
  for (std::size_t i = 0; i < functions.size(); ++i) {
    functions[i].name = concat('f', i);
    counts.push_back({{1}, functions[i].name, i == 0 ? 7 : i == 1 ? 1ULL << 60 : 8});
  }
  testing::warning_list warnings;
  CHECK(describe({make_mapping(functions), make_profile(counts), {warnings.handler()}}) == "/src/a.c f1@1=0 1=0\n");
  CHECK(warnings.all().size() == 1);
  check_contains(warnings.of("stale-profile"),
                 "f0, f1, f2, f3, f4 and 2 more; delete the old profiles and rerun the tests");
}

TEST_CASE("llvm coverage: a name loses its prefix only if that is the file's whole path") {
  made_function f = plain;
  f.name = "/src/a.c:f";
  made_function g = plain;
  g.name = "a.c:g";
  check_contains(describe({make_mapping({f, g}), {}}), " f@1=0 a.c:g@1=0 ");
}

TEST_CASE("llvm coverage: a far line costs nothing, and a region of billions of lines is refused by name") {
  CHECK(describe({make_mapping({{.files = {{{c0, 1, 1, 0, 2}, {c0, 0xfffffffe, 1, 0, 2}}}}}), {}}) ==
        "/src/a.c f@1=0 1=0 4294967295=0\n");
  coverage_reader reader(make_mapping({{.files = {{{c0, 1, 1, 4000000000, 2}}}}}), {});
  for (int again = 0; again < 2; ++again) testing::check_fails(reader.next(), error_code::limit, "declared_items");
}

TEST_CASE("llvm coverage: a build on Windows keeps its backslashes") {
  const auto mapping = must(covkit::llvm::read_mapping(testing::read_data("mapping/containers/windows.o")));
  check_contains(describe({mapping, {}}), "C:\\project\\containers\\twice.c twice@1=0");
}

// The regions of `a && b` on one line. Its vectors are the bits (F,-), (T,F) and (T,T) before `bitmap_end`.
std::vector<numbers> both(std::uint64_t bitmap_end, std::uint64_t step, std::uint64_t column,
                          std::uint64_t b_false = c0) {
  return {{head::decision, bitmap_end, 2, step, column, 0, column + 6},
          {head::condition, c0, c0, 1, 2, 0, 0, column, 0, column + 1},
          {head::condition, c0, b_false, 2, 0, 0, 0, column + 5, 0, column + 6}};
}

std::string conditions_of(const std::vector<std::vector<numbers>>& files, std::string bitmap,
                          const covkit::llvm::resolve_options& options = {}) {
  const std::string all =
      describe({make_mapping({{.files = files}}), make_profile({{{1}, "f", 7, std::move(bitmap)}}), options});
  return all.substr(std::min(all.find(" m"), all.size()));
}

TEST_CASE("llvm coverage: two decisions on one line keep their own conditions") {
  const auto first = both(3, 1, 1);
  const auto second = both(6, 0, 11, 0);
  CHECK(conditions_of({{first[0], first[1], first[2], second[0], second[1], second[2]}}, "\56") ==
        " m1.0=0 m1.1=1 m1.2=1 m1.3=U\n");
}

TEST_CASE("llvm coverage: a decision in a macro is another one for each use") {
  CHECK(conditions_of(
            {{{head::expansion(1), 1, 1, 0, 2}, {head::expansion(2), 1, 1, 0, 2}}, both(3, 9, 1), both(6, 9, 1)},
            "\7") == " m9.0=1 m9.1=1 m9.2=0 m9.3=0\n");
}

TEST_CASE("llvm coverage: a condition belongs to the innermost decision around it") {
  const auto inner = both(3, 0, 3);
  CHECK(conditions_of({{{head::decision, 6, 2, 1, 1, 0, 20},
                        {head::condition, c0, c0, 1, 2, 0, 0, 1, 0, 10},
                        inner[0],
                        inner[1],
                        inner[2],
                        {head::condition, c0, 0, 2, 0, 0, 0, 19, 0, 20}}},
                      "\7") == " m1.0=0 m1.1=U m1.2=1 m1.3=1\n");
}

TEST_CASE("llvm coverage: a decision that makes no sense is left out with a warning") {
  const auto good = both(3, 1, 1);
  const std::vector<numbers> cases[] = {
      {good[0], good[1]},
      both(2, 1, 1),
      {good[0], good[1], {head::condition, c0, c0, 2, 2, 0, 0, 6, 0, 7}},
      {good[0], good[1], {head::condition, c0, c0, 2, 9, 0, 0, 6, 0, 7}},
  };
  for (const auto& regions : cases) {
    testing::warning_list warnings;
    CHECK(conditions_of({regions}, "\7", {warnings.handler()}).empty());
    check_contains(warnings.of("broken-decision"), "in 1 function: f;");
  }
}

TEST_CASE("llvm coverage: a decision may have more than 64 conditions, within the limit on graph steps") {
  constexpr std::uint64_t size = 70;
  std::vector<numbers> regions{{head::decision, size + 1, size, 1, 1, 0, 99}};
  for (std::uint64_t id = 1; id <= size; ++id) {
    regions.push_back({head::condition, c0, c0, id, id < size ? id + 1 : 0, 0, 0, id, 0, id + 1});
  }
  // Bit k is the vector that stops at condition k, and the last one has all true.
  const std::string bitmap = std::string(8, '\0') + '\110';
  const std::string shown = conditions_of({regions}, bitmap);
  CHECK(std::count(shown.begin(), shown.end(), 'm') == size);
  CHECK(shown.find("=1") == shown.rfind("=1"));
  check_contains(shown, " m1.67=1 ");
  coverage_reader reader(make_mapping({{.files = {regions}}}), {}, {.limits = {.graph_steps = 100}});
  testing::check_fails(reader.next(), error_code::limit, "graph_steps");
}

TEST_CASE("llvm coverage: a file that is not wanted is not solved") {
  const made_function huge{.name = "g", .files = {{{head::expansion(1), 7, 1, 0, 2}}, {{c0, 1, 1, 4000000000, 2}}}};
  coverage_reader reader(make_mapping({plain, huge}), make_profile({{{5}}}));
  const auto wanted = [](std::string_view path) { return path != "/src/b.h"; };
  CHECK(must(reader.next_if(wanted))->functions.size() == 2);
  CHECK(must(reader.next_if(wanted)) == nullptr);
}

}  // namespace llvm_coverage_reader_test
