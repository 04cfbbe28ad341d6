// One item of "files" in llvm-cov's export: its lines, from segments, and its MC/DC conditions.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include <covkit/core/detail/declared_budget.hpp>
#include <covkit/core/detail/string_arena.hpp>
#include <covkit/format/llvm_json/detail/function_entry.hpp>

namespace covkit::detail::llvm_export {

class line_reader {
 public:
  explicit line_reader(declared_budget budget) noexcept : budget_(budget) {}

  /// A line has the largest count among the segment that runs into it and the regions that start on it.
  void read(json_report& json, column<std::uint32_t>& into) {
    segment last;
    bool mapped = false;
    std::uint64_t count = 0;
    for (json.open_array(); json.next_item();) {
      const segment now = read_segment(json);
      if (now.line < last.line) return json.lacks("a segment that follows the one before it");
      if (now.line != last.line) {
        if (mapped && last.line != 0) into.push(last.line, count);
        if (last.counted) add_between(json, last, now.line, into);
        mapped = last.counted && (now.counted || !now.starts_region);
        count = last.counted ? last.count : 0;
      }
      if (now.counted && now.starts_region) {
        mapped = true;
        if (!now.is_gap) count = std::max(count, now.count);
      }
      last = now;
    }
    if (mapped && last.line != 0) into.push(last.line, count);
  }

 private:
  struct segment {
    std::uint32_t line = 0;
    std::uint64_t count = 0;
    bool counted = false;
    bool starts_region = false;
    bool is_gap = false;
  };

  static segment read_segment(json_report& json) {
    segment found;
    std::uint32_t start_column = 0;
    const bool is_plain = json.take_exactly("[", found.line, ",", start_column, ",", found.count, ",", found.counted,
                                            ",", found.starts_region, ",", found.is_gap, "]");
    return is_plain ? found : read_any_segment(json);
  }

  /// Before LLVM 11 there is no mark for gaps, and before LLVM 7 a mark is a number.
  static segment read_any_segment(json_report& json) {
    const auto read_mark = [&json] {
      return json.next_is('0') || json.next_is('1') ? json.count() != 0 : json.boolean();
    };
    segment found;
    json.open_array();
    found.line = read_field(json);
    read_field(json);
    found.count = read_count(next_field(json));
    next_field(json);
    found.counted = read_mark();
    next_field(json);
    found.starts_region = read_mark();
    if (!json.next_item()) return found;
    found.is_gap = read_mark();
    while (json.next_item()) json.skip();
    return found;
  }

  void add_between(json_report& json, const segment& from, std::uint32_t end, column<std::uint32_t>& into) {
    // Only long stretches are charged, so that the limit does not bound the size of a project.
    constexpr std::uint32_t long_stretch = 64;
    if (end - from.line > long_stretch) spanned_ += end - from.line;
    if (spanned_ > budget_.most()) {
      return json.fail(budget_.refusal(concat("an export whose segments span ", spanned_, " lines"), {}));
    }
    for (std::uint32_t line = from.line + 1; line < end; ++line) into.push(line, from.count);
  }

  declared_budget budget_;
  std::uint64_t spanned_ = 0;
};

/// One condition of one instance of a decision.
struct listed_condition {
  code_region decision;
  std::uint32_t size = 0;
  std::uint32_t index = 0;
  bool shown = false;
};

/// A record starts with its extent, and its first array has the conditions. What lies between differs by version.
inline void read_decisions(json_report& json, std::vector<listed_condition>& into) {
  for (json.open_array(); json.next_item();) {
    const code_region extent = read_extent(json);
    const std::size_t first = into.size();
    while (json.next_item()) {
      if (into.size() != first || !json.next_is('[')) {
        json.skip();
        continue;
      }
      for (json.open_array(); json.next_item();) {
        into.push_back({extent, 0, static_cast<std::uint32_t>(into.size() - first), json.boolean()});
      }
    }
    for (std::size_t i = first; i < into.size(); ++i) into[i].size = static_cast<std::uint32_t>(into.size() - first);
  }
}

/// The keys are those that a binary and its profile give: a second decision of one line and size goes on with the
/// indexes where the first stopped, and a condition that is shown has both its senses.
inline void add_conditions(std::vector<listed_condition>& listed, string_arena& texts, column<condition>& into) {
  const auto order = [](const listed_condition& of) {
    const code_region& at = of.decision;
    return std::tie(at.line, of.size, at.column, at.end_line, at.end_column, of.index);
  };
  std::sort(listed.data(), listed.data() + listed.size(),
            [&](const listed_condition& a, const listed_condition& b) { return order(a) < order(b); });
  condition key;
  for (std::size_t i = 0; i < listed.size();) {
    const listed_condition& first = listed[i];
    std::uint64_t shown = 0;
    for (; i < listed.size() && order(listed[i]) == order(first); ++i) shown += listed[i].shown ? 1 : 0;
    const bool goes_on = key.line == first.decision.line && key.group_size == first.size;
    key = {first.decision.line, first.size, goes_on ? key.index + 1 : 0};
    key.text = texts.keep(concat('C', first.index + 1, " of decision ", key.line, ':', first.decision.column));
    into.push(key, shown);
    key.sense = false;
    into.push(key, shown);
  }
}

/// The number of branches in a "summary", which has none before LLVM 12.
inline std::optional<std::uint64_t> read_branch_total(json_report& json) {
  std::optional<std::uint64_t> total;
  for (json.open_object(); const auto key = json.next_key();) {
    if (key != "branches") {
      json.skip();
      continue;
    }
    json.open_object();
    json.find_member("count", "a summary");
    total = json.count();
    json.close_object();
  }
  return total;
}

}  // namespace covkit::detail::llvm_export
