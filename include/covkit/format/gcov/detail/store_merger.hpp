// Adds the counters of one data file to those of another from the same build. All checks come first, so a
// failure changes nothing.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <covkit/format/gcov/detail/counter_store.hpp>

namespace covkit::detail::gcov {

class store_merger {
 public:
  /// `into` and `from` must not be the same object.
  store_merger(counter_store& into, const counter_store& from, std::uint64_t weight) noexcept
      : into_(into), from_(from), weight_(weight), merger_(weight) {}

  result<void> check() const {
    if (!into_.empty()) COVKIT_TRY(check_headers());
    for (const function_counters& theirs : from_.functions) {
      if (!theirs.placeholder) COVKIT_TRY(check_function(theirs));
    }
    if (into_.empty()) return {};
    COVKIT_TRY(check_length(into_, from_));
    return check_length(from_, into_);
  }

  /// Call only once check() has passed. Returns whether a sum saturated.
  bool merge() {
    if (into_.empty()) {
      into_.name = from_.name;
      into_.header = from_.header;
      into_.ending = from_.ending;
    }
    into_.from_clang |= from_.from_clang;
    // check() saw as many functions on both sides, so a file that is known to be whole speaks for the other.
    if (into_.ending != from_.ending) into_.ending = ending::marked;
    for (const summary& theirs : from_.summaries) merge_summary(summary_for(theirs), theirs, weight_);
    if (into_.functions.size() < from_.functions.size()) into_.functions.resize(from_.functions.size());
    for (std::size_t position = 0; position < from_.functions.size(); ++position) {
      const function_counters& theirs = from_.functions[position];
      if (theirs.placeholder) continue;
      const function_counters* const known = into_.find(theirs.ident);
      const std::size_t first = known != nullptr ? known->first_slice : adopt(position);
      for (std::size_t i = 0; i < theirs.slice_count; ++i)
        merge_slice(into_.slices[first + i], from_.slices_of(theirs)[i]);
    }
    if (!into_.header.since(4, 8)) into_.names.resize(into_.functions.size());
    if (regrown_) compact();
    return merger_.saturated();
  }

 private:
  counter_rule rule_of(const counter_slice& slice) const noexcept { return rule_for(slice.kind, from_.header); }

  result<void> check_headers() const {
    const header& ours = into_.header;
    const header& theirs = from_.header;
    if (theirs.version_word >> 8 != ours.version_word >> 8 || theirs.order != ours.order) {
      return differs(concat("the version (", theirs.version(), ") or byte order differs from that"));
    }
    if (theirs.stamp == ours.stamp) return {};
    return differs(concat("stamp 0x", hex(theirs.stamp, 8), " differs from 0x", hex(ours.stamp, 8)));
  }

  /// All runs of one build list the same number of functions.
  static result<void> check_length(const counter_store& store, const counter_store& other) {
    if (store.ending == ending::marked || store.functions.size() >= other.functions.size()) return {};
    return store.cut(concat(", and has fewer functions than ", other.name.empty() ? "the other data" : other.name));
  }

  result<void> check_function(const function_counters& theirs) const {
    const function_counters* const ours = into_.find(theirs.ident);
    for (const counter_slice& slice : from_.slices_of(theirs)) {
      const counter_rule rule = rule_of(slice);
      const std::span<const std::uint64_t> values = from_.values(slice);
      if (rule == counter_rule::unknown && !values.empty() && (ours != nullptr || weight_ != 1)) {
        return error{error_code::unsupported,
                     concat("covkit cannot merge counters of kind ", slice.kind, " from GCC ", from_.header.version()),
                     {from_.name}};
      }
      if (!sites(from_, slice)) return broken(from_, theirs);
    }
    if (ours == nullptr) return {};
    const bool same_code = ours->line_checksum == theirs.line_checksum && ours->cfg_checksum == theirs.cfg_checksum;
    if (!same_code) return differs(concat("the checksum of function ", theirs.ident, " differs from that"));
    const auto same_shape = [this](const counter_slice& a, const counter_slice& b) {
      return a.kind == b.kind && sites(into_, a) == sites(from_, b);
    };
    const std::span<const counter_slice> a = into_.slices_of(*ours);
    const std::span<const counter_slice> b = from_.slices_of(theirs);
    if (std::equal(a.begin(), a.end(), b.begin(), b.end(), same_shape)) return {};
    return differs(concat("the number of counters of function ", theirs.ident, " differs from that"));
  }

