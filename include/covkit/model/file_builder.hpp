// Makes a file_view from points in any order. Points of one identity add up.
//
// Text is borrowed, not copied: the caller keeps names and paths alive while the view is in use.
// One builder serves many files and keeps its memory between them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include <covkit/core/detail/hash_index.hpp>
#include <covkit/core/diagnostics.hpp>
#include <covkit/model/detail/branch_positions.hpp>
#include <covkit/model/detail/column.hpp>
#include <covkit/model/detail/conflicts.hpp>

namespace covkit {
namespace detail {
struct builder_access;
}  // namespace detail

class file_builder {
 public:
  /// Forgets the last file. `about` gives the path, test name and other facts; its columns are ignored.
  void start(const file_view& about) noexcept {
    view_ = about;
    data_.clear();
    has_named_branches_ = false;
  }

  void add_line(std::uint32_t line, std::uint64_t count) { data_.lines.push(line, count); }
  void add(const function& key, std::uint64_t count) { data_.functions.push(key, count); }
  /// If a block's named branches all have the id 0, they are numbered in the order in which their names first came.
  void add(const branch& key, std::uint64_t count) {
    if (!key.text.empty()) has_named_branches_ = true;
    data_.branches.push(key, count);
  }
  void add(const condition& key, std::uint64_t count) { data_.conditions.push(key, count); }
  void add(const code_region& key, std::uint64_t count) { data_.regions.push(key, count); }
  void add(const line_checksum& checksum) { data_.checksums.push_back(checksum); }

  /// The view is valid until the builder is next changed. Fails if a line has two checksums.
  result<const file_view*> finish(const warning_handler& on_warning = {}) {
    if (has_named_branches_) detail::number_by_name(data_.branches.keys);
    bool saturated = false;
    detail::for_each_kind([&]<class Kind>(Kind) {
      if constexpr (Kind::id == point_kind::functions) {
        saturated |= fold_functions(on_warning);
      } else {
        saturated |= Kind::of(data_).sort_and_fold();
      }
    });
    if (saturated) detail::warn_saturated(on_warning, view_.path);
    COVKIT_TRY(fold_checksums());
    view_ = data_.view(view_);
    return &view_;
  }

 private:
  // The tracefile reader learns a function's count, and some facts of the file, after the fact.
  friend struct detail::builder_access;

  [[gnu::flatten]] bool fold_functions(const warning_handler& on_warning) {
    auto& [keys, counts] = data_.functions;
    if (keys.size() < 2) return false;
    // In a sparse table most searches end at their first slot, as the processor guesses.
    names_.reset(2 * keys.size());
    bool saturated = false;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const function& key = keys[i];
      const auto same = names_.find_or_insert(detail::hash_bytes(key.name), kept, [&](std::size_t at) {
        return data_.functions.keys[at].name == key.name;
      });
      if (same) {
        if (detail::starts_differ(keys[*same], key)) detail::warn_two_starts(on_warning, view_.path, keys[*same], key);
        detail::unite(keys[*same], key);
        saturated |= detail::add_count(counts[*same], counts[i]);
      } else if (kept++ != i) {
        keys[kept - 1] = key;
        counts[kept - 1] = counts[i];
      }
    }
    data_.functions.resize(kept);
    return saturated;
  }

  result<void> fold_checksums() {
    auto& sums = data_.checksums;
    detail::sort_checksums(sums);
    std::size_t kept = std::min<std::size_t>(sums.size(), 1);
    for (std::size_t i = 1; i < sums.size(); ++i) {
      if (sums[i] == sums[kept - 1]) continue;
      if (sums[i].line == sums[kept - 1].line) return detail::checksums_differ(view_.path, sums[kept - 1], sums[i]);
      sums[kept++] = sums[i];
    }
    sums.resize(kept);
    return {};
  }

  file_view view_;
  detail::columns data_;
  detail::hash_index names_;
  bool has_named_branches_ = false;
};

namespace detail {

struct builder_access {
  static columns& data(file_builder& builder) noexcept { return builder.data_; }
  static bool has_named_branches(const file_builder& builder) noexcept { return builder.has_named_branches_; }
  static file_view& about(file_builder& builder) noexcept { return builder.view_; }
};

}  // namespace detail
}  // namespace covkit
