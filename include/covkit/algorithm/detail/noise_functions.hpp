// Finds what goes with the functions of a file that are excluded by name.
//
// A line that a function which stays has too, stays: that of another instance of a template, of a second function on
// the line, or of the statement around a lambda. Names are borrowed from the record.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/algorithm/detail/noise_statements.hpp>
#include <covkit/model/detail/keys.hpp>

namespace covkit::detail {

/// The last line of a function: as recorded, or else by the braces of the source. 0 if neither tells.
/// `functions` are sorted by start line.
inline std::uint32_t end_of(const function& key, std::span<const function> functions,
                            std::span<const braced_body> bodies) {
  if (key.start_line == 0) return 0;
  if (key.end_line >= key.start_line) return key.end_line;
  const auto body = std::partition_point(bodies.begin(), bodies.end(),
                                         [&](const braced_body& each) { return each.open_line < key.start_line; });
  if (body == bodies.end() || body->head_line > key.start_line) return 0;
  // A macro that makes a function needs no semicolon, so it reads like a part of the next function's head.
  const auto next = std::partition_point(functions.begin(), functions.end(),
                                         [&](const function& each) { return each.start_line <= key.start_line; });
  return next != functions.end() && next->start_line <= body->open_line ? 0 : body->close_line;
}

class excluded_functions {
 public:
  excluded_functions() = default;

  excluded_functions(std::span<const function> functions, std::set<std::string_view> picked,
                     std::span<const braced_body> bodies)
      : names_(std::move(picked)) {
    // An extent is excluded if all its records are.
    std::map<extent, bool> extents;
    for (const function& key : functions) {
      const std::uint32_t end = end_of(key, functions, bodies);
      const bool is_picked = names_.contains(key.name);
      if (is_picked && end == 0) {
        if (without_extent_++ == 0) first_without_extent_ = key.start_line;
      } else {
        extents.try_emplace({key.start_line, std::max(end, key.start_line)}, true).first->second &= is_picked;
      }
    }
    sweep(extents);
    for (const function& key : functions) {
      if (covers(key.start_line)) names_.insert(key.name);
    }
  }

  bool takes(const function& key) const { return names_.contains(key.name); }
  bool takes(const code_region& key) const { return covers(key.line) || bodies_.contains({key.line, key.end_line}); }
  template <class Key>
  bool takes(const Key& key) const {
    return covers(line_of(key));
  }

  bool empty() const noexcept { return names_.empty(); }

  /// How many excluded functions leave their lines behind, and where the first one starts.
  std::uint64_t without_extent() const noexcept { return without_extent_; }
  std::uint32_t first_without_extent() const noexcept { return first_without_extent_; }

 private:
  struct extent {
    std::uint32_t first = 0;
    std::uint32_t last = 0;

    /// An extent comes before those inside it.
    friend bool operator<(const extent& a, const extent& b) noexcept {
      return a.first != b.first ? a.first < b.first : a.last > b.last;
    }
  };

  /// Extents must come in the order of their first lines.
  static void unite(std::vector<extent>& list, extent more) {
    if (list.empty() || list.back().last < more.first) list.push_back(more);
    list.back().last = std::max(list.back().last, more.last);
  }

  static bool has(const std::vector<extent>& list, std::uint32_t line) noexcept {
    const auto next =
        std::partition_point(list.begin(), list.end(), [&](const extent& each) { return each.last < line; });
    return next != list.end() && next->first <= line;
  }

  void sweep(const std::map<extent, bool>& extents) {
    std::vector<std::pair<extent, bool>> around;
    for (const auto& [lines, is_picked] : extents) {
      while (!around.empty() && around.back().first.last < lines.last) around.pop_back();
      const bool in_excluded = !around.empty() && around.back().second;
      // One that starts on the first or last line of another may as well be its neighbour.
      const bool goes = is_picked || (in_excluded && lines.first > around.back().first.first &&
                                      lines.first < around.back().first.last);
      if (!goes) {
        unite(kept_, lines);
      } else if (around.empty()) {
        unite(outermost_, lines);
      } else if (!in_excluded && lines.last - lines.first > 1) {
        unite(inside_kept_, {lines.first + 1, lines.last - 1});
      }
      if (goes && lines.first != lines.last) bodies_.insert(lines);
      around.emplace_back(lines, goes);
    }
  }

  bool covers(std::uint32_t line) const noexcept {
    return has(inside_kept_, line) || (has(outermost_, line) && !has(kept_, line));
  }

  std::set<std::string_view> names_;
  std::vector<extent> outermost_;
  std::vector<extent> inside_kept_;
  std::vector<extent> kept_;
  std::set<extent> bodies_;
  std::uint64_t without_extent_ = 0;
  std::uint32_t first_without_extent_ = 0;
};

}  // namespace covkit::detail
