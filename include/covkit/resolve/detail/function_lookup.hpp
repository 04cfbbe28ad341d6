// Finds the counters of a function, in all programs that have a copy of it.
//
// Copies with one body add up. A copy gets what its own binary wrote, and the first copy of each hash also gets what
// counts for all.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <covkit/resolve/detail/measured.hpp>

namespace covkit::detail::covmap {

enum class presence : std::uint8_t {
  absent,
  /// LLVM takes bit 60 of a hash for the mark of another kind of profile, and overlooks records that differ in it.
  overlooked,
  other_hash,
  found,
};

/// One form of a function, and what the profiles have for it.
struct function_body {
  /// The first copy that has this form.
  const function_copy* copy = nullptr;
  presence state = presence::absent;
  /// A binary that has it is proven to have run.
  bool proven = false;
  /// It ran in a profile that fits another slice of its file just as well.
  bool ambiguous = false;
  bool saturated = false;
  counters_view counters = {};
  std::string_view bitmap = {};
  std::uint32_t bitmap_version = 0;
  /// Used only where there is more than one record.
  std::vector<std::uint64_t> counter_sums = {};
  std::vector<char> bitmap_sums = {};
};

class function_lookup {
 public:
  function_lookup(const measured& counts, const layer& in)
      : layer_(&in),
        pool_(&counts.pool_for(in)),
        rules_(counts.rules.get()),
        keeps_bodies_(in.has_slices || !pool_->own.empty()) {}

  /// Whether all bodies of a function count. Otherwise no profile tells the binaries apart, and as in llvm-cov one
  /// does.
  bool keeps_bodies() const noexcept { return keeps_bodies_; }

  /// Valid until the next call.
  std::span<function_body> find(const function_group& group) {
    bodies_.clear();
    for (std::uint32_t at = group.first_copy; at != none; at = layer_->index.copy(at).next) {
      const function_copy& copy = layer_->index.copy(at);
      if (rules_ != nullptr && !rules_->counts(*copy.function, *layer_)) continue;
      function_body& body = body_of(copy);
      if (pool_->own.empty()) continue;
      const own_counts& own = pool_->own[copy.binary];
      body.proven |= own.proven;
      for (const counter_table& table : own.tables) look_in(table, body, origin::own);
    }
    for (function_body& body : bodies_) {
      look_in_common(body);
      if (body.proven && body.state != presence::found && !body.copy->function->placeholder) {
        body.state = presence::absent;
      }
    }
    return bodies_;
  }

 private:
  enum class origin : std::uint8_t { own, shared, stranger };

  const mapping_storage& storage(const function_copy& copy) const noexcept {
    return storage_of(layer_->mappings[copy.binary]);
  }

  std::string_view text_of(const function_copy& copy) const {
    return visit_files(*copy.function, storage(copy), [](std::uint32_t) {});
  }

  function_body& body_of(const function_copy& copy) {
    for (function_body& body : bodies_) {
      if (body.copy->function->hash != copy.function->hash) continue;
      if (!keeps_bodies_ || text_of(*body.copy) == text_of(copy)) return body;
    }
    bodies_.push_back({&copy});
    return bodies_.back();
  }

  void look_in_common(function_body& body) {
    const mapped_function& function = *body.copy->function;
    const function_body& first = *std::find_if(bodies_.begin(), bodies_.end(), [&](const function_body& each) {
      return each.copy->function->hash == function.hash;
    });
    if (&first == &body) {
      look_in(pool_->shared, body, origin::shared);
      look_in(pool_->strangers, body, pool_->forgives_strangers ? origin::stranger : origin::shared);
    } else if (storage(*body.copy).slice != storage(*first.copy).slice) {
      for (const counter_table* table : {&pool_->shared, &pool_->strangers}) {
        table->for_each_named(function.name_hash, [&](const table_entry& entry) {
          body.ambiguous |= entry.hash == function.hash && has_run(table->counters_of(entry));
        });
      }
    }
  }

  void look_in(const counter_table& table, function_body& body, origin from) const {
    const mapped_function& function = *body.copy->function;
    table.for_each_named(function.name_hash, [&](const table_entry& entry) {
      if (entry.hash == function.hash) return add(table, entry, body);
      // The `main` of one program is no older build of another's.
      if (from == origin::stranger) return;
      if (from == origin::shared && !function.placeholder && layer_->index.has(entry.name_hash, entry.hash)) return;
      const bool overlooked = ((entry.hash ^ function.hash) >> 60 & 1U) != 0;
      body.state = std::max(body.state, overlooked ? presence::overlooked : presence::other_hash);
    });
  }

  /// As in a merge, the first record stays if another does not fit it.
  static void add(const counter_table& table, const table_entry& entry, function_body& body) {
    const counters_view counters = table.counters_of(entry);
    const std::string_view bitmap = table.bitmap_of(entry);
    if (std::exchange(body.state, presence::found) != presence::found) {
      body.counters = counters;
      body.bitmap = bitmap;
      body.bitmap_version = table.bitmap_version();
      return;
    }
    if (counters.size() != body.counters.size() || !has_run(counters)) return;
    if (body.counter_sums.empty()) {
      body.counter_sums.resize(counters.size());
      counters::add(body.counter_sums, body.counters);
      body.bitmap_sums.assign(body.bitmap.begin(), body.bitmap.end());
      body.counters = body.counter_sums;
      body.bitmap = {body.bitmap_sums.data(), body.bitmap_sums.size()};
    }
    body.saturated |= counters::add(body.counter_sums, counters);
    if (bitmap.size() == body.bitmap.size() && table.bitmap_version() == body.bitmap_version) {
      counters::bit_or(std::span<char>(body.bitmap_sums), bitmap);
    }
  }

  const layer* layer_;
  const pool* pool_;
  const function_rules* rules_;
  bool keeps_bodies_;
  std::vector<function_body> bodies_;
};

}  // namespace covkit::detail::covmap
