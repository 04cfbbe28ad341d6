// Pairs the functions of some mappings with their records in a profile, and decides which of them count.
//
// The rules are llvm-cov's, but for one: a placeholder never hides the real function of a later binary.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/format/llvm/detail/counter_table.hpp>
#include <covkit/format/llvm/detail/decisions.hpp>
#include <covkit/format/llvm/mapping.hpp>
#include <covkit/format/llvm/resolve_options.hpp>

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
  /// If set, only the functions that it accepts count.
  std::function<bool(const mapped_function&, covkit::side)> keep = {};
  /// Whether two functions of one name and one list of files both count if their hashes differ.
  bool distinguish_bodies = false;
};

/// Valid until the matcher's next step.
struct matched_function {
  /// Which of the mappings it comes from.
  std::size_t source = 0;
  const mapping_storage* storage = nullptr;
  std::string_view name = {};
  covkit::side side = covkit::side::unknown;
  /// It has been counted before, under another side. Only the mark is news.
  bool repeat = false;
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
  function_matcher(std::vector<sided_mapping> mappings, counter_table counts, match_rules rules)
      : mappings_(std::move(mappings)), profile_(std::move(counts)), rules_(std::move(rules)) {
    std::size_t largest = 0;
    for (const sided_mapping& each : mappings_) largest = std::max(largest, each.mapping.size());
    counted_.reserve(largest);
    counted_index_.reset(largest);
  }

  const std::vector<sided_mapping>& mappings() const noexcept { return mappings_; }
  const llvm::resolve_options& options() const noexcept { return rules_.options; }
  const counter_table& counters() const noexcept { return profile_; }
  /// How many functions so far have their counters in the profile.
  std::size_t found() const noexcept { return found_; }

  result<const matched_function*> next() {
    while (const mapped_function* candidate = advance()) {
      if (rules_.keep && !rules_.keep(*candidate, current_.side)) continue;
      COVKIT_ASSIGN(const bool counts, match(*candidate));
      if (counts) return &current_;
    }
    warn_stale();
    return nullptr;
  }

 private:
  struct identity {
    std::uint64_t name_hash = 0;
    /// A digest of its paths and, if bodies are told apart, of its hash.
    std::uint64_t body = 0;
    covkit::side sides = covkit::side::unknown;
  };

  enum class presence : std::uint8_t { absent, overlooked, other_hash, found };

  struct profile_entry {
    counters_view counters = {};
    std::string_view bitmap = {};
    presence state = presence::absent;
    bool ran = false;
  };

  struct stale_function {
    identity id;
    std::string_view name;
    std::string_view binary;
    bool dropped = false;
  };

  /// Goes through all mappings twice: for real functions, then for placeholders.
  const mapped_function* advance() {
    for (; round_ < 2 * mappings_.size(); ++round_, position_ = 0) {
      if (position_ == 0) enter(round_ % mappings_.size());
      const std::vector<mapped_function>& functions = current_.storage->functions;
      while (position_ < functions.size()) {
        const mapped_function& candidate = functions[position_++];
        if (is_due(candidate)) return &candidate;
      }
    }
    return nullptr;
  }

  bool is_due(const mapped_function& function) const noexcept {
    return function.placeholder == (round_ >= mappings_.size());
  }

  void enter(std::size_t source) {
    current_.source = source;
    current_.storage = &mapping_access::storage(mappings_[source].mapping);
    current_.side = mappings_[source].side;
    path_hashes_.clear();
    for (const std::string_view path : current_.storage->paths) path_hashes_.push_back(hash_bytes(path));
    // In a loop of their own the look-ups wait for memory together, not one after another.
    records_.clear();
    for (const mapped_function& each : current_.storage->functions) {
      records_.push_back(is_due(each) ? look_up(each) : profile_entry{});
    }
  }

  profile_entry look_up(const mapped_function& function) const noexcept {
    profile_entry entry;
    for (const function_counters& record : profile_.find(function.name_hash)) {
      if (record.hash == function.hash) {
        return {record.counters, record.bitmap, presence::found, !record.counters.empty() && record.counters[0] != 0};
      }
      // LLVM takes bit 60 for the mark of another kind of profile, and overlooks records that differ in it.
      const bool overlooked = ((record.hash ^ function.hash) >> 60 & 1U) != 0;
      entry.state = std::max(entry.state, overlooked ? presence::overlooked : presence::other_hash);
    }
    return entry;
  }

