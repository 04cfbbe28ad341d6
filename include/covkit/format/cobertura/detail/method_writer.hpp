// Writes the <line> and <method> elements of one file.
//
// A method's lines run from its start to its end. Where the input has no end, they run up to the next function's start.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>
#include <string>
#include <vector>

#include <covkit/core/detail/output_buffer.hpp>
#include <covkit/core/detail/xml_text.hpp>
#include <covkit/model/coverage.hpp>
#include <covkit/model/file_builder.hpp>
#include <covkit/model/functions.hpp>

namespace covkit::detail::cobertura_xml {

/// The branches of `line`. `at` moves through the column as the lines rise.
inline tally branches_on(std::uint32_t line, column_view<branch> branches, std::size_t& at) noexcept {
  while (at < branches.size() && branches.keys[at].line < line) ++at;
  const std::size_t first = at;
  while (at < branches.size() && branches.keys[at].line == line) ++at;
  return tally_of<branch>({branches.keys.subspan(first, at - first), branches.counts.subspan(first, at - first)});
}

/// Four decimals, cut so that a miss never shows as 1. Cobertura gives a rate of 1 to nothing.
inline std::string rate(tally points) {
  if (points.hit == points.found) return "1";
  return "0." + std::to_string(10000 + 10000 * points.hit / points.found).substr(1);
}

/// As in Cobertura, the complexity of a class or a package is the mean of its functions', and 0 is unknown.
struct mean_complexity {
  std::uint64_t sum = 0;
  std::uint64_t functions = 0;

  mean_complexity& operator+=(const mean_complexity& more) noexcept {
    sum += more.sum;
    functions += more.functions;
    return *this;
  }
  std::string text() const {
    const std::uint64_t hundredths = functions == 0 ? 0 : (200 * sum + functions) / (2 * functions);
    const std::string whole = std::to_string(hundredths / 100);
    return hundredths % 100 == 0 ? whole : whole + '.' + std::to_string(100 + hundredths % 100).substr(1);
  }
};

inline void write_rates(output_buffer& out, tally lines, tally branches, mean_complexity complexity) {
  out << " line-rate=\"" << rate(lines) << "\" branch-rate=\"" << rate(branches) << "\" complexity=\""
      << complexity.text() << '"';
}

inline void write_line(output_buffer& out, std::uint32_t number, std::uint64_t hits, tally branches) {
  out << "<line number=\"" << number << "\" hits=\"" << hits << '"';
  if (branches.found != 0) {
    out << R"( branch="true" condition-coverage=")" << 100 * branches.hit / branches.found << "% (" << branches.hit
        << '/' << branches.found << ")\"";
  }
  out << "/>";
}

class method_writer {
 public:
  /// Both must outlive the writer.
  method_writer(const file_view& file, output_buffer& out)
      : file_(file), out_(out), lines_left_(listings_per_point * (file.lines.size() + file.functions.size())) {
    before_.resize(file.lines.size() + 1);
    for (std::size_t i = 0, at = 0; i < file.lines.size(); ++i) {
      before_[i + 1] = before_[i];
      before_[i + 1].lines += tally{1, file.lines.counts[i] != 0 ? 1U : 0U};
      before_[i + 1].branches += branches_on(file.lines.keys[i], file.branches, at);
    }
  }

  /// `written` is list_functions() of the file, or empty if their complexity is unknown.
  void write(const std::vector<source_function>& written) {
    const auto keys = file_.functions.keys;
    std::vector<std::uint64_t> complexity(keys.size());
    for (const source_function& each : written) {
      for (const std::size_t record : each.records) complexity[record] = each.complexity;
    }
    std::vector<std::size_t> order(keys.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return precedes(keys[a], keys[b]); });
    for (const function& key : keys) starts_.push_back(key.start_line);
    std::sort(starts_.begin(), starts_.end());
    for (const std::size_t i : order) write_method(keys[i], file_.functions.counts[i], complexity[i]);
  }

 private:
  /// Instances of a template each list the same lines, which could square the size of the output.
  static constexpr std::size_t listings_per_point = 16;

  struct points {
    tally lines;
    tally branches;
  };

  std::uint32_t last_line_of(const function& key) const noexcept {
    if (key.end_line >= key.start_line) return key.end_line;
    const auto next = std::upper_bound(starts_.begin(), starts_.end(), key.start_line);
    return next == starts_.end() ? std::numeric_limits<std::uint32_t>::max() : *next - 1;
  }

  /// How many of the file's lines have at most this number.
  std::size_t lines_up_to(std::uint32_t number) const noexcept {
    const auto numbers = file_.lines.keys;
    return static_cast<std::size_t>(std::upper_bound(numbers.begin(), numbers.end(), number) - numbers.begin());
  }

  /// A function that was never called ran nothing, even if another instance ran its lines.
  points between(std::size_t first, std::size_t end, bool called) const noexcept {
    const auto difference = [called](tally high, tally low) {
      return tally{high.found - low.found, called ? high.hit - low.hit : 0};
    };
    return {difference(before_[end].lines, before_[first].lines),
            difference(before_[end].branches, before_[first].branches)};
  }

  void write_method(const function& key, std::uint64_t calls, std::uint64_t complexity) {
    const bool placed = key.start_line != 0;
    const std::size_t first = placed ? lines_up_to(key.start_line - 1) : 0;
    const std::size_t end = placed ? lines_up_to(last_line_of(key)) : 0;
    const points own = between(first, end, calls != 0);
    out_ << "\t\t\t\t\t\t<method name=\"" << xml_attribute(key.name) << R"(" signature="")";
    write_rates(out_, first == end ? tally{1, calls != 0 ? 1U : 0U} : own.lines, own.branches, {complexity, 1});
    out_ << "><lines>";
    if (placed) write_lines(key.start_line, first, end, calls);
    out_ << "</lines></method>\n";
  }

  /// A method has no count of its own, so its first line carries the calls.
  void write_lines(std::uint32_t start_line, std::size_t first, std::size_t end, std::uint64_t calls) {
    const bool called = calls != 0;
    const std::size_t second = lines_up_to(start_line);
    write_line(out_, start_line, calls, between(first, second, called).branches);
    if (end - second > lines_left_) return;
    lines_left_ -= end - second;
    for (std::size_t i = second; i < end; ++i) {
      write_line(out_, file_.lines.keys[i], called ? file_.lines.counts[i] : 0, between(i, i + 1, called).branches);
    }
  }

  const file_view& file_;
  output_buffer& out_;
  std::size_t lines_left_;
  /// For each position in the column of lines, the sum of all before it.
  std::vector<points> before_;
  std::vector<std::uint32_t> starts_;
};

}  // namespace covkit::detail::cobertura_xml
