// Finds the functions that the edits of a file lie in by their line numbers, where braces cannot tell: the source is
// not at hand, or its language does without them. An edit must lie well inside a function, and keep its shape.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <covkit/algorithm/detail/source_version.hpp>
#include <covkit/impact/detail/changed_bodies.hpp>

namespace covkit::detail::impact {

class edit_placer {
 public:
  edit_placer(const file_view& file, const source_version& before, const source_version& after)
      : file_(file), before_(before), after_(after), written_in_(language_of(file.path)) {}

  void place(const edit& change, file_impact& into) const {
    const std::span<const source_line> removed = before_.between(change.old_line, change.removed);
    const std::span<const source_line> added = after_.between(change.new_line, change.added);
    const function* const owner = function_around(change);
    const auto unsure = [&](std::string why) { into.unsure = doubt{change.old_line, std::move(why)}; };
    if (removed.size() != change.removed || added.size() != change.added) return unsure("the diff has no text here");
    if (owner == nullptr) {
      into.unsure = outside_bodies(file_, change.old_line);
    } else if (written_in_.braced_functions && without_file_prefix(owner->name).starts_with('_')) {
      unsure("without its source, nothing shows that this function does not run at compile time");
    } else if (shape_of(removed) != shape_of(added) || defines(removed) || defines(added) ||
               !stays_inside(added, *owner)) {
      unsure("the change may reach past the end of its function");
    } else {
      into.bodies.push_back({owner->start_line, owner->start_line, owner->end_line});
    }
  }

 private:
  /// Most versions of coverage.py give only the statements of a function, and not the line of its head.
  bool starts_in_body(const function& key) const noexcept {
    const source_line* const first = written_in_.name == "Python" ? before_.line(key.start_line) : nullptr;
    return first != nullptr && !has_word(first->plain, " def lambda ") && !trim(first->plain).starts_with('@');
  }

  /// The head of a function may have many lines, but none of them after the first is measured.
  std::uint32_t first_statement(const function& key) const noexcept {
    if (starts_in_body(key)) return key.start_line;
    const auto at = std::upper_bound(file_.lines.keys.begin(), file_.lines.keys.end(), key.start_line);
    return at == file_.lines.keys.end() ? UINT32_MAX : *at;
  }

  /// The outermost.
  const function* function_around(const edit& change) const noexcept {
    const bool ends_in_code = written_in_.name == "Python";
    const std::uint32_t end = change.old_line + change.removed - (ends_in_code && change.removed != 0 ? 1 : 0);
    for (const function& key : file_.functions.keys) {
      if (key.start_line > change.old_line) break;
      if (end <= key.end_line && key.start_line != 0 && first_statement(key) <= change.old_line) return &key;
    }
    return nullptr;
  }

  /// How many braces the lines leave open, and how many they close that were open before.
  std::pair<std::ptrdiff_t, std::ptrdiff_t> shape_of(std::span<const source_line> lines) const {
    std::ptrdiff_t depth = 0;
    std::ptrdiff_t lowest = 0;
    std::string text;
    for (const source_line& each : lines) (text += each.text) += '\n';
    // The last brace is lost if the lines open a comment or a string.
    for (const char c : blank_source(text + '{', written_in_.syntax, blanking::comments_and_strings)) {
      depth += c == '{' ? 1 : c == '}' ? -1 : 0;
      lowest = std::min(lowest, depth);
    }
    return {depth, lowest};
  }

  bool defines(std::span<const source_line> lines) const noexcept {
    return std::any_of(lines.begin(), lines.end(), [&](const source_line& each) {
      if (written_in_.syntax == source_syntax::hash) return has_word(each.plain, " def class sub function end ");
      return trim(each.text).starts_with('#') || contains(each.plain, "*/");
    });
  }

  bool stays_inside(std::span<const source_line> added, const function& owner) const noexcept {
    if (written_in_.syntax != source_syntax::hash) return true;
    const auto indent = [](const source_line& of) { return of.text.find_first_not_of(" \t"); };
    const source_line* const first = before_.line(first_statement(owner));
    return std::all_of(added.begin(), added.end(), [&](const source_line& each) {
      return trim(each.plain).empty() || (first != nullptr && indent(each) >= indent(*first));
    });
  }

  const file_view& file_;
  const source_version& before_;
  const source_version& after_;
  language written_in_;
};

}  // namespace covkit::detail::impact
