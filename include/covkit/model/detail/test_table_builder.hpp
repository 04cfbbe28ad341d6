// Makes one table of test sets out of others, with each distinct set once.
//
// The tables may have different rosters. Tests pair by name.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include <covkit/core/detail/hash_index.hpp>
#include <covkit/model/detail/test_table.hpp>

namespace covkit::detail {

/// Of a test that the roster has.
inline std::uint32_t number_in(const test_roster& tests, std::string_view name) noexcept {
  return static_cast<std::uint32_t>(std::lower_bound(tests.names.begin(), tests.names.end(), name) -
                                    tests.names.begin());
}

/// From names in any order. An empty one is no test.
inline test_roster roster_of(std::vector<std::string_view> names, const std::vector<std::string_view>& incomplete) {
  std::erase(names, std::string_view());
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  test_roster made{{names.begin(), names.end()}};
  for (const std::string_view name : incomplete) made.incomplete.push_back(number_in(made, name));
  std::sort(made.incomplete.begin(), made.incomplete.end());
  made.incomplete.erase(std::unique(made.incomplete.begin(), made.incomplete.end()), made.incomplete.end());
  return made;
}

/// Gathers rosters, which mostly are one and the same.
class roster_union {
 public:
  void add(const shared_roster& tests) {
    if (tests && (all_.empty() || all_.back() != tests) && seen_.insert(tests.get()).second) all_.push_back(tests);
  }
  void add(const roster_union& other) {
    for (const shared_roster& each : other.all_) add(each);
  }

  bool empty() const noexcept { return all_.empty(); }

  /// Null if nothing was added.
  shared_roster united() const {
    if (all_.size() < 2) return all_.empty() ? nullptr : all_.front();
    std::vector<std::string_view> names;
    std::vector<std::string_view> incomplete;
    for (const shared_roster& each : all_) {
      names.insert(names.end(), each->names.begin(), each->names.end());
      for (const std::uint32_t test : each->incomplete) incomplete.emplace_back(each->names[test]);
    }
    test_roster all = roster_of(std::move(names), incomplete);
    all.make_index = all_.front()->make_index;
    return std::make_shared<const test_roster>(std::move(all));
  }

 private:
  std::vector<shared_roster> all_;
  std::unordered_set<const test_roster*> seen_;
};

/// A set of tests that is being gathered.
class test_bitmap {
 public:
  explicit test_bitmap(std::size_t tests) : words_(tests / word_bits + 1) {}

  void add(test_run run) noexcept {
    while (run.first < run.end) {
      const std::uint32_t shift = run.first % word_bits;
      const std::uint32_t count = std::min(word_bits - shift, run.end - run.first);
      words_[run.first / word_bits] |= ~std::uint64_t{0} >> (word_bits - count) << shift;
      run.first += count;
    }
  }

  /// Leaves the set empty. The runs are valid until the next call.
  std::span<const test_run> take() {
    runs_.clear();
    for (std::uint32_t i = 0; i < words_.size(); ++i) {
      std::uint32_t first = i * word_bits;
      for (std::uint64_t word = std::exchange(words_[i], 0); word != 0;) {
        const auto zeros = static_cast<std::uint32_t>(std::countr_zero(word));
        const auto ones = static_cast<std::uint32_t>(std::countr_one(word >> zeros));
        first += zeros;
        if (runs_.empty() || runs_.back().end != first) runs_.push_back({first, first});
        runs_.back().end = first += ones;
        word = zeros + ones == word_bits ? 0 : word >> (zeros + ones);
      }
    }
    return runs_;
  }

 private:
  static constexpr std::uint32_t word_bits = 64;

  std::vector<std::uint64_t> words_;
  std::vector<test_run> runs_;
};

class test_table_builder {
 public:
  /// The roster has the tests of all tables that will be given.
  explicit test_table_builder(const shared_roster& tests)
      : table_(std::make_shared<test_table>(tests)), gathered_(tests->names.size()) {}

  /// It goes on growing with the builder.
  shared_table table() const noexcept { return table_; }

  /// Adds a set of another table to the one that is being gathered.
  void gather(const test_table& from, std::size_t set) {
    const std::vector<std::uint32_t>& numbers = renumbering(from.roster());
    for (const test_run& run : from[set]) {
      if (numbers.empty()) {
        gathered_.add(run);
        continue;
      }
      for (std::uint32_t test = run.first; test < run.end; ++test) gathered_.add({numbers[test], numbers[test] + 1});
    }
  }

  /// The number of the gathered set. The next one starts empty.
  std::size_t close_set() {
    const std::span<const test_run> runs = gathered_.take();
    if (runs.empty()) return 0;
    const std::uint64_t hash = hash_bytes({reinterpret_cast<const char*>(runs.data()), runs.size_bytes()});
    const auto is_same = [&](std::size_t set) {
      return std::equal(runs.begin(), runs.end(), (*table_)[set].begin(), (*table_)[set].end());
    };
    if (const auto known = by_content_.find_or_insert(hash, table_->size(), is_same)) return *known;
    return table_->add(runs);
  }

  /// Turns marks of another table into those of this one. Sets are numbered in the order in which they first come.
  void translate(const shared_table& from, std::span<test_mark> marks) {
    std::unordered_map<std::size_t, std::size_t>& known = translations_[from];
    for (test_mark& mark : marks) {
      if (set_of_mark(mark) == 0) continue;
      const auto [at, fresh] = known.try_emplace(set_of_mark(mark));
      if (fresh) {
        gather(*from, at->first);
        at->second = close_set();
      }
      mark = mark_of_set(at->second) | (mark & outside_tests);
    }
  }

 private:
  /// Empty if the tests keep their numbers.
  const std::vector<std::uint32_t>& renumbering(const shared_roster& from) {
    if (from.get() == last_roster_) return *last_numbers_;
    const test_roster& own = *table_->roster();
    const auto [at, fresh] = renumberings_.try_emplace(from);
    if (fresh && from->names.size() != own.names.size()) {
      for (const std::string& name : from->names) at->second.push_back(number_in(own, name));
    }
    last_roster_ = from.get();
    last_numbers_ = &at->second;
    return at->second;
  }

  std::shared_ptr<test_table> table_;
  test_bitmap gathered_;
  hash_index by_content_;
  std::unordered_map<shared_roster, std::vector<std::uint32_t>> renumberings_;
  const test_roster* last_roster_ = nullptr;
  const std::vector<std::uint32_t>* last_numbers_ = nullptr;
  std::unordered_map<shared_table, std::unordered_map<std::size_t, std::size_t>> translations_;
};

}  // namespace covkit::detail
