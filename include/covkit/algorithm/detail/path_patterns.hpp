// The rules by which source paths are moved and selected. The adaptors of filter.hpp and load() share them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/glob.hpp>
#include <covkit/core/detail/numbering.hpp>
#include <covkit/core/diagnostics.hpp>
#include <covkit/model/source_path.hpp>

namespace covkit::detail {

/// "the pattern "a" matches", or "the patterns "a", "b", "c" and 7 more match".
inline std::string unmatched_list(std::string_view noun, const std::vector<std::string_view>& texts) {
  constexpr std::size_t most_shown = 3;
  std::string list = concat("the ", noun, texts.size() == 1 ? " " : "s ");
  for (std::size_t i = 0; i < std::min(texts.size(), most_shown); ++i) {
    list += concat(i == 0 ? "" : ", ", '"', texts[i], '"');
  }
  if (texts.size() > most_shown) list += concat(" and ", texts.size() - most_shown, " more");
  return list + (texts.size() == 1 ? " matches" : " match");
}

/// The first rule that matches at a path boundary applies.
class path_mapper {
 public:
  struct moved_path {
    std::string path;
    std::size_t rule;
  };

  explicit path_mapper(std::vector<path_mapping> rules) : rules_(std::move(rules)) {
    for (path_mapping& rule : rules_) rule.from = fold_path(rule.from);
  }

  std::optional<moved_path> move(std::string_view path) const {
    for (std::size_t i = 0; i < rules_.size(); ++i) {
      const path_mapping& rule = rules_[i];
      const bool takes_relative = rule.from.empty() || rule.from == ".";
      if (takes_relative && is_absolute(path)) continue;
      const auto rest = takes_relative ? path : path_below(path, rule.from);
      if (!rest) continue;
      // A tree that moves off Windows takes on the separators of its new place.
      const bool leaves_windows = (is_windows_path(path) || contains(rule.from, "\\")) && !contains(rule.to, "\\");
      return moved_path{join_path(rule.to, leaves_windows ? with_separator(*rest, '/') : *rest, dot_dot::keep), i};
    }
    return std::nullopt;
  }

  std::string operator()(std::string_view path) const {
    std::optional<moved_path> moved = move(path);
    return moved ? std::move(moved->path) : std::string(path);
  }

 private:
  std::vector<path_mapping> rules_;
};

class path_pattern {
 public:
  /// Paths are folded, so "./src/*" could otherwise match nothing. What follows a wildcard stays: "*/" is not "*".
  explicit path_pattern(std::string_view text) : relative_only_(text.starts_with("./")) {
    const std::size_t folded = text.empty() ? 0 : std::min(text.find_first_of("*?"), text.size() - 1) + 1;
    glob_ = concat(fold_path(text.substr(0, folded)), text.substr(folded));
  }

  bool matches(std::string_view path) const noexcept {
    return !(relative_only_ && is_absolute(path)) && glob_matches(glob_, path);
  }

  std::string_view glob() const noexcept { return glob_; }

 private:
  bool relative_only_;
  std::string glob_;
};

/// Patterns that remember whether they ever matched.
///
/// Scripts pass thousands, one for each changed file. So each pattern is filed under a few bytes that every match must
/// contain, and a path is tried only on the patterns that are filed under some of its own bytes.
class pattern_list {
 public:
  explicit pattern_list(std::vector<std::string> patterns) : patterns_(std::move(patterns)), used_(patterns_.size()) {
    std::vector<std::size_t> holders;
    for (const std::string& text : patterns_) {
      for (const clue each : clues_of(folded_.emplace_back(text).glob())) {
        const std::size_t number = clues_.find_or_add(each);
        holders.resize(clues_.size());
        ++holders[number];
      }
    }
    last_filed_.resize(clues_.size());
    for (const path_pattern& pattern : folded_) {
      std::optional<std::size_t> rarest;
      for (const clue each : clues_of(pattern.glob())) {
        const std::size_t number = clues_.find_or_add(each);
        if (!rarest || holders[number] < holders[*rarest]) rarest = number;
      }
      filed_before_.push_back(last_filed_[*rarest]);
      last_filed_[*rarest] = filed_before_.size();
      has_clue_of_size_[clues_[*rarest] & size_mask] = true;
    }
  }

  bool empty() const noexcept { return patterns_.empty(); }
  void count_as_used(std::size_t position) { used_[position] = 1; }

  bool matches(std::string_view path) {
    bool any = false;
    for (std::size_t size = 0; size <= std::min(longest_clue, path.size()); ++size) {
      const std::size_t last_start = size == 0 ? 0 : path.size() - size;
      for (std::size_t start = 0; has_clue_of_size_[size] && start <= last_start; ++start) {
        const std::optional<std::size_t> number = clues_.find(clue_of(path.substr(start, size)));
        for (std::size_t next = number ? last_filed_[*number] : 0; next != 0; next = filed_before_[next - 1]) {
          if ((any && used_[next - 1] != 0) || !folded_[next - 1].matches(path)) continue;
          count_as_used(next - 1);
          any = true;
        }
      }
    }
    return any;
  }

  void warn_unused(
      const warning_handler& handler,
      const char* advice = " no source file; a pattern must match a whole path, as \"*/src/*\" does") const {
    std::vector<std::string_view> unused;
    for (std::size_t i = 0; i < used_.size(); ++i) {
      if (used_[i] == 0) unused.emplace_back() = patterns_[i];
    }
    if (unused.empty()) return;
    warn(handler, warning_kind::unused_pattern, unmatched_list("pattern", unused) + advice);
  }

 private:
  /// Up to seven bytes, and their number in the lowest byte.
  using clue = std::uint64_t;
  static constexpr std::size_t longest_clue = 7;
  static constexpr clue size_mask = 0xff;

  static clue clue_of(std::string_view bytes) noexcept {
    clue packed = 0;
    for (const char c : bytes) packed = packed << 8 | static_cast<unsigned char>(c);
    return packed << 8 | bytes.size();
  }

  /// The longest runs without a wildcard. A pattern of wildcards alone has the empty clue, which every path has.
  static std::vector<clue> clues_of(std::string_view glob) {
    std::vector<clue> clues;
    for (std::size_t size = longest_clue + 1; clues.empty();) {
      --size;
      for (std::size_t start = 0; start + size <= glob.size(); ++start) {
        const std::string_view run = glob.substr(start, size);
        if (run.find_first_of("*?") == std::string_view::npos) clues.push_back(clue_of(run));
      }
    }
    return clues;
  }

  std::vector<std::string> patterns_;
  std::vector<path_pattern> folded_;
  std::vector<std::size_t> used_;
  numbering<clue> clues_;
  /// The patterns under one clue are a chain. These are their positions plus one, and 0 ends it.
  std::vector<std::size_t> last_filed_;
  std::vector<std::size_t> filed_before_;
  bool has_clue_of_size_[longest_clue + 1] = {};
};

}  // namespace covkit::detail
