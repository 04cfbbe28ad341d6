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
#include <covkit/model/detail/function_order.hpp>

namespace covkit {
namespace detail {
struct merger_access;
}  // namespace detail

/// A sink that sums what it is given. A put() that fails adds nothing.
class merger {
 public:
  explicit merger(warning_handler on_warning = {}) : on_warning_(std::move(on_warning)) {}

  result<void> put(const file_view& file) {
    if (file.empty()) return {};
    COVKIT_TRY(revisions_.check(file));
    auto at = find_or_note(file);
    if (!at) {
      at = files_.size();
      files_.emplace_back(file, text_);
    }
    files_[*at].add(file, text_, on_warning_);
    return {};
  }

  static result<void> finish() noexcept { return {}; }

  /// Adds another merger's sum and empties it.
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

  /// The sum so far. The merger starts again from nothing.
  coverage take() { return take(1); }

 private:
  friend struct detail::merger_access;

  merger restart() { return std::exchange(*this, merger(on_warning_)); }

  /// A file that is not found must be appended next.
  std::optional<std::size_t> find_or_note(const file_view& file) {
    const std::uint64_t hash = detail::hash_bytes(file.path) + 31 * detail::hash_bytes(file.test_name);
    const auto at = index_.find(hash, [&](std::size_t i) {
      return files_[i].about().path == file.path && files_[i].about().test_name == file.test_name;
    });
    if (!at) index_.insert(hash, files_.size());
    return at;
  }

  /// `twins[i]`, if there is one, is added to file i first. Its text must be in this merger's pool.
  coverage take(std::size_t threads, std::span<detail::merged_file* const> twins = {}) {
    merger from = restart();
    auto storage = std::make_shared<detail::coverage_storage>();
    storage->data.resize(from.files_.size());
    storage->files.resize(from.files_.size());
    // The largest go first, so that no thread is left with one at the end.
    std::vector<std::pair<std::size_t, std::size_t>> by_size(from.files_.size());
    for (std::size_t i = 0; i < by_size.size(); ++i) by_size[i] = {from.files_[i].function_count(), i};
    std::sort(by_size.rbegin(), by_size.rend());
    std::vector<detail::function_sorter> sorters(threads);
    detail::parallel_for(by_size.size(), threads, [&](std::size_t turn, std::size_t worker) {
      const std::size_t i = by_size[turn].second;
      detail::merged_file file = std::move(from.files_[i]);
      if (i < twins.size() && twins[i] != nullptr) {
        const file_view about = twins[i]->about();
        detail::text_pool owned = detail::text_pool::borrowing();
        file.add(std::move(*twins[i]).take(on_warning_).view(about), owned, on_warning_);
      }
      const file_view about = file.about();
      storage->data[i] = std::move(file).take(on_warning_);
      sorters[worker].sort(storage->data[i].functions);
      storage->files[i] = storage->data[i].view(about);
    });
    std::sort(storage->files.begin(), storage->files.end(), [](const file_view& a, const file_view& b) {
      return std::tie(a.path, a.test_name) < std::tie(b.path, b.test_name);
    });
    storage->text = std::move(from.text_).release();
    return coverage(std::move(storage));
  }

  /// As absorb() and take(), but in parallel and with no copy of any text.
  result<coverage> take_with(merger& other, std::size_t threads) {
    merger from = other.restart();
    text_.adopt(std::move(from.text_));
    std::vector<detail::merged_file*> twins(files_.size());
    for (detail::merged_file& file : from.files_) {
      file_view about = file.about();
      about.checksums = file.checksums();
      COVKIT_TRY(revisions_.check(about));
      if (const auto at = find_or_note(about)) {
        twins[*at] = &file;
      } else {
        files_.push_back(std::move(file));
      }
    }
    return take(threads, twins);
  }

  warning_handler on_warning_;
  std::vector<detail::merged_file> files_;
  detail::hash_index index_;
  detail::text_pool text_;
  detail::revision_register revisions_;
};

namespace detail {

struct merger_access {
  /// Joins the partial results of threads in a tree, and empties them. Their handlers must take calls from any thread.
  static result<coverage> take_all(std::span<merger* const> parts, std::size_t threads) {
    std::size_t gap = 1;
    for (; 2 * gap < parts.size(); gap *= 2) {
      std::vector<result<void>> outcomes((parts.size() + gap - 1) / (2 * gap));
      parallel_for(outcomes.size(), threads, [&](std::size_t pair, std::size_t) {
        outcomes[pair] = parts[2 * gap * pair]->absorb(*parts[2 * gap * pair + gap]);
      });
      for (const result<void>& outcome : outcomes) COVKIT_TRY(outcome);
    }
    return parts.size() == 1 ? parts[0]->take(threads) : parts[0]->take_with(*parts[gap], threads);
  }
};

}  // namespace detail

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
  sums.reserve(threads);
  for (std::size_t i = 0; i < threads; ++i) sums.emplace_back(warnings.handler());
  std::vector<result<void>> outcomes(parts.size());
  detail::parallel_for(parts.size(), threads, [&](std::size_t part, std::size_t worker) {
    outcomes[part] = feed(parts[part].read(), sums[worker]);
  });
  for (const result<void>& outcome : outcomes) COVKIT_TRY(outcome);
  std::vector<merger*> all(threads);
  for (std::size_t i = 0; i < threads; ++i) all[i] = &sums[i];
  result<coverage> merged = detail::merger_access::take_all(all, threads);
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
