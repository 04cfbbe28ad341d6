// Folds repeated warnings into one per kind, with a count and the first example.
//
// "First" goes by the caller's rank and not by time, so the outcome is the same for any number
// of threads. Safe to call from several threads.
#pragma once

#include <cstdint>
#include <mutex>
#include <vector>

#include <covkit/core/detail/sorted_order.hpp>
#include <covkit/core/diagnostics.hpp>

namespace covkit::detail {

class warning_log {
 public:
  void add(const warning& note, std::uint64_t rank) {
    const std::lock_guard lock(mutex_);
    for (entry& known : entries_) {
      if (known.first.kind != note.kind) continue;
      const std::uint64_t count = known.first.count + note.count;
      if (rank < known.rank) known = {note, rank};
      known.first.count = count;
      return;
    }
    entries_.push_back({note, rank});
  }

  /// A handler that adds to this log, which must outlive it.
  warning_handler handler(std::uint64_t rank = 0) {
    return [this, rank](const warning& note) { add(note, rank); };
  }

  /// Hands over the warnings and forgets them.
  void flush(const warning_handler& to) {
    const std::lock_guard lock(mutex_);
    sort_by(entries_, [](const entry& a, const entry& b) {
      return a.rank != b.rank ? a.rank < b.rank : a.first.kind < b.first.kind;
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
