#include <covkit/model/file_builder.hpp>
#include <covkit/model/totals.hpp>

#include "support/checks.hpp"

namespace file_builder_test {

using namespace covkit;

TEST_CASE("builder: points come out sorted, and those of one identity are added") {
  file_builder builder;
  builder.start({.path = "a.c"});
  for (const std::uint32_t line : {9U, 4294967295U, 2U, 9U, 2U}) builder.add_line(line, 1);
  builder.add(function{"f", 0, 8, side::host}, 2);
  builder.add(function{"f", 3, 0, side::device}, largest_count);
  builder.add(branch{.line = 2, .evaluated = false}, 0);
  builder.add(branch{.line = 2, .kind = branch_kind::exception}, 0);
  builder.add(branch{.line = 1, .unreachable = true}, 5);
  testing::warning_list heard;
  const file_view& file = *testing::must(builder.finish(heard.handler()));
  CHECK(std::vector(file.lines.keys.begin(), file.lines.keys.end()) == std::vector<std::uint32_t>{2, 9, 4294967295});
  CHECK(file.lines.counts[0] == 2);
  CHECK(file.functions.keys[0] == function{"f", 3, 8, side::both});
  CHECK(file.functions.counts[0] == largest_count);
  CHECK(file.branches.keys[1] == branch{.line = 2, .kind = branch_kind::exception, .evaluated = true});
  CHECK(summarize(file) == totals{.lines = {3, 3}, .functions = {1, 1}, .branches = {1, 0}, .instances = {1, 1}});
  testing::check_contains(heard.of("saturated"), "a.c");
}

}  // namespace file_builder_test
