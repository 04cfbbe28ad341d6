// From mappings and a profile to the sums of each source file.
//
// After run(), each of sources() can be finished on its own, in any order and on any thread.
// They borrow from the resolver, which keeps its mappings alive.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/parallel.hpp>
#include <covkit/resolve/detail/region_dealer.hpp>

namespace covkit::detail::covmap {

class resolver {
 public:
  resolver(std::vector<sided_mapping> mappings, counter_table counts, match_rules rules)
      : input_(make_match_input({std::move(mappings), std::move(counts), std::move(rules)})) {}

  /// Call it once. `wanted` is asked about the paths that functions have, by one thread at a time.
  /// The outcome is the same for any number of threads.
  result<void> run(const path_filter& wanted = {}, std::size_t threads = 1) {
    std::mutex asking;
    const path_filter wanted_in_turn = [&](std::string_view path) {
      const std::lock_guard lock(asking);
      return !wanted || wanted(path);
    };
    std::vector<part> parts(part_count(threads));
    parallel_for(parts.size(), threads,
                 [&](std::size_t i, std::size_t) { parts[i] = resolve({i, parts.size()}, wanted_in_turn); });
    COVKIT_TRY(join(parts));
    COVKIT_TRY(check_lines());
    succeeded_ = true;
    return {};
  }

  bool succeeded() const noexcept { return succeeded_; }
  /// Sorted by path.
  const std::vector<const source_sums*>& sources() const noexcept { return sources_; }
  const counter_table& counters() const noexcept { return input_->counters; }
  /// How many functions have their counters in the profile.
  std::size_t found() const noexcept { return found_; }
  const llvm::resolve_options& options() const noexcept { return input_->rules.options; }

 private:
  struct part {
    sums_by_path sums = {};
    match_findings findings = {};
    result<void> outcome = {};
    std::uint64_t failed_at = largest_count;
  };

  /// Joining takes one thread, so a part has to be large to be worth it.
  std::size_t part_count(std::size_t threads) const {
    constexpr std::size_t fewest_functions = 2048;
    constexpr std::size_t most_parts = 8;
    std::size_t functions = 0;
    for (const sided_mapping& each : input_->mappings) functions += each.mapping.size();
    return std::clamp<std::size_t>(functions / fewest_functions, 1, std::min(thread_count(threads), most_parts));
  }

  part resolve(share which, const path_filter& wanted) const {
    part done;
    function_matcher matcher(input_, which);
    region_dealer dealer(done.sums);
    for (;;) {
      const result<const matched_function*> function = matcher.next();
      if (!function) return {.outcome = function.error(), .failed_at = matcher.place()};
      if (*function == nullptr) break;
      dealer.deal(**function, wanted);
    }
    done.findings = matcher.findings();
    return done;
  }

  result<void> join(std::vector<part>& parts) {
    const auto fails_earlier = [](const part& a, const part& b) { return a.failed_at < b.failed_at; };
    COVKIT_TRY(std::min_element(parts.begin(), parts.end(), fails_earlier)->outcome);
    match_findings findings;
    for (part& each : parts) {
      absorb(findings, each.findings);
      by_path_.merge(each.sums);  // That leaves behind the paths that both have.
      for (const auto& [path, sums] : each.sums) {
        if (std::optional<source_sums>& known = by_path_[path]; known && sums) absorb(*known, *sums);
      }
    }
    found_ = findings.found;
    report(findings, options().on_warning);
    for (const auto& [path, sums] : by_path_) {
      if (sums) sources_.push_back(&*sums);
    }
    return {};
  }

  /// A few bytes can declare a region of billions of lines, and each of those would take memory.
  result<void> check_lines() const {
    constexpr std::uint64_t free_per_region = 16;
    const std::uint64_t most = options().limits.declared_items;
    std::uint64_t declared = 0;
    for (const source_sums* sums : sources_) {
      for (const counted_range& range : sums->ranges.ranges()) {
        const std::uint64_t lines = line_at(range.end) - line_at(range.start);
        if (range.kind != region_kind::skipped && lines > free_per_region) declared += lines - free_per_region;
        if (declared <= most) continue;
        return past_limit(concat("the number of lines that regions span, with ", lines, " from line ",
                                 line_at(range.start), " of ", printable(sums->path), ","),
                          "declared_items", most);
      }
    }
    return {};
  }

  std::shared_ptr<const match_input> input_;
  sums_by_path by_path_;
  std::size_t found_ = 0;
  std::vector<const source_sums*> sources_;
  bool succeeded_ = false;
};

}  // namespace covkit::detail::covmap
