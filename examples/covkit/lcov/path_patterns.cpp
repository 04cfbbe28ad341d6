#include "path_patterns.hpp"

#include <span>
#include <utility>

#include <covkit/algorithm/filter.hpp>
#include <covkit/core/detail/text.hpp>

#include "../console.hpp"
#include "request.hpp"

namespace cli::lcov {
namespace {

using covkit::detail::concat;

std::vector<std::string> matching_anywhere(std::vector<std::string> patterns) {
  for (std::string& each : patterns)
    each = concat(each.starts_with('*') ? "" : "*", each, each.ends_with('*') ? "" : "*");
  return patterns;
}

/// Yields records that have only a path, for the library's patterns to choose from.
class path_reader {
 public:
  explicit path_reader(std::span<const std::string> paths) : rest_(paths) {}

  covkit::result<const covkit::file_view*> next() {
    if (rest_.empty()) return nullptr;
    file_.path = std::exchange(rest_, rest_.subspan(1)).front();
    return &file_;
  }

 private:
  std::span<const std::string> rest_;
  covkit::file_view file_;
};

std::vector<std::string> paths_matching(std::span<const std::string> paths, std::vector<std::string> patterns) {
  std::vector<std::string> found;
  auto chosen = path_reader(paths) | covkit::extract(std::move(patterns));
  for (auto file = chosen.next(); file && *file != nullptr; file = chosen.next()) found.emplace_back((*file)->path);
  return found;
}

}  // namespace

pattern_watch::pattern_watch(covkit::load_options& load, bool as_lcov2, bool ignores_unused) {
  // Scripts pass the names of all changed files as patterns, and lcov 1.16 says nothing of those that match none.
  load.on_warning = [this, says_unused = as_lcov2 && !ignores_unused](covkit::warning note) {
    if (note.kind == covkit::warning_kind::idle_filter || note.kind == covkit::warning_kind::unreachable_ran) return;
    if (note.kind == covkit::warning_kind::unused_pattern) {
      any_unused_ = true;
      if (!says_unused) return;
      note.message = note.message.substr(0, note.message.rfind(';'));  // The advice is for whole paths.
    }
    say_warning(note);
  };
  if (as_lcov2) {
    load.include = matching_anywhere(load.include);
    load.exclude = matching_anywhere(load.exclude);
    return;
  }
  patterns_ = load.include;
  patterns_.insert(patterns_.end(), load.exclude.begin(), load.exclude.end());
  std::erase_if(patterns_,
                [](const std::string& each) { return each.empty() || (each.starts_with('*') && each.ends_with('*')); });
  if (patterns_.empty()) return;
  load.rename = [this, earlier = std::move(load.rename)](std::string_view recorded) {
    std::string path = earlier ? earlier(recorded) : std::string(recorded);
    const std::lock_guard lock(mutex_);
    paths_.insert(path);
    return path;
  };
}

void pattern_watch::warn_of_partial_matches() const {
  if (!any_unused_ || patterns_.empty()) return;
  const std::vector<std::string> all(paths_.begin(), paths_.end());
  const std::vector<std::string> candidates = paths_matching(all, matching_anywhere(patterns_));
  for (const std::string& pattern : patterns_) {
    const std::vector<std::string> partly = paths_matching(candidates, matching_anywhere({pattern}));
    if (partly.empty() || !paths_matching(partly, {pattern}).empty()) continue;
    return say(concat("warning: the pattern \"", pattern,
                      "\" matches no whole path, as lcov 1.16 requires. In lcov 2.x it would match ",
                      covkit::detail::counted(partly.size(), "file"), ", such as ", partly.front(),
                      "; for that meaning set ", lcov2_switch));
  }
}

}  // namespace cli::lcov
