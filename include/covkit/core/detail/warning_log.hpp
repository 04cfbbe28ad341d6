// Folds repeated warnings into one per kind, with a count and the first example.
//
// "First" goes by the caller's rank and not by time, so the outcome is the same for any number
// of threads. Safe to call from several threads.
#pragma once

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <tuple>
#include <vector>

#include <covkit/core/diagnostics.hpp>

namespace covkit::detail {

class warning_log {
 public:
  void add(const warning& note, std::uint64_t rank) {
    const std::lock_guard lock(mutex_);
    const auto same = std::find_if(entries_.begin(), entries_.end(),
                                   [&](const entry& known) { return known.first.kind == note.kind; });
    if (same == entries_.end()) {
      entries_.push_back({note, rank});
      return;
    }
    const std::uint64_t count = same->first.count + note.count;
    if (rank < same->rank) *same = {note, rank};
    same->first.count = count;
  }

  /// A handler that adds to this log, which must outlive it.
  warning_handler handler(std::uint64_t rank = 0) {
    return [this, rank](const warning& note) { add(note, rank); };
  }

  /// Hands over the warnings and forgets them.
  void flush(const warning_handler& to) {
    const std::lock_guard lock(mutex_);
    std::sort(entries_.begin(), entries_.end(), [](const entry& a, const entry& b) {
      return std::tie(a.rank, a.first.kind) < std::tie(b.rank, b.first.kind);
    });
    for (const entry& each : entries_) {
      if (to) to(each.first);
    }
    entries_.clear();
  }

 private:
  struct entry {
    warning first;
    std::uint64_t rank;
  };

  std::mutex mutex_;
  std::vector<entry> entries_;
};

}  // namespace covkit::detail
