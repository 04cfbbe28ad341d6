// Reads the per-test index of a snapshot: the file's tests and their sets, and the marks of each record.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <covkit/format/snapshot/detail/archive.hpp>
#include <covkit/format/snapshot/detail/packed_column.hpp>
#include <covkit/model/detail/merged_tests.hpp>
#include <covkit/model/detail/test_marks.hpp>

namespace covkit::detail::snapshots {

inline bool read_rows(cursor& in, std::size_t rows, std::vector<std::uint64_t>& numbers) {
  const auto packed = packed_column::read(in, rows);
  numbers.resize(packed ? rows : 0);
  if (packed) packed->unpack(numbers);
  return packed.has_value();
}

/// A list has its number of rows before it, and at least a byte for each.
inline bool read_list(cursor& in, std::vector<std::uint64_t>& numbers) {
  const std::size_t rows = in.u32();
  return in.ok() && rows <= in.remaining() && read_rows(in, rows, numbers);
}

/// Null if it breaks the layout.
inline shared_roster read_roster(cursor& in) {
  test_roster tests;
  for (std::uint32_t left = in.u32(); left != 0; --left) {
    const std::string_view name = in.bytes(in.u32());
    if (!in.ok() || name.empty() || (!tests.names.empty() && name <= tests.names.back())) return nullptr;
    tests.names.emplace_back(name);
  }
  std::vector<std::uint64_t> incomplete;
  if (!read_list(in, incomplete)) return nullptr;
  for (const std::uint64_t test : incomplete) {
    if (test >= tests.names.size() || (!tests.incomplete.empty() && test <= tests.incomplete.back())) return nullptr;
    tests.incomplete.push_back(static_cast<std::uint32_t>(test));
  }
  return share_roster(std::move(tests));
}

/// Null if the snapshot has no per-test index.
inline result<shared_table> read_tests(const archive& from) {
  if (from.tests().kind != section_kind::tests) return shared_table();
  COVKIT_ASSIGN(cursor in, from.section(from.tests()));
  const auto broken = [&] { return from.damaged("the list of tests breaks the layout", from.tests().offset); };
  const shared_roster tests = read_roster(in);
  std::vector<std::uint64_t> sizes;
  std::vector<std::uint64_t> gaps;
  std::vector<std::uint64_t> lengths;
  if (!tests || !read_list(in, sizes) || !read_list(in, gaps) || !read_rows(in, gaps.size(), lengths) ||
      !archive::is_used_up(in)) {
    return broken();
  }
  // Merging takes a bit for each test in each set.
  COVKIT_TRY(from.charge(std::uint64_t{sizes.size()} * (tests->names.size() / 8)));
  const auto table = std::make_shared<test_table>(tests);
  std::vector<test_run> runs;
  std::size_t next = 0;
  for (const std::uint64_t size : sizes) {
    if (size == 0 || size > gaps.size() - next) return broken();
    for (runs.clear(); runs.size() < size; ++next) {
      const std::uint32_t end = runs.empty() ? 0 : runs.back().end;
      const std::uint64_t room = tests->names.size() - end;
      if (gaps[next] > room || lengths[next] > room - gaps[next] || lengths[next] == 0) return broken();
      if (gaps[next] == 0 && !runs.empty()) return broken();
      const auto first = static_cast<std::uint32_t>(end + gaps[next]);
      runs.push_back({first, static_cast<std::uint32_t>(first + lengths[next])});
    }
    table->add(runs);
  }
  if (next != gaps.size()) return broken();
  return shared_table(table);
}

/// For a head that has marks, and the record that was decoded from it.
inline result<test_marks> read_marks(const archive& from, const record_head& head, const file_view& record,
                                     const shared_table& tests) {
  COVKIT_ASSIGN(cursor in, from.section(head.marks));
  bool sound = tests != nullptr && head.test_name.empty();
  test_marks marks(record, tests, [&](auto kind) {
    std::vector<test_mark> rows;
    if (!kind.of(record).empty()) sound = sound && read_rows(in, kind.of(record).size(), rows);
    for (const test_mark mark : rows) sound = sound && mark / 2 < tests->size();
    return rows;
  });
  if (sound && archive::is_used_up(in)) return marks;
  return from.damaged(concat("the tests of ", head.path, " break the layout"), head.marks.offset);
}

}  // namespace covkit::detail::snapshots
