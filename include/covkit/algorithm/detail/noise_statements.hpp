// Cuts C or C++ text into statements, so that a condition is known on every line that it spans.
//
// The text has its comments and strings blanked, and must outlive the result. The head of an `if` or a loop is a
// statement by itself. No macro is expanded, and where the text is in doubt a statement grows. Time is linear.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/algorithm/detail/source_scanner.hpp>

namespace covkit::detail {

struct statement {
  struct name {
    std::string_view text;
    /// Called, and neither a member, nor qualified, nor being declared. Only such a call can be a macro's.
    bool is_free_call = false;
  };

  std::vector<std::uint32_t> lines;
  std::vector<name> names;
  bool has_condition = false;
  /// It starts as only a macro can, like `each(item, list) use(item);`.
  bool has_macro_shape = false;
};

/// A function or a lambda.
struct braced_body {
  std::uint32_t head_line = 0;
  std::uint32_t open_line = 0;
  std::uint32_t close_line = 0;
};

struct statement_list {
  std::vector<statement> statements;
  /// By opening line, the longest first. None if the braces do not balance, as when each arm of an #if opens one.
  std::vector<braced_body> bodies;
};

constexpr bool is_condition_word(std::string_view word) noexcept {
  return is_listed(word, " if for while switch case default catch goto and or ");
}

class statement_cutter {
 public:
  statement_list run(std::string_view text) && {
    for (bool in_directive = false; !text.empty();) {
      const std::string_view line = trim(take_until(text, '\n'));
      ++line_;
      if (in_directive || line.starts_with('#')) {
        // A branch that is placed in a macro's definition is one that the macro spells out.
        done_.statements.push_back({{line_}, {}, true});
        in_directive = line.ends_with('\\');
        continue;
      }
      for (std::string_view rest = line; !rest.empty(); rest = trim(rest)) add(take_token(rest));
    }
    if (frames_.size() != 1 || !balanced_) done_.bodies.clear();
    for (; !frames_.empty(); frames_.pop_back()) finish();
    std::sort(done_.bodies.begin(), done_.bodies.end(), [](const braced_body& a, const braced_body& b) {
      return a.open_line != b.open_line ? a.open_line < b.open_line : a.close_line > b.close_line;
    });
    return std::move(done_);
  }

 private:
  /// The statement that is being read.
  struct draft {
    statement whole;
    std::string_view first;
    std::size_t tokens = 0;
    std::size_t open_brackets = 0;
    /// How many tokens it had when its first round bracket closed.
    std::size_t first_call_end = 0;
    bool starts_as_call = false;
    bool in_control_head = false;
    bool has_parameters = false;
    bool names_type = false;
    bool in_member_initializers = false;
  };

  /// One pair of braces.
  struct frame {
    draft current;
    /// It holds statements, which an initializer does not.
    bool is_block = false;
    bool may_be_body = false;
    braced_body place;
  };

  static std::string_view take_token(std::string_view& rest) noexcept {
    std::size_t size = 0;
    while (size < rest.size() && is_word_part(rest[size])) ++size;
    if (size == 0) size = is_listed(rest.substr(0, 2), " && || :: -> ") ? std::min<std::size_t>(2, rest.size()) : 1;
    return std::exchange(rest, rest.substr(size)).substr(0, size);
  }

  static bool is_name(std::string_view token) noexcept {
    return !token.empty() && is_word_part(token[0]) && !is_digit(token[0]);
  }

  draft& now() noexcept { return frames_.back().current; }

  void finish() {
    if (!now().whole.lines.empty()) done_.statements.push_back(std::move(now().whole));
    now() = {};
    frames_.back().is_block = true;
  }

  void note_line() {
    std::vector<std::uint32_t>& lines = now().whole.lines;
    if (lines.empty() || lines.back() != line_) lines.push_back(line_);
  }

  void add(std::string_view token) {
    // After a block, only punctuation can go on with the statement, as in `[&] { ... }();`.
    const bool starts_anew = (is_name(token) && token != "and" && token != "or") || token == "{" || token == "}";
    if (std::exchange(after_block_, false) && starts_anew && now().open_brackets == 0) finish();
    // GCC may put the choice of a handler on the brace that ends the try block.
    if (token == "catch" && last_ == "}") now().whole.lines.push_back(last_line_);
    if (token == "}") {
      close_brace();
    } else {
      add_to_statement(token);
    }
    before_last_ = std::exchange(last_, token);
    last_line_ = line_;
  }

