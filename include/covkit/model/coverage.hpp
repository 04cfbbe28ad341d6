// Merged coverage: one record per source file and test name.
//
// It owns its data and owes nothing to the inputs. It never changes, so copies are cheap and
// threads may share it. A merger makes one.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/detail/kept_span.hpp>
#include <covkit/core/result.hpp>
#include <covkit/model/detail/test_table.hpp>
#include <covkit/model/file_view.hpp>

namespace covkit {
namespace detail {

/// The part of a coverage_storage that reading needs.
struct coverage_records {
  std::vector<file_view> files;
  /// That of every record's index. Null if there is no index.
  shared_roster tests;
};

struct coverage_access;

}  // namespace detail

class coverage {
 public:
  /// Yields the records in order. It keeps the data alive.
  class reader {
   public:
    explicit reader(const coverage& from) noexcept : storage_(from.storage_), rest_(from.files()) {}

    result<const file_view*> next() noexcept {
      if (rest_.empty()) return nullptr;
      return std::exchange(rest_, rest_.subspan(1)).data();
    }

   private:
    std::shared_ptr<const detail::coverage_records> storage_;
    std::span<const file_view> rest_;
  };

  coverage() = default;
  explicit coverage(std::shared_ptr<const detail::coverage_records> storage) noexcept : storage_(std::move(storage)) {}

  /// Sorted by path, then test name. Functions are sorted by start line, then name. None is empty.
  std::span<const file_view> files() const& noexcept {
    return storage_ ? std::span(storage_->files) : std::span<const file_view>{};
  }

  /// The records of one source file, one per test name.
  std::span<const file_view> find(std::string_view path) const& noexcept {
    const std::span<const file_view> all = files();
    const auto first = std::partition_point(all.begin(), all.end(), [&](const file_view& f) { return f.path < path; });
    const auto last = std::partition_point(first, all.end(), [&](const file_view& f) { return f.path == path; });
    return all.subspan(static_cast<std::size_t>(first - all.begin()), static_cast<std::size_t>(last - first));
  }

  /// The tests of the per-test index, sorted, with those that ran nothing. The test names of records are among them
  /// only after index_tests().
  std::span<const std::string> tests() const& noexcept {
    return storage_ && storage_->tests ? std::span(storage_->tests->names) : std::span<const std::string>{};
  }
  std::span<const std::string> tests() const&& = delete;

  bool empty() const noexcept { return files().empty(); }
  reader read() const noexcept { return reader(*this); }

  /// What a temporary gives keeps the data alive, so a loop over it is safe.
  detail::kept_span<file_view> files() const&& noexcept { return {files(), storage_}; }
  detail::kept_span<file_view> find(std::string_view path) const&& noexcept { return {find(path), storage_}; }

 private:
  friend struct detail::coverage_access;

  std::shared_ptr<const detail::coverage_records> storage_;
};

namespace detail {

struct coverage_access {
  static shared_roster roster(const coverage& of) noexcept { return of.storage_ ? of.storage_->tests : nullptr; }
};

}  // namespace detail

template <>
struct detail::temporary<coverage> : coverage {
  const temporary* operator->() const noexcept { return this; }
  kept_span<file_view> files() const noexcept { return static_cast<const coverage&&>(*this).files(); }
  kept_span<file_view> find(std::string_view path) const noexcept {
    return static_cast<const coverage&&>(*this).find(path);
  }
};

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/core/counters.hpp>  // Programs may count on getting it from here.
#endif
