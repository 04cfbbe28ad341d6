// The coverage of one source file under one test name: the record that readers yield and sinks take.
//
// Keys and counts are separate columns, so that equal keys can be recognised by one comparison
// and the counts added by one vector kernel.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include <covkit/core/version.hpp>

namespace covkit {

/// What coverage counts. A point is one line, one function, and so on.
enum class point_kind : std::uint8_t { lines, functions, branches, conditions };

/// Where a function of a HIP program runs. `unknown` for all other code.
enum class side : std::uint8_t { unknown = 0, host = 1, device = 2, both = 3 };

/// Identified by its name. A line of 0 is unknown.
struct function {
  std::string_view name = {};
  std::uint32_t start_line = 0;
  std::uint32_t end_line = 0;
  covkit::side side = covkit::side::unknown;

  friend bool operator==(const function&, const function&) = default;
};

enum class branch_kind : std::uint8_t { plain, fallthrough, exception };

/// One way out of a decision. Identified by line, block, id and text; the rest are marks.
struct branch {
  std::uint32_t line = 0;
  std::uint32_t block = 0;
  std::uint32_t id = 0;
  branch_kind kind = branch_kind::plain;
  /// False if the decision was never reached, which a tracefile writes as "-".
  bool evaluated = true;
  /// Kept, but left out of totals.
  bool unreachable = false;
  /// Some tools name a branch instead of numbering it; `id` is then 0.
  std::string_view text = {};

  friend bool operator==(const branch&, const branch&) = default;
};

/// One sense of one condition of an MC/DC decision. Identified by line, group_size, index and sense.
struct condition {
  std::uint32_t line = 0;
  std::uint32_t group_size = 0;
  std::uint32_t index = 0;
  bool sense = true;
  /// Kept, but left out of totals.
  bool unreachable = false;
  std::string_view text = {};

  friend bool operator==(const condition&, const condition&) = default;
};

/// A digest of a source line's text, which tells revisions apart.
struct line_checksum {
  std::uint32_t line = 0;
  std::string_view text = {};

  friend bool operator==(const line_checksum&, const line_checksum&) = default;
};

/// counts[i] belongs to keys[i].
template <class Key>
struct column_view {
  std::span<const Key> keys = {};
  std::span<const std::uint64_t> counts = {};

  std::size_t size() const noexcept { return keys.size(); }
  bool empty() const noexcept { return keys.empty(); }
};

/// The generations of lcov's tracefile. 2.0 added end lines, branch marks and branch names;
/// 2.2 writes functions as FNL and FNA.
enum class tracefile_dialect : std::uint8_t { lcov1, lcov2_0, lcov2_2 };

/// Borrows everything. No identity occurs twice. Lines, checksums, branches and conditions are
/// sorted by identity, a true sense before a false one; functions are in any order.
/// A file_builder makes a view that keeps these rules from data that does not.
struct file_view {
  std::string_view path = {};
  std::string_view test_name = {};
  /// The revision of the source file, if known.
  std::string_view version = {};
  column_view<std::uint32_t> lines = {};
  column_view<function> functions = {};
  column_view<branch> branches = {};
  column_view<condition> conditions = {};
  std::span<const line_checksum> checksums = {};
  /// The oldest dialect that loses nothing of the tracefiles that this came from.
  tracefile_dialect dialect = tracefile_dialect::lcov1;
  /// The source knew only of code that ran, as a Callgrind profile does. Such a file has no
  /// denominator and no part in any rate, until it is merged with one that has.
  bool executed_only = false;

  bool empty() const noexcept { return lines.empty() && functions.empty() && branches.empty() && conditions.empty(); }
};

}  // namespace covkit
