// covkit profile show, in the words and layout of llvm-profdata show, which scripts read.
#include <algorithm>
#include <cstdio>
#include <map>
#include <tuple>

#include <covkit/core/detail/stable_sort.hpp>
#include <covkit/format/llvm/summary.hpp>
#include <covkit/format/llvm/text_writer.hpp>
#include <covkit/io/output_file.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "profile.hpp"

namespace cli {
namespace {

using covkit::profile_record;
using covkit::detail::concat;
using covkit::detail::printable;

struct show_request {
  bool all_functions = false;
  std::string function;
  bool counts = false;
  std::array<bool, 3> values = {};
  bool context_sensitive = false;
  bool covered = false;
  bool cutoffs = false;
  std::size_t top = 0;
  bool binary_ids = false;
  bool traces = false;
  bool text = false;
};

std::string right_aligned(std::uint64_t number, std::size_t width) {
  const std::string digits = std::to_string(number);
  return std::string(width - std::min(width, digits.size()), ' ') + digits;
}

std::string percentage(double part, double whole) {
  char text[32];
  std::snprintf(text, sizeof text, "%.2f%%", whole == 0 ? 0 : 100 * part / whole);
  return text;
}

std::uint64_t largest_count(const profile_record& record) {
  std::uint64_t largest = 0;
  for (std::size_t i = 0; i < record.counters.size(); ++i) largest = std::max(largest, record.counters[i]);
  return largest;
}

class profile_printer {
 public:
  profile_printer(const covkit::profile& data, const show_request& request, covkit::output_ref out)
      : data_(data), request_(request), out_(out), ir_((data.info().flags & covkit::profile_flag::ir) != 0) {
    for (const profile_record& record : data.functions()) {
      if (!ir_ || covkit::llvm::is_context_sensitive(record, data.info()) == request.context_sensitive) {
        functions_.push_back(&record);
      }
    }
    std::sort(functions_.begin(), functions_.end(), [](const profile_record* a, const profile_record* b) {
      return std::tie(a->name, a->hash) < std::tie(b->name, b->hash);
    });
    for (const std::string& name : data.info().vtable_names) vtables_[covkit::detail::md5_prefix(name)] = name;
  }

  covkit::result<void> print() {
    if (request_.covered) {
      for (const profile_record* record : functions_) {
        if (largest_count(*record) != 0) out_ << printable(record->name) << '\n';
      }
      return out_.flush();
    }
    const covkit::llvm::profile_summary summary = covkit::llvm::summarize(data_, request_.context_sensitive);
    put_totals(put_functions(), summary);
    if (request_.top != 0) put_hottest();
    if (request_.cutoffs) put_cutoffs(summary);
    if (request_.binary_ids) put_binary_ids();
    if (request_.traces) put_traces();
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
      if (!request_.all_functions &&
          (request_.function.empty() || !covkit::detail::contains(record->name, request_.function)))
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
    out_ << "  " << printable(record.name) << ":\n    Hash: 0x" << covkit::detail::hex(record.hash, 16)
         << "\n    Counters: " << record.counters.size();
    if (covkit::detail::is_marked(record)) {
      out_ << (record.counters[0] == covkit::detail::hot_marker ? "    <PseudoHot>\n" : "    <PseudoWarm>\n");
      return;
    }
    out_ << '\n';
    if (!ir_) out_ << "    Function count: " << record.counters[0] << '\n';
    std::vector<std::size_t> kinds;
    for (const std::size_t kind : {0U, 2U, 1U}) {
      if (request_.values[kind] && (kind != 1 || record.value_sites[kind] != 0)) kinds.push_back(kind);
    }
    for (const std::size_t kind : kinds) {
      out_ << "    " << site_labels[kind] << ": " << record.value_sites[kind] << '\n';
    }
    if (request_.counts) put_counts(record);
    for (const std::size_t kind : kinds) {
      out_ << "    " << value_labels[kind] << " Results:\n";
      put_values(record, static_cast<covkit::value_kind>(kind));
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
      put_list("uniformity",
               [&](std::size_t i) { return covkit::detail::is_uniform(record.uniformity, i) ? 'U' : 'D'; });
    }
    if (record.wave_size != 0) out_ << "    Wave size: " << record.wave_size << '\n';
  }

  void put_values(const profile_record& record, covkit::value_kind kind) {
    std::map<std::uint32_t, double> totals;
    for (const covkit::value_count& each : record.values) {
      totals[each.site] += each.kind == kind ? static_cast<double>(each.count) : 0;
    }
    for (const covkit::value_count& each : record.values) {
      if (each.kind != kind) continue;
      const std::string value = kind == covkit::value_kind::memory_size ? right_aligned(each.value, 4)
                                : kind == covkit::value_kind::vtable    ? printable(vtables_[each.value])
                                                                        : function_name(each.value);
      out_ << "\t[ " << right_aligned(each.site, 2) << ", " << value << ", " << right_aligned(each.count, 10) << " ] ("
           << percentage(static_cast<double>(each.count), totals[each.site]) << ")\n";
    }
  }

