// Where the names of Go and of the JVM's languages start. They start at a module, not at the folder of a run:
// "example.org/app/x.go" at the go.mod that has that path, "org/example/X.java" at a source root.
//
// A finder serves one input on one thread. It gives a path from the root, or an absolute one outside it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include <covkit/io/sources.hpp>
#include <covkit/load/detail/input_scope.hpp>

namespace covkit::detail {

/// The folders that hold an input, nearest first. The root is "". A pipe, or bytes in memory, lie in none.
inline std::vector<std::string> folders_around(const input_scope& input, source_tree& tree) {
  std::vector<std::string> all;
  if (!input.is_on_disk()) return all;
  const std::string start = absolute_path(input.name);
  for (std::string_view below = start, folder; !(folder = parent_path(below)).empty() && folder != below;
       below = folder) {
    all.push_back(tree.folder_below_root(folder).value_or(std::string(folder)));
  }
  return all;
}

/// Takes the next line, less its comment.
inline std::string_view take_code_line(std::string_view& text) noexcept {
  const std::string_view line = without_bom(take_until(text, '\n'));
  return trim(line.substr(0, line.find("//")));
}

/// What follows `word` and a blank at the start of the line.
inline std::optional<std::string_view> after_word(std::string_view line, std::string_view word) noexcept {
  if (!consume(line, word) || line.empty() || (!is_blank(line.front()) && line.front() != '(')) return std::nullopt;
  return trim(line);
}

/// The values of a directive of go.mod or go.work, given on its line or in brackets below it.
inline std::vector<std::string> go_directive(std::string_view text, std::string_view word) {
  std::vector<std::string> values;
  for (bool in_brackets = false; !text.empty();) {
    const std::string_view line = take_code_line(text);
    std::string_view value = in_brackets ? line : after_word(line, word).value_or("");
    if (value == "(" || value == ")") in_brackets = std::exchange(value, {}) == "(";
    if (value.size() > 1 && (value.front() == '"' || value.front() == '`')) value = value.substr(1, value.size() - 2);
    if (!value.empty()) values.emplace_back(value);
  }
  return values;
}

class go_finder {
 public:
  go_finder(const input_scope& input, source_tree& tree, warning_handler on_warning)
      : input_(input), tree_(tree), on_warning_(std::move(on_warning)) {}

  std::optional<std::string> find(std::string_view recorded) {
    if (!std::exchange(looked_around_, true)) add_near_modules();
    if (const match best = best_match(recorded); best.exists && best.rival.empty()) return best.path;
    if (!std::exchange(searched_, true)) add_other_modules();
    const match best = best_match(recorded);
    if (best.rival.empty()) return best.path;
    if (!warned_.emplace(recorded).second) return std::nullopt;
    warn(on_warning_, warning_kind::ambiguous_source,
         concat(recorded, " may be ", *best.path, " or ", best.rival, ", since two modules have one path"),
         {input_.name});
    return std::nullopt;
  }

 private:
  struct go_module {
    std::string path;
    std::string folder;
    /// Go itself would find it from the input's folder.
    bool is_near = false;
  };

  struct match {
    std::optional<std::string> path = {};
    bool exists = false;
    std::string rival = {};
  };

  std::string text_of(std::string_view folder, std::string_view name) const {
    return disk_sources()(join_path(tree_.root(), join_path(folder, name))).value_or("");
  }

  void add_module(const std::string& folder, bool is_near) {
    for (std::string& path : go_directive(text_of(folder, "go.mod"), "module")) {
      modules_.push_back({std::move(path), folder, is_near});
    }
  }

  void add_near_modules() {
    std::vector<std::string> folders = folders_around(input_, tree_);
    if (std::find(folders.begin(), folders.end(), "") == folders.end()) folders.emplace_back();
    for (const std::string& folder : folders) {
      add_module(folder, true);
      for (const std::string& used : go_directive(text_of(folder, "go.work"), "use")) {
        const std::string whole = join_path(join_path(tree_.root(), folder), used);
        if (is_local_path(whole)) add_module(tree_.folder_below_root(whole).value_or(whole), true);
      }
    }
  }

  void add_other_modules() {
    for (const std::string& file : tree_.module_files("go.mod")) {
      const std::string folders = '/' + file;
      if (contains(folders, "/testdata/") || contains(folders, "/vendor/")) continue;  // As Go passes over them.
      add_module(std::string(parent_path(file)), false);
    }
  }

  /// A module that has the file comes first, and then the one with the longest path.
  match best_match(std::string_view recorded) const {
    match best;
    const go_module* chosen = nullptr;
    for (const go_module& each : modules_) {
      const auto name = path_below(recorded, each.path);
      if (!name) continue;
      std::string path = join_path(each.folder, *name);
      const bool exists = tree_.find(path).modified.has_value();
      if (chosen == nullptr || std::pair(exists, each.path.size()) > std::pair(best.exists, chosen->path.size())) {
        best = {std::move(path), exists};
        chosen = &each;
      } else if (exists == best.exists && each.path == chosen->path && !chosen->is_near) {
        best.rival = std::move(path);
      }
    }
    return best;
  }

