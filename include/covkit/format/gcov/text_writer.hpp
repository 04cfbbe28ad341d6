// Writes annotated source as `gcov --branch-probabilities --branch-counts --stdout` does, for tools that read .gcov.
//
// The text has no place for test names, end lines, the identity of branches, or how often a condition mattered.
// Output is complete only when finish() has succeeded.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/output_buffer.hpp>
#include <covkit/core/detail/text.hpp>
#include <covkit/core/source_provider.hpp>
#include <covkit/core/stream.hpp>
#include <covkit/model/coverage.hpp>
#include <covkit/model/detail/keys.hpp>

namespace covkit::gcov {

struct write_options {
  /// Gives the text of a source file. Without it only measured lines are written, with "/*EOF*/" for their text.
  source_provider source = {};
};

class text_writer {
 public:
  explicit text_writer(output_ref out, write_options options = {}) : out_(out), options_(std::move(options)) {}

  result<void> put(const file_view& file) {
    if (file.empty()) return {};
    start(file);
    const std::string source = (options_.source ? options_.source(file.path) : std::nullopt).value_or("");
    out_ << "        -:    0:Source:" << detail::printable(file.path, detail::escaped::ascii_controls) << '\n';
    std::uint64_t line = 0;
    for (std::string_view rest = detail::without_bom(source); !rest.empty();) {
      std::string_view text = detail::take_until(rest, '\n');
      if (text.ends_with('\r')) text.remove_suffix(1);
      write_line(++line, text);
    }
    while ((line = next_measured_line()) != no_line) write_line(line, "/*EOF*/");
    return out_.status();
  }

  result<void> finish() { return out_.flush(); }

 private:
  static constexpr std::uint64_t no_line = ~std::uint64_t{0};

  /// Drops the first point of a column.
  template <class Key>
  static void pop(column_view<Key>& column) noexcept {
    column = {column.keys.subspan(1), column.counts.subspan(1)};
  }

  /// The line of a column's first point. There is no row for line 0, so what is there goes with line 1.
  template <class Key>
  static std::uint64_t first_line(column_view<Key> column) noexcept {
    return column.empty() ? no_line : std::max<std::uint64_t>(detail::line_of(column.keys.front()), 1);
  }

  void start(const file_view& file) {
    rest_ = file;
    if (!rest_.lines.empty() && rest_.lines.keys.front() == 0) pop(rest_.lines);
    functions_.clear();
    for (std::size_t i = 0; i < file.functions.size(); ++i) {
      functions_.emplace_back(file.functions.keys[i], file.functions.counts[i]);
    }
    std::sort(functions_.begin(), functions_.end(),
              [](const auto& a, const auto& b) { return detail::precedes(b.first, a.first); });
  }

  std::uint64_t next_function_line() const noexcept {
    return functions_.empty() ? no_line : std::max<std::uint64_t>(functions_.back().first.start_line, 1);
  }

  std::uint64_t next_measured_line() const noexcept {
    return std::min(
        {first_line(rest_.lines), first_line(rest_.branches), first_line(rest_.conditions), next_function_line()});
  }

  void write_right(std::string_view text, std::size_t width) {
    out_ << std::string_view("         ").substr(0, width - std::min(width, text.size())) << text;
  }

  void write_line(std::uint64_t line, std::string_view text) {
    // Coverage does not keep returns and blocks. "NAN %" is gcov's own word for a rate that it does not know.
    for (; next_function_line() == line; functions_.pop_back()) {
      out_ << "function " << detail::printable(functions_.back().first.name) << " called " << functions_.back().second
           << " returned NAN % blocks executed NAN %\n";
    }
    std::string mark = "-";
    if (first_line(rest_.lines) == line) {
      mark = rest_.lines.counts.front() == 0 ? "#####" : std::to_string(rest_.lines.counts.front());
      pop(rest_.lines);
    }
    write_right(mark, 9);
    out_ << ':';
    write_right(std::to_string(line), 5);
    out_ << ':' << text << '\n';
    for (std::size_t id = 0; first_line(rest_.branches) == line; pop(rest_.branches)) write_branch(id++);
    while (first_line(rest_.conditions) == line) write_decision();
  }

  void write_branch(std::size_t id) {
    const branch& key = rest_.branches.keys.front();
    out_ << "branch ";
    write_right(std::to_string(id), 2);
    if (key.evaluated) {
      out_ << " taken " << rest_.branches.counts.front();
    } else {
      out_ << " never executed";
    }
    out_ << (key.kind == branch_kind::exception ? " (throw)"
             : key.kind == branch_kind::plain   ? ""
                                                : " (fallthrough)")
         << '\n';
  }

  /// The conditions at the front that have one line and size.
  void write_decision() {
    column_view<condition>& rest = rest_.conditions;
    const condition first = rest.keys.front();
    const auto in_decision = [&] {
      return !rest.empty() && rest.keys.front().line == first.line && rest.keys.front().group_size == first.group_size;
    };
    std::uint64_t covered = 0;
    std::uint64_t terms = 0;
    std::string missed;
    for (; in_decision(); ++terms) {
      bool shown[2] = {false, false};
      for (const std::uint32_t index = rest.keys.front().index; in_decision() && rest.keys.front().index == index;
           pop(rest)) {
        shown[rest.keys.front().sense ? 0 : 1] = rest.counts.front() != 0;
        covered += rest.counts.front() != 0 ? 1U : 0U;
      }
      if (shown[0] && shown[1]) continue;
      missed += detail::concat("condition ", terms < 10 ? " " : "", terms, " not covered (",
                               shown[0]   ? "false"
                               : shown[1] ? "true"
                                          : "true false",
                               ")\n");
    }
    out_ << "condition outcomes covered " << covered << '/' << 2 * terms << '\n' << missed;
  }

  detail::output_buffer out_;
  write_options options_;
  file_view rest_;                                             // What is still to be written.
  std::vector<std::pair<function, std::uint64_t>> functions_;  // The next one is last.
};

/// A file that has several test names is written once for each; forget_test_names() makes them one.
inline result<void> write_text(const coverage& data, output_ref out, write_options options = {}) {
  return copy(data.read(), text_writer(out, std::move(options)));
}

}  // namespace covkit::gcov
