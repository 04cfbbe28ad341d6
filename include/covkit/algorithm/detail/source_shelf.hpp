// Holds source texts between the steps that need them, so that each is read once.
//
// Safe to call from several threads, if the provider is.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <covkit/core/source_provider.hpp>

namespace covkit::detail {

/// Makes the value of each key once. Threads that ask for other keys do not wait. References stay valid.
template <class Value>
class once_per_key {
 public:
  template <class Make>
  Value& get(std::string_view key, Make&& make) {
    std::unique_lock all(mutex_);
    entry& found = entries_[std::string(key)];
    all.unlock();
    const std::lock_guard one(found.mutex);
    if (!found.value) found.value.emplace(make());
    return *found.value;
  }

 private:
  struct entry {
    std::mutex mutex;
    std::optional<Value> value;
  };

  std::mutex mutex_;
  std::map<std::string, entry> entries_;
};

class source_shelf {
 public:
  explicit source_shelf(source_provider source) : source_(std::move(source)) {}

  /// Nothing if the file cannot be read.
  const std::optional<std::string>& text(std::string_view path) {
    return texts_.get(path, [&] { return source_ ? source_(path) : std::nullopt; });
  }

  /// Frees a text that no one will ask for again.
  void release(std::string_view path) {
    texts_.get(path, [] { return std::optional<std::string>(); }).reset();
  }

 private:
  source_provider source_;
  once_per_key<std::optional<std::string>> texts_;
};

}  // namespace covkit::detail
