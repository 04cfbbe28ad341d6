// Puts what a profile saw run into the terms of a baseline from gcov or llvm-cov, before the two are merged.
//
// The baseline decides what counts. A line that only the profile has, such as a closing brace, could
// never be a miss and would raise the rate; a function under another spelling would count twice,
// once as a miss. Files with no baseline pass unchanged, and stay executed_only.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <iterator>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/algorithm/merge.hpp>
#include <covkit/core/detail/demangle.hpp>
#include <covkit/core/detail/stable_sort.hpp>
#include <covkit/core/detail/text.hpp>
#include <covkit/model/coverage.hpp>
#include <covkit/model/file_builder.hpp>

namespace covkit {
namespace detail::calls {

/// The "get" of "int ns::box<int>::get<long>(char) const", or the "f" of a compiler's clone "f.isra.0".
constexpr std::string_view own_identifier(std::string_view name) noexcept {
  std::string_view last;
  std::string_view before_brackets;
  std::size_t depth = 0;
  while (!name.empty() && (depth > 0 || name.front() != '.' || last.empty())) {
    std::size_t size = 0;
    while (size < name.size() && (is_letter(name[size]) || is_digit(name[size]) || name[size] == '_')) ++size;
    if (size == 0) {
      if (contains("(<[{", name.substr(0, 1))) ++depth;
      if (contains(")>]}", name.substr(0, 1)) && depth > 0) --depth;
    } else if (depth == 0) {
      last = name.substr(0, size);
      if (last == "operator") return last;
      if (size < name.size() && contains("(<[", name.substr(size, 1))) before_brackets = last;
    }
    name.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return before_brackets.empty() ? last : before_brackets;
}

constexpr bool is_mangled(std::string_view name) noexcept { return name.starts_with("_Z") || name.starts_with("_R"); }

/// Constructors and destructors have two symbols for one body. Compilers count the second, "C2" or "D2".
inline std::string base_object_symbol(std::string_view mangled) {
  std::string symbol(mangled);
  for (std::size_t at = 1; at + 1 < symbol.size(); ++at) {
    if (symbol[at] == '1' && (symbol[at - 1] == 'C' || symbol[at - 1] == 'D') &&
        contains("EIB", mangled.substr(at + 1, 1))) {
      symbol[at] = '2';
    }
  }
  return symbol;
}

/// Whether `known` could be the function with this identifier that is entered on this line.
inline bool could_be(const function& known, std::string_view identifier, std::uint32_t entry) {
  if (known.end_line != 0 && entry > known.end_line) return false;
  const std::string_view symbol = without_file_prefix(known.name);
  if (!is_mangled(symbol)) return own_identifier(symbol) == identifier;
  // An operator's symbol does not spell its name, so the line must decide alone.
  if (identifier == "operator") return entry == known.start_line || (entry > known.start_line && known.end_line != 0);
  return contains(symbol, concat(identifier.size(), identifier));
}

/// The lines and functions of one source file, over all its test names.
class baseline_file {
 public:
  explicit baseline_file(std::span<const file_view> records) {
    for (const file_view& record : records) {
      if (record.executed_only) continue;
      exists_ = true;
      lines_.insert(lines_.end(), record.lines.keys.begin(), record.lines.keys.end());
      by_start_.insert(by_start_.end(), record.functions.keys.begin(), record.functions.keys.end());
    }
    std::sort(lines_.begin(), lines_.end());
    const auto name_before = [](const function& a, const function& b) { return a.name < b.name; };
    const auto same_name = [](const function& a, const function& b) { return a.name == b.name; };
    detail::sort_stably(by_start_.begin(), by_start_.end(), name_before);
    by_start_.erase(std::unique(by_start_.begin(), by_start_.end(), same_name), by_start_.end());
    std::sort(by_start_.begin(), by_start_.end(), start_before);
    for (std::size_t i = 0; i < by_start_.size(); ++i) {
      const std::string_view symbol = without_file_prefix(by_start_[i].name);
      spellings_.emplace(symbol, i);
      if (std::string plain = demangle(symbol); plain != symbol) spellings_.emplace(std::move(plain), i);
    }
  }

  bool exists() const noexcept { return exists_; }
  bool has_line(std::uint32_t line) const noexcept { return std::binary_search(lines_.begin(), lines_.end(), line); }

  /// The only function of that name, or else the only one that starts where this one is entered and could be it.
  const function* counterpart(const function& seen) const {
    if (const function* same = named(seen.name)) return same;
    if (is_mangled(seen.name)) return named(base_object_symbol(own_identifier(seen.name)));
    // Demanglers differ in their spelling, and compilers add to the names of clones.
    if (seen.start_line == 0) return nullptr;
    const std::string_view identifier = own_identifier(seen.name);
    const auto fits = [&](const function& known) { return could_be(known, identifier, seen.start_line); };
    const std::span<const function> candidates = starting_around(seen);
    if (candidates.size() > most_tried) return nullptr;
    const bool single = std::count_if(candidates.begin(), candidates.end(), fits) == 1;
    return single ? &*std::find_if(candidates.begin(), candidates.end(), fits) : nullptr;
  }

 private:
  // More are the instances of a template, which a line cannot tell apart; trying each would take quadratic time.
  static constexpr std::size_t most_tried = 64;

  static bool start_before(const function& a, const function& b) noexcept { return a.start_line < b.start_line; }

  const function* named(std::string_view name) const {
    const auto [first, last] = spellings_.equal_range(name);
    return first != last && std::next(first) == last ? &by_start_[first->second] : nullptr;
  }

  // Those on the same line, or else on the nearest lines above and below: tools differ on whether a
  // function starts at its name or at its opening brace.
  std::span<const function> starting_around(const function& seen) const {
    auto [first, last] = std::equal_range(by_start_.begin(), by_start_.end(), seen, start_before);
    if (first != last) return {first, last};
    if (first != by_start_.begin()) first = std::lower_bound(by_start_.begin(), first, first[-1], start_before);
    if (last != by_start_.end()) last = std::upper_bound(last, by_start_.end(), *last, start_before);
    return {first, last};
  }

  bool exists_ = false;
  std::vector<std::uint32_t> lines_;
  std::vector<function> by_start_;
  std::multimap<std::string, std::size_t, std::less<>> spellings_;
};

inline void fit_file(const file_view& seen, const baseline_file& known, file_builder& to,
                     const warning_handler& on_warning) {
  to.start(seen);
  for (std::size_t i = 0; i < seen.lines.size(); ++i) {
    if (known.has_line(seen.lines.keys[i])) {
      to.add_line(seen.lines.keys[i], seen.lines.counts[i]);
    } else {
      warn(on_warning, warning_kind::line_not_in_baseline,
           "this line ran, but is left out since the baseline does not count it",
           {std::string(seen.path), seen.lines.keys[i]});
    }
  }
  for (std::size_t i = 0; i < seen.functions.size(); ++i) {
    const function& key = seen.functions.keys[i];
    if (const function* same = known.counterpart(key)) {
      to.add(*same, seen.functions.counts[i]);
    } else {
      warn(on_warning, warning_kind::function_not_in_baseline,
           concat(excerpt(key.name),
                  " ran, but is left out since no single function of the baseline matches it; "
                  "for C++, run Valgrind with --demangle=no"),
           {std::string(seen.path), key.start_line});
    }
  }
}

}  // namespace detail::calls

/// `executed` with only the lines and functions that the baseline has, under its names. What is left
/// out is reported as a warning.
inline result<coverage> fit_to_baseline(const coverage& executed, const coverage& baseline,
                                        const warning_handler& on_warning = {}) {
  merger fitted(on_warning);
  file_builder builder;
  bool met = false;
  for (const file_view& seen : executed.files()) {
    const detail::calls::baseline_file known(baseline.find(seen.path));
    met |= known.exists();
    const file_view* file = &seen;
    if (seen.executed_only && known.exists()) {
      detail::calls::fit_file(seen, known, builder, on_warning);
      COVKIT_ASSIGN(file, builder.finish(on_warning));
    }
    COVKIT_TRY(fitted.put(*file));
  }
  if (!met && !executed.empty() && !baseline.empty()) {
    detail::warn(on_warning, warning_kind::baseline_unmatched,
                 detail::concat("no source file of the profile is in the other inputs, which have paths such as ",
                                detail::printable(baseline.files().front().path), "; do the paths need mapping?"));
  }
  return fitted.take();
}

}  // namespace covkit
