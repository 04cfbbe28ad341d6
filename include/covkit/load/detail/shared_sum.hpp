// The running sum of load(), which all threads add to.
//
// Source files are spread over many mergers by their paths, each with a lock of its own. Threads then seldom wait,
// and the result is held once however many threads there are.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <covkit/algorithm/detail/merged_files.hpp>
#include <covkit/core/detail/hash_index.hpp>
#include <covkit/core/detail/parallel.hpp>
#include <covkit/model/detail/coverage_storage.hpp>

namespace covkit::detail {

class shared_sum {
 public:
  /// The handler must take calls from any thread.
  explicit shared_sum(warning_handler on_warning) : on_warning_(std::move(on_warning)) {}

  result<void> put(const file_view& file) {
    share& own = shares_[hash_bytes(file.path) % share_count];
    const std::lock_guard lock(own.mutex);
    own.weight = std::max(own.weight, file.functions.size());
    return own.sum.put(file, on_warning_);
  }

  /// The sum so far. It starts again from nothing.
  coverage take(const crew& workers) {
    const std::vector<std::size_t> order = largest_first(share_count, [&](std::size_t i) { return shares_[i].weight; });
    const auto all = std::make_shared<joined>();
    const auto take_share = [&](std::size_t turn, std::size_t) {
      merged_files& sum = shares_[order[turn]].sum;
      if (!sum.empty()) all->parts[turn] = std::exchange(sum, {}).take({}, on_warning_);
    };
    std::size_t used = 0;
    for (std::size_t i = 0; i < share_count; ++i) used += shares_[i].sum.empty() ? 0U : 1U;
    parallel_for(share_count, workers.at_most(used), take_share);
    for (const coverage& part : all->parts) {
      for (const file_view& file : part.files()) all->storage.files.push_back(file);
    }
    all->storage.sort_files();
    return coverage({all, &all->storage});
  }

 private:
  static constexpr std::size_t share_count = 127;

  struct share {
    std::mutex mutex;
    merged_files sum;
    /// Taking a sum costs most where a file has many functions to sort.
    std::size_t weight = 0;
  };

  /// The storage's records point into the parts.
  struct joined {
    coverage parts[share_count];
    coverage_storage storage;
  };

  warning_handler on_warning_;
  std::unique_ptr<share[]> shares_{new share[share_count]};
};

}  // namespace covkit::detail