  void put_totals(std::size_t shown, const covkit::llvm::profile_summary& summary) {
    const auto bit = [&](std::uint64_t flag) { return (data_.info().flags & flag) != 0 ? '1' : '0'; };
    out_ << "Instrumentation level: " << (ir_ ? "IR" : "Front-end");
    if (ir_) {
      out_ << "  entry_first = " << bit(covkit::profile_flag::entry_first)
           << "  instrument_loop_entries = " << bit(covkit::profile_flag::loop_entries);
    }
    if (request_.all_functions || !request_.function.empty()) out_ << "\nFunctions shown: " << shown;
    out_ << "\nTotal functions: " << summary.functions << "\nMaximum function count: " << summary.largest_first_count
         << "\nMaximum internal block count: " << summary.largest_other_count
         << "\nTotal number of blocks: " << summary.counters << "\nTotal count: " << summary.total << '\n';
  }

  void put_hottest() {
    std::vector<std::pair<std::uint64_t, std::string_view>> hottest;
    for (const profile_record* record : functions_) {
      if (!covkit::detail::is_marked(*record)) hottest.emplace_back(largest_count(*record), record->name);
    }
    covkit::detail::sort_stably(hottest.begin(), hottest.end(),
                                [](const auto& a, const auto& b) { return a.first > b.first; });
    hottest.resize(std::min(hottest.size(), request_.top));
    out_ << "Top " << request_.top << " functions with the largest internal block counts: \n";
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
      for (const char byte : id) out_ << covkit::detail::hex(static_cast<unsigned char>(byte), 2);
      out_ << '\n';
    }
  }

  void put_traces() {
    const std::vector<covkit::temporal_trace>& traces = data_.info().traces;
    out_ << "Temporal Profile Traces (samples=" << traces.size() << " seen=" << data_.info().traces_seen << "):\n";
    for (std::size_t i = 0; i < traces.size(); ++i) {
      out_ << "  Temporal Profile Trace " << i << " (weight=" << traces[i].weight
           << " count=" << traces[i].functions.size() << "):\n";
      for (const std::uint64_t name_hash : traces[i].functions) out_ << "    " << function_name(name_hash) << '\n';
    }
  }

  const covkit::profile& data_;
  const show_request& request_;
  covkit::detail::output_buffer out_;
  bool ir_;
  std::vector<const profile_record*> functions_;
  std::map<std::uint64_t, std::string_view> vtables_;
};

}  // namespace

covkit::result<int> run_profile_show(arguments given) {
  profile_job job;
  show_request request;
  syntax command{
      "profile show INPUT... [OPTION...]",
      "Prints the totals of LLVM profiles, merged, and the functions asked for. Device kernels appear beside host "
      "functions.",
      "covkit profile show *.profraw --all-functions --counts",
      {{"--all-functions", "", "show every function", set_flag(request.all_functions)},
       {"--function", "TEXT", "show the functions with this in their name", set_text(request.function)},
       {"--counts", "", "with their counts, and for device code which are uniform (U) or divergent (D)",
        set_flag(request.counts)},
       {"--ic-targets", "", "with the targets of their indirect calls", set_flag(request.values[0])},
       {"--memop-sizes", "", "with the sizes of their memory operations", set_flag(request.values[1])},
       {"--show-vtables", "", "with the vtables of their virtual calls", set_flag(request.values[2])},
       {"--showcs", "", "take the context-sensitive records of an IR profile", set_flag(request.context_sensitive)},
       {"--topn", "N", "list the N functions with the largest counts", set_number(request.top)},
       {"--detailed-summary", "", "list the cutoffs that tell hot from cold", set_flag(request.cutoffs)},
       {"--binary-ids", "", "list the build ids", set_flag(request.binary_ids)},
       {"--temporal-profile-traces", "", "list the orders in which functions first ran", set_flag(request.traces)},
       {"--covered", "", "only name the functions that ran", set_flag(request.covered)},
       {"--text", "", "only print the whole profile as text", set_flag(request.text)}}};
  COVKIT_ASSIGN(const bool wanted, parse_profile_job(command, given, job));
  if (!wanted) return done;
  if (request.text && !request.function.empty())
    return misuse(command, "--text prints the whole profile, and takes no --function");
  COVKIT_ASSIGN(const covkit::profile data, load_profiles(job));
  clear_progress_bar();
  COVKIT_TRY(covkit::write_file(job.output.empty() ? "-" : job.output, [&](covkit::output_ref out) {
    return request.text ? covkit::llvm::write_text(data, out) : profile_printer(data, request, out).print();
  }));
  return done;
}

}  // namespace cli
