// A small file can name one long folder or hold one dense stream over and over, so the inflation
// limits apply to the sum of all text that a profile or a binary expands to.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <string>

#include <covkit/core/diagnostics.hpp>

namespace covkit::detail::llvm_profile {

class text_budget {
 public:
  text_budget(std::uint64_t file_size, const read_options& options)
      : file_size_(std::max<std::uint64_t>(file_size, 1)), most_(options.limits), file_(options.name) {}

  /// Safe to call from several threads.
  result<void> spend(std::uint64_t bytes) {
    constexpr std::uint64_t ratio_free_bytes = std::uint64_t{64} << 20;
    const std::uint64_t spent = bytes > most_.inflated_bytes ? bytes : spent_ += bytes;
    const bool too_large = spent > most_.inflated_bytes;
    if (!too_large && (spent <= ratio_free_bytes || spent / file_size_ <= most_.inflation_ratio)) return {};
    return past_limit("the size of the file's names", too_large ? "inflated_bytes" : "inflation_ratio",
                      too_large ? most_.inflated_bytes : most_.inflation_ratio, {file_});
  }

 private:
  std::uint64_t file_size_;
  limits most_;
  std::string file_;
  std::atomic<std::uint64_t> spent_{0};
};

}  // namespace covkit::detail::llvm_profile
