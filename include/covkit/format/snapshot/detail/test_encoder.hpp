// Packs the per-test index of a snapshot. Sets are numbered as the sorted records first use them, so the bytes do not
// depend on how the index came about.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <covkit/format/snapshot/detail/record_encoder.hpp>
#include <covkit/model/detail/test_table_builder.hpp>

namespace covkit::detail::snapshots {

inline void append_list(std::string& out, std::span<const std::uint64_t> numbers) {
  append_word(out, static_cast<std::uint32_t>(numbers.size()));
  append_column(out, numbers, 8);
}

inline packed_section pack_table(const test_table& table) {
  packed_section section;
  std::string& out = section.bytes;
  const test_roster& tests = *table.roster();
  append_word(out, static_cast<std::uint32_t>(tests.names.size()));
  for (const std::string& name : tests.names) append_text(out, name);
  append_list(out, std::vector<std::uint64_t>(tests.incomplete.begin(), tests.incomplete.end()));
  std::vector<std::uint64_t> sizes;
  std::vector<std::uint64_t> gaps;
  std::vector<std::uint64_t> lengths;
  for (std::size_t set = 1; set < table.size(); ++set) {
    sizes.push_back(table[set].size());
    std::uint32_t end = 0;
    for (const test_run& run : table[set]) {
      gaps.push_back(run.first - end);
      lengths.push_back((end = run.end) - run.first);
    }
  }
  append_list(out, sizes);
  append_list(out, gaps);
  append_column(out, lengths);
  section.seal();
  return section;
}

/// Fills the `marks` section of each record that has one, and gives the file's own section: empty if there are no
/// tests. `known` may name tests that no record does.
inline packed_section pack_tests(std::span<packed_record> records, const shared_roster& known) {
  roster_union rosters;
  rosters.add(known);
  for (const packed_record& each : records) rosters.add(each.tests ? each.tests->roster() : nullptr);
  if (rosters.empty()) return {};
  test_table_builder sets(rosters.united());
  for (packed_record& each : records) {
    if (!each.tests) continue;
    bool has_tests = false;
    for_each_kind([&](auto kind) {
      std::vector<test_mark>& marks = kind.of(each.own_marks);
      sets.translate(each.tests, marks);
      has_tests |= std::any_of(marks.begin(), marks.end(), [](test_mark mark) { return set_of_mark(mark) != 0; });
      if (!marks.empty()) append_column(each.marks.bytes, marks);
    });
    if (!has_tests) each.marks.bytes.clear();
    each.marks.seal();
  }
  return pack_table(*sets.table());
}

}  // namespace covkit::detail::snapshots
