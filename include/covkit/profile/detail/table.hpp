// The sums of a profile merge, by function.
//
// Records of one function that differ in form, say in their number of counters, are summed apart as
// variants. Only when all inputs are in does profile_resolver let the first one win, so the
// order in which threads arrive changes nothing.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/detail/hash_index.hpp>
#include <covkit/core/detail/string_arena.hpp>
#include <covkit/model/detail/profile_block.hpp>
#include <covkit/profile/detail/facts.hpp>

namespace covkit::detail::profile_merging {

/// What only some functions have.
struct function_extras {
  bool marked = false;
  std::uint16_t wave_size = 0;
  std::array<std::uint32_t, 3> value_sites = {};
  std::string bitmap = {};
  std::vector<std::uint64_t> uniform_counters = {};
  std::string uniformity = {};
  std::vector<value_count> values = {};
};

struct function_variant {
  std::string_view name;
  std::uint64_t name_hash = 0;
  std::uint64_t hash = 0;
  std::size_t first_counter = 0;
  std::size_t counter_count = 0;
  std::unique_ptr<function_extras> extras;
  /// Where it was first seen.
  const source* origin = nullptr;
  std::size_t position = 0;

  bool marked() const noexcept { return extras && extras->marked; }
};

/// Markers are no counts: hot wins over warm.
inline void add_counters(std::span<std::uint64_t> sums, counters_view from, std::uint64_t weight,
                         bool marked) noexcept {
  if (!marked) {
    counters::add(sums, from, weight);
    return;
  }
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] = std::max(sums[i], from[i]);
}

/// A side without a bit leaves the other's as it is.
inline void intersect_uniformity(std::string& bits, std::string_view others) {
  if (bits.size() < others.size()) bits.resize(others.size(), '\xff');
  for (std::size_t i = 0; i < others.size(); ++i) bits[i] = static_cast<char>(bits[i] & others[i]);
}

/// Names by their hash. They are indexed only once somebody asks, which in a merge of one binary nobody does.
class name_table {
 public:
  /// Empty if the name is unknown.
  std::string_view find(std::uint64_t name_hash) {
    for (std::size_t i = index_.size(); i < names_.size(); ++i) {
      if (i + prefetch_lead < names_.size()) index_.look_ahead(names_[i + prefetch_lead].first);
      index_.insert(names_[i].first, i);
    }
    const auto at = index_.find(name_hash, [&](std::size_t i) { return names_[i].first == name_hash; });
    return at ? names_[*at].second : std::string_view();
  }

  /// Gives each function its name, if that is known.
  void fill_in(std::span<block_function> functions) {
    for (std::size_t i = 0; i < functions.size(); ++i) {
      if (i + prefetch_lead < functions.size()) index_.look_ahead(functions[i + prefetch_lead].name_hash);
      functions[i].name = find(functions[i].name_hash);
    }
  }

  std::string_view keep(std::uint64_t name_hash, std::string_view name) {
    const std::string_view known = find(name_hash);
    return known.empty() ? names_.emplace_back(name_hash, storage_.front().keep(name)).second : known;
  }

  void adopt(found_names&& found) {
    if (!found.names.empty()) storage_.push_back(std::move(found.storage));
    if (names_.empty()) names_.swap(found.names);
    names_.insert(names_.end(), found.names.begin(), found.names.end());
  }

  /// The names stay where they are, and the table is of no more use.
  std::vector<string_arena> release() noexcept { return std::move(storage_); }

 private:
  hash_index index_;
  std::vector<std::pair<std::uint64_t, std::string_view>> names_;
  std::vector<string_arena> storage_ = std::vector<string_arena>(1);
};

/// How a record comes to the table.
struct arrival {
  const source_ptr& from;
  std::uint64_t weight = 1;
};

class profile_table {
 public:
  /// `position` is the first record's place in its input.
  void add_records(std::span<const profile_record> records, std::size_t position, const arrival& how) {
    expect(records.size(), records.size());
    for (std::size_t i = 0; i < records.size(); ++i) {
      if (!in_step_ && i + prefetch_lead < records.size()) look_ahead(records[i + prefetch_lead]);
      function_variant& to = variant_for(records[i], is_marked(records[i]));
      if (to.name.empty()) to.name = names_.keep(records[i].name_hash, records[i].name);
      add_all_but_counters(to, records[i], position + i, how);
      add_counters(counters_of(to), records[i].counters, how.weight, to.marked());
    }
  }

