// The counters of one object file, as a .gcda file holds them, and their merge.
//
// A profile owns its data. A cut file is an error, and so is adding data from another build; an add() that fails
// changes nothing. Counters are signed in this format, so sums stop at 2^63-1.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <covkit/core/diagnostics.hpp>
#include <covkit/format/gcov/detail/store_merger.hpp>
#include <covkit/format/gcov/function_view.hpp>

namespace covkit {
namespace detail::gcov {
struct profile_access;
}  // namespace detail::gcov

namespace gcov {

class profile {
 public:
  /// No data: the object never ran.
  profile() = default;

  /// From the bytes of a .gcda file of any version and byte order.
  static result<profile> read(std::string_view data, const read_options& options = {}) {
    profile loaded;
    COVKIT_TRY(detail::gcov::store_reader(loaded.store_, options).read(data));
    return loaded;
  }

  /// Merges each kind of counter by its own rule: counts add up, as if `other` had run `weight` times, and conditions
  /// and paths unite.
  result<void> add(const profile& other, std::uint64_t weight = 1, const warning_handler& on_warning = {}) {
    if (&other == this) return add(profile(other), weight, on_warning);
    if (weight == 0) return error{error_code::argument, "expected a weight of at least 1", {other.store_.name}};
    if (other.empty()) return {};
    detail::gcov::store_merger merger(store_, other.store_, weight);
    COVKIT_TRY(merger.check());
    if (merger.merge()) {
      detail::warn(on_warning, warning_kind::saturated, "a sum is too large for a .gcda file and stops at 2^63-1",
                   {other.store_.name});
    }
    return {};
  }

  bool empty() const noexcept { return store_.empty(); }

  /// Tells one compilation of the object from another. Its notes have the same stamp.
  std::uint32_t stamp() const noexcept { return store_.header.stamp; }

  /// In the order of the file, without the inline functions whose copy the linker dropped.
  std::vector<function_view> functions() const& {
    std::vector<function_view> all;
    for (const detail::gcov::function_counters& each : store_.functions) {
      if (!each.placeholder) all.push_back({store_, each});
    }
    return all;
  }
  std::vector<function_view> functions() const&& = delete;

  std::optional<function_view> find(std::uint32_t ident) const& {
    const detail::gcov::function_counters* const found = store_.find(ident);
    if (found == nullptr) return std::nullopt;
    return function_view(store_, *found);
  }
  std::optional<function_view> find(std::uint32_t ident) const&& = delete;

  /// How many runs of a program the counters add up. Files without a summary, such as a kernel's, count as none.
  std::uint64_t runs() const noexcept {
    std::uint64_t total = 0;
    for (const detail::gcov::summary& each : store_.summaries) total += each.runs();
    return total;
  }

 private:
  friend struct detail::gcov::profile_access;

  detail::gcov::counter_store store_;
};

}  // namespace gcov

namespace detail::gcov {

struct profile_access {
  static const counter_store& store(const covkit::gcov::profile& of) noexcept { return of.store_; }
};

}  // namespace detail::gcov
}  // namespace covkit
