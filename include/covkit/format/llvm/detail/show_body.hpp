// The definition for show.hpp.
#pragma once

#include <algorithm>
#include <cstdio>
#include <map>
#include <tuple>
#include <vector>

#include <covkit/codec/md5.hpp>
#include <covkit/core/detail/output_buffer.hpp>
#include <covkit/core/detail/stable_sort.hpp>
#include <covkit/core/detail/text.hpp>
#include <covkit/format/llvm/show.hpp>
#include <covkit/format/llvm/summary.hpp>

namespace covkit::detail::shown_profile {

inline std::string right_aligned(std::uint64_t number, std::size_t width) {
  const std::string digits = std::to_string(number);
  return std::string(width - std::min(width, digits.size()), ' ') + digits;
}

inline std::string percentage(double part, double whole) {
  char text[32];
  std::snprintf(text, sizeof text, "%.2f%%", whole == 0 ? 0 : 100 * part / whole);
  return text;
}

inline std::uint64_t largest_count(const profile_record& record) {
  std::uint64_t largest = 0;
  for (std::size_t i = 0; i < record.counters.size(); ++i) largest = std::max(largest, record.counters[i]);
  return largest;
}

class profile_printer {
 public:
  profile_printer(const covkit::profile& data, const covkit::llvm::show_options& options, output_ref out)
      : data_(data), options_(options), out_(out), ir_((data.info().flags & profile_flag::ir) != 0) {
    for (const profile_record& record : data.functions()) {
      if (!ir_ || covkit::llvm::is_context_sensitive(record, data.info()) == options.context_sensitive) {
        functions_.push_back(&record);
      }
    }
    std::sort(functions_.begin(), functions_.end(), [](const profile_record* a, const profile_record* b) {
      return std::tie(a->name, a->hash) < std::tie(b->name, b->hash);
    });
    for (const std::string& name : data.info().vtable_names) vtables_[md5_prefix(name)] = name;
  }

  result<void> print() {
    if (options_.covered) {
      for (const profile_record* record : functions_) {
        if (largest_count(*record) != 0) out_ << printable(record->name) << '\n';
      }
      return out_.flush();
    }
    const covkit::llvm::profile_summary summary = covkit::llvm::summarize(data_, options_.context_sensitive);
    put_totals(put_functions(), summary);
    if (options_.top != 0) put_hottest();
    if (options_.cutoffs) put_cutoffs(summary);
    if (options_.binary_ids) put_binary_ids();
    if (options_.traces) put_traces();
    return out_.flush();
  }

 private:
  std::string function_name(std::uint64_t name_hash) const {
    const auto found = data_.find(name_hash);
    return found.empty() ? "" : printable(found[0].name);
  }

  /// Returns how many it showed.
  std::size_t put_functions() {
    std::size_t shown = 0;
    for (const profile_record* record : functions_) {
      if (!options_.all_functions && (options_.function.empty() || !contains(record->name, options_.function)))
        continue;
      if (shown++ == 0) out_ << "Counters:\n";
      put_function(*record);
    }
    return shown;
  }

  void put_function(const profile_record& record) {
    constexpr std::string_view site_labels[] = {"Indirect Call Site Count", "Number of Memory Intrinsics Calls",
                                                "Number of instrumented vtables"};
    constexpr std::string_view value_labels[] = {"Indirect Target", "Memory Intrinsic Size", "VTable"};
    out_ << "  " << printable(record.name) << ":\n    Hash: 0x" << hex(record.hash, 16)
         << "\n    Counters: " << record.counters.size();
    if (is_marked(record)) {
      out_ << (record.counters[0] == hot_marker ? "    <PseudoHot>\n" : "    <PseudoWarm>\n");
      return;
    }
    out_ << '\n';
    if (!ir_) out_ << "    Function count: " << record.counters[0] << '\n';
    const bool wanted[] = {options_.call_targets, options_.memory_sizes, options_.vtables};
    std::vector<std::size_t> kinds;
    // llvm-profdata puts vtables before sizes, and says nothing of sizes where a function has none.
    for (const std::size_t kind : {0U, 2U, 1U}) {
      if (wanted[kind] && (kind != 1 || record.value_sites[kind] != 0)) kinds.push_back(kind);
    }
    for (const std::size_t kind : kinds) {
      out_ << "    " << site_labels[kind] << ": " << record.value_sites[kind] << '\n';
    }
    if (options_.counts) put_counts(record);
    for (const std::size_t kind : kinds) {
      out_ << "    " << value_labels[kind] << " Results:\n";
      put_values(record, static_cast<value_kind>(kind));
    }
  }

