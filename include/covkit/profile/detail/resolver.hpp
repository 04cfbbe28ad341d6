// Turns a profile_table into a profile: orders the functions, settles each one's variants as
// llvm-profdata would have in the order of the inputs, and caps the counts.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <covkit/core/detail/prefetch.hpp>
#include <covkit/core/diagnostics.hpp>
#include <covkit/model/profile.hpp>
#include <covkit/profile/detail/table.hpp>

namespace covkit::detail::profile_merging {

class profile_resolver {
 public:
  /// Uses the table up.
  profile_resolver(profile_table& table, warning_handler on_warning)
      : table_(&table), on_warning_(std::move(on_warning)) {}

  profile resolve(profile_info info, bool sparse) {
    const std::vector<entry> order = sorted_variants();
    std::size_t name_start = 0;
    for (std::size_t i = 0; i < order.size();) {
      look_ahead(std::span(order).subspan(i));
      function_variant& first = *order[i].second;
      derive_uniformity(first);
      for (++i; i < order.size() && order[i].first == first.name_hash && order[i].second->hash == first.hash; ++i) {
        fold(first, *order[i].second);
      }
      append(first);
      if (i < order.size() && order[i].first == first.name_hash) continue;
      if (sparse && never_ran(std::span(out_->functions).subspan(name_start))) out_->functions.resize(name_start);
      name_start = out_->functions.size();
    }
    out_->info = std::move(info);
    out_->names = table_->names().release();
    return profile(std::move(out_));
  }

 private:
  using entry = std::pair<std::uint64_t, function_variant*>;

  // Also makes room, since records refer to the counters from the moment that they are appended.
  std::vector<entry> sorted_variants() {
    std::vector<entry> order;
    order.reserve(table_->variants().size());
    std::size_t counter_count = 0;
    for (function_variant& each : table_->variants()) {
      order.emplace_back(each.name_hash, &each);
      counter_count += each.counter_count + (each.extras ? each.extras->uniform_counters.size() : 0);
    }
    out_->functions.reserve(order.size());
    out_->counters.reserve(counter_count);
    std::sort(order.begin(), order.end(), [](const entry& a, const entry& b) {
      const auto key = [](const function_variant& v) { return std::tie(v.hash, v.origin->rank, v.position); };
      return a.first != b.first ? name_hash_before(a.first, b.first) : key(*a.second) < key(*b.second);
    });
    return order;
  }

  // The variants lie in the order of arrival, which is random here.
  void look_ahead(std::span<const entry> rest) const noexcept {
    if (rest.size() <= prefetch_lead) return;
    prefetch(rest[prefetch_lead].second);
    prefetch(&rest[prefetch_lead].second->extras);
    prefetch(table_->counters_of(*rest[prefetch_lead / 2].second).data());
  }

  static bool never_ran(std::span<const profile_record> records) {
    return std::all_of(records.begin(), records.end(), [](const profile_record& r) {
      return counters::count_nonzero(r.counters) == 0 && r.bitmap.find_first_not_of('\0') == std::string_view::npos;
    });
  }

  void derive_uniformity(function_variant& one) {
    if (!one.extras || one.extras->uniform_counters.empty()) return;
    intersect_uniformity(one.extras->uniformity,
                         uniformity_bits(counters_view(table_->counters_of(one)), one.extras->uniform_counters));
  }

  void mismatch(std::string_view kind, const function_variant& kept, const function_variant& other,
                const std::string& here, const std::string& there, std::string_view outcome) const {
    warn(on_warning_, kind,
         concat("function ", printable(kept.name), " has ", here, ", but ", there, " in ", name_of(*kept.origin), "; ",
                outcome),
         {other.origin->name});
  }

  static std::string describe_counters(const function_variant& one) {
    return counted(one.counter_count, "counter") + (one.marked() ? " marked hot or warm" : "");
  }

  void fold(function_variant& kept, function_variant& other) {
    if (kept.counter_count != other.counter_count || kept.marked() != other.marked()) {
      mismatch(warning_kind::counter_mismatch, kept, other, describe_counters(other), describe_counters(kept),
               "these counts are left out");
      return;
    }
    derive_uniformity(other);
    add_counters(table_->counters_of(kept), counters_view(table_->counters_of(other)), 1, kept.marked());
    for (function_variant* each : {&kept, &other}) {
      if (!each->extras) each->extras = std::make_unique<function_extras>();
    }
    function_extras& into = *kept.extras;
    const function_extras& from = *other.extras;
    if (into.bitmap.size() == from.bitmap.size()) {
      counters::bit_or(into.bitmap, from.bitmap);
    } else {
      mismatch(warning_kind::bitmap_mismatch, kept, other, counted(from.bitmap.size(), "MC/DC bitmap byte"),
               concat(into.bitmap.size()), "this bitmap is left out");
    }
    // Uniform counts mean something only beside the counts of the same runs.
    if (from.uniform_counters.empty()) into.uniform_counters.clear();
    if (!into.uniform_counters.empty()) counters::add(into.uniform_counters, from.uniform_counters);
    intersect_uniformity(into.uniformity, from.uniformity);
    into.wave_size = std::max(into.wave_size, from.wave_size);
    fold_values(kept, other);
  }

  void fold_values(function_variant& kept, function_variant& other) const {
    for (std::size_t kind = 0; kind < kept.extras->value_sites.size(); ++kind) {
      const std::uint32_t ours = kept.extras->value_sites[kind];
      const std::uint32_t theirs = other.extras->value_sites[kind];
      if (ours == theirs) continue;
      mismatch(warning_kind::value_site_mismatch, kept, other, concat(counted(theirs, "value site"), " of kind ", kind),
               concat(ours), "these values are left out");
      std::erase_if(other.extras->values,
                    [&](const value_count& v) { return v.kind == static_cast<value_kind>(kind); });
    }
    add_values(kept.extras->values, other.extras->values, 1);
  }

  counters_view keep(std::span<const std::uint64_t> counts) {
    out_->counters.insert(out_->counters.end(), counts.begin(), counts.end());
    return std::span<const std::uint64_t>(out_->counters).last(counts.size());
  }

  // Larger counts would read as markers.
  static bool cap(std::span<std::uint64_t> counts) noexcept {
    bool capped = false;
    for (std::uint64_t& count : counts) {
      capped |= count > largest_profile_count;
      count = std::min(count, largest_profile_count);
    }
    return capped;
  }

  void append(function_variant& one) {
    bool saturated = !one.marked() && cap(table_->counters_of(one));
    profile_record record{
        .name = one.name, .name_hash = one.name_hash, .hash = one.hash, .counters = keep(table_->counters_of(one))};
    if (function_extras* const extras = one.extras.get()) {
      cap(extras->uniform_counters);
      keep_hottest(extras->values);
      for (const value_count& each : extras->values) saturated |= each.count == largest_count;
      if (!extras->values.empty()) record.values = out_->values.emplace_back(std::move(extras->values));
      record.value_sites = extras->value_sites;
      record.bitmap = out_->bytes.keep(extras->bitmap);
      record.uniform_counters = keep(extras->uniform_counters);
      record.uniformity = out_->bytes.keep(extras->uniformity);
      record.wave_size = extras->wave_size;
    }
    if (saturated) {
      warn(on_warning_, warning_kind::saturated,
           concat("a count of function ", printable(one.name), " overflowed and stays at its largest value"));
    }
    out_->functions.push_back(record);
  }

  profile_table* table_;
  warning_handler on_warning_;
  std::shared_ptr<profile_storage> out_ = std::make_shared<profile_storage>();
};

}  // namespace covkit::detail::profile_merging