  /// The running sum of a block. Its names lie in the name table already, and a huge count is a sum and no marker.
  void add_sums(const block_layout& layout, const block_arrays& arrays, const block_values& values,
                std::size_t position, const source_ptr& origin) {
    const std::vector<block_function>& functions = layout.functions;
    expect(functions.size(), arrays.counters.size());
    // The functions of an object file lie side by side in every program that has it, and are added in one go.
    std::size_t first_own = 0;
    std::size_t first_given = 0;
    std::size_t due = 0;
    const auto add_due = [&] {
      counters::add(std::span(counters_).subspan(first_own, due),
                    counters_view(arrays.counters.bytes().substr(8 * first_given, 8 * due)));
    };
    for (std::size_t i = 0; i < functions.size(); ++i) {
      if (!in_step_ && i + prefetch_lead < functions.size()) {
        look_ahead(record_at(layout, i + prefetch_lead, arrays, values));
      }
      const profile_record record = record_at(layout, i, arrays, values);
      function_variant& to = variant_for(record, false);
      if (to.name.empty()) to.name = record.name;
      add_all_but_counters(to, record, position + i, {origin});
      if (to.first_counter != first_own + due || functions[i].first_counter != first_given + due) {
        add_due();
        first_own = to.first_counter;
        first_given = functions[i].first_counter;
        due = 0;
      }
      due += to.counter_count;
    }
    add_due();
  }

  std::span<function_variant> variants() noexcept { return variants_; }
  std::span<std::uint64_t> counters_of(const function_variant& one) noexcept {
    return std::span(counters_).subspan(one.first_counter, one.counter_count);
  }
  name_table& names() noexcept { return names_; }

 private:
  /// All that must agree for two records to be added without a question. All zero for a plain record.
  using form = std::array<std::uint64_t, 7>;

  static form form_of(const profile_record& r, bool marked) noexcept {
    return {marked,           r.bitmap.size(),  r.uniform_counters.size(), r.uniformity.size(),
            r.value_sites[0], r.value_sites[1], r.value_sites[2]};
  }

  static form form_of(const function_extras* e) noexcept {
    if (e == nullptr) return {};
    return {e->marked,         e->bitmap.size(),  e->uniform_counters.size(), e->uniformity.size(),
            e->value_sites[0], e->value_sites[1], e->value_sites[2]};
  }

  static std::uint64_t key_of(std::uint64_t name_hash, std::uint64_t hash, std::size_t size,
                              const form& shape) noexcept {
    constexpr std::uint64_t odd = 0x100000001b3;
    std::uint64_t key = hash * odd + size;
    for (const std::uint64_t part : shape) key = key * odd + part;
    return key ^ name_hash;
  }

  /// Announces a record that is about to be added.
  void look_ahead(const profile_record& record) const noexcept {
    index_.look_ahead(key_of(record.name_hash, record.hash, record.counters.size(), form_of(record, false)));
  }

  /// For a first large batch, to spare the steps of growth.
  void expect(std::size_t functions, std::size_t counter_count) {
    if (!variants_.empty()) return;
    index_.reset(functions);
    variants_.reserve(functions);
    counters_.reserve(counter_count);
  }

  void add_all_but_counters(function_variant& to, const profile_record& record, std::size_t position,
                            const arrival& how) {
    if (to.origin == nullptr || std::tie(how.from->rank, position) < std::tie(to.origin->rank, to.position)) {
      if (sources_.empty() || sources_.back() != how.from) sources_.push_back(how.from);
      to.origin = how.from.get();
      to.position = position;
    }
    if (!to.extras) return;
    function_extras& extras = *to.extras;
    counters::bit_or(extras.bitmap, record.bitmap);
    counters::add(extras.uniform_counters, record.uniform_counters, how.weight);
    intersect_uniformity(extras.uniformity, record.uniformity);
    add_values(extras.values, record.values, how.weight);
    extras.wave_size = std::max(extras.wave_size, record.wave_size);
  }

  /// A new one has no name yet.
  function_variant& variant_for(const profile_record& record, bool marked) {
    const form wanted = form_of(record, marked);
    const std::size_t size = record.counters.size();
    const auto fits = [&](std::size_t at) {
      const function_variant& v = variants_[at];
      return v.name_hash == record.name_hash && v.hash == record.hash && v.counter_count == size &&
             form_of(v.extras.get()) == wanted;
    };
    in_step_ = expected_ < variants_.size() && fits(expected_);
    if (!in_step_) {
      const std::uint64_t key = key_of(record.name_hash, record.hash, size, wanted);
      expected_ = index_.find(key, fits).value_or(variants_.size());
      if (expected_ == variants_.size()) append(key, record, marked);
    }
    return variants_[expected_++];
  }

  void append(std::uint64_t key, const profile_record& record, bool marked) {
    index_.insert(key, variants_.size());
    variants_.push_back({{}, record.name_hash, record.hash, counters_.size(), record.counters.size(), nullptr});
    counters_.resize(counters_.size() + record.counters.size());
    if (form_of(record, marked) == form{}) return;
    variants_.back().extras = std::make_unique<function_extras>(
        function_extras{.marked = marked,
                        .value_sites = record.value_sites,
                        .bitmap = std::string(record.bitmap.size(), '\0'),
                        .uniform_counters = std::vector<std::uint64_t>(record.uniform_counters.size()),
                        .uniformity = std::string(record.uniformity)});
  }

  /// Most inputs list functions in the order of an earlier one, so the variant after the last is tried first.
  std::size_t expected_ = 0;
  bool in_step_ = false;
  hash_index index_;
  std::vector<function_variant> variants_;
  std::vector<std::uint64_t> counters_;
  name_table names_;
  std::vector<source_ptr> sources_;
};

}  // namespace covkit::detail::profile_merging
