// Reads a text profile (.proftext), one function per call to next().
//
// The caller keeps the text alive. A record is valid until the following next(). Once next() has
// failed it keeps returning the same error. The format has no end mark, so a file that is cut
// between two records, or inside the last number of one, reads as a shorter profile.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/codec/md5.hpp>
#include <covkit/core/detail/stable_sort.hpp>
#include <covkit/core/diagnostics.hpp>
#include <covkit/format/llvm/detail/text_lines.hpp>

namespace covkit::llvm {

/// A profile_reader.
class text_reader {
 public:
  explicit text_reader(std::string_view text, read_options options = {}) : options_(std::move(options)), lines_(text) {
    while (status_ && lines_.peek().starts_with(':')) status_ = read_flag();
  }
  explicit text_reader(std::string&&, read_options = {}) = delete;

  result<const profile_record*> next() {
    if (status_ && lines_.at_end()) return nullptr;
    if (status_) status_ = read_record();
    COVKIT_TRY(status_);
    return &record_;
  }

  const profile_info& info() const noexcept { return info_; }

 private:
  error expected(std::string_view what) const {
    const std::string subject =
        record_.name.empty() ? "" : detail::concat("function ", detail::excerpt(record_.name), ": ");
    const location where{options_.name, lines_.number()};
    if (lines_.may_be_cut()) {
      return {error_code::truncated, detail::concat("truncated: ", subject, "expected ", what), where};
    }
    return {error_code::malformed,
            detail::concat(subject, "expected ", what, ", found ", detail::excerpt(lines_.peek())), where};
  }

  result<std::uint64_t> take_number(std::string_view what, std::uint64_t least = 0,
                                    std::uint64_t most = largest_count) {
    const auto number = detail::llvm_profile::parse_text_number(lines_.peek());
    if (!number || *number < least || *number > most) return expected(what);
    lines_.take();
    return *number;
  }

  result<void> read_flag() {
    std::string word(lines_.peek().substr(1));
    for (char& c : word) c = detail::is_letter(c) ? static_cast<char>(c | 0x20) : c;
    const auto& all = detail::llvm_profile::text_flags;
    const auto* const flag =
        std::find_if(std::begin(all), std::end(all), [&](const auto& f) { return f.word == word; });
    if (flag == std::end(all) && word != "fe" && word != "not_entry_first") return expected("a flag such as :ir");
    lines_.take();
    if (word == "not_entry_first") info_.flags &= ~profile_flag::entry_first;
    if (flag == std::end(all)) return {};
    info_.flags |= flag->flags;
    return flag->flags == profile_flag::temporal ? read_traces() : result<void>();
  }

  result<void> read_traces() {
    COVKIT_ASSIGN(std::uint64_t count, take_number("the number of traces"));
    COVKIT_ASSIGN(info_.traces_seen, take_number("the number of traces seen"));
    for (; count != 0; --count) {
      temporal_trace& trace = info_.traces.emplace_back();
      COVKIT_ASSIGN(trace.weight, take_number("a trace's weight"));
      if (lines_.at_end()) return expected("a trace's functions");
      for (std::string_view names = lines_.take(); !names.empty();) {
        const std::string_view name = detail::trim(detail::take_until(names, ','));
        if (!name.empty()) trace.functions.push_back(detail::md5_prefix(name));
      }
    }
    return {};
  }

  result<void> read_record() {
    record_ = {.name = lines_.take()};
    record_.name_hash = detail::md5_prefix(record_.name);
    COVKIT_ASSIGN(record_.hash, take_number("a function hash"));
    COVKIT_ASSIGN(const std::uint64_t count, take_number("a positive number of counters", 1));
    for (counters_.clear(); counters_.size() < count;) {
      COVKIT_ASSIGN(const std::uint64_t value, take_number("a count"));
      counters_.push_back(value);
    }
    record_.counters = counters_;
    COVKIT_TRY(read_bitmap());
    return read_values();
  }

  // Swift's mangled names start with a dollar sign too.
  result<void> read_bitmap() {
    std::string_view line = lines_.peek();
    const auto size = detail::consume(line, "$") ? detail::llvm_profile::parse_text_number(line) : std::nullopt;
    if (!size) return {};
    lines_.take();
    for (bitmap_.clear(); bitmap_.size() < *size;) {
      COVKIT_ASSIGN(const std::uint64_t byte, take_number("a bitmap byte", 0, 0xff));
      bitmap_ += static_cast<char>(byte);
    }
    record_.bitmap = bitmap_;
    return {};
  }

  // Only a number in the place of the next function's name announces value data.
  result<void> read_values() {
    if (!detail::llvm_profile::parse_text_number(lines_.peek())) return {};
    values_.clear();
    COVKIT_ASSIGN(std::uint64_t kinds, take_number("1 to 3 value kinds", 1, 3));
    for (; kinds != 0; --kinds) {
      COVKIT_ASSIGN(const std::uint64_t kind, take_number("a value kind from 0 to 2", 0, 2));
      std::uint32_t& site = record_.value_sites[static_cast<std::size_t>(kind)];
      COVKIT_ASSIGN(std::uint64_t sites,
                    take_number("a number of value sites", 0, std::numeric_limits<std::uint32_t>::max() - site));
      for (; sites != 0; --sites, ++site) {
        COVKIT_ASSIGN(std::uint64_t entries, take_number("a site's number of values"));
        for (; entries != 0; --entries) COVKIT_TRY(read_value(static_cast<value_kind>(kind), site));
      }
    }
    detail::sort_stably(values_.begin(), values_.end(),
                        [](const value_count& a, const value_count& b) { return a.kind < b.kind; });
    record_.values = values_;
    return {};
  }

  result<void> read_value(value_kind kind, std::uint32_t site) {
    namespace format = detail::llvm_profile;
    const std::size_t colon = lines_.peek().rfind(':');  // A name may have colons of its own.
    const std::string_view name = lines_.peek().substr(0, colon);
    const auto count = format::parse_text_number(lines_.peek().substr(colon + 1));
    const bool named = kind != value_kind::memory_size && name != format::unknown_symbol;
    const auto value = kind == value_kind::memory_size ? format::parse_text_number(name)
                       : named                         ? detail::md5_prefix(name)
                                                       : 0;
    if (colon == std::string_view::npos || name.empty() || !count || !value) return expected("VALUE:COUNT");
    lines_.take();
    if (named && kind == value_kind::vtable && vtables_.insert(*value).second) info_.vtable_names.emplace_back(name);
    values_.push_back({kind, site, *value, *count});
    return {};
  }

  read_options options_;
  detail::llvm_profile::text_lines lines_;
  result<void> status_;
  profile_info info_;
  std::set<std::uint64_t> vtables_;
  profile_record record_;
  std::vector<std::uint64_t> counters_;
  std::string bitmap_;
  std::vector<value_count> values_;
};

}  // namespace covkit::llvm
