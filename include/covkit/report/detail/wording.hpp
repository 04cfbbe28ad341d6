// The words and figures that all coverage reports share.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/algorithm/comparison.hpp>
#include <covkit/algorithm/diff.hpp>
#include <covkit/core/detail/path.hpp>
#include <covkit/core/detail/sorted_order.hpp>
#include <covkit/core/detail/utf8.hpp>
#include <covkit/model/detail/point_kinds.hpp>

namespace covkit::detail::reports {

struct category_name {
  category which;
  /// lcov's, for TSV.
  std::string_view code;
  /// For JSON.
  std::string_view key;
  /// For people.
  std::string_view words;
};

inline constexpr std::array<category_name, category_count> category_names{{
    {category::new_covered, "GNC", "new_covered", "New, covered"},
    {category::new_uncovered, "UNC", "new_uncovered", "New, not covered"},
    {category::still_covered, "CBC", "still_covered", "Still covered"},
    {category::lost, "LBC", "lost", "Lost coverage"},
    {category::gained, "GBC", "gained", "Gained coverage"},
    {category::still_uncovered, "UBC", "still_uncovered", "Still not covered"},
    {category::included_covered, "GIC", "included_covered", "Newly measured, covered"},
    {category::included_uncovered, "UIC", "included_uncovered", "Newly measured, not covered"},
    {category::excluded_covered, "ECB", "excluded_covered", "No longer measured, was covered"},
    {category::excluded_uncovered, "EUB", "excluded_uncovered", "No longer measured, was not covered"},
    {category::deleted_covered, "DCB", "deleted_covered", "Deleted, was covered"},
    {category::deleted_uncovered, "DUB", "deleted_uncovered", "Deleted, was not covered"},
}};

constexpr const category_name& name_of(category which) noexcept {
  return category_names[static_cast<std::size_t>(which)];
}

constexpr bool is_new(category which) noexcept {
  return which == category::new_covered || which == category::new_uncovered;
}

/// A kind of point, for the loops of reports, which need only its names and its counts.
struct shown_kind {
  point_kind id = point_kind::lines;
  std::string_view key = {};
  const category_counts& (*of)(const category_totals&) = nullptr;

