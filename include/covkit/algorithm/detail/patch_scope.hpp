// Pairs covered files with the files of a patch, and explains those that look as if they should.
//
// Both sides are joined to the root and compared whole. Matching by suffix would confuse util.c with
// net/util.c, so a common suffix only serves as a hint in the message.
#pragma once

#include <algorithm>
#include <cstddef>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/numbering.hpp>
#include <covkit/core/detail/path.hpp>
#include <covkit/core/diagnostics.hpp>
#include <covkit/model/patch.hpp>
#include <covkit/model/source_path.hpp>

namespace covkit::detail {

inline std::string unpaired_message(std::string_view changed, std::string_view covered) {
  return concat("the diff changes ", changed, ", which has no coverage, but the coverage has ", covered);
}

class patch_scope {
 public:
  /// The patch must outlive the scope.
  patch_scope(const patch& change, std::string root)
      : files_(change.files.data()),
        root_(std::move(root)),
        paths_(change.files.size()),
        paired_(change.files.size()),
        lookalikes_(change.files.size()) {
    for (std::size_t i = 0; i < paths_.size(); ++i) {
      const std::string_view path = files_[i].new_path;
      if (path.empty()) continue;
      by_path_.add(paths_[i] = comparable_path(root_, path), i);
      if (!least_ || paths_[i] < paths_[*least_]) least_ = i;
      by_new_path_.add(path, i);
      for (std::string_view end = path; !end.empty(); take_until(end, '/')) by_ending_.add(end, i);
    }
  }

  const file_patch* find(std::string_view covered) const {
    return file_at(by_path_.find(comparable_path(root_, covered)));
  }

  std::size_t size() const noexcept { return paths_.size(); }
  /// In the patch.
  std::size_t position_of(const file_patch& file) const noexcept { return static_cast<std::size_t>(&file - files_); }

  /// find(), which also remembers the path for explain(). Safe to call from several threads.
  const file_patch* visit(std::string_view covered) {
    const file_patch* const file = find(covered);
    const std::string whole = comparable_path(root_, covered);
    const bool inside =
        root_.empty() ? !is_absolute(whole) : path_below(whole, comparable_path(root_, ".")).has_value();
    const file_patch* twin = file == nullptr ? lookalike(covered, whole) : nullptr;
    // Many projects have both util.c and net/util.c.
    if (twin != nullptr && inside && !contains(twin->new_path, "/")) twin = nullptr;
    const std::lock_guard lock(mutex_);
    if (file != nullptr) any_paired_ = paired_[position_of(*file)] = true;
    if (twin != nullptr) {
      std::string& least = lookalikes_[position_of(*twin)];
      if (least.empty() || covered < least) least = covered;
    }
    root_holds_coverage_ |= inside;
    example candidate{!by_ending_.find(base_name(covered)), std::string(covered)};
    if (!example_ || candidate < *example_) example_ = std::move(candidate);
    return file;
  }

  bool saw_coverage() const noexcept { return example_.has_value(); }

  /// warning_kind::no_common_path is normal for a change to the docs alone. warning_kind::wrong_root is not: no change
  /// could ever pair, and this one has a file that looks as if it should.
  void explain(const warning_handler& handler) const {
    if (any_paired_) return explain_lookalikes(handler);
    if (!example_ || !least_) return;
    const auto& [unlike, covered] = *example_;
    const std::string& changed = files_[by_ending_.find(base_name(covered)).value_or(*least_)].new_path;
    warn(handler, unlike || root_holds_coverage_ ? warning_kind::no_common_path : warning_kind::wrong_root,
         concat("no path of the diff matches any covered file: the diff has ", changed, ", which is ",
                comparable_path(root_, changed), " under the root, and the coverage has ", covered));
  }

 private:
  /// Whether no changed file has its base name, and the covered path. The least is the best hint.
  using example = std::pair<bool, std::string>;

  /// The changed file whose path is the end of the covered one, or ends in it.
  const file_patch* lookalike(std::string_view covered, std::string_view whole) const {
    std::optional<std::size_t> found = by_ending_.find(covered);
    for (; !found && !whole.empty(); take_until(whole, '/')) found = by_new_path_.find(whole);
    return file_at(found);
  }

  const file_patch* file_at(std::optional<std::size_t> at) const noexcept { return at ? files_ + *at : nullptr; }

  /// One language of a change may pair while another, whose tests ran on a copy, does not.
  void explain_lookalikes(const warning_handler& handler) const {
    warning note{warning_kind::unpaired_file, {}, {}, 0};
    for (std::size_t i = 0; i < size(); ++i) {
      if (lookalikes_[i].empty() || paired_[i] || note.count++ != 0) continue;
      note.message = unpaired_message(files_[i].new_path, lookalikes_[i]);
    }
    if (handler && note.count != 0) handler(note);
  }

  const file_patch* files_;
  std::string root_;
  /// These have an item for each file of the patch.
  std::vector<std::string> paths_;
  std::vector<bool> paired_;
  std::vector<std::string> lookalikes_;

  first_positions by_path_;
  first_positions by_new_path_;
  first_positions by_ending_;
  /// The file whose path sorts first.
  std::optional<std::size_t> least_;
  std::mutex mutex_;
  std::optional<example> example_;
  bool any_paired_ = false;
  bool root_holds_coverage_ = false;
};

}  // namespace covkit::detail
