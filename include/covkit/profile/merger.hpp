// Merges LLVM profiles by llvm-profdata's rules.
//
// Counts are added and saturate, bitmaps are united, and value profiles are added by value. If two
// records of one function disagree in their number of counters, bitmap bytes or value sites, those of
// the lower rank stay and there is a warning. Nothing else depends on the order or grouping of the inputs.
//
// The merger copies what it keeps, and its memory follows the result, not the number of inputs.
// add() may be called from several threads at once. After an exception the sum is of no use, but no thread hangs.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include <covkit/core/detail/warning_log.hpp>
#include <covkit/profile/detail/sums.hpp>

namespace covkit {

struct profile_merge_options {
  /// Leave out functions that never ran.
  bool sparse = false;
  /// Called from finish(), once per kind of warning.
  warning_handler on_warning = {};
};

/// What a merger is told about one input.
struct profile_source {
  /// What to call it in errors and warnings.
  std::string name = {};
  /// Its counts are multiplied by this.
  std::uint64_t weight = 1;
  /// Its place among the inputs; by default the order of the calls, which threads make unpredictable.
  std::optional<std::uint64_t> rank = {};
};

class profile_merger {
 public:
  explicit profile_merger(profile_merge_options options = {}) : options_(std::move(options)) {}

  /// Adds all that the reader yields, or nothing if that fails.
  template <class Reader>
    requires profile_reader<std::remove_reference_t<Reader>>
  result<void> add(Reader&& from, const profile_source& input = {}) {
    COVKIT_ASSIGN(const auto source, admit(input));
    const arrival how{source, input.weight};
    if constexpr (std::is_base_of_v<detail::block_reader, std::remove_cvref_t<Reader>>) {
      if (const detail::block_input* blocks = unread_blocks(from)) return state_->sums.add_blocks(*blocks, how);
    }
    detail::profile_merging::staged_records staged;
    for (;;) {
      COVKIT_ASSIGN(const profile_record* record, from.next());
      if (record == nullptr) break;
      COVKIT_TRY(staged.put(*record, input.name));
    }
    add_whole(staged.records(), from.info(), how);
    return {};
  }

  result<void> add(const profile& from, const profile_source& input = {}) {
    COVKIT_ASSIGN(const auto source, admit(input));
    add_whole(from.functions(), from.info(), {source, input.weight});
    return {};
  }

  /// As a sink, from one thread: single records, which together are one input.
  result<void> put(const profile_record& given) {
    COVKIT_ASSIGN(const profile_record record, detail::profile_merging::checked(given, {}));
    state_->sums.add_records({&record, 1}, state_->loose_records++, {loose_source()});
    state_->records_since_info = true;
    state_->bitmaps_since_info |= !record.bitmap.empty();
    return {};
  }

  /// The flags and other facts that go with records given to put(). feed() and copy() call this.
  result<void> put(const profile_info& info) {
    const bool follows_records = std::exchange(state_->records_since_info, false);
    const bool follows_bitmaps = std::exchange(state_->bitmaps_since_info, false);
    // A caller may pass on what feed() has passed already, and its traces must not count twice.
    if (!follows_records && state_->last_info == info) return {};
    state_->last_info = info;
    state_->sums.add_info(info, true, follows_bitmaps || !follows_records, {loose_source()});
    return {};
  }

  /// Fails if the inputs are of kinds that do not mix, such as front-end and IR profiles. Either way
  /// the merger is then empty.
  result<void> finish() {
    const std::unique_ptr<state> done = std::exchange(state_, std::make_unique<state>());
    detail::warning_log warnings;
    COVKIT_ASSIGN(merged_, done->sums.finish(options_.sparse, warnings.handler()));
    warnings.flush(options_.on_warning);
    return {};
  }

  /// What the last finish() made. If there is none, this calls finish(), and stops the program if that fails.
  profile take() {
    if (!merged_) {
      if (const result<void> finished = finish(); !finished) detail::stop_on_misread(finished.error());
    }
    return *std::exchange(merged_, std::nullopt);
  }

 private:
  using arrival = detail::profile_merging::arrival;
  using source_ptr = detail::profile_merging::source_ptr;

  struct state {
    detail::profile_merging::profile_sums sums;
    std::atomic<std::uint64_t> inputs{0};
    source_ptr loose_source;
    std::size_t loose_records = 0;
    std::optional<profile_info> last_info;
    bool records_since_info = false;
    bool bitmaps_since_info = false;
  };

  source_ptr make_source(const profile_source& input) {
    return std::make_shared<detail::profile_merging::source>(
        detail::profile_merging::source{input.rank.value_or(state_->inputs++), input.name});
  }

  result<source_ptr> admit(const profile_source& input) {
    if (input.weight == 0) return error{error_code::argument, "expected a weight of at least 1, found 0", {input.name}};
    return make_source(input);
  }

  const source_ptr& loose_source() {
    if (!state_->loose_source) state_->loose_source = make_source({});
    return state_->loose_source;
  }

  void add_whole(std::span<const profile_record> records, const profile_info& info, const arrival& how) {
    const bool has_bitmaps =
        std::any_of(records.begin(), records.end(), [](const profile_record& r) { return !r.bitmap.empty(); });
    state_->sums.add_records(records, 0, how);
    state_->sums.add_info(info, !records.empty(), has_bitmaps, how);
  }

  profile_merge_options options_;
  std::unique_ptr<state> state_ = std::make_unique<state>();
  std::optional<profile> merged_;
};

}  // namespace covkit