  const input_scope& input_;
  source_tree& tree_;
  warning_handler on_warning_;
  std::vector<go_module> modules_;
  std::set<std::string> warned_;
  bool looked_around_ = false;
  bool searched_ = false;
};

/// A source file as a report on the JVM names it.
struct jvm_name {
  /// What the report calls the file's module. It is often the name of the module's folder.
  std::string module;
  std::string path;
};

class jvm_finder {
 public:
  /// `list_names` gives all files of the input. It is called only if a name fits several files.
  jvm_finder(const input_scope& input, source_tree& tree, warning_handler on_warning,
             std::function<std::vector<jvm_name>()> list_names)
      : input_(input), tree_(tree), on_warning_(std::move(on_warning)), list_names_(std::move(list_names)) {}

  /// A report with groups is on other modules than the one that holds it.
  std::optional<std::string> find(const jvm_name& name, bool in_group) {
    if (!around_) around_ = folders_around(input_, tree_);
    // Most reports lie in their own module, which saves the search of the whole project.
    if (auto beside = in_group ? std::nullopt : find_around(name.path, true)) return beside;
    std::vector<candidate> all = candidates(name.path);
    if (all.empty()) return find_around(name.path, false);
    if (all.size() == 1) return all.front().path;
    const candidate* best = &all.front();
    const candidate* rival = nullptr;
    for (const candidate& each : all) {
      if (&each != best && rank(each, name) == rank(*best, name)) rival = &each;
      if (rank(each, name) <= rank(*best, name)) continue;
      best = &each;
      rival = nullptr;
    }
    if (rival == nullptr) return best->path;
    if (!warned_.insert(name.path).second) return std::nullopt;
    warn(
        on_warning_, warning_kind::ambiguous_source,
        concat(name.path, " may be ", best->path, " or ", rival->path, "; keep the report in the folder of its module"),
        {input_.name});
    return std::nullopt;
  }

 private:
  struct candidate {
    std::string path;
    /// What lies above "src".
    std::string module;
  };

  std::optional<std::string> find_around(std::string_view recorded, bool below_root) const {
    for (const std::string& folder : *around_) {
      if (folder.empty() || (below_root && is_absolute(folder))) break;
      for (const std::string_view language : {"java", "kotlin", "scala", "groovy"}) {
        std::string path = join_path(folder, concat("src/main/", language, '/', recorded));
        if (tree_.find(path).modified) return path;
      }
    }
    return std::nullopt;
  }

  static bool is_source_root(std::string_view folder) noexcept {
    const std::string_view last = base_name(folder);
    return last.empty() || last == "src" || last == "java" || last == "kotlin" || last == "scala" || last == "groovy";
  }

  /// As a path, from the file's own text.
  std::string declared_package(const std::string& path) const {
    const std::string source = disk_sources()(join_path(tree_.root(), path)).value_or("");
    for (std::string_view text = source; !text.empty();) {
      std::optional<std::string_view> name = after_word(take_code_line(text), "package");
      if (!name) continue;
      std::string package(trim(take_until(*name, ';')));
      std::erase(package, '`');
      std::replace(package.begin(), package.end(), '.', '/');
      return package;
    }
    return {};
  }

  /// The files that have this path from a source root. If there is none, those of this name that declare this package,
  /// as Kotlin's need not lie in its folder.
  std::vector<candidate> candidates(std::string_view recorded) const {
    std::vector<candidate> found;
    const auto add = [&](const std::string& path) {
      const std::size_t src = ('/' + path).rfind("/src/");
      const std::size_t end = src != std::string::npos ? src : path.size() - std::min(path.size(), recorded.size());
      found.push_back({path, fold_path(path.substr(0, end))});
    };
    const std::span<const std::string> namesakes = tree_.module_files(base_name(recorded));
    for (const std::string& path : namesakes) {
      if (!('/' + path).ends_with(concat('/', recorded))) continue;
      if (is_source_root(fold_path(path.substr(0, path.size() - recorded.size())))) add(path);
    }
    if (!found.empty() || parent_path(recorded).empty()) return found;
    for (const std::string& path : namesakes) {
      if (declared_package(path) == parent_path(recorded)) add(path);
    }
    return found;
  }

  /// How many files of the report's module lie in this one, whether the two have one name, how near the input lies in
  /// it, and whether the file is of the main code. The greatest is the best.
  std::tuple<std::size_t, bool, std::ptrdiff_t, bool> rank(const candidate& file, const jvm_name& name) {
    if (list_names_) count_votes(std::exchange(list_names_, {})());
    std::string_view module = name.module;
    module.remove_prefix(module.find_last_of(":/") + 1);
    return {votes_[name.module][file.module], base_name(file.module) == module,
            around_->end() - std::find(around_->begin(), around_->end(), file.module),
            contains('/' + file.path, "/src/main/")};
  }

  void count_votes(const std::vector<jvm_name>& names) {
    for (const jvm_name& each : names) {
      const std::vector<candidate> all = candidates(each.path);
      for (std::size_t i = 0; i < all.size(); ++i) {
        if (i == 0 || all[i].module != all[i - 1].module) ++votes_[each.module][all[i].module];
      }
    }
  }

  const input_scope& input_;
  source_tree& tree_;
  warning_handler on_warning_;
  std::function<std::vector<jvm_name>()> list_names_;
  std::optional<std::vector<std::string>> around_;
  std::set<std::string> warned_;
  /// By the report's name for a module, and then by folder.
  std::unordered_map<std::string, std::unordered_map<std::string, std::size_t>> votes_;
};

}  // namespace covkit::detail
