// The running sum of load(), which all threads add to.
//
// Source files are spread over many mergers by their paths, each with a lock of its own. Threads then seldom wait,
// and the result is held once however many threads there are.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include <covkit/algorithm/merge.hpp>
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
    if (!own.sum) own.sum.emplace(on_warning_);
    own.weight = std::max(own.weight, file.functions.size());
    return own.sum->put(file);
  }

  static result<void> finish() noexcept { return {}; }

  /// The sum so far. It starts again from nothing.
  coverage take(const crew& workers) {
    std::vector<share*> used;
    for (share& each : shares_) {
      if (each.sum) used.push_back(&each);
    }
    // The heaviest go first, so that no thread is left with one at the end.
    std::sort(used.begin(), used.end(), [](const share* a, const share* b) { return a->weight > b->weight; });
    const auto all = std::make_shared<joined>();
    all->parts.resize(used.size());
    parallel_for(used.size(), workers, [&](std::size_t i, std::size_t) {
      all->parts[i] = used[i]->sum->take();
      used[i]->sum.reset();
    });
    std::vector<file_view>& files = all->storage.files;
    for (const coverage& part : all->parts) files.insert(files.end(), part.files().begin(), part.files().end());
    std::sort(files.begin(), files.end(), [](const file_view& a, const file_view& b) {
      return std::tie(a.path, a.test_name) < std::tie(b.path, b.test_name);
    });
    return coverage({all, &all->storage});
  }

 private:
  static constexpr std::size_t share_count = 127;

  struct share {
    std::mutex mutex;
    std::optional<merger> sum;
    /// Taking a sum costs most where a file has many functions to sort.
    std::size_t weight = 0;
  };

  /// The storage's records point into the parts.
  struct joined {
    std::vector<coverage> parts;
    coverage_storage storage;
  };

  warning_handler on_warning_;
  std::vector<share> shares_ = std::vector<share>(share_count);
};

}  // namespace covkit::detail
