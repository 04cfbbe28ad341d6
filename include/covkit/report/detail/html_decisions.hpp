// The branches and conditions of one line in words: as much of operand and outcome as the data has.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/report/detail/html_page.hpp>
#include <covkit/report/detail/short_name.hpp>

namespace covkit::detail::reports {

/// Some points of a file, such as those on one line.
template <class Key>
struct point_run {
  std::span<const Key> keys = {};
  std::span<const std::uint64_t> counts = {};
  std::span<const category> categories = {};

  std::size_t size() const noexcept { return keys.size(); }

  /// Removes the first `count` points, and gives them.
  point_run take(std::size_t count) noexcept {
    const point_run first{keys.first(count), counts.first(count), categories.first(count)};
    *this = {keys.subspan(count), counts.subspan(count), categories.subspan(count)};
    return first;
  }

  template <class Predicate>
  point_run take_while(const Predicate& holds) noexcept {
    return take(static_cast<std::size_t>(std::find_if_not(keys.begin(), keys.end(), holds) - keys.begin()));
  }

  tally ran() const noexcept { return keys.empty() ? tally() : tally_of(column_view<Key>{keys, counts}); }

  bool has(category which) const noexcept {
    for (std::size_t i = 0; i < size(); ++i) {
      if (categories[i] == which && is_counted(keys[i])) return true;
    }
    return false;
  }
};

/// The lines of a file, or none. It borrows the text.
struct source_text {
  explicit source_text(std::string_view text)
      : lines(split_source(text)), mark_size(text.size() - without_bom(text).size()) {}

  /// Where a column is in a line that the file has. The compiler's columns count a byte-order mark.
  std::size_t offset(std::size_t line, std::size_t column) const noexcept {
    return std::min(column - std::min(column, 1 + (line == 1 ? mark_size : 0)), lines[line - 1].size());
  }

  std::vector<std::string_view> lines;
  std::size_t mark_size;
};

class decision_words {
 public:
  explicit decision_words(const source_text& source) noexcept : source_(source) {}

  /// Starts on another line.
  void clear() noexcept {
    text_.clear();
    has_unnamed_ = false;
  }

  void add(point_run<branch> line) {
    const std::span<const branch> all = line.keys;
    const bool has_kinds =
        std::any_of(all.begin(), all.end(), [](const branch& key) { return key.kind == branch_kind::fallthrough; });
    for (std::size_t place = 0; line.size() != 0;) {
      const branch& first = line.keys[0];
      const std::size_t at = all.size() - line.size();
      if (first.sense == branch_sense::unknown) {
        add_way(line.take(1), all, at, has_kinds);
        continue;
      }
      const bool paired = line.size() > 1 && line.keys[1].block == first.block &&
                          line.keys[1].columns == first.columns && first.sense == branch_sense::when_true &&
                          line.keys[1].sense == branch_sense::when_false;
      const point_run<branch> outcomes = line.take(paired ? 2 : 1);
      // All conditions of a macro have the text of its use.
      place = at != 0 && all[at - 1].columns == first.columns ? place + 1 : 1;
      add_outcomes(outcomes, place > 1 || (line.size() != 0 && line.keys[0].columns == first.columns) ? place : 0);
    }
  }

  void add(point_run<condition> line) {
    column_range last;
    while (line.size() != 0) {
      const condition& first = line.keys[0];
      const point_run<condition> senses = line.take_while(
          [&](const condition& key) { return key.group_size == first.group_size && key.index == first.index; });
      add_independence(senses, last == first.columns || (line.size() != 0 && line.keys[0].columns == first.columns));
      last = first.columns;
    }
  }

  /// HTML with a sentence to a line, each after a tick or a cross. Those are written as references, since
  /// Chromium decodes a page several times as slowly once it has met such a character.
  const std::string& text() const noexcept { return text_; }
  /// Whether some branch has only a number.
  bool has_unnamed() const noexcept { return has_unnamed_; }

 private:
  static constexpr std::size_t longest_quote = 100;

  static std::string_view trend(category change) noexcept {
    return change == category::lost ? " (lost)" : change == category::gained ? " (gained)" : "";
  }

  static std::string quoted(std::string_view text) {
    return concat("&ldquo;", html_name(abridged(text, longest_quote)), "&rdquo;");
  }

  void start_sentence(bool is_complete) {
    append_all(text_, text_.empty() ? "" : "\n", is_complete ? "&check; " : "&cross; ");
  }

  /// On one line, with single spaces. Empty if the columns or the source are not known.
  std::string text_at(std::uint32_t line, column_range columns) const {
    const std::size_t last = std::size_t{line} + columns.more_lines;
    if (columns.start == 0 || line == 0 || last > source_.lines.size()) return {};
    std::string out;
    for (std::size_t at = line; at <= last; ++at) {
      std::string_view part = source_.lines[at - 1];
      if (at == last) part = part.substr(0, source_.offset(at, columns.end));
      if (at == line) part.remove_prefix(std::min(source_.offset(at, columns.start), part.size()));
      for (const char c : trim(part)) {
        if (out.size() > 4 * longest_quote) return out + "...";
        if (!is_blank(c) || out.back() != ' ') out += is_blank(c) ? ' ' : c;
      }
      if (at != last && !out.empty() && out.back() != ' ') out += ' ';
    }
    return out;
  }

