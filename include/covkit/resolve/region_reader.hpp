// Joins coverage mappings with a profile, and yields one function per call to next(), with its
// regions, their columns and their counts.
//
// The reader keeps what it needs of the mappings and the profile. A record is valid until the following next().
// The functions are those that a coverage_reader counts. Once next() has failed it keeps failing.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/format/llvm/region.hpp>
#include <covkit/resolve/detail/function_matcher.hpp>

namespace covkit::llvm {

class region_reader {
 public:
  region_reader(std::span<const mapping> mappings, const profile& counts, resolve_options options = {})
      : on_warning_(options.on_warning),
        counts_(detail::covmap::measure_plainly(mappings, counts, std::move(options))),
        matcher_(*counts_, counts_->code->layers.front()) {}
  region_reader(const mapping& only, const profile& counts, resolve_options options = {})
      : region_reader(std::span(&only, 1), counts, std::move(options)) {}

  result<const function_view*> next() {
    if (failure_) return *failure_;
    const std::size_t groups = counts_->code->layers.front().index.groups().size();
    bool found = false;
    // With one profile for all binaries, a function counts in one form at most.
    const auto take = [&](const detail::covmap::matched_function& from) {
      copy_function(from);
      found = true;
    };
    while (!found && next_group_ < groups) {
      if (const result<void> done = matcher_.match(next_group_++, take); !done) return failure_.emplace(done.error());
    }
    if (found) return &view_;
    report(matcher_.findings(), std::exchange(on_warning_, {}));
    return nullptr;
  }

 private:
  void copy_function(const detail::covmap::matched_function& from) {
    files_.clear();
    for (const auto& file : from.map->files) files_.push_back(from.storage->paths[file.path]);
    copy_regions(from);
    const std::optional<std::size_t> entry = detail::covmap::entry_region(*from.map);
    view_ = {from.name, entry ? regions_[*entry].count : 0, files_, regions_};
  }

  void copy_regions(const detail::covmap::matched_function& from) {
    namespace covmap = detail::covmap;
    covmap::count_clamp clamp;
    regions_.clear();
    for (std::size_t i = 0; i < from.counts.size(); ++i) {
      const covmap::mapped_region& mapped = from.map->regions[i];
      // A condition without a sound decision is still a branch.
      regions_.push_back({.kind = covmap::is_two_way(mapped.kind) ? region_kind::branch : mapped.kind,
                          .file = mapped.file,
                          .start_line = covmap::line_at(mapped.start),
                          .start_column = covmap::column_at(mapped.start),
                          .end_line = covmap::line_at(mapped.end),
                          .end_column = covmap::column_at(mapped.end),
                          .count = clamp(from.counts[i].count),
                          .false_count = clamp(from.counts[i].false_count),
                          .expanded_file = mapped.kind == region_kind::expansion ? mapped.target : 0,
                          .constant = covmap::is_two_way(mapped.kind) && covmap::is_constant(mapped)});
    }
    for (const covmap::solved_decision& decision : from.decisions) {
      for (const covmap::solved_condition& each : decision.conditions) {
        regions_[each.region].kind = region_kind::condition;
        regions_[each.region].decision = decision.region;
        regions_[each.region].independent = each.independent;
      }
    }
    covmap::report(clamp, files_.front(), on_warning_);
  }

  warning_handler on_warning_;
  std::shared_ptr<const detail::covmap::measured> counts_;
  detail::covmap::function_matcher matcher_;
  std::uint32_t next_group_ = 0;
  std::vector<std::string_view> files_;
  std::vector<region> regions_;
  function_view view_;
  std::optional<error> failure_;
};

}  // namespace covkit::llvm