  result<bool> match(const mapped_function& function) {
    const mapping_storage& storage = *current_.storage;
    COVKIT_TRY(decoder_.decode(cursor(function.encoded), storage.tables[function.table], storage.name));
    const function_map& map = decoder_.map();
    const identity id = identify(function);
    const profile_entry& record = records_[position_ - 1];
    if (!evaluate(function, id, record)) return false;

    current_.map = &map;
    current_.name = without_path(function.name, storage.paths[map.files[0].path]);
    identity* const earlier = find_counted(id);
    current_.repeat = earlier != nullptr;
    if (earlier != nullptr) return add_side(*earlier);
    counted_index_.insert(id.name_hash + id.body, counted_.size());
    counted_.push_back(id);
    current_.counts = evaluator_.counts();
    COVKIT_TRY(find_decisions(record.bitmap));
    return true;
  }

  identity identify(const mapped_function& function) const noexcept {
    std::uint64_t body = rules_.distinguish_bodies ? function.hash : 0;
    for (const mapped_file& file : decoder_.map().files) body = mix(body, path_hashes_[file.path]);
    return {function.name_hash, body, current_.side};
  }

  identity* find_counted(const identity& id) {
    const auto at = counted_index_.find(id.name_hash + id.body, [&](std::size_t i) {
      return counted_[i].name_hash == id.name_hash && counted_[i].body == id.body;
    });
    return at ? &counted_[*at] : nullptr;
  }

  bool add_side(identity& earlier) const noexcept {
    const auto sides = static_cast<side>(static_cast<unsigned>(earlier.sides) | static_cast<unsigned>(current_.side));
    return std::exchange(earlier.sides, sides) != sides;
  }

  /// False if the function is left out.
  bool evaluate(const mapped_function& function, const identity& id, const profile_entry& record) {
    const function_map& map = decoder_.map();
    if (record.state != presence::found) {
      const bool dropped = record.state == presence::other_hash;
      if (record.state != presence::absent && !function.placeholder) {
        stale_.push_back({id, function.name, current_.storage->name, dropped});
      }
      return !dropped && evaluator_.run(map, {}) == count_evaluator::outcome::done;
    }
    // It ran, so another binary has the real mapping.
    if (record.ran && map.regions.size() == 1 && map.regions[0].count == 0) return false;
    if (evaluator_.run(map, record.counters) != count_evaluator::outcome::done) {
      stale_.push_back({id, function.name, current_.storage->name, true});
      return false;
    }
    ++found_;
    return true;
  }

  static std::string_view without_path(std::string_view name, std::string_view path) noexcept {
    std::string_view rest = name;
    return consume(rest, path) && (consume(rest, ":") || consume(rest, ";")) ? rest : name;
  }

  result<void> find_decisions(std::string_view bitmap) {
    const auto numbering = profile_.bitmap_version() == 11 ? vector_numbering::by_values : vector_numbering::by_path;
    const std::uint64_t most_steps = options().limits.graph_steps;
    if (!finder_.run(decoder_.map(), bitmap, numbering, most_steps)) {
      return past_limit(concat("the MC/DC analysis of function ", printable(current_.name)), "graph_steps", most_steps,
                        {current_.storage->name});
    }
    if (finder_.broken() != 0) {
      warn(options().on_warning, "broken-decision",
           concat("function ", printable(current_.name), " has ", counted(finder_.broken(), "MC/DC decision"),
                  " whose conditions do not fit together; left out"),
           {current_.storage->name});
    }
    current_.decisions = finder_.decisions();
    return {};
  }

  void warn_stale() {
    constexpr std::size_t most_names = 5;
    // Nothing is lost if another copy of the function was counted.
    std::erase_if(stale_, [&](const stale_function& f) { return f.dropped && find_counted(f.id) != nullptr; });
    if (stale_.empty()) return;
    std::string names;
    for (std::size_t i = 0; i < std::min(stale_.size(), most_names); ++i) {
      names += concat(i == 0 ? "" : ", ", printable(stale_[i].name));
    }
    if (stale_.size() > most_names) names += concat(" and ", stale_.size() - most_names, " more");
    warn(options().on_warning, "stale-profile",
         concat("the profile is from another build of ", counted(stale_.size(), "function"),
                ", whose counts are lost: ", names, "; delete the old profiles and rerun the tests"),
         {std::string(stale_[0].binary)});
    stale_.clear();
  }

  std::vector<sided_mapping> mappings_;
  counter_table profile_;
  match_rules rules_;

  std::size_t round_ = 0;
  std::size_t position_ = 0;
  std::vector<std::uint64_t> path_hashes_;
  /// For each function of the current mapping.
  std::vector<profile_entry> records_;
  std::vector<identity> counted_;
  hash_index counted_index_;
  std::vector<stale_function> stale_;
  std::size_t found_ = 0;

  mapping_decoder decoder_;
  count_evaluator evaluator_;
  decision_finder finder_;
  matched_function current_;
};

}  // namespace covkit::detail::covmap