  void add_to_statement(std::string_view token) {
    draft& at = now();
    note_line();
    const bool follows_first_call = at.starts_as_call && at.first_call_end == at.tokens;
    const bool follows_lone_name = at.tokens == 1 && is_name(at.first);
    if ((follows_first_call && (is_name(token) || token == "{")) || (follows_lone_name && token == "{")) {
      at.whole.has_macro_shape = true;
    }
    if (at.tokens++ == 0) at.first = token;
    if (is_name(token)) return add_name(token);
    if (token == "?" || token == "||" || (token == "&&" && last_ != "auto")) at.whole.has_condition = true;
    if (token == "(") {
      at.starts_as_call |= follows_lone_name;
      if (is_name(last_) && !at.whole.names.empty())
        at.whole.names.back().is_free_call = may_precede_call(before_last_);
      ++at.open_brackets;
    } else if (token == ")") {
      close_bracket();
    } else if (token == "{") {
      open_brace();
    } else if (token == ";" && !(at.in_control_head && at.open_brackets != 0)) {
      finish();
    } else if (token == ":" && at.open_brackets == 0) {
      at.in_member_initializers = at.has_parameters && !at.whole.has_condition;
      if (is_listed(at.first, " case default public protected private ")) finish();
    }
  }

  static bool may_precede_call(std::string_view token) noexcept {
    if (is_name(token)) return is_listed(token, " return else do throw not delete co_return co_yield co_await ");
    return token != "." && token != "->" && token != "::" && token != "~";
  }

  void add_name(std::string_view word) {
    draft& at = now();
    at.whole.names.push_back({word});
    at.whole.has_condition |= is_condition_word(word);
    if (at.open_brackets != 0) return;
    at.in_control_head |= is_listed(word, " if for while switch catch ");
    at.names_type |= is_listed(word, " struct class union enum namespace ") && last_ != "<" && last_ != ",";
    if (is_listed(word, " else do try ")) finish();
  }

  void close_bracket() {
    draft& at = now();
    if (at.open_brackets == 0) return;
    if (--at.open_brackets != 0) return;
    if (!std::exchange(at.has_parameters, true)) at.first_call_end = at.tokens;
    if (at.in_control_head) finish();
  }

  void open_brace() {
    const draft& at = now();
    const bool ends_as_function = is_listed(last_, " ) ] const noexcept override mutable ");
    const bool is_initializer = at.in_member_initializers && last_ != "}";
    const bool may_be_body =
        ends_as_function || (at.has_parameters && at.open_brackets == 0 && !at.names_type && !is_initializer);
    const braced_body place{at.whole.lines.front(), line_, 0};
    frames_.push_back({{}, false, at.tokens > 1 && may_be_body, place});
  }

  void close_brace() {
    if (frames_.size() == 1) {
      balanced_ = false;
      return finish();
    }
    const bool is_block = frames_.back().is_block;
    if (is_block) finish();
    frame closed = std::move(frames_.back());
    frames_.pop_back();
    closed.place.close_line = line_;
    if (closed.may_be_body) done_.bodies.push_back(closed.place);
    after_block_ = is_block || (closed.current.tokens == 0 && (closed.may_be_body || now().tokens == 1));
    if (after_block_) return;
    // An initializer is part of the statement around it.
    statement& outer = now().whole;
    outer.has_condition |= closed.current.whole.has_condition;
    outer.has_macro_shape |= closed.current.whole.has_macro_shape;
    absorb(outer.lines, closed.current.whole.lines);
    absorb(outer.names, closed.current.whole.names);
    note_line();
  }

  /// The shorter list is the one that is copied, so that deep nesting stays cheap. Only the first item keeps its place.
  template <class Item>
  static void absorb(std::vector<Item>& into, std::vector<Item>& from) {
    const std::size_t own = into.size();
    const std::size_t other = from.size();
    if (own < other) into.swap(from);
    into.insert(into.end(), from.begin(), from.end());
    if (own != 0 && own < other) std::swap(into.front(), into[other]);
  }

  statement_list done_;
  std::vector<frame> frames_ = std::vector<frame>(1);
  std::string_view last_;
  std::string_view before_last_;
  std::uint32_t line_ = 0;
  std::uint32_t last_line_ = 0;
  bool after_block_ = false;
  bool balanced_ = true;
};

inline statement_list cut_statements(std::string_view blanked) { return statement_cutter().run(blanked); }

}  // namespace covkit::detail
