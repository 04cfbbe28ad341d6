// The sums of source files, kept apart where adding their regions would go wrong, and the records that they give.
//
// Two compilations of one file may differ in an #ifdef, and the text that one skipped would hide the lines of the
// other. So each gets a sheet of its own, and sheets are added only once they are lines.
#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <deque>
#include <span>
#include <string_view>
#include <type_traits>
#include <unordered_set>
#include <utility>
#include <vector>

#include <covkit/model/detail/point_kinds.hpp>
#include <covkit/resolve/detail/source_sums.hpp>

namespace covkit::detail::covmap {

struct sheet_id {
  std::uint32_t pool = 0;
  std::uint32_t layer = 0;
  /// False for functions whose counters an earlier layer of the pool has counted. They add only the lines that it
  /// lacks.
  bool fresh = true;
  /// Counts the different bodies that the binaries of one layer have for a function.
  std::uint32_t body = 0;

  friend auto operator<=>(const sheet_id&, const sheet_id&) = default;
};

struct sheet_key {
  std::uint32_t path = 0;
  sheet_id id = {};

  friend auto operator<=>(const sheet_key&, const sheet_key&) = default;
};

struct sheet {
  sheet_key key = {};
  /// The first binary that has a part in it.
  std::size_t input = 0;
  source_sums sums = {};
};

class sheet_set {
 public:
  /// The reference stays valid.
  source_sums& at(const sheet_key& key, std::size_t input) {
    const std::uint64_t hash = mix(mix(key.path + 1, key.id.layer), key.id.body);
    if (const auto known =
            index_.find_or_insert(hash, sheets_.size(), [&](std::size_t i) { return sheets_[i].key == key; })) {
      return sheets_[*known].sums;
    }
    sheets_.push_back({key, input});
    return sheets_.back().sums;
  }

  void take_from(sheet_set& other) {
    for (sheet& each : other.sheets_) {
      const std::size_t before = sheets_.size();
      source_sums& sums = at(each.key, each.input);
      if (sheets_.size() == before) {
        absorb(sums, each.sums);
      } else {
        sums = std::move(each.sums);
      }
    }
  }

  std::vector<sheet*> in_order() {
    std::vector<sheet*> all;
    all.reserve(sheets_.size());
    for (sheet& each : sheets_) all.push_back(&each);
    std::sort(all.begin(), all.end(), [](const sheet* a, const sheet* b) { return a->key < b->key; });
    return all;
  }

 private:
  std::deque<sheet> sheets_;
  hash_index index_;
};

/// What all functions put on one sheet, without counts.
///
/// The functions that ran are not enough to tell their own lines: a lambda that never ran takes its lines away from the
/// function around it, the branches of all instances of a template are numbered together, and so are the regions of
/// the functions that one macro makes.
class blank_sheet {
 public:
  explicit blank_sheet(sheet&& from)
      : key(from.key),
        ranges_(from.sums.ranges.ranges().begin(), from.sums.ranges.ranges().end()),
        branches_(from.sums.branches.outline()),
        decisions_(std::move(from.sums.decisions)),
        first_ranks_(from.sums.regions.first_ranks()) {
    std::sort(ranges_.begin(), ranges_.end(), [](const auto& a, const auto& b) { return a.start < b.start; });
  }

  /// Adds all that starts on the lines that the ranges of `sums` span.
  void complete(source_sums& sums) const {
    sums.regions.take_as_part(first_ranks_);
    std::vector<std::pair<std::uint32_t, std::uint32_t>> spans;
    for (const counted_range& each : sums.ranges.ranges()) spans.emplace_back(line_at(each.start), line_at(each.end));
    std::sort(spans.begin(), spans.end());
    for (std::size_t i = 0; i < spans.size();) {
      const std::uint32_t first = spans[i].first;
      std::uint32_t last = std::max(first, spans[i].second);
      for (++i; i < spans.size() && spans[i].first <= last; ++i) last = std::max(last, spans[i].second);
      sums.ranges.add(on_lines(ranges_, first, last));
      sums.goes_on = !ranges_.empty() && line_of(ranges_.back()) > last;
      sums.branches.add_blanks(on_lines(branches_, first, last));
      sums.decisions.add_blanks(decisions_, first, last);
    }
  }

