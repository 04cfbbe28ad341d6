// A merged profile: each function's identity, and its slice of one flat array of counters.
//
// It owns its data and owes nothing to the inputs. It never changes, so copies are cheap and
// threads may share it. A profile_merger makes one.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <covkit/core/detail/kept_span.hpp>
#include <covkit/core/detail/string_arena.hpp>
#include <covkit/model/profile_record.hpp>

namespace covkit {
namespace detail {

/// Compares from the lowest bit up. The buckets of an indexed profile go by the low bits, so in this
/// order each bucket's names lie together, whatever the size of the table.
constexpr bool name_hash_before(std::uint64_t a, std::uint64_t b) noexcept {
  const std::uint64_t differences = a ^ b;
  return (b & differences & (0 - differences)) != 0;
}

struct profile_storage {
  profile_info info;
  std::vector<profile_record> functions;
  std::vector<std::uint64_t> counters;
  std::vector<std::vector<value_count>> values;
  std::vector<string_arena> names;
  string_arena bytes;
};

}  // namespace detail

class profile {
 public:
  /// Yields the records in order. It keeps the data alive.
  class reader {
   public:
    explicit reader(const profile& from) noexcept : storage_(from.storage_), rest_(from.functions()) {}

    result<const profile_record*> next() noexcept {
      if (rest_.empty()) return nullptr;
      return std::exchange(rest_, rest_.subspan(1)).data();
    }

    const profile_info& info() const noexcept { return storage_->info; }

   private:
    std::shared_ptr<const detail::profile_storage> storage_;
    std::span<const profile_record> rest_;
  };

  profile() : profile(std::make_shared<detail::profile_storage>()) {}
  explicit profile(std::shared_ptr<const detail::profile_storage> storage) noexcept : storage_(std::move(storage)) {}

  const profile_info& info() const noexcept { return storage_->info; }

  /// In an order that only the name hashes decide, and within a name by hash. A site has at most 255
  /// values, by falling count.
  std::span<const profile_record> functions() const& noexcept { return storage_->functions; }

  /// The records of one name, one per hash.
  std::span<const profile_record> find(std::uint64_t name_hash) const& noexcept {
    const std::span<const profile_record> all = functions();
    const auto first = std::partition_point(all.begin(), all.end(), [&](const profile_record& f) {
      return detail::name_hash_before(f.name_hash, name_hash);
    });
    const auto last =
        std::partition_point(first, all.end(), [&](const profile_record& f) { return f.name_hash == name_hash; });
    return all.subspan(static_cast<std::size_t>(first - all.begin()), static_cast<std::size_t>(last - first));
  }

  bool empty() const noexcept { return functions().empty(); }
  reader read() const noexcept { return reader(*this); }

  /// What a temporary gives keeps the data alive, so a loop over it is safe.
  detail::kept_span<profile_record> functions() const&& noexcept { return {functions(), storage_}; }
  detail::kept_span<profile_record> find(std::uint64_t name_hash) const&& noexcept {
    return {find(name_hash), storage_};
  }

 private:
  std::shared_ptr<const detail::profile_storage> storage_;
};

template <>
struct detail::temporary<profile> : profile {
  const temporary* operator->() const noexcept { return this; }
  kept_span<profile_record> functions() const noexcept { return static_cast<const profile&&>(*this).functions(); }
  kept_span<profile_record> find(std::uint64_t name_hash) const noexcept {
    return static_cast<const profile&&>(*this).find(name_hash);
  }
};

}  // namespace covkit
