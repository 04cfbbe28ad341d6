// Prints a snapshot that has every field, every width of column, shared keys, shared text, every doubt and tests.
#include <cstdio>

#include <covkit/format/snapshot/writer.hpp>
#include <covkit/model/detail/merged_tests.hpp>

using namespace covkit;

int main() {
  const std::uint32_t lines[] = {1, 2, 300, 70000, 4294967295};
  const std::uint64_t wide[] = {0, 1, 255, 4294967296, 18446744073709551615U};
  const function functions[] = {{"unplaced"},
                                {"_Z1fIdEvv", 2, 9, side::device, 5},
                                {"_Z1fIiEvv", 2, 9, side::both, 5},
                                {"größe", 300, 70000, side::host, 1000}};
  const std::uint64_t function_counts[] = {0, 70000, 3, 4};
  const branch branches[] = {
      {2, 0, 0, branch_kind::plain, true, false, "a && b", {3, 9, 0}, branch_sense::when_true, false},
      {2, 0, 1, branch_kind::fallthrough, true, true, "a && b", {3, 9, 0}, branch_sense::when_false, true},
      {300, 4294967295, 7, branch_kind::exception, false, false, "", {400, 65535, 2}}};
  const std::uint64_t branch_counts[] = {300, 5, 0};
  const condition conditions[] = {{2, 2, 0, true, false, "a", {3, 4, 0}}, {2, 2, 0, false, true, "a", {3, 4, 0}},
                                  {2, 2, 1, true, false, "a && b", {8, 9, 1}}};
  const std::uint64_t condition_counts[] = {1, 0, 1};
  const code_region regions[] = {{2, 1, 9, 2, 0}, {2, 3, 2, 9, 0}, {2, 3, 2, 9, 1}};
  const std::uint64_t region_counts[] = {3, 2, 0};
  const line_checksum checksums[] = {{1, "1B2M2Y8AsgTpgAmY7PhCfg"}, {300, "DMF1ucDxtqgxw5niaXcmYQ"}};
  const std::uint64_t zeros[5] = {};
  const std::uint64_t nibbles[] = {15, 0, 9, 1, 2};
  const std::uint64_t bytes[] = {200, 0, 16, 1, 2};

  // "idle" ran nothing, and "killed" left no data. The sets are {a}, {a, b, größe} and {b, z}.
  const auto sets = std::make_shared<detail::test_table>(
      detail::make_roster({"a", "b", "größe", "idle", "killed", "z"}, {"killed"}));
  sets->add(std::vector<detail::test_run>{{0, 1}});
  sets->add(std::vector<detail::test_run>{{0, 3}});
  sets->add(std::vector<detail::test_run>{{1, 2}, {5, 6}});
  const std::uint64_t line_marks[] = {0, 2, 4, 1, 7};
  const std::uint64_t function_marks[] = {0, 4, 2, 1};
  const std::uint64_t two_marks[] = {6, 3, 0};
  const std::uint64_t condition_marks[] = {2, 0, 6};
  const detail::tested_points tests{{{lines, line_marks}, {functions, function_marks}, {branches, two_marks},
                                     {conditions, condition_marks}, {regions, two_marks}}, sets};

  const file_view files[] = {
      {"src/main.cpp", "", "rev 7", {lines, wide}, {functions, function_counts}, {branches, branch_counts},
       {conditions, condition_counts}, checksums, tracefile_dialect::lcov2_2, false, {regions, region_counts}, &tests},
      {.path = "/usr/include/a.h", .test_name = "first", .lines = {lines, zeros}},
      {.path = "/usr/include/a.h", .test_name = "second", .lines = {lines, nibbles}},
      {.path = "C:\\ran.c", .lines = {lines, bytes}, .dialect = tracefile_dialect::lcov2_0, .executed_only = true}};

  std::string out;
  snapshot::writer sink(out, {{{"ambiguous-source"}, {"counts-without-binary"}, {"empty-folder"}, {"skipped"},
                               {"stale-profile"}}});
  for (const file_view& file : files) {
    if (!sink.put(file)) return 1;
  }
  return sink.finish() && std::fwrite(out.data(), 1, out.size(), stdout) == out.size() ? 0 : 1;
}