  /// A switch without a default has a branch on its value, for whether a case matched. Versions of clang differ on
  /// which outcome they call true, and the data does not say.
  bool is_switch_value(const branch& key) const {
    std::string_view before =
        trim_end(source_.lines[key.line - 1].substr(0, source_.offset(key.line, key.columns.start)));
    if (!before.ends_with('(')) return false;
    before.remove_suffix(1);
    return trim_end(before).ends_with("switch");
  }

  /// A `place` other than 0 tells apart conditions that have the same text.
  void add_outcomes(point_run<branch> outcomes, std::size_t place) {
    const tally ran = outcomes.ran();
    if (ran.found == 0) return;
    const branch& first = outcomes.keys[0];
    const std::string text = text_at(first.line, first.columns);
    const bool is_label = text.starts_with("case ") || text == "default";
    const bool is_switch = !text.empty() && is_switch_value(first);
    start_sentence(ran.missed() == 0);
    if (place != 0) append_all(text_, "Condition ", place, text.empty() ? "" : " in ");
    if (place == 0 && text.empty()) text_ += "The condition";
    if (!text.empty())
      text_ += is_switch ? concat("The switch on ", quoted(text), ", to a case or past all") : quoted(text);
    if (text.empty() && first.columns.start != 0) append_all(text_, " at column ", first.columns.start);
    if (ran.hit == 0 && ran.found > 1) {
      return append_all(text_, ": never evaluated", outcomes.has(category::lost) ? " (lost)" : "");
    }
    std::string_view separator = ": ";
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      if (!is_counted(outcomes.keys[i])) continue;
      const bool holds = outcomes.keys[i].sense == branch_sense::when_true;
      const std::string_view outcome = is_switch  ? (holds ? "one way" : "the other way")
                                       : is_label ? (holds ? "taken" : "passed over")
                                                  : (holds ? "true" : "false");
      const std::uint64_t count = outcomes.counts[i];
      append_all(text_, separator,
                 count == 0 ? concat("never ", outcome) : concat(outcome, ' ', counted(count, "time")),
                 trend(outcomes.categories[i]));
      separator = ", ";
    }
  }

  /// GCC says only how the compiled code goes on. A call that may throw has a way on, and then one for the exception.
  static std::string_view nature(std::span<const branch> line, std::size_t at, bool has_kinds) noexcept {
    if (line[at].kind == branch_kind::exception) return " (a call throws)";
    if (line[at].kind == branch_kind::plain) return has_kinds ? " (jumps)" : "";
    const bool is_call = at + 1 < line.size() && line[at + 1].kind == branch_kind::exception;
    return is_call ? " (a call returns)" : " (falls through)";
  }

  void add_way(point_run<branch> way, std::span<const branch> line, std::size_t at, bool has_kinds) {
    const branch& key = way.keys[0];
    if (!is_counted(key)) return;
    has_unnamed_ |= key.text.empty();
    start_sentence(way.counts[0] != 0);
    append_all(text_, "Branch ", key.text.empty() ? std::to_string(at + 1) : quoted(key.text),
               nature(line, at, has_kinds), ": ");
    if (const std::uint64_t count = way.counts[0]) {
      append_all(text_, "taken ", count, count == 1 ? " time" : " times");
    } else {
      text_ += key.evaluated ? "never taken" : "never reached";
    }
    text_ += trend(way.categories[0]);
  }

  void add_independence(point_run<condition> senses, bool shares_text) {
    const tally shown = senses.ran();
    if (shown.found == 0) return;
    const condition& first = senses.keys[0];
    std::string text = text_at(first.line, first.columns);
    const bool numbered = text.empty() || shares_text;
    if (text.empty() && first.text != concat(first.index)) text = first.text;
    start_sentence(shown.missed() == 0);
    text_ += "MC/DC ";
    if (numbered) {
      const std::uint32_t size = std::max(first.group_size, 1U);
      append_all(text_, "condition ", std::uint64_t{first.index % size} + 1, " of ", size, text.empty() ? "" : ", ");
    }
    if (!text.empty()) text_ += quoted(text);
    text_ += shown.missed() == 0 ? ": shown to decide the outcome" : ": not shown to decide the outcome";
    for (std::size_t i = 0; i < senses.size() && shown.hit != 0; ++i) {
      if (senses.counts[i] == 0 && is_counted(senses.keys[i]))
        text_ += senses.keys[i].sense ? " when true" : " when false";
    }
    text_ += senses.has(category::lost) ? " (lost)" : senses.has(category::gained) ? " (gained)" : "";
  }

  const source_text& source_;
  std::string text_;
  bool has_unnamed_ = false;
};

}  // namespace covkit::detail::reports
