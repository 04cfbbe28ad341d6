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
namespace detail {
struct tested_points;
}  // namespace detail

/// What coverage counts. A point is one line, one function, and so on.
enum class point_kind : std::uint8_t { lines, functions, branches, conditions, regions };

/// Where a function of a HIP program runs. `unknown` for all other code.
enum class side : std::uint8_t { unknown = 0, host = 1, device = 2, both = 3 };

/// One function of the compiled program, so each instance of a template is one. Identified by its name.
/// A line or column of 0 is unknown.
struct function {
  std::string_view name = {};
  std::uint32_t start_line = 0;
  std::uint32_t end_line = 0;
  covkit::side side = covkit::side::unknown;
  /// Tells apart functions that start on one line.
  std::uint32_t start_column = 0;

  friend bool operator==(const function&, const function&) = default;
};

enum class branch_kind : std::uint8_t { plain, fallthrough, exception };

/// The value of its condition for which a branch is taken.
enum class branch_sense : std::uint8_t { unknown, when_true, when_false };

/// Where the text of a condition is. Columns count bytes from 1, and all zeros is unknown.
/// The numbers are short because a large program has millions of branches.
struct column_range {
  std::uint16_t start = 0;
  /// One past the last byte.
  std::uint16_t end = 0;
  /// How many lines below its start the text ends.
  std::uint16_t more_lines = 0;

  /// Unknown if a number does not fit.
  static constexpr column_range of(std::uint32_t first, std::uint32_t past_last, std::uint32_t below = 0) noexcept {
    if ((first | past_last | below) > UINT16_MAX) return {};
    return {static_cast<std::uint16_t>(first), static_cast<std::uint16_t>(past_last),
            static_cast<std::uint16_t>(below)};
  }

  friend bool operator==(const column_range&, const column_range&) = default;
};

/// One way out of a decision. Identified by line, block and id; the rest are marks.
struct branch {
  std::uint32_t line = 0;
  std::uint32_t block = 0;
  std::uint32_t id = 0;
  branch_kind kind = branch_kind::plain;
  /// False if the decision was never reached, which a tracefile writes as "-".
  bool evaluated = true;
  /// Kept, but left out of totals.
  bool unreachable = false;
  /// Some tools name a branch instead of numbering it; `id` is then its position in its block.
  std::string_view text = {};
  column_range columns = {};
  branch_sense sense = branch_sense::unknown;
  /// The compiler folded the condition to a constant, as in `while (0)`. A tracefile keeps it, but it is in no rate.
  bool folded = false;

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
  column_range columns = {};

  friend bool operator==(const condition&, const condition&) = default;
};

/// A stretch of source text that runs as a whole, such as one arm of `?:`. Regions may nest. Identified by all its
/// members. Columns count bytes from 1, and the end column is one past the last byte.
struct code_region {
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::uint32_t end_line = 0;
  std::uint32_t end_column = 0;
  /// Tells apart regions of one extent, such as those inside one use of a macro.
  std::uint32_t index = 0;

  /// As in llvm-cov, the regions of a template are hit if they ran in its best instance. One that ran in other
  /// instances only has the count 0, and a twin with this bit in its index has their count. A twin is in no rate.
  static constexpr std::uint32_t other_instances = 1U << 31;

  friend bool operator==(const code_region&, const code_region&) = default;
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

/// Borrows everything. No identity occurs twice. Functions are in any order, and all else is sorted by identity,
/// with a true sense before a false one, and a region before those inside it.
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
  column_view<code_region> regions = {};
  /// Which tests ran each point, for tests_of(). Null if that is not known, and in a record with a test name.
  const detail::tested_points* tests = nullptr;

  bool empty() const noexcept {
    return lines.empty() && functions.empty() && branches.empty() && conditions.empty() && regions.empty();
  }
};

}  // namespace covkit
