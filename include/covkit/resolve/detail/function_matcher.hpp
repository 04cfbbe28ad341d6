// Pairs the functions of some mappings with their records in a profile, and decides which of them count.
//
// The rules are llvm-cov's, but for one: a placeholder never hides the real function of a later binary.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/format/llvm/detail/decisions.hpp>
#include <covkit/format/llvm/mapping.hpp>
#include <covkit/resolve/detail/counter_table.hpp>
#include <covkit/resolve/detail/match_findings.hpp>
#include <covkit/resolve/options.hpp>

namespace covkit::detail::covmap {

struct sided_mapping {
  llvm::mapping mapping = {};
  /// The mark that its functions get.
  covkit::side side = covkit::side::unknown;
};

inline std::vector<sided_mapping> without_sides(std::span<const llvm::mapping> mappings) {
  std::vector<sided_mapping> all;
  for (const llvm::mapping& each : mappings) all.push_back({each});
  return all;
}

struct match_rules {
  llvm::resolve_options options = {};
  /// If set, only the functions that it accepts count. Several threads may call it at once.
  std::function<bool(const mapped_function&, covkit::side)> keep = {};
};

struct match_input {
  std::vector<sided_mapping> mappings = {};
  counter_table counters = {};
  match_rules rules = {};
};

inline std::shared_ptr<const match_input> make_match_input(match_input input) {
  return std::make_shared<const match_input>(std::move(input));
}

/// One of `count` parts of the functions. They are parted by name, so no part needs to know of another.
struct share {
  std::size_t index = 0;
  std::size_t count = 1;
};

/// Valid until the matcher's next step.
struct matched_function {
  const mapping_storage* storage = nullptr;
  std::string_view name = {};
  covkit::side side = covkit::side::unknown;
  const function_map* map = nullptr;
  std::span<const region_counts> counts = {};
  std::span<const solved_decision> decisions = {};
};

/// The region whose count and start line are the function's, if there is one.
inline std::optional<std::size_t> entry_region(const function_map& map) noexcept {
  for (std::size_t i = 0; i < map.regions.size(); ++i) {
    if (covers_text(map.regions[i].kind)) return i;
  }
  return std::nullopt;
}

class function_matcher {
 public:
  explicit function_matcher(std::shared_ptr<const match_input> input, share part = {})
      : input_(std::move(input)), share_(part) {}

  /// Complete once next() has reached the end.
  const match_findings& findings() const noexcept { return findings_; }
  /// Of the latest function, in the order in which a single matcher would take them.
  std::uint64_t place() const noexcept { return place_; }

  result<const matched_function*> next() {
    while (position_ < due_.size() || next_round()) {
      COVKIT_ASSIGN(const bool counts, match(due_[position_++]));
      if (counts) return &current_;
    }
    // Nothing is lost if another copy of the function was counted.
    for (const auto& [id, function] : std::exchange(dropped_, {})) {
      if (!is_counted(id)) findings_.stale.push_back(function);
    }
    return nullptr;
  }

 private:
  /// A name's hash, and a digest of the function's paths.
  using identity = std::pair<std::uint64_t, std::uint64_t>;

  enum class presence : std::uint8_t { absent, overlooked, other_hash, found };

  /// A function, and what the profile has for it.
  struct candidate {
    const mapped_function* function = nullptr;
    const function_counters* record = nullptr;
    presence state = presence::absent;
    bool ran = false;
  };

  /// Goes through all mappings twice: for real functions, then for placeholders.
  bool next_round() {
    const std::size_t mappings = input_->mappings.size();
    due_.clear();
    position_ = 0;
    for (; due_.empty() && round_ < 2 * mappings; ++round_) enter(round_ % mappings, round_ >= mappings);
    return !due_.empty();
  }

  void enter(std::size_t source, bool placeholders) {
    current_.storage = &mapping_access::storage(input_->mappings[source].mapping);
    current_.side = input_->mappings[source].side;
    const auto& keep = input_->rules.keep;
    // In a loop of their own the look-ups wait for memory together, not one after another.
    for (const mapped_function& each : current_.storage->functions) {
      if (each.placeholder != placeholders || (each.name_hash >> 32) * share_.count >> 32 != share_.index) continue;
      if (!keep || keep(each, current_.side)) due_.push_back(look_up(each));
    }
    if (counted_.empty()) counted_index_.reset(due_.size());
    path_hashes_.clear();
    for (const std::string_view path : current_.storage->paths) path_hashes_.push_back(hash_bytes(path));
  }

