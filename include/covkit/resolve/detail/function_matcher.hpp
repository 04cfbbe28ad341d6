// Decides which bodies of a function count, and works out the counts of their regions.
//
// It borrows the measurement, and keeps its memory from one function to the next.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include <covkit/format/llvm/detail/decisions.hpp>
#include <covkit/resolve/detail/function_lookup.hpp>
#include <covkit/resolve/detail/match_findings.hpp>

namespace covkit::detail::covmap {

/// Valid during the call that it is given to.
struct matched_function {
  const mapping_storage* storage = nullptr;
  /// For each of the storage's paths, an index into prepared::paths.
  std::span<const std::uint32_t> path_ids = {};
  std::string_view name = {};
  covkit::side side = covkit::side::unknown;
  sheet_id sheet = {};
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
  function_matcher(const measured& counts, const layer& in) : counts_(&counts), layer_(&in), lookup_(counts, in) {
    current_.side = counts.rules ? in.side : side::unknown;
    current_.sheet.layer = static_cast<std::uint32_t>(counts.index_of(in));
    current_.sheet.pool = static_cast<std::uint32_t>(counts.pool_of[current_.sheet.layer]);
  }

  const match_findings& findings() const noexcept { return findings_; }

  /// Calls take(matched_function) for each body that counts.
  template <class Take>
  result<void> match(std::uint32_t group, const Take& take) {
    const std::span<function_body> bodies = lookup_.find(layer_->index.groups()[group]);
    std::uint32_t taken = 0;
    for (const bool with_counters : {true, false}) {
      for (function_body& body : bodies) {
        if (taken != 0 && !lookup_.keeps_bodies()) break;
        if ((body.state == presence::found) != with_counters || body.state == presence::other_hash) continue;
        COVKIT_ASSIGN(const bool counts, evaluate(group, body));
        if (!counts) continue;
        current_.sheet.body = taken++;
        take(current_);
      }
    }
    note_stale(group, bodies);
    return {};
  }

  /// Only notes whether the function's counts are stale. Returns whether it has counters.
  bool survey(std::uint32_t group) { return note_stale(group, lookup_.find(layer_->index.groups()[group])); }

 private:
  /// False if the body is left out.
  result<bool> evaluate(std::uint32_t group, function_body& body) {
    const mapped_function& function = *body.copy->function;
    const mapping_storage& storage = storage_of(layer_->mappings[body.copy->binary]);
    const cursor encoded(function.encoded, std::endian::little, function.file_offset);
    COVKIT_TRY(decoder_.decode(encoded, storage.tables[function.table], storage.name));
    const function_map& map = decoder_.map();
    if (map.regions.empty()) return false;
    current_.storage = &storage;
    current_.path_ids = layer_->path_ids[body.copy->binary];
    current_.map = &map;
    current_.name = without_path(function.name, storage.paths[map.files[0].path]);
    current_.sheet.fresh = !counts_->rules || !counts_->rules->is_repeat(function, *layer_);
    if (body.ambiguous) return slices_differ();
    if (body.saturated && findings_.saturated.empty()) findings_.saturated = storage.paths[map.files[0].path];

    const bool found = body.state == presence::found;
    // If it ran, another binary has the real mapping.
    const bool ran = !body.counters.empty() && body.counters[0] != 0;
    if (ran && map.regions.size() == 1 && map.regions[0].count == 0) return false;
    auto outcome = count_evaluator::outcome::done;
    if (!found || (map.counters_used <= body.counters.size() && !has_run(body.counters))) {
      evaluator_.run_idle(map);
    } else {
      outcome = evaluator_.run(map, body.counters);
    }
    if (outcome == count_evaluator::outcome::circular)
      return circular_expression({storage.name, 0, function.file_offset});
    if (outcome == count_evaluator::outcome::counter_missing) {
      body.state = presence::other_hash;
      return false;
    }
    current_.counts = evaluator_.counts();
    current_.decisions = {};
    if (map.has_mcdc) COVKIT_TRY(find_decisions(group, body));
    return true;
  }

  error slices_differ() const {
    return {error_code::argument,
            concat("the slices of the universal binary have different lines for ", printable(current_.name),
                   ", and the profile does not tell which of them ran; choose one architecture of ",
                   some_of(counts_->code->code.architectures)),
            {current_.storage->name}};
  }

  result<void> find_decisions(std::uint32_t group, const function_body& body) {
    const auto numbering = body.bitmap_version == 11 ? vector_numbering::by_values : vector_numbering::by_path;
    const std::uint64_t most_steps = counts_->code->options.limits.graph_steps;
    if (!finder_.run(decoder_.map(), body.bitmap, numbering, most_steps)) {
      return past_limit(concat("the MC/DC analysis of function ", printable(current_.name)), "graph_steps", most_steps,
                        {current_.storage->name});
    }
    if (finder_.broken() != 0) findings_.with_broken_decisions.push_back(noted(group, body));
    current_.decisions = finder_.decisions();
    return {};
  }

  /// Returns whether some body has counters.
  bool note_stale(std::uint32_t group, std::span<const function_body> bodies) {
    bool found = false;
    const function_body* stale = nullptr;
    for (const function_body& body : bodies) {
      found |= body.state == presence::found;
      const bool misfit = body.state == presence::overlooked || body.state == presence::other_hash;
      if (misfit && stale == nullptr && !body.copy->function->placeholder) stale = &body;
    }
    // Where one body stands for all, nothing is lost if any has counters.
    if (stale != nullptr && (!found || lookup_.keeps_bodies())) findings_.stale.push_back(noted(group, *stale));
    return found;
  }

  noted_function noted(std::uint32_t group, const function_body& body) const {
    const mapping_storage& storage = storage_of(layer_->mappings[body.copy->binary]);
    std::uint32_t home = none;
    visit_files(*body.copy->function, storage, [&](std::uint32_t path) { home = home == none ? path : home; });
    return {std::uint64_t{current_.sheet.layer} << 32 | group,
            without_path(body.copy->function->name, storage.paths[home]), storage.name};
  }

  static std::string_view without_path(std::string_view name, std::string_view path) noexcept {
    std::string_view rest = name;
    return consume(rest, path) && (consume(rest, ":") || consume(rest, ";")) ? rest : name;
  }

  const measured* counts_;
  const layer* layer_;
  function_lookup lookup_;
  match_findings findings_;
  mapping_decoder decoder_;
  count_evaluator evaluator_;
  decision_finder finder_;
  matched_function current_;
};

}  // namespace covkit::detail::covmap
