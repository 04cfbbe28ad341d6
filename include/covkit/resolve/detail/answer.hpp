// Solves some functions of a measurement, and sums them up by source file.
//
// The outcome is the same for any number of threads. An answer borrows from its measurement. Its files can be finished
// in any order and on any thread.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <covkit/core/detail/parallel.hpp>
#include <covkit/core/detail/range_sharer.hpp>
#include <covkit/resolve/detail/region_dealer.hpp>

namespace covkit::detail::covmap {

struct question {
  /// Sorted.
  std::span<const group_ref> groups = {};
  path_choice paths = {};
  /// If set, it is asked now and then, and its error ends the work.
  std::function<result<void>()> go_on = {};
};

inline std::vector<group_ref> all_groups(const prepared& code) {
  std::vector<group_ref> groups;
  groups.reserve(code.group_count());
  for (group_ref at; at.layer < code.layers.size(); ++at.layer) {
    for (at.group = 0; at.group < code.layers[at.layer].index.groups().size(); ++at.group) groups.push_back(at);
  }
  return groups;
}

/// Those with a name that has counts.
inline std::vector<group_ref> executed_groups(const measured& counts) {
  std::vector<group_ref> groups;
  for (const layer& in : counts.code->layers) {
    const auto number = static_cast<std::uint32_t>(counts.index_of(in));
    counts.pool_for(in).for_each_table([&](const counter_table& table) {
      table.for_each_that_ran([&](const table_entry& entry) {
        for (std::uint32_t at = in.index.find(entry.name_hash); at != none; at = in.index.groups()[at].next_of_name) {
          groups.push_back({number, at});
        }
      });
    });
  }
  sort_unique(groups);
  return groups;
}

class answer {
 public:
  static result<std::unique_ptr<answer>> to(const question& asked, const measured& counts) {
    // Joining the parts takes one thread, so they have to be few and large to be worth it.
    constexpr std::size_t fewest_functions = 2048;
    constexpr std::size_t most_threads = 8;
    constexpr std::size_t functions_between_checks = 256;
    const crew workers = counts.code->workers.at_most(std::min(asked.groups.size() / fewest_functions, most_threads));
    sharer parts(asked.groups.size(), functions_between_checks);
    parallel_for(workers.threads, workers, [&](std::size_t, std::size_t) {
      while (sharer::run* const own = parts.take()) own->result.outcome = solve(parts, *own, asked, counts);
    });
    auto whole = std::make_unique<answer>(*counts.code);
    for (sharer::run& run : parts.runs()) {
      part& each = run.result;
      COVKIT_TRY(each.outcome);
      absorb(whole->findings_, each.findings);
      if (run.first == 0) {
        whole->sheets_ = std::move(each.sheets);
      } else {
        whole->sheets_.take_from(each.sheets);
      }
    }
    whole->list_files();
    COVKIT_TRY(whole->check_lines());
    return whole;
  }

  explicit answer(const prepared& code) : code_(code) {}

  const match_findings& findings() const noexcept { return findings_; }
  /// Sorted by key.
  std::span<sheet* const> sheets() const noexcept { return order_; }

  /// The number of files. They are sorted by path.
  std::size_t size() const noexcept { return files_.size(); }
  std::uint32_t path(std::size_t file) const noexcept { return files_[file].front()->key.path; }
  std::size_t input(std::size_t file) const noexcept { return files_[file].front()->input; }

  result<const file_view*> finish(std::size_t file, file_finisher& with, const warning_handler& on_warning) const {
    return with.finish(code_.paths[path(file)], files_[file], on_warning);
  }

 private:
  struct part {
    sheet_set sheets = {};
    match_findings findings = {};
    result<void> outcome = {};
  };

  using sharer = range_sharer<part>;