  candidate look_up(const mapped_function& function) const noexcept {
    candidate entry{&function};
    for (const function_counters& record : input_->counters.find(function.name_hash)) {
      if (record.hash == function.hash) {
        return {&function, &record, presence::found, !record.counters.empty() && record.counters[0] != 0};
      }
      // LLVM takes bit 60 for the mark of another kind of profile, and overlooks records that differ in it.
      const bool overlooked = ((record.hash ^ function.hash) >> 60 & 1U) != 0;
      entry.state = std::max(entry.state, overlooked ? presence::overlooked : presence::other_hash);
    }
    return entry;
  }

  result<bool> match(const candidate& entry) {
    const mapping_storage& storage = *current_.storage;
    const mapped_function& function = *entry.function;
    place_ = std::uint64_t{round_} << 32 | static_cast<std::uint64_t>(&function - storage.functions.data());
    COVKIT_TRY(decoder_.decode(cursor(function.encoded), storage.tables[function.table], storage.name));
    current_.map = &decoder_.map();
    current_.name = without_path(function.name, storage.paths[current_.map->files[0].path]);
    identity id{function.name_hash, 0};
    for (const mapped_file& file : current_.map->files) id.second = mix(id.second, path_hashes_[file.path]);
    if (!evaluate(entry, id) || is_counted(id)) return false;

    counted_index_.insert(id.first + id.second, counted_.size());
    counted_.push_back(id);
    current_.counts = evaluator_.counts();
    COVKIT_TRY(find_decisions(entry.record != nullptr ? entry.record->bitmap : std::string_view{}));
    return true;
  }

  bool is_counted(const identity& id) const {
    return counted_index_.find(id.first + id.second, [&](std::size_t i) { return counted_[i] == id; }).has_value();
  }

  noted_function noted() const noexcept { return {place_, current_.name, current_.storage->name}; }

  /// False if the function is left out.
  bool evaluate(const candidate& entry, const identity& id) {
    const function_map& map = decoder_.map();
    if (entry.state != presence::found) {
      const bool real = !entry.function->placeholder;
      if (real && entry.state == presence::other_hash) dropped_.emplace_back(id, noted());
      if (real && entry.state == presence::overlooked && !is_counted(id)) findings_.stale.push_back(noted());
      return entry.state != presence::other_hash && evaluator_.run(map, {}) == count_evaluator::outcome::done;
    }
    // It ran, so another binary has the real mapping.
    if (entry.ran && map.regions.size() == 1 && map.regions[0].count == 0) return false;
    if (evaluator_.run(map, entry.record->counters) != count_evaluator::outcome::done) {
      dropped_.emplace_back(id, noted());
      return false;
    }
    ++findings_.found;
    return true;
  }

  static std::string_view without_path(std::string_view name, std::string_view path) noexcept {
    std::string_view rest = name;
    return consume(rest, path) && (consume(rest, ":") || consume(rest, ";")) ? rest : name;
  }

  result<void> find_decisions(std::string_view bitmap) {
    const bool old = input_->counters.bitmap_version() == 11;
    const std::uint64_t most_steps = input_->rules.options.limits.graph_steps;
    if (!finder_.run(decoder_.map(), bitmap, old ? vector_numbering::by_values : vector_numbering::by_path,
                     most_steps)) {
      return past_limit(concat("the MC/DC analysis of function ", printable(current_.name)), "graph_steps", most_steps,
                        {current_.storage->name});
    }
    if (finder_.broken() != 0) findings_.with_broken_decisions.push_back(noted());
    current_.decisions = finder_.decisions();
    return {};
  }

  std::shared_ptr<const match_input> input_;
  share share_;

  std::size_t round_ = 0;
  std::vector<candidate> due_;
  std::size_t position_ = 0;
  std::uint64_t place_ = 0;
  std::vector<std::uint64_t> path_hashes_;

  std::vector<identity> counted_;
  hash_index counted_index_;
  /// Those whose counters are from another build.
  std::vector<std::pair<identity, noted_function>> dropped_;
  match_findings findings_;

  mapping_decoder decoder_;
  count_evaluator evaluator_;
  decision_finder finder_;
  matched_function current_;
};

}  // namespace covkit::detail::covmap
