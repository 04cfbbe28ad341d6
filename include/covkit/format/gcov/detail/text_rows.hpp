// The rows of gcov's two kinds of text, which share the suffix .gcov.
//
// Each parser takes the rows of one source file and answers whether it understood a row.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/detail/text.hpp>
#include <covkit/format/gcov/detail/points.hpp>

namespace covkit::detail::gcov {

/// Where rows go, and what was odd about them.
struct text_target {
  file_builder builder;
  bool drop_exception_branches = false;
  std::uint32_t dropped_block = 0;
  std::uint64_t negative_counts = 0;
  std::uint64_t inexact_counts = 0;

  std::optional<std::uint64_t> parse_count(std::string_view text) noexcept {
    const bool negative = consume(text, "-");
    const std::optional<std::uint64_t> count = parse_number(text);
    if (!count) return negative ? std::nullopt : parse_inexact(text);
    negative_counts += negative ? 1 : 0;
    return negative ? 0 : *count;
  }

 private:
  // "1.2k" from gcov -H, or "40%" from gcov -b without -c, of which only "at least once" is left.
  std::optional<std::uint64_t> parse_inexact(std::string_view text) noexcept {
    const std::size_t unit = text.empty() ? std::string_view::npos : std::string_view("%kMGTPE").find(text.back());
    if (unit == std::string_view::npos) return std::nullopt;
    text.remove_suffix(1);
    const auto whole = parse_number<std::uint32_t>(take_until(text, '.'));
    const auto tenth = text.empty() ? 0U : parse_number<std::uint32_t>(text.substr(0, 1));
    if (!whole || !tenth) return std::nullopt;
    ++inexact_counts;
    std::uint64_t count = std::uint64_t{*whole} * 10 + *tenth;
    if (unit == 0) return std::min<std::uint64_t>(count, 1);
    for (std::size_t zeros = 1; zeros < 3 * unit; ++zeros) count = std::min(count, largest_count / 10) * 10;
    return count;
  }
};

inline std::string_view take_word(std::string_view& text) noexcept {
  text = trim(text);
  return take_until(text, ' ');
}

/// "COUNT:LINE:text", and the rows that describe the line before them.
class annotated_rows {
 public:
  /// The value of a row such as "-:0:Source:a.c".
  static std::optional<std::string_view> source_name(std::string_view row) noexcept {
    if (trim(take_until(row, ':')) != "-" || trim(take_until(row, ':')) != "0" || !consume(row, "Source:")) return {};
    return row;
  }

  void start() noexcept {
    functions_.clear();
    line_ = highest_line_ = 0;
    after_rule_ = false;
  }

  bool read(std::string_view row, text_target& to) {
    const bool names_instance = std::exchange(after_rule_, row == "------------------") && row.ends_with(':');
    if (consume(row, "condition ")) return read_condition(row, to);
    finish(to);
    if (consume(row, "branch ")) return read_branch(row, to);
    if (consume(row, "function ")) return read_function(row, to);
    return read_source_row(row, to) || names_instance || after_rule_ || says_nothing(row);
  }

  /// A decision is complete only when some other row follows.
  void finish(text_target& to) {
    if (decision_.terms != 0) add_conditions(to.builder, line_, std::exchange(decision_, {}));
  }

 private:
  struct waiting_function {
    std::string_view name;
    std::uint64_t calls;
  };

  // Calls, and the listings of prime paths.
  static bool says_nothing(std::string_view row) noexcept {
    const std::string_view word = take_word(row);
    return word == "call" || word == "unconditional" || word == "paths" || word == "path" || word == "BB" ||
           word == "==";
  }

  bool read_source_row(std::string_view row, text_target& to) {
    std::string_view mark = trim(take_until(row, ':'));
    const std::string_view place = trim(row.substr(0, row.find(':')));
    if (contains(place, "-block")) return true;
    const auto line = parse_number<std::uint32_t>(place);
    if (!line || !contains(row, ":")) return false;
    if (mark.ends_with('*')) mark.remove_suffix(1);
    const bool measured = mark != "-";
    const auto count = !measured || mark == "#####" || mark == "=====" ? 0U : to.parse_count(mark);
    if (!count) return false;
    // Instances of a template repeat its lines after the totals, and only their branches are news.
    if (measured && *line > highest_line_) to.builder.add_line(*line, *count);
    highest_line_ = std::max(highest_line_, *line);
    line_ = *line;
    unreached_ = mark == "#####";
    next_branch_ = 0;
    for (const waiting_function& each : functions_) to.builder.add(function{each.name, line_}, each.calls);
    functions_.clear();
    return true;
  }