  static result<void> solve(sharer& parts, sharer::run& own, const question& asked, const measured& counts) {
    const std::span<const group_ref> groups = asked.groups;
    region_dealer dealer(own.result.sheets, asked.paths, counts.code->options.regions);
    const auto deal = [&](const matched_function& function) { dealer.deal(function); };
    for (std::size_t i = own.first, end = parts.claim(own); i < end;) {
      const std::uint32_t number = groups[i].layer;
      const layer& in = counts.code->layers[number];
      function_matcher matcher(counts, in);
      while (i < end && groups[i].layer == number) {
        if (i + prefetch_lead < groups.size() && groups[i + prefetch_lead].layer == number) {
          const std::span<const function_group> all = in.index.groups();
          counts.pool_for(in).shared.look_ahead(all[groups[i + prefetch_lead].group].name_hash,
                                                all[groups[i + prefetch_lead / 2].group].name_hash);
        }
        bool wanted = asked.paths.marked.empty();
        if (!wanted) {
          in.for_each_path(in.index.groups()[groups[i].group], [&](std::uint32_t at) { wanted |= asked.paths(at); });
        }
        if (wanted) {
          COVKIT_TRY(matcher.match(groups[i].group, deal));
        } else {
          matcher.survey(groups[i].group);  // A stale function anywhere casts doubt on the whole profile.
        }
        if (++i != end) continue;
        if (asked.go_on) COVKIT_TRY(asked.go_on());
        end = parts.claim(own);
      }
      absorb(own.result.findings, matcher.findings());
    }
    return {};
  }

  void list_files() {
    order_ = sheets_.in_order();
    for (std::size_t first = 0, end = 0; first < order_.size(); first = end) {
      while (end < order_.size() && order_[end]->key.path == order_[first]->key.path) ++end;
      files_.push_back(sheets().subspan(first, end - first));
    }
  }

  /// A few bytes can declare a region of billions of lines, and each of those would take memory.
  result<void> check_lines() const {
    constexpr std::uint64_t free_per_region = 16;
    const std::uint64_t most = code_.options.limits.declared_items;
    std::uint64_t declared = 0;
    for (const sheet* each : order_) {
      for (const counted_range& range : each->sums.ranges.ranges()) {
        const std::uint64_t lines = line_at(range.end) - line_at(range.start);
        if (range.kind != region_kind::skipped && lines > free_per_region) declared += lines - free_per_region;
        if (declared <= most) continue;
        return past_limit(concat("the number of lines that regions span, with ", lines, " from line ",
                                 line_at(range.start), " of ", printable(code_.paths[each->key.path]), ","),
                          "declared_items", most);
      }
    }
    return {};
  }

  const prepared& code_;
  sheet_set sheets_;
  std::vector<sheet*> order_;
  std::vector<std::span<sheet* const>> files_;
  match_findings findings_;
};

inline result<std::vector<blank_sheet>> make_blanks(const std::shared_ptr<const prepared>& code) {
  const std::vector<group_ref> groups = all_groups(*code);
  COVKIT_ASSIGN(const auto nothing, answer::to({groups}, *measure_nothing(code)));
  std::vector<blank_sheet> blanks;
  for (sheet* each : nothing->sheets()) {
    if (each->key.id.body == 0) blanks.emplace_back(std::move(*each));
  }
  return blanks;
}

inline result<std::unique_ptr<answer>> answer_executed(const measured& counts) {
  const auto& blanks = counts.code->blanks.get([&] { return make_blanks(counts.code); });
  COVKIT_TRY(blanks);
  const std::vector<group_ref> groups = executed_groups(counts);
  COVKIT_ASSIGN(auto ran, answer::to({groups}, counts));
  for (sheet* each : ran->sheets()) {
    each->sums.regions.take_as_part({});
    each->sums.goes_on = true;
    if (each->key.id.body != 0 || !each->key.id.fresh) continue;
    const sheet_key key{each->key.path, {.layer = each->key.id.layer}};
    const auto at = std::partition_point(blanks->begin(), blanks->end(), [&](const auto& b) { return b.key < key; });
    if (at != blanks->end() && at->key == key) at->complete(each->sums);
  }
  return ran;
}

}  // namespace covkit::detail::covmap