  /// Nothing if the counters do not make whole sites.
  std::optional<std::size_t> sites(const counter_store& store, const counter_slice& slice) const noexcept {
    const counter_rule rule = rule_of(slice);
    const bool lists = rule == counter_rule::value_lists;
    if (lists && slice.offset != counter_slice::all_zero) return count_value_lists(store.values(slice));
    const std::size_t size = lists ? 2 : site_size(rule);
    return slice.size % size == 0 ? std::optional(slice.size / size) : std::nullopt;
  }

  error differs(const std::string& difference) const {
    return from_another_build(concat(difference, " in ", into_.name.empty() ? "the earlier data" : into_.name),
                              from_.name);
  }

  static error broken(const counter_store& store, const function_counters& function) {
    return {error_code::malformed,
            concat("the value counters of function ", function.ident, " are incomplete"),
            {store.name}};
  }

  summary& summary_for(const summary& theirs) {
    for (summary& ours : into_.summaries) {
      if (ours.is_of_same_program(theirs)) return ours;
    }
    return into_.summaries.emplace_back(blank_summary(theirs));
  }

  /// Takes in a function with all its counters at zero, in its own place if that is free. Returns its first slice.
  std::size_t adopt(std::size_t position) {
    const function_counters& theirs = from_.functions[position];
    const std::size_t place = into_.functions[position].placeholder ? position : into_.functions.size();
    into_.functions.resize(std::max(into_.functions.size(), place + 1));
    into_.functions[place] = theirs;
    into_.functions[place].first_slice = static_cast<std::uint32_t>(into_.slices.size());
    into_.index.insert(theirs.ident, place);
    for (const counter_slice& slice : from_.slices_of(theirs)) into_.slices.push_back({slice.kind, slice.size});
    if (position < from_.names.size()) {
      into_.names.resize(into_.functions.size());
      into_.names[place] = from_.names[position];
    }
    return into_.functions[place].first_slice;
  }

  void merge_slice(counter_slice& ours, const counter_slice& theirs) {
    const std::span<const std::uint64_t> values = from_.values(theirs);
    if (values.empty()) return;
    const counter_rule rule = rule_of(theirs);
    const bool blank = ours.offset == counter_slice::all_zero;
    if (blank && weight_ == 1) {
      store(ours, values);
    } else if (rule == counter_rule::value_lists) {
      merger_.merge_value_lists(into_.values(ours), values, scratch_);
      store(ours, scratch_);
    } else {
      if (blank) {
        scratch_.assign(ours.size, 0);
        store(ours, scratch_);
      }
      merger_.merge(rule, std::span(into_.counters).subspan(ours.offset, ours.size), values);
    }
  }

  void store(counter_slice& slice, std::span<const std::uint64_t> values) {
    if (slice.offset == counter_slice::all_zero || slice.size != values.size()) {
      regrown_ |= slice.offset != counter_slice::all_zero;
      slice = {slice.kind, values.size(), into_.counters.size()};
      into_.counters.resize(slice.offset + slice.size);
    }
    std::copy(values.begin(), values.end(), into_.counters.data() + slice.offset);
  }

  // A list of values that grew has moved to the end and left a hole.
  void compact() {
    scratch_.clear();
    for (counter_slice& slice : into_.slices) {
      const std::span<const std::uint64_t> values = into_.values(slice);
      if (!values.empty()) slice.offset = scratch_.size();
      scratch_.insert(scratch_.end(), values.begin(), values.end());
    }
    into_.counters.swap(scratch_);
  }

  counter_store& into_;
  const counter_store& from_;
  std::uint64_t weight_;
  counter_merger merger_;
  std::vector<std::uint64_t> scratch_;
  bool regrown_ = false;
};

}  // namespace covkit::detail::gcov
