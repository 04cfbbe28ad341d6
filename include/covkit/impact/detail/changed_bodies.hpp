// Finds the function bodies in which two whole versions of a file differ, or else a difference outside all of them.
//
// A body is a pair of braces that a measured function vouches for: the function starts in the head before it, has the
// name that stands there, and ends on the line of the closing brace. All other text must be the same in both versions,
// so a changed signature, a new function and an opened comment need no rules of their own.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/algorithm/detail/code_outline.hpp>
#include <covkit/impact/detail/code_text.hpp>
#include <covkit/model/file_view.hpp>

namespace covkit::detail::impact {

/// In the lines of the old version.
struct changed_body {
  /// Where the earliest of its functions starts.
  std::uint32_t start = 0;
  /// The line before the first that is all inside the body.
  std::uint32_t open = 0;
  std::uint32_t close = 0;
};

/// Why the tests that a change affects cannot be told.
struct doubt {
  std::uint32_t line = 0;
  std::string why = {};
};

struct file_impact {
  std::vector<changed_body> bodies = {};
  std::optional<doubt> unsure = {};
};

inline doubt outside_bodies(const file_view& file, std::uint32_t line) {
  const std::span<const function> all = file.functions.keys;
  const auto after =
      std::partition_point(all.begin(), all.end(), [&](const function& f) { return f.start_line <= line; });
  if (all.empty()) return {line, "the data has no functions for this file"};
  if (after != all.begin() && after[-1].end_line == 0) return {line, "the data does not say where functions end"};
  return {line, "the change is outside the body of any measured function"};
}

class body_comparer {
 public:
  body_comparer(const file_view& file, const code_text& before, const code_text& after)
      : file_(file), before_(before), after_(after) {
    for (const function& key : file.functions.keys) by_end_.emplace(key.end_line, &key);
  }

  file_impact run() && {
    const std::string_view text = before_.structure();
    std::size_t head = 0;
    for (std::size_t at = 0; at < text.size() && !found_.unsure; ++at) {
      const bool is_directive = text[at] == '#' && language_of(file_.path).syntax == source_syntax::c;
      // A directive may stand inside a head, and then the words before it still count.
      if (text[at] == ';' || text[at] == '}' || (is_directive && head == at)) head = at + 1;
      if (text[at] != '{') continue;
      const std::size_t close = before_.closing(at);
      const std::string_view words = text.substr(head, at - head);
      if (close != std::string_view::npos && is_initializer(words, close)) {
        at = close;
        continue;
      }
      if (const auto body = body_at(head, at, close)) {
        compare(*body, words, at, close);
        at = close;
      }
      head = at + 1;
    }
    if (!found_.unsure) same_up_to(text.size(), true);
    return std::move(found_);
  }

 private:
  /// As in "point() : x{1}, y{2} {", or in a default argument. The head goes on after it.
  bool is_initializer(std::string_view head, std::size_t close) const noexcept {
    const std::string_view rest = trim(before_.structure().substr(close + 1, 4));
    const bool goes_on = rest.starts_with(',') || rest.starts_with(')') || rest.starts_with('{');
    return goes_on && contains(head.substr(0, longest_head), "(");
  }

  static bool is_head_of_function(std::string_view skeleton) noexcept {
    if (skeleton.ends_with('=') || (!contains(skeleton, ")") && !contains(skeleton, "[]"))) return false;
    const std::string_view after_call = skeleton.substr(std::min(skeleton.rfind(')'), skeleton.size()));
    const bool ends_as_call = after_call == ")" || has_word(after_call, " const noexcept override ");
    return ends_as_call || !has_word(skeleton, " class struct union enum namespace interface impl ");
  }

  /// A macro can give a function any name, and so can the compiler to an operator or a lambda.
  static bool may_be_named(std::string_view skeleton, std::string_view symbol) noexcept {
    if (contains(skeleton, "[]") || has_word(skeleton, " operator ")) return true;
    for (std::string_view rest = skeleton; !rest.empty();) {
      const std::string_view word = take_word(rest);
      if (word.empty() || !trim(rest).starts_with('(')) continue;
      const bool is_macro =
          trim(rest) == "()" && std::none_of(word.begin(), word.end(), [](char c) { return c >= 'a'; });
      if (is_macro || contains(symbol, word)) return true;
    }
    return false;
  }

  std::optional<changed_body> body_at(std::size_t head, std::size_t open, std::size_t close) const {
    if (close == std::string_view::npos || open - head > longest_head) return std::nullopt;
    const auto [first, end] = by_end_.equal_range(before_.line_at(close));
    if (first == end) return std::nullopt;
    const std::string_view words = before_.structure().substr(head, open - head);
    const std::string skeleton(trim(skeleton_of(words)));
    if (!is_head_of_function(skeleton)) return std::nullopt;
    const std::uint32_t head_line = before_.line_at(head + std::min(words.find_first_not_of(" \n"), words.size()));
    const std::uint32_t open_line = before_.line_at(open);
    for (auto at = first; at != end && at->second->start_line <= open_line; ++at) {
      const function& key = *at->second;
      if (key.start_line >= head_line && may_be_named(skeleton, key.name)) {
        return changed_body{key.start_line, open_line, key.end_line};
      }
    }
    return std::nullopt;
  }

  /// Moves on in both versions, as far as `end` in the old one.
  bool same_up_to(std::size_t end, bool is_last) {
    const std::string_view was = before_.code().substr(old_at_, end - old_at_);
    const std::string_view is = after_.code().substr(new_at_, is_last ? std::string_view::npos : was.size());
    if (was != is) {
      const auto same = std::mismatch(was.begin(), was.end(), is.begin(), is.end()).first - was.begin();
      found_.unsure = outside_bodies(file_, before_.line_at(old_at_ + static_cast<std::size_t>(same)));
    }
    old_at_ = end;
    new_at_ += was.size();
    return !found_.unsure;
  }

  void compare(const changed_body& body, std::string_view head, std::size_t open, std::size_t close) {
    if (!same_up_to(open + 1, false)) return;
    const std::size_t new_close = after_.closing(new_at_ - 1);
    const auto unsure = [&](std::string why) { found_.unsure = doubt{body.start, std::move(why)}; };
    if (new_close == std::string_view::npos) return unsure("the change leaves this function without its closing brace");
    if (before_.code().substr(old_at_, close - old_at_) != after_.code().substr(new_at_, new_close - new_at_)) {
      found_.bodies.push_back(body);
      if (may_run_in_compiler(head)) unsure("this function may run at compile time, which no counter shows");
      if (before_.directives(old_at_, close) != after_.directives(new_at_, new_close)) {
        unsure("a preprocessor directive changes in this function, and may reach past its end");
      }
    }
    old_at_ = close;
    new_at_ = new_close;
  }

  static bool may_run_in_compiler(std::string_view head) noexcept {
    const auto has = [&](std::string_view part) { return contains(head, part); };
    return has("constexpr") || has("consteval") || has("CONSTEXPR") || has("CONSTEVAL") ||
           (has_word(head, " fn ") && has_word(head.substr(0, head.find("fn ")), " const "));
  }

  /// It keeps the time linear. A function with a longer head is taken for no function.
  static constexpr std::size_t longest_head = 4096;

  const file_view& file_;
  const code_text& before_;
  const code_text& after_;
  /// Those with one end are in the order of their starts.
  std::multimap<std::uint32_t, const function*> by_end_;
  std::size_t old_at_ = 0;
  std::size_t new_at_ = 0;
  file_impact found_;
};

}  // namespace covkit::detail::impact
