// Adds up coverage. Points of one identity add their counts; all others are kept.
//
// Merging is commutative and associative, so the result is the same for any order or grouping of
// the inputs. Memory follows the result, not the input. Sums saturate, with a warning. Two
// different versions or line checksums for one source file are an error.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <covkit/algorithm/detail/merged_file.hpp>
#include <covkit/algorithm/detail/revision_register.hpp>
#include <covkit/core/detail/parallel.hpp>
#include <covkit/core/detail/warning_log.hpp>
#include <covkit/core/stream.hpp>
#include <covkit/model/coverage.hpp>

namespace covkit {

/// A sink that sums what it is given. A put() that fails adds nothing.
class merger {
 public:
  explicit merger(warning_handler on_warning = {}) : on_warning_(std::move(on_warning)) {}

  result<void> put(const file_view& file) {
    if (file.empty()) return {};
    COVKIT_TRY(revisions_.check(file));
    const std::uint64_t hash = detail::hash_bytes(file.path) + 31 * detail::hash_bytes(file.test_name);
    auto at = index_.find(hash, [&](std::size_t i) {
      return files_[i].about().path == file.path && files_[i].about().test_name == file.test_name;
    });
    if (!at) {
      at = files_.size();
      index_.insert(hash, *at);
      files_.emplace_back(file, text_);
    }
    files_[*at].add(file, text_, on_warning_);
    return {};
  }

  static result<void> finish() noexcept { return {}; }

  /// Adds another merger's sum and empties it. This is how threads join their partial results.
  result<void> absorb(merger& other) {
    merger from = other.restart();
    if (files_.empty()) {
      from.on_warning_ = std::move(on_warning_);
      *this = std::move(from);
      return {};
    }
    for (detail::merged_file& file : from.files_) {
      const file_view about = file.about();
      COVKIT_TRY(put(std::move(file).take(on_warning_).view(about)));
    }
    return {};
  }

  /// The sum so far, sorted by `threads` threads. The merger starts again from nothing.
  coverage take(std::size_t threads = 1) {
    merger from = restart();
    auto storage = std::make_shared<detail::coverage_storage>();
    storage->data.reserve(from.files_.size());
    for (detail::merged_file& file : from.files_) {
      storage->files.push_back(file.about());
      storage->data.push_back(std::move(file).take(on_warning_));
    }
    detail::parallel_for(storage->data.size(), threads, [&](std::size_t i, std::size_t) {
      std::vector<std::pair<function, std::uint64_t>> scratch;
      storage->data[i].functions.sort_and_fold(scratch);
      storage->files[i] = storage->data[i].view(storage->files[i]);
    });
    std::sort(storage->files.begin(), storage->files.end(), [](const file_view& a, const file_view& b) {
      return std::tie(a.path, a.test_name) < std::tie(b.path, b.test_name);
    });
    storage->text = std::move(from.text_).release();
    return coverage(std::move(storage));
  }

 private:
  merger restart() { return std::exchange(*this, merger(on_warning_)); }

  warning_handler on_warning_;
  std::vector<detail::merged_file> files_;
  detail::hash_index index_;
  detail::text_pool text_;
  detail::revision_register revisions_;
};

/// Everything that a reader yields, as one coverage.
template <reader<file_view> Reader>
result<coverage> collect(Reader&& from, warning_handler on_warning = {}) {
  merger sum(std::move(on_warning));
  COVKIT_TRY(feed(from, sum));
  return sum.take();
}

struct merge_options {
  /// 0 is one per processor.
  std::size_t threads = 0;
  warning_handler on_warning = {};
};

inline result<coverage> merge(std::span<const coverage> parts, const merge_options& options = {}) {
  detail::warning_log warnings;
  const std::size_t threads = std::min(detail::thread_count(options.threads), std::max<std::size_t>(parts.size(), 1));
  std::vector<merger> sums;
  for (std::size_t i = 0; i < threads; ++i) sums.emplace_back(warnings.handler());
  std::vector<result<void>> outcomes(parts.size());
  detail::parallel_for(parts.size(), threads, [&](std::size_t part, std::size_t worker) {
    outcomes[part] = feed(parts[part].read(), sums[worker]);
  });
  for (const result<void>& outcome : outcomes) COVKIT_TRY(outcome);
  for (std::size_t i = 1; i < threads; ++i) COVKIT_TRY(sums[0].absorb(sums[i]));
  coverage merged = sums[0].take(threads);
  warnings.flush(options.on_warning);
  return merged;
}

/// One record per source file: the sum over its test names.
inline coverage forget_test_names(const coverage& data) {
  const auto files = data.files();
  if (std::all_of(files.begin(), files.end(), [](const file_view& file) { return file.test_name.empty(); }))
    return data;
  merger sum;
  for (file_view file : files) {
    file.test_name = {};
    static_cast<void>(sum.put(file));  // The records of one coverage agree on revisions.
  }
  return sum.take();
}

}  // namespace covkit