  void put_counts(const profile_record& record) {
    const auto put_list = [&](std::string_view label, const auto& item) {
      const std::size_t first = ir_ ? 0 : 1;
      out_ << "    Block " << label << ": [";
      for (std::size_t i = first; i < record.counters.size(); ++i) out_ << (i == first ? "" : ", ") << item(i);
      out_ << "]\n";
    };
    put_list("counts", [&](std::size_t i) { return record.counters[i]; });
    if (!record.uniformity.empty()) {
      put_list("uniformity", [&](std::size_t i) { return is_uniform(record.uniformity, i) ? 'U' : 'D'; });
    }
    if (record.wave_size != 0) out_ << "    Wave size: " << record.wave_size << '\n';
  }

  void put_values(const profile_record& record, value_kind kind) {
    std::map<std::uint32_t, double> totals;
    for (const value_count& each : record.values) {
      totals[each.site] += each.kind == kind ? static_cast<double>(each.count) : 0;
    }
    for (const value_count& each : record.values) {
      if (each.kind != kind) continue;
      const std::string value = kind == value_kind::memory_size ? right_aligned(each.value, 4)
                                : kind == value_kind::vtable    ? printable(vtables_[each.value])
                                                                : function_name(each.value);
      out_ << "\t[ " << right_aligned(each.site, 2) << ", " << value << ", " << right_aligned(each.count, 10) << " ] ("
           << percentage(static_cast<double>(each.count), totals[each.site]) << ")\n";
    }
  }

  void put_totals(std::size_t shown, const covkit::llvm::profile_summary& summary) {
    const auto bit = [&](std::uint64_t flag) { return (data_.info().flags & flag) != 0 ? '1' : '0'; };
    out_ << "Instrumentation level: " << (ir_ ? "IR" : "Front-end");
    if (ir_) {
      out_ << "  entry_first = " << bit(profile_flag::entry_first)
           << "  instrument_loop_entries = " << bit(profile_flag::loop_entries);
    }
    if (options_.all_functions || !options_.function.empty()) out_ << "\nFunctions shown: " << shown;
    out_ << "\nTotal functions: " << summary.functions << "\nMaximum function count: " << summary.largest_first_count
         << "\nMaximum internal block count: " << summary.largest_other_count
         << "\nTotal number of blocks: " << summary.counters << "\nTotal count: " << summary.total << '\n';
  }

  void put_hottest() {
    std::vector<std::pair<std::uint64_t, std::string_view>> hottest;
    for (const profile_record* record : functions_) {
      if (!is_marked(*record)) hottest.emplace_back(largest_count(*record), record->name);
    }
    sort_stably(hottest.begin(), hottest.end(), [](const auto& a, const auto& b) { return a.first > b.first; });
    hottest.resize(std::min(hottest.size(), options_.top));
    out_ << "Top " << options_.top << " functions with the largest internal block counts: \n";
    for (const auto& [count, name] : hottest) out_ << "  " << printable(name) << ", max count = " << count << '\n';
  }

  void put_cutoffs(const covkit::llvm::profile_summary& summary) {
    out_ << "Detailed summary:\n";
    for (const covkit::llvm::summary_cutoff& cutoff : summary.cutoffs) {
      char share[32];
      std::snprintf(share, sizeof share, "%g", static_cast<double>(cutoff.millionths) / 1e4);
      out_ << cutoff.counters << " blocks ("
           << percentage(static_cast<double>(cutoff.counters), static_cast<double>(summary.counters))
           << ") with count >= " << cutoff.least_count << " account for " << std::string_view(share)
           << "% of the total counts.\n";
    }
  }

  void put_binary_ids() {
    if (!data_.info().binary_ids.empty()) out_ << "Binary IDs: \n";
    for (const std::string& id : data_.info().binary_ids) {
      for (const char byte : id) out_ << hex(static_cast<unsigned char>(byte), 2);
      out_ << '\n';
    }
  }

  void put_traces() {
    const std::vector<temporal_trace>& traces = data_.info().traces;
    out_ << "Temporal Profile Traces (samples=" << traces.size() << " seen=" << data_.info().traces_seen << "):\n";
    for (std::size_t i = 0; i < traces.size(); ++i) {
      out_ << "  Temporal Profile Trace " << i << " (weight=" << traces[i].weight
           << " count=" << traces[i].functions.size() << "):\n";
      for (const std::uint64_t name_hash : traces[i].functions) out_ << "    " << function_name(name_hash) << '\n';
    }
  }

  const covkit::profile& data_;
  const covkit::llvm::show_options& options_;
  output_buffer out_;
  bool ir_;
  std::vector<const profile_record*> functions_;
  std::map<std::uint64_t, std::string_view> vtables_;
};

}  // namespace covkit::detail::shown_profile

namespace covkit::llvm {

COVKIT_API result<void> show(const profile& data, output_ref out, const show_options& options) {
  return covkit::detail::shown_profile::profile_printer(data, options, out).print();
}

}  // namespace covkit::llvm
