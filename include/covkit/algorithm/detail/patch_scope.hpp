// Pairs covered files with the files of a patch, and explains those that look as if they should.
//
// Both sides are joined to the root and compared whole. Matching by suffix would confuse util.c with
// net/util.c, so a common suffix only serves as a hint in the message.
#pragma once

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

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
  patch_scope(const patch& change, std::string root) : root_(std::move(root)) {
    for (const file_patch& file : change.files) {
      if (file.new_path.empty()) continue;
      by_path_.emplace(comparable_path(root_, file.new_path), &file);
      by_new_path_.emplace(file.new_path, &file);
      for (std::string_view end = file.new_path; !end.empty(); take_until(end, '/')) by_ending_.emplace(end, &file);
    }
  }

  const file_patch* find(std::string_view covered) const {
    const auto found = by_path_.find(comparable_path(root_, covered));
    return found == by_path_.end() ? nullptr : found->second;
  }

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
    if (file != nullptr) paired_.insert(file);
    if (twin != nullptr) {
      std::string& least = lookalikes_.try_emplace(twin, covered).first->second;
      if (covered < least) least = covered;
    }
    root_holds_coverage_ |= inside;
    example candidate{!by_ending_.contains(base_name(covered)), std::string(covered)};
    if (!example_ || candidate < *example_) example_ = std::move(candidate);
    return file;
  }

  bool saw_coverage() const noexcept { return example_.has_value(); }

  /// warning_kind::no_common_path is normal for a change to the docs alone. warning_kind::wrong_root is not: no change
  /// could ever pair, and this one has a file that looks as if it should.
  void explain(const warning_handler& handler) const {
    if (!paired_.empty()) return explain_lookalikes(handler);
    if (!example_ || by_path_.empty()) return;
    const auto& [unlike, covered] = *example_;
    const std::string& changed = (unlike ? by_path_.begin()->second : by_ending_.at(base_name(covered)))->new_path;
    warn(handler, unlike || root_holds_coverage_ ? warning_kind::no_common_path : warning_kind::wrong_root,
         concat("no path of the diff matches any covered file: the diff has ", changed, ", which is ",
                comparable_path(root_, changed), " under the root, and the coverage has ", covered));
  }

 private:
  /// Whether no changed file has its base name, and the covered path. The least is the best hint.
  using example = std::pair<bool, std::string>;

  /// The changed file whose path is the end of the covered one, or ends in it.
  const file_patch* lookalike(std::string_view covered, std::string_view whole) const {
    if (const auto longer = by_ending_.find(covered); longer != by_ending_.end()) return longer->second;
    for (; !whole.empty(); take_until(whole, '/')) {
      if (const auto shorter = by_new_path_.find(whole); shorter != by_new_path_.end()) return shorter->second;
    }
    return nullptr;
  }

  /// One language of a change may pair while another, whose tests ran on a copy, does not.
  void explain_lookalikes(const warning_handler& handler) const {
    warning note{warning_kind::unpaired_file, {}, {}, 0};
    for (const auto& [file, covered] : lookalikes_) {
      if (paired_.contains(file) || note.count++ != 0) continue;
      note.message = unpaired_message(file->new_path, covered);
    }
    if (handler && note.count != 0) handler(note);
  }

  std::string root_;
  std::map<std::string, const file_patch*> by_path_;
  std::map<std::string_view, const file_patch*> by_new_path_;
  std::map<std::string_view, const file_patch*> by_ending_;
  std::mutex mutex_;
  std::optional<example> example_;
  std::set<const file_patch*> paired_;
  std::map<const file_patch*, std::string> lookalikes_;
  bool root_holds_coverage_ = false;
};

}  // namespace covkit::detail
