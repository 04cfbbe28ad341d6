// Brings a file's lists in line with its summary, which is what coverage.py reports.
//
// Many versions list all that ran: docstrings, excluded lines, and arcs that are no branches. And every version counts
// the untaken way out of a "no branch" line as covered, but lists it nowhere.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/source_provider.hpp>
#include <covkit/format/coveragepy/detail/entry.hpp>

namespace covkit::detail::coveragepy_json {

/// Stands for the end of a way that the report does not list.
inline constexpr std::int32_t unlisted_end = INT32_MAX;

inline bool starts_with_string(std::string_view code) noexcept {
  const std::size_t quote = code.find_first_not_of("rRuU");
  return quote < 2 && (code[quote] == '"' || code[quote] == '\'');
}

/// The lines that are a string at the start of the module, or of a class or function.
inline line_list docstrings(const line_list& executed, std::string_view source) {
  line_list found;
  source = without_bom(source);
  std::uint32_t number = 0;
  bool opens_body = true;
  for (const std::uint32_t line : executed) {
    std::string_view code;
    while (number < line && !source.empty()) {
      code = take_until(source, '\n');
      ++number;
    }
    if (number < line) break;
    code = trim(code);
    if (opens_body && starts_with_string(code)) found.push_back(line);
    opens_body = code.starts_with("class ") || code.starts_with("def ") || code.starts_with("async def ");
  }
  return found;
}

/// Returns how many lines were dropped with no evidence of which they should be.
inline std::uint64_t fit_lines(entry& file, std::string_view path, const source_provider& source) {
  std::erase_if(file.executed, [&](std::uint32_t line) { return has_line(file.excluded, line); });
  const std::uint64_t listed = file.executed.size();
  std::uint64_t surplus = listed - std::min(listed, file.covered_lines.value_or(listed));
  const auto drop = [&](const auto& test) {
    std::erase_if(file.executed, [&](std::uint32_t line) {
      if (surplus == 0 || !test(line)) return false;
      --surplus;
      return true;
    });
  };
  if (surplus == listed) drop([](std::uint32_t) { return true; });
  if (const std::optional<std::string> text = surplus != 0 && source ? source(path) : std::nullopt) {
    const line_list strings = docstrings(file.executed, *text);
    drop([&](std::uint32_t line) { return has_line(strings, line); });
  }
  const std::uint64_t guessed = surplus;
  drop([](std::uint32_t) { return true; });
  return guessed;
}

/// Calls `visit` with each arc and the number of arcs from its line that are still there. It says whether to keep it.
template <class Visit>
void filter_arcs(std::vector<arc>& arcs, const Visit& visit) {
  std::size_t kept = 0;
  for (std::size_t first = 0, end = 0; first < arcs.size();) {
    while (end < arcs.size() && arcs[end].from == arcs[first].from) ++end;
    for (std::size_t ways = end - first; first < end; ++first) {
      if (visit(arcs[first], ways)) {
        arcs[kept++] = arcs[first];
      } else {
        --ways;
      }
    }
  }
  arcs.resize(kept);
}

/// Returns whether as many branches are now taken as the summary says.
inline bool fit_branches(entry& file) {
  std::uint64_t taken = 0;
  for (const arc& each : file.arcs) taken += each.taken ? 1 : 0;
  const std::uint64_t covered = file.covered_branches.value_or(taken);
  const auto drop = [&](const auto& test) {
    filter_arcs(file.arcs, [&](const arc& each, std::size_t ways) {
      if (taken <= covered || !each.taken || !test(each, ways)) return true;
      --taken;
      return false;
    });
  };
  drop([&](const arc& each, std::size_t) {
    return has_line(file.excluded, each.from) || has_line(file.excluded, each.to);
  });
  // An exception adds a way out of a line, which mostly leaves the function.
  drop([](const arc& each, std::size_t ways) { return ways > 2 && each.to < 0; });
  drop([](const arc&, std::size_t ways) { return ways != 2; });

  std::vector<arc> whole;
  filter_arcs(file.arcs, [&](const arc& each, std::size_t ways) {
    whole.push_back(each);
    if (ways == 1 && each.taken && taken < covered) {
      whole.push_back({each.from, unlisted_end, true});
      ++taken;
    }
    return true;
  });
  file.arcs = std::move(whole);
  return taken == covered;
}

}  // namespace covkit::detail::coveragepy_json
