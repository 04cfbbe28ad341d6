// The function names of one translation unit, with their hashes. Programs that share the unit expand them only once.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <covkit/codec/md5.hpp>
#include <covkit/core/detail/hash_index.hpp>
#include <covkit/format/llvm/detail/profile_names.hpp>

namespace covkit::detail::covmap {

struct unit_names {
  /// The names point into it. It outlives the rest.
  std::shared_ptr<const std::string> text;
  std::vector<std::string_view> names = {};
  std::vector<std::uint64_t> hashes = {};
};

inline result<std::shared_ptr<const unit_names>> read_unit_names(const llvm_profile::name_chunk& chunk,
                                                                 llvm_profile::text_budget& budget,
                                                                 const read_options& options) {
  COVKIT_ASSIGN(std::string text, llvm_profile::expand(chunk, budget, options));
  unit_names unit{std::make_shared<const std::string>(std::move(text))};
  for (std::string_view rest = *unit.text; !rest.empty();) {
    const std::string_view name = take_until(rest, llvm_profile::name_separator);
    if (!name.empty()) unit.names.push_back(name);
  }
  unit.hashes = md5_prefixes(unit.names);
  return std::make_shared<const unit_names>(std::move(unit));
}

/// Safe to call from several threads.
class unit_name_cache {
 public:
  result<std::shared_ptr<const unit_names>> read(const llvm_profile::name_chunk& chunk,
                                                 llvm_profile::text_budget& budget, const read_options& options) {
    const std::uint64_t key = hash_bytes(chunk.bytes);
    std::unique_lock lock(mutex_);
    if (const auto at = known_.find(key); at != known_.end()) {
      const entry& known = at->second;
      if (known.packed == chunk.bytes && known.unit->text->size() == chunk.plain_size) return known.unit;
    }
    lock.unlock();
    COVKIT_ASSIGN(std::shared_ptr<const unit_names> unit, read_unit_names(chunk, budget, options));
    lock.lock();
    if (chunk.compressed) known_.try_emplace(key, entry{std::string(chunk.bytes), unit});
    return unit;
  }

 private:
  struct entry {
    std::string packed;
    std::shared_ptr<const unit_names> unit;
  };

  std::mutex mutex_;
  std::unordered_map<std::uint64_t, entry> known_;
};

}  // namespace covkit::detail::covmap
