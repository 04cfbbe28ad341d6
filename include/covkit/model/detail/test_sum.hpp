// Who ran each point of one source file, gathered record by record.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <unordered_map>
#include <vector>

#include <covkit/core/detail/hash_index.hpp>
#include <covkit/core/detail/string_arena.hpp>
#include <covkit/model/detail/test_histories.hpp>
#include <covkit/model/detail/test_marks.hpp>

namespace covkit::detail {

/// The history of each point of one kind that has run.
template <class Key>
class point_nodes {
 public:
  /// That of a new point is 0.
  std::uint32_t& operator[](const Key& point) {
    const auto& key = identity_of(point);
    // Records list their points in much the same order.
    if (next_ < keys_.size() && same_identity(keys_[next_], key)) return nodes_[next_++];
    const std::uint64_t hash = hash_of(key);
    next_ = find(key, hash).value_or(keys_.size());
    if (next_ == keys_.size()) {
      index_.insert(hash, next_);
      Key& kept = keys_.emplace_back(key);
      if constexpr (std::is_same_v<Key, function>) kept.name = names_.keep(key.name);
      if constexpr (requires { key.text; }) kept.text = {};
      nodes_.push_back(0);
    }
    return nodes_[next_++];
  }

  std::uint32_t node_of(const Key& point) const {
    const auto& key = identity_of(point);
    const auto at = find(key, hash_of(key));
    return at ? nodes_[*at] : 0;
  }

 private:
  /// The best instance of a template differs from test to test, so a region and its twin have the same tests.
  static code_region identity_of(code_region key) noexcept {
    key.index &= ~code_region::other_instances;
    return key;
  }
  template <class Other>
  static const Other& identity_of(const Other& key) noexcept {
    return key;  // NOLINT(bugprone-return-const-ref-from-parameter): the callers pass no temporary
  }

  std::optional<std::size_t> find(const Key& key, std::uint64_t hash) const {
    return index_.find(hash, [&](std::size_t at) { return same_identity(keys_[at], key); });
  }

  template <class... Numbers>
  static constexpr std::uint64_t hash_numbers(Numbers... numbers) noexcept {
    constexpr std::uint64_t odd_multiplier = 0x9e3779b97f4a7c15U;
    std::uint64_t hash = 0;
    ((hash = (hash + numbers) * odd_multiplier), ...);
    return hash;
  }
  static std::uint64_t hash_of(std::uint32_t line) noexcept { return line; }
  static std::uint64_t hash_of(const function& key) noexcept { return hash_bytes(key.name); }
  static std::uint64_t hash_of(const branch& key) noexcept { return hash_numbers(key.line, key.block, key.id); }
  static std::uint64_t hash_of(const condition& key) noexcept {
    return hash_numbers(key.line, key.group_size, key.index, key.sense ? 1U : 0U);
  }
  static std::uint64_t hash_of(const code_region& key) noexcept {
    return hash_numbers(key.line, key.column, key.end_line, key.end_column, key.index);
  }

  std::vector<Key> keys_;
  std::vector<std::uint32_t> nodes_;
  hash_index index_;
  string_arena names_;
  std::size_t next_ = 0;
};

class test_sum {
 public:
  /// Takes the record's own index. Without one, its points ran outside any test.
  void add(const file_view& file) {
    add_marked(file, file.tests == nullptr ? nullptr : file.tests->table,
               [&](auto kind, std::size_t i) { return mark_at(file, kind, i); });
  }

  /// All points that ran get this mark. The table need not have its sets before finish().
  void add(const file_view& file, const shared_table& table, test_mark mark) {
    add_marked(file, table, [mark](auto, std::size_t) { return mark; });
  }

  /// The index for `file`, which has the summed counts. A point that ran there and in no record ran outside any test.
  test_marks finish(const file_view& file, test_table_builder& sets) const {
    std::unordered_map<std::uint32_t, test_mark> known{{0, outside_tests}};
    return {file, sets.table(), [&](auto kind) {
              const auto& points = kind.of(file);
              std::vector<test_mark> marks(points.size(), by_nobody);
              for (std::size_t i = 0; i < marks.size(); ++i) {
                if (points.counts[i] == 0) continue;
                const auto [at, fresh] = known.try_emplace(kind.of(points_).node_of(points.keys[i]));
                if (fresh) at->second = histories_.spell_out(at->first, sets);
                marks[i] = at->second;
              }
              return marks;
            }};
  }

 private:
  template <class MarkAt>
  void add_marked(const file_view& file, const shared_table& table, const MarkAt& mark_of_point) {
    std::unordered_map<test_mark, std::uint32_t> members;
    test_mark last = by_nobody;
    std::uint32_t current = 0;
    for_each_kind([&](auto kind) {
      const auto& points = kind.of(file);
      for (std::size_t i = 0; i < points.size(); ++i) {
        const test_mark mark = points.counts[i] == 0 ? by_nobody : mark_of_point(kind, i);
        if (mark == by_nobody) continue;
        if (mark != last) {
          const auto [at, fresh] = members.try_emplace(last = mark);
          if (fresh) at->second = histories_.add_member(table, mark);
          current = at->second;
        }
        std::uint32_t& place = kind.of(points_)[points.keys[i]];
        place = histories_.extend(place, current);
      }
    });
  }

  per_kind<point_nodes> points_;
  test_histories histories_;
};

}  // namespace covkit::detail
