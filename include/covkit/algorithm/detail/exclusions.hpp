// Finds the exclusion markers of one source text, and takes the points that they cover out of a record.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/detail/text.hpp>
#include <covkit/core/diagnostics.hpp>
#include <covkit/model/detail/column.hpp>

namespace covkit::detail {

class exclusions {
 public:
  /// What a marker removes. `unreachable` removes everything too, but its regions start and stop by themselves.
  enum scope : std::uint8_t { everything, branches, exception_branches, unreachable };

  /// For each of the first three scopes, texts that replace its LCOV_..._LINE marker.
  using line_markers = std::array<std::span<const std::string>, 3>;

  exclusions(std::string_view source, const line_markers& renamed, bool with_gcovr) {
    std::vector<mark> marks = find_marks(source, renamed, with_gcovr);
    number_lines(source, marks);
    // On one line a stop outweighs a start, as in lcov, so it must come after it.
    std::sort(marks.begin(), marks.end(),
              [](const mark& a, const mark& b) { return a.place != b.place ? a.place < b.place : a.does < b.does; });
    for (const mark& each : marks) apply(each);
  }

  bool empty() const noexcept {
    return std::all_of(ranges_.begin(), ranges_.end(), [](const auto& list) { return list.empty(); });
  }

  /// The first line of a region that runs to the end of the file, or 0.
  std::uint64_t unclosed_line() const noexcept { return *std::max_element(opened_.begin(), opened_.end()); }

  bool is_unreachable(std::uint32_t line) const noexcept { return covers(unreachable, line); }

  bool keeps(std::uint32_t line) const noexcept { return !covers(everything, line) && !is_unreachable(line); }
  bool keeps(const function& key) const noexcept { return keeps(key.start_line); }
  bool keeps(const code_region& key) const noexcept { return keeps(key.line); }
  bool keeps(const condition& key) const noexcept { return keeps(key.line) && !covers(branches, key.line); }
  bool keeps(const branch& key) const noexcept {
    return keeps(key.line) && !covers(branches, key.line) &&
           !(key.kind == branch_kind::exception && covers(exception_branches, key.line));
  }

 private:
  enum class action : std::uint8_t { start, stop, line };

  struct mark {
    /// The offset in the text, and later the line.
    std::uint64_t place;
    scope what;
    action does;
  };

  struct range {
    std::uint64_t first;
    std::uint64_t end;
  };

  static constexpr std::uint64_t open_end = std::numeric_limits<std::uint64_t>::max();

  static std::vector<mark> find_marks(std::string_view source, const line_markers& renamed, bool with_gcovr) {
    std::vector<mark> marks;
    // One search finds all markers. It goes by the V of "COV", as source code has few of that byte.
    for (std::size_t at = 0; (at = source.find('V', at)) != std::string_view::npos; ++at) {
      const std::string_view before = source.substr(0, at);
      if (!before.ends_with("CO")) continue;
      std::string_view rest = source.substr(at);
      const bool lcov = before.ends_with("LCO") && consume(rest, "V_");
      if (!lcov && !(with_gcovr && before.ends_with("GCO") && consume(rest, "VR_"))) continue;
      scope what = unreachable;
      if (consume(rest, "EXCL_")) {
        what = consume(rest, "BR_") ? branches : consume(rest, "EXCEPTION_BR_") ? exception_branches : everything;
      } else if (!lcov || !consume(rest, "UNREACHABLE_")) {
        continue;
      }
      const bool is_renamed = lcov && what != unreachable && !renamed[what].empty();
      if (rest.starts_with("START")) marks.push_back({at, what, action::start});
      if (rest.starts_with("STOP")) marks.push_back({at, what, action::stop});
      if (rest.starts_with("LINE") && !is_renamed) marks.push_back({at, what, action::line});
    }
    for (const scope what : {everything, branches, exception_branches}) {
      for (const std::string& text : renamed[what]) {
        for (std::size_t at = 0; !text.empty() && (at = source.find(text, at)) != std::string_view::npos; ++at) {
          marks.push_back({at, what, action::line});
        }
      }
    }
    return marks;
  }

  static void number_lines(std::string_view source, std::vector<mark>& marks) {
    std::sort(marks.begin(), marks.end(), [](const mark& a, const mark& b) { return a.place < b.place; });
    std::uint64_t line = 1;
    const char* counted_to = source.data();
    for (mark& each : marks) {
      const char* const at = source.data() + each.place;
      line += static_cast<std::uint64_t>(std::count(std::exchange(counted_to, at), at, '\n'));
      each.place = line;
    }
  }

  // A region holds its START line but not its STOP line.
  void apply(const mark& found) {
    std::vector<range>& list = ranges_[found.what];
    std::uint64_t& opened = opened_[found.what];
    if (opened == 0 && found.does != action::stop) {
      list.push_back({found.place, found.does == action::start ? open_end : found.place + 1});
      if (found.does == action::start) opened = found.place;
    } else if (opened != 0 && found.does == action::stop) {
      list.back().end = found.place;
      opened = 0;
    }
  }

  bool covers(scope what, std::uint32_t line) const noexcept {
    const std::vector<range>& list = ranges_[what];
    const auto next = std::partition_point(list.begin(), list.end(), [&](const range& r) { return r.end <= line; });
    return next != list.end() && next->first <= line;
  }

  std::array<std::vector<range>, unreachable + 1> ranges_;
  std::array<std::uint64_t, unreachable + 1> opened_{};
};

}  // namespace covkit::detail