  // "NAME called 5 returned 100% blocks executed 80%". A demangled name has spaces.
  bool read_function(std::string_view row, text_target& to) {
    constexpr std::string_view called = " called ";
    const std::size_t at = row.rfind(called);
    if (at == std::string_view::npos || at == 0) return false;
    std::string_view rest = row.substr(at + called.size());
    const std::optional<std::uint64_t> calls = to.parse_count(take_word(rest));
    if (calls) functions_.push_back({row.substr(0, at), *calls});
    return calls.has_value();
  }

  // "0 taken 5 (throw)" or "0 never executed". Calls use up numbers too, so the branches are counted here.
  bool read_branch(std::string_view row, text_target& to) {
    take_word(row);
    const bool never = consume(row, "never executed");
    const auto count = never ? 0U : consume(row, "taken ") ? to.parse_count(take_word(row)) : std::nullopt;
    if (!count || line_ == 0) return false;
    const branch_kind other = contains(row, "(fallthrough)") ? branch_kind::fallthrough : branch_kind::plain;
    const branch key{line_, 0, next_branch_++, contains(row, "(throw)") ? branch_kind::exception : other,
                     !(never && unreached_)};
    if (key.kind != branch_kind::exception || !to.drop_exception_branches) {
      to.builder.add(key, *count);
    } else if (to.dropped_block != 0) {
      to.builder.add(branch{line_, to.dropped_block, key.id, key.kind}, 0);
    }
    return true;
  }

  // "outcomes covered 1/4", then rows such as "0 not covered (true false)".
  bool read_condition(std::string_view row, text_target& to) {
    if (consume(row, "outcomes covered ")) {
      finish(to);
      take_until(row, '/');
      const auto outcomes = parse_number<std::uint32_t>(row);
      if (!outcomes || *outcomes > 2 * most_terms || line_ == 0) return false;
      decision_ = {*outcomes / 2, ~std::uint64_t{0}, ~std::uint64_t{0}};
      return true;
    }
    const auto term = parse_number<std::uint32_t>(take_word(row));
    if (!term || *term >= decision_.terms || !row.ends_with(')')) return false;
    if (contains(row, "true")) decision_.when_true &= ~(std::uint64_t{1} << *term);
    if (contains(row, "false")) decision_.when_false &= ~(std::uint64_t{1} << *term);
    return true;
  }

  std::vector<waiting_function> functions_;  // They start on the next source row.
  decision_outcome decision_;
  std::uint32_t line_ = 0;
  std::uint32_t highest_line_ = 0;
  std::uint32_t next_branch_ = 0;
  bool unreached_ = false;
  bool after_rule_ = false;
};

/// "TAG:fields", from gcov -i up to GCC 8 and from llvm-cov.
class intermediate_rows {
 public:
  static std::optional<std::string_view> source_name(std::string_view row) noexcept {
    return consume(row, "file:") ? std::optional(row) : std::nullopt;
  }

  void start() noexcept { line_ = 0; }

  bool read(std::string_view row, text_target& to) {
    const std::string_view tag = take_until(row, ':');
    if (tag == "version") return true;
    const auto line = parse_number<std::uint32_t>(take_until(row, ','));
    if (!line) return false;
    if (tag == "function") return read_function(*line, row, to);
    if (tag == "branch") return read_branch(*line, row, to);
    const auto count = tag == "lcount" ? to.parse_count(take_until(row, ',')) : std::nullopt;
    if (count) to.builder.add_line(*line, *count);
    line_ = 0;
    return count.has_value();
  }

 private:
  // "count,name"; GCC 8 puts the end line first. No name starts with a digit or a minus.
  static bool read_function(std::uint32_t start, std::string_view row, text_target& to) {
    std::string_view count = take_until(row, ',');
    std::optional<std::uint32_t> end = 0;
    if (!row.empty() && (is_digit(row.front()) || row.front() == '-')) {
      end = parse_number<std::uint32_t>(std::exchange(count, take_until(row, ',')));
    }
    const std::optional<std::uint64_t> calls = to.parse_count(count);
    if (!end || !calls || row.empty()) return false;
    to.builder.add(function{row, start, *end}, *calls);
    return true;
  }

  // There is no count, so a branch that was taken gets 1, as in lcov.
  bool read_branch(std::uint32_t line, std::string_view state, text_target& to) {
    if (state != "taken" && state != "nottaken" && state != "notexec") return false;
    if (std::exchange(line_, line) != line) next_branch_ = 0;
    to.builder.add(branch{line, 0, next_branch_++, branch_kind::plain, state != "notexec"}, state == "taken" ? 1 : 0);
    return true;
  }

  std::uint32_t line_ = 0;  // Of the last row, if that was a branch.
  std::uint32_t next_branch_ = 0;
};

}  // namespace covkit::detail::gcov