  sheet_key key;

 private:
  static std::uint32_t line_of(const counted_range& range) noexcept { return line_at(range.start); }
  static std::uint32_t line_of(const branch_sums::outline_node& node) noexcept { return node.line; }

  template <class Item>
  static std::span<const Item> on_lines(const std::vector<Item>& all, std::uint32_t first, std::uint32_t last) {
    const auto begin = std::partition_point(all.begin(), all.end(), [&](const Item& i) { return line_of(i) < first; });
    return {begin, std::partition_point(begin, all.end(), [&](const Item& i) { return line_of(i) <= last; })};
  }

  std::vector<counted_range> ranges_;
  std::vector<branch_sums::outline_node> branches_;
  decision_sums decisions_;
  std::vector<instances::first_rank> first_ranks_;
};

/// Turns the sheets of one file into a record. It keeps its memory from one file to the next.
class file_finisher {
 public:
  /// The record is valid until the next call.
  result<const file_view*> finish(std::string_view path, std::span<sheet* const> sheets,
                                  const warning_handler& on_warning) {
    texts_ = {};
    if (sheets.size() == 1) return finish_one(path, sheets.front()->sums, on_warning);
    total_.start({.path = path});
    std::unordered_set<std::uint32_t> counted_lines;
    for (std::size_t i = 0; i < sheets.size(); ++i) {
      const sheet_id& id = sheets[i]->key.id;
      if (i != 0 && id.pool != sheets[i - 1]->key.id.pool) counted_lines.clear();
      COVKIT_ASSIGN(const file_view* file, finish_one(path, sheets[i]->sums, on_warning));
      add(*file, [&](std::uint32_t line) { return id.fresh || !counted_lines.contains(line); });
      counted_lines.insert(file->lines.keys.begin(), file->lines.keys.end());
    }
    return total_.finish(on_warning);
  }

 private:
  result<const file_view*> finish_one(std::string_view path, const source_sums& sums,
                                      const warning_handler& on_warning) {
    count_clamp clamp = sums.clamp;
    builder_.start({.path = path});
    for (std::size_t i = 0; i < sums.functions.size(); ++i) {
      builder_.add(sums.functions.keys[i], sums.functions.counts[i]);
    }
    sums.ranges.copy_in_order(ranges_);
    add_lines(segments_.build(ranges_, sums.goes_on), clamp, builder_);
    sums.branches.write(clamp, builder_);
    sums.decisions.write(texts_, builder_);
    sums.regions.write_regions(builder_);
    report(clamp, path, on_warning);
    return builder_.finish(on_warning);
  }

  template <class Counts>
  void add(const file_view& file, const Counts& line_counts) {
    for_each_kind([&](auto kind) {
      const auto& column = kind.of(file);
      for (std::size_t i = 0; i < column.size(); ++i) add(column.keys[i], column.counts[i], line_counts);
    });
  }

  template <class Key, class Counts>
  void add(const Key& key, std::uint64_t count, const Counts& line_counts) {
    if constexpr (std::is_same_v<Key, std::uint32_t>) {
      if (line_counts(key)) total_.add_line(key, count);
    } else if constexpr (std::is_same_v<Key, function>) {
      total_.add(key, line_counts(key.start_line) ? count : 0);  // Its name carries the mark of its side.
    } else {
      if (line_counts(key.line)) total_.add(key, count);
    }
  }

  std::vector<counted_range> ranges_;
  segment_builder segments_;
  string_arena texts_;
  file_builder builder_;
  file_builder total_;
};

}  // namespace covkit::detail::covmap
