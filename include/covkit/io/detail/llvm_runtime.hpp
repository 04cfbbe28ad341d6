// Moves the live counters of clang's profile runtime into a recording.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include <covkit/io/detail/recording_file.hpp>

namespace covkit::detail::recording {

#define COVKIT_QUOTED(text) #text
#define COVKIT_PREFIXED(prefix, name) COVKIT_QUOTED(prefix) name
/// Programs declare these functions with various types, so they get names of their own here.
#define COVKIT_C_SYMBOL(name) __asm__(COVKIT_PREFIXED(__USER_LABEL_PREFIX__, name))

#ifdef __GNUC__
char* llvm_counters_start() COVKIT_C_SYMBOL("__llvm_profile_begin_counters");
char* llvm_counters_end() COVKIT_C_SYMBOL("__llvm_profile_end_counters");
char* llvm_bitmap_start() COVKIT_C_SYMBOL("__llvm_profile_begin_bitmap");
char* llvm_bitmap_end() COVKIT_C_SYMBOL("__llvm_profile_end_bitmap");
std::uint64_t llvm_version() COVKIT_C_SYMBOL("__llvm_profile_get_version");
std::uint64_t llvm_profile_size() COVKIT_C_SYMBOL("__llvm_profile_get_size_for_buffer");
int llvm_write_profile(char* to) COVKIT_C_SYMBOL("__llvm_profile_write_buffer");
void llvm_reset() COVKIT_C_SYMBOL("__llvm_profile_reset_counters");

class llvm_runtime {
 public:
  /// Records what was counted since the last call, and sets the counters back.
  COVKIT_UNCOUNTED void drain(file& into) noexcept {
    if (!has_shape_) return write_profile(into);
    constexpr std::uint64_t single_byte_counters = std::uint64_t{1} << 60;
    const int at_rest = (llvm_version() & single_byte_counters) != 0 ? 0xff : 0;
    take(into, entry_kind::llvm_counters, llvm_counters_start(), llvm_counters_end(), at_rest);
#if defined(__clang_major__) && __clang_major__ >= 18  // Older runtimes have no bitmap.
    take(into, entry_kind::llvm_bitmap, llvm_bitmap_start(), llvm_bitmap_end(), 0);
#endif
  }

 private:
  COVKIT_UNCOUNTED void write_profile(file& into) noexcept {
    const auto size = static_cast<std::size_t>(llvm_profile_size());
    char* const bytes = buffer_.reserve(size);
    if (bytes == nullptr || llvm_write_profile(bytes) != 0) return into.fail();
    llvm_reset();
    into.add(entry_kind::llvm_profile, nullptr, 0, bytes, size);
    has_shape_ = true;
  }

  /// A test touches few counters, and programs under test are seldom optimised. So memcmp() passes over the rest.
  COVKIT_UNCOUNTED void take(file& into, entry_kind kind, char* start, const char* end, int at_rest) noexcept {
    constexpr std::size_t block_size = 512;
    const auto size = static_cast<std::size_t>(end - start);
    char* const first = buffer_.reserve((size / word_size + 1) * (index_size + word_size));
    if (first == nullptr) return into.fail();
    std::uint64_t resting[block_size / word_size];
    std::memset(resting, at_rest, sizeof resting);
    char* out = first;
    for (std::size_t block = 0; block < size; block += block_size) {
      const std::size_t filled = size - block < block_size ? size - block : block_size;
      if (std::memcmp(start + block, resting, filled) == 0) continue;
      std::uint64_t words[block_size / word_size];
      words[(filled - 1) / word_size] = resting[0];
      std::memcpy(words, start + block, filled);
      std::memset(start + block, at_rest, filled);
      for (std::size_t i = 0; i * word_size < filled; ++i) {
        if (words[i] == resting[0]) continue;
        put_number(out, block / word_size + i, index_size);
        std::memcpy(out + index_size, &words[i], word_size);
        out += index_size + word_size;
      }
    }
    if (out != first) into.add(kind, nullptr, 0, first, static_cast<std::size_t>(out - first));
  }

  byte_buffer buffer_;
  bool has_shape_ = false;
};
#endif

}  // namespace covkit::detail::recording
