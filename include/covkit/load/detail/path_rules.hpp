// The caller's rules for source paths in load(): first they move a path, then they keep or drop its file.
//
// Each path is judged once. Safe to call from several threads.
#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/algorithm/detail/path_patterns.hpp>
#include <covkit/load/detail/source_tree.hpp>
#include <covkit/load/options.hpp>

namespace covkit::detail {

/// CMake builds these to learn about the compiler, with the project's flags, so they leave notes in the build folder.
inline bool is_cmake_probe(std::string_view comparable) {
  const std::string_view name = base_name(comparable);
  if (name.starts_with("CMake") && (contains(name, "CompilerId.") || contains(name, "CompilerABI."))) return true;
  return contains(comparable, "/CMakeFiles/CMakeTmp/") || contains(comparable, "/CMakeFiles/CMakeScratch/") ||
         contains(comparable, "/CMakeFiles/feature_tests.");
}

inline bool is_same_input(const std::string& name, const std::string& other) {
  return name == other || absolute_path(name) == absolute_path(other);
}

class path_rules {
 public:
  path_rules(const load_options& options, std::string_view root)
      : options_(options),
        root_(root),
        project_(options.external ? "" : comparable_path(root.empty() ? absolute_path(".") : root_, ".")),
        mapper_(options.map),
        map_used_(new std::atomic<bool>[options.map.size()]),
        include_(options.include),
        exclude_(options.exclude) {
    numbering<std::string_view> excused;
    for (const std::string& each : options.may_match_nothing) excused.find_or_add(each);
    for (std::size_t i = 0; i < options.map.size(); ++i) map_used_[i] = excused.find(options.map[i].from).has_value();
    for (std::size_t i = 0; i < options.exclude.size(); ++i) {
      if (excused.find(options.exclude[i])) exclude_.count_as_used(i);
    }
  }

  /// Nothing if neither `map` nor `rename` changes the path.
  std::optional<std::string> move(std::string_view recorded) {
    std::optional<std::string> path;
    if (std::optional<path_mapper::moved_path> moved = mapper_.move(recorded)) {
      map_used_[moved->rule].store(true, std::memory_order_relaxed);
      path = std::move(moved->path);
    }
    if (!options_.rename) return path;
    std::string renamed = fold_path(options_.rename(path ? *path : recorded));
    return path || renamed != recorded ? std::optional(std::move(renamed)) : std::nullopt;
  }

  bool wants(const source_file& file) {
    using choice = source_file::choice;
    if (file.chosen == choice::open) {
      const bool kept = selects(file.spelling, file.path) && (!options_.keep || options_.keep(file.path));
      file.chosen = kept ? choice::wanted : choice::dropped;
    }
    return file.chosen == choice::wanted;
  }

  bool selects(std::string_view spelling, std::string_view path) {
    // The patterns come first, so that one for system headers does not count as unused.
    return passes_patterns(spelling, path) && (project_.empty() || is_own(path));
  }

  /// How many files `external` has dropped. Call it when no thread reads any more.
  std::size_t external_files() const noexcept { return external_.size(); }

  void warn_unused() const {
    std::vector<std::string_view> unused;
    for (std::size_t i = 0; i < options_.map.size(); ++i) {
      if (!map_used_[i]) unused.emplace_back() = options_.map[i].from;
    }
    if (!unused.empty()) {
      warn(options_.on_warning, warning_kind::unused_mapping,
           unmatched_list("mapped folder", unused) + " the start of no source path");
    }
    include_.warn_unused(options_.on_warning);
    exclude_.warn_unused(options_.on_warning);
  }

 private:
  bool is_own(std::string_view path) {
    std::string whole = comparable_path(project_, path);
    if (path_below(whole, project_) && !is_cmake_probe(whole)) return true;
    const std::lock_guard lock(mutex_);
    external_.insert(std::move(whole));
    return false;
  }

  /// A pattern may match the path as it was recorded, as it is in the result, or as a report prints it.
  bool passes_patterns(std::string_view spelling, std::string_view path) {
    if (include_.empty() && exclude_.empty()) return true;
    const std::string shown = shown_name(root_, path);
    const auto matches = [&](pattern_list& patterns) {
      bool any = patterns.matches(path);
      if (spelling != path) any |= patterns.matches(spelling);
      if (shown != path) any |= patterns.matches(shown);
      return any;
    };
    const std::lock_guard lock(mutex_);
    const bool included = include_.empty() || matches(include_);
    return !matches(exclude_) && included;
  }

  const load_options& options_;
  std::string root_;
  /// The folder outside of which nothing is wanted, or empty.
  std::string project_;
  std::set<std::string> external_;
  path_mapper mapper_;
  std::unique_ptr<std::atomic<bool>[]> map_used_;
  std::mutex mutex_;
  pattern_list include_;
  pattern_list exclude_;
};

/// Tells whether the patterns of `options`, which must outlive it, keep a source file. It does not ask `keep`.
inline std::function<bool(std::string_view path)> selector_for(const load_options& options) {
  const std::string root = options.root.empty() ? "" : absolute_path(options.root);
  return [root, rules = std::make_shared<path_rules>(options, root)](std::string_view path) {
    return rules->selects(path, join_path(root, path, dot_dot::keep));
  };
}

}  // namespace covkit::detail