  std::string title() const { return concat(static_cast<char>(key[0] - 'a' + 'A'), key.substr(1)); }
};

inline constexpr auto point_kinds = [] {
  constexpr std::size_t count = [] {
    std::size_t kinds = 0;
    for_each_kind([&](auto) { ++kinds; });
    return kinds;
  }();
  std::array<shown_kind, count> all;
  auto next = all.begin();
  for_each_kind([&]<class Kind>(Kind) {
    *next++ = {Kind::id, Kind::plural,
               [](const category_totals& counts) -> const category_counts& { return Kind::of(counts); }};
  });
  return all;
}();

/// The points of all kinds in one category.
inline std::uint64_t count_all(const category_totals& counts, category which) noexcept {
  std::uint64_t sum = 0;
  for_each_kind([&](auto kind) { sum += kind.of(counts)[which]; });
  return sum;
}

inline bool is_change(const comparison& data) noexcept { return data.has_base() || data.has_patch(); }

/// Whether a report on a change has something to say of the file.
inline bool is_affected(const compared_file& file) noexcept {
  return std::any_of(file.lines.begin(), file.lines.end(), is_new) || count_all(file.counts, category::lost) != 0 ||
         count_all(file.counts, category::gained) != 0;
}

constexpr std::string_view side_name(side where) noexcept {
  constexpr std::string_view names[] = {"", "host", "device", "both"};
  return names[static_cast<std::size_t>(where)];
}

/// "87.5%", or "-" for a tally of nothing. Only all is 100.0, and only none is 0.0.
inline std::string rate_text(tally rate) {
  if (rate.found == 0) return "-";
  std::uint64_t tenths = (2000 * rate.hit + rate.found) / (2 * rate.found);
  if (rate.hit != 0 && rate.missed() != 0) tenths = std::clamp<std::uint64_t>(tenths, 1, 999);
  return concat(tenths / 10, '.', tenths % 10, '%');
}

enum class grade : std::uint8_t { none, low, medium, high };

/// The bounds are genhtml's: 75% and 90%.
inline grade grade_of(tally rate) noexcept {
  if (rate.found == 0) return grade::none;
  return 10 * rate.hit >= 9 * rate.found ? grade::high : 4 * rate.hit >= 3 * rate.found ? grade::medium : grade::low;
}

/// The lines of one category, as runs of consecutive numbers.
inline std::vector<line_range> ranges_of(const compared_file& file, category which) {
  std::vector<std::uint64_t> others(file.lines.size());
  for (std::size_t i = 0; i < others.size(); ++i) others[i] = file.lines[i] == which ? 0 : 1;
  return missed_lines({.lines = {file.now.lines.keys, others}});
}

/// The lines on which a point of any kind lost its coverage, in order.
inline std::vector<std::uint32_t> lines_with_losses(const compared_file& file) {
  std::vector<std::uint32_t> lines;
  for_each_kind([&](auto kind) {
    for (std::size_t i = 0; i < kind.of(file).size(); ++i) {
      if (kind.of(file)[i] == category::lost) lines.push_back(line_of(kind.of(file.now).keys[i]));
    }
  });
  std::vector<std::uint32_t> distinct;
  for (const std::size_t i :
       sorted_order(lines.size(), [&](std::size_t a, std::size_t b) { return lines[a] < lines[b]; })) {
    // Line 0 is that of a function whose line is unknown.
    if (lines[i] != (distinct.empty() ? 0 : distinct.back())) distinct.push_back(lines[i]);
  }
  return distinct;
}

inline std::vector<line_range> lost_ranges(const compared_file& file) {
  const std::vector<std::uint32_t> lines = lines_with_losses(file);
  const std::vector<std::uint64_t> zeros(lines.size());
  return missed_lines({.lines = {lines, zeros}});
}

inline bool is_unmeasured(const changed_file& file) noexcept { return file.status == change_status::unmeasured; }

/// Whether the rate of the change leaves out some of the file's changed code.
inline bool lacks_data(const changed_file& file) noexcept { return is_unmeasured(file) || !file.without_data.empty(); }

/// In two words, and covkit's own.
inline std::string_view why_unmeasured(const changed_file& file) noexcept {
  if (file.doubt == warning_kind::unpaired_file) return "another path";
  if (file.doubt == warning_kind::binary_change) return "binary diff";
  return file.doubt == warning_kind::stale_coverage ? "stale data" : "no data";
}

inline std::string range_text(line_range range) {
  return range.first == range.last ? concat(range.first) : concat(range.first, '-', range.last);
}

/// A path or name on one line. Control characters and bytes that are not UTF-8 appear as \xNN, so
/// they neither steer a terminal nor make two names look alike.
inline std::string visible(std::string_view text) { return printable(text, escaped::non_unicode); }

/// The lines of a source file, without their ends. Element 0 is line 1.
inline std::vector<std::string_view> split_source(std::string_view text) {
  std::vector<std::string_view> lines;
  for (text = without_bom(text); !text.empty();) lines.push_back(trim_end(take_until(text, '\n')));
  return lines;
}

/// "1 function and 2 branches". Empty if nothing but lines was lost.
inline std::string other_losses(const category_totals& counts) {
  std::string text;
  for_each_kind([&](auto kind) {
    const std::uint64_t lost = kind.of(counts)[category::lost];
    if (lost == 0 || kind.id == point_kind::lines) return;
    text += concat(text.empty() ? "" : ", ", lost, ' ', lost == 1 ? kind.singular : kind.plural);
  });
  const std::size_t last = text.rfind(", ");
  return last == std::string::npos ? text : text.replace(last, 1, " and");
}

/// What a change did, a sentence each.
inline std::vector<std::string> verdict(const comparison& data) {
  const category_counts& lines = data.counts().lines;
  const std::span<const changed_file> files = data.changed_files();
  std::vector<std::string> sentences;
  if (const tally changed = lines.changed(); changed.found != 0) {
    sentences.push_back(
        concat(changed.hit, " of ", counted(changed.found, "changed line"), " ran (", rate_text(changed), ")."));
  } else if (std::any_of(files.begin(), files.end(), lacks_data)) {
    sentences.emplace_back("The change has no rate, since there is no data on its code.");
  } else if (data.has_patch()) {
    sentences.emplace_back("The change touches no measured line.");
  }
  if (const auto count = static_cast<std::uint64_t>(std::count_if(files.begin(), files.end(), is_unmeasured))) {
    sentences.push_back(concat(counted(count, "changed file"), count == 1 ? " is" : " are", " unmeasured."));
  }
  if (!data.has_base()) return sentences;
  sentences.push_back(
      concat(counted(lines[category::lost], "line"), " lost coverage and ", lines[category::gained], " gained it."));
  if (const tally before = data.base_totals().lines; before.found != 0 && lines.now().found != 0) {
    sentences.push_back(concat("Line coverage was ", rate_text(before), " and is ", rate_text(lines.now()), '.'));
  }
  if (const std::string others = other_losses(data.counts()); !others.empty())
    sentences.push_back(others + " lost coverage.");
  return sentences;
}

}  // namespace covkit::detail::reports
