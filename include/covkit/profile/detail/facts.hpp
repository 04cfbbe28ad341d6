// Merges the profile_info of many inputs, with the same outcome in any order or grouping.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include <covkit/core/detail/text.hpp>
#include <covkit/profile/detail/values.hpp>

namespace covkit::detail::profile_merging {

/// An input. Where only one can be right, the lower rank is.
struct source {
  std::uint64_t rank = 0;
  std::string name;
};
using source_ptr = std::shared_ptr<const source>;

inline std::string name_of(const source& input) { return input.name.empty() ? "another input" : input.name; }

/// Keeps llvm-profdata's number of traces. It draws them at random; here each different trace gets
/// a place before any gets a second, and a hash of the content decides the rest.
inline void sample_traces(std::vector<temporal_trace>& traces) {
  constexpr std::size_t most = 100;
  std::sort(traces.begin(), traces.end(), [](const temporal_trace& a, const temporal_trace& b) {
    if (a.functions == b.functions) return a.weight < b.weight;
    // Not `<`: on big-endian machines libstdc++ 12 compares only the first size() bytes of such vectors.
    return std::lexicographical_compare(a.functions.begin(), a.functions.end(), b.functions.begin(), b.functions.end());
  });
  if (traces.size() <= most) return;
  std::vector<std::array<std::uint64_t, 3>> lots;  // Which copy it is, the hash, the position.
  for (std::size_t i = 0; i < traces.size(); ++i) {
    std::uint64_t hash = traces[i].weight;
    for (const std::uint64_t function : traces[i].functions) {
      hash = (hash ^ hash >> 32 ^ function) * 0x9e3779b97f4a7c15U;
    }
    lots.push_back({i != 0 && traces[i] == traces[i - 1] ? lots.back()[0] + 1 : 0, hash, i});
  }
  std::sort(lots.begin(), lots.end());
  for (std::size_t i = most; i < lots.size(); ++i) traces[static_cast<std::size_t>(lots[i][2])].functions.clear();
  std::erase_if(traces, [](const temporal_trace& trace) { return trace.functions.empty(); });
}

class profile_facts {
 public:
  /// An input without functions has no say in the flags and versions, unless all are like that.
  void add(const profile_info& info, bool has_functions, bool has_bitmaps, std::uint64_t weight,
           const source_ptr& from) {
    add_meaning(has_functions ? sum_ : blank_, info);
    binary_ids_.insert(info.binary_ids.begin(), info.binary_ids.end());
    vtable_names_.insert(info.vtable_names.begin(), info.vtable_names.end());
    add_traces(info, weight);
    if (!has_functions) return;
    any_functions_ = true;
    const auto has = [&](std::uint64_t flags) { return (info.flags & flags) != 0; };
    join(has(profile_flag::ir) ? ir : front_end, from);
    if (has(profile_flag::entry_only)) join(entries, from);
    if (has(profile_flag::entry_first | profile_flag::loop_entries)) join(blocks, from);
    if (has_bitmaps && info.bitmap_version != 0) join(info.bitmap_version < 12 ? old_bitmaps : new_bitmaps, from);
  }

  /// Fails if the inputs cannot be one profile.
  result<profile_info> finish() {
    for (std::size_t one = 0; one < firsts_.size(); one += 2) {
      if (!firsts_[one] || !firsts_[one + 1]) continue;
      const std::size_t later = firsts_[one]->rank > firsts_[one + 1]->rank ? one : one + 1;
      return error{error_code::mismatch,
                   concat("this profile has ", descriptions[later], ", but ", name_of(*firsts_[later ^ 1]), " has ",
                          descriptions[later ^ 1], "; merge each kind on its own"),
                   {firsts_[later]->name}};
    }
    if (!any_functions_) add_meaning(sum_, blank_);
    sum_.bitmap_version = firsts_[old_bitmaps] ? 11 : firsts_[new_bitmaps] ? 12 : 0;
    sum_.binary_ids.assign(binary_ids_.begin(), binary_ids_.end());
    sum_.vtable_names.assign(vtable_names_.begin(), vtable_names_.end());
    sample_traces(sum_.traces);
    if (!sum_.traces.empty()) sum_.flags |= profile_flag::temporal;
    return std::move(sum_);
  }

 private:
  /// In pairs that exclude each other.
  enum kind : std::uint8_t { front_end, ir, entries, blocks, old_bitmaps, new_bitmaps, kinds };
  static constexpr std::string_view descriptions[kinds] = {"front-end instrumentation",
                                                           "IR instrumentation",
                                                           "function entry coverage only",
                                                           "counts of blocks",
                                                           "MC/DC bitmaps in the numbering of LLVM 18",
                                                           "MC/DC bitmaps in the numbering of LLVM 19 and later"};

  void join(kind which, const source_ptr& from) {
    if (!firsts_[which] || from->rank < firsts_[which]->rank) firsts_[which] = from;
  }

  void add_traces(const profile_info& info, std::uint64_t weight) {
    constexpr std::size_t longest_trace = 10000;  // As in llvm-profdata.
    constexpr std::size_t most_waiting = 200;
    add_count(sum_.traces_seen, std::max<std::uint64_t>(info.traces_seen, info.traces.size()));
    for (const temporal_trace& trace : info.traces) {
      const auto kept = std::span(trace.functions).first(std::min(trace.functions.size(), longest_trace));
      if (!kept.empty()) sum_.traces.push_back({{kept.begin(), kept.end()}, times(trace.weight, weight)});
    }
    if (sum_.traces.size() > most_waiting) sample_traces(sum_.traces);
  }

  profile_info sum_;
  profile_info blank_;
  std::set<std::string> binary_ids_;
  std::set<std::string> vtable_names_;
  bool any_functions_ = false;
  std::array<source_ptr, kinds> firsts_;
};

}  // namespace covkit::detail::profile_merging
