// The definitions for input_file.hpp and input_stream.hpp.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <limits>

#include <covkit/io/detail/input_stream.hpp>
#include <covkit/io/detail/system.hpp>
#include <covkit/io/input_file.hpp>

namespace covkit {

COVKIT_API result<input_file> input_file::open(const std::string& path, read_mode mode) {
  COVKIT_ASSIGN(detail::input_stream stream, detail::input_stream::open(path));
  return stream.whole(mode);
}

COVKIT_API void input_file::release(std::string_view part) const noexcept {
  if (mapped_ && !part.empty()) detail::release_pages(part);
}

namespace detail {

COVKIT_API result<input_stream> input_stream::open(const std::string& path) {
  input_stream stream;
  stream.file_ = std::make_shared<file_handle>();
  stream.path_ = path;
  if (const auto cause = path == "-" ? stream.file_->open_standard_input() : stream.file_->open_to_read(path)) {
    return io_error(path, "open", cause);
  }
  return stream;
}

COVKIT_API std::optional<std::uint64_t> input_stream::regular_size() const { return file_->regular_size(); }

COVKIT_API result<std::size_t> input_stream::read(std::span<char> block) {
  std::size_t used = 0;
  while (used < block.size() && !ended_) {
    std::size_t got = 0;
    if (const auto cause = file_->read(block.data() + used, block.size() - used, got))
      return io_error(path_, "read", cause);
    used += got;
    ended_ = got == 0;
  }
  return used;
}

COVKIT_API result<input_file> input_stream::whole(read_mode mode, std::string_view taken) {
  // Below this, setting up and tearing down a mapping costs more than the copy, and holds up the other threads.
  constexpr std::size_t smallest_mapping = std::size_t{1} << 20;
  // Standard input may be partly consumed already, so its first byte is not ours to go back to.
  const bool named = path_ != "-";
  if (mode == read_mode::locked && named && regular_size()) {
    file_->lock_to_read();
    // What was read before the lock may be of an older state of the file.
    if (!file_->seek(0)) {
      taken = {};
      ended_ = false;
    }
  }
  const std::uint64_t reported = regular_size().value_or(0);
  if (reported >= std::numeric_limits<std::size_t>::max() / 2) {
    return io_error(path_, "read", std::make_error_code(std::errc::file_too_large));
  }
  const auto size = static_cast<std::size_t>(reported);
  const char* const start = mode == read_mode::map && size >= smallest_mapping && named ? file_->map(size) : nullptr;
  if (start == nullptr) return copy_rest(taken, size);
  return input_file({start, [size](const char* mapping) { unmap({mapping, size}); }}, {start, size}, true);
}

// realloc() moves the pages of a large block and touches no new ones. A growing string would hold the content twice.
COVKIT_API result<input_file> input_stream::copy_rest(std::string_view taken, std::size_t expected) {
  constexpr std::size_t least_growth = 4096;
  auto release = [](char* block) { std::free(block); };
  std::unique_ptr<char, decltype(release)> content(nullptr, release);
  const auto resize = [&](std::size_t size) {
    char* const old = content.release();
    char* const moved = static_cast<char*>(std::realloc(old, size));
    content.reset(moved != nullptr ? moved : old);
    return moved != nullptr;
  };
  std::size_t used = taken.size();
  std::size_t room = std::max(expected, used) + 1;  // One more, so that the read that finds the end has room.
  for (bool first = true;; first = false) {
    if (!resize(room)) return io_error(path_, "read", std::make_error_code(std::errc::not_enough_memory));
    if (first) std::copy(taken.begin(), taken.end(), content.get());
    COVKIT_ASSIGN(const std::size_t got, read({content.get() + used, room - used}));
    used += got;
    if (used < room) break;
    room += std::max(room / 4, least_growth);
  }
  if (used + 1 < room) resize(used + 1);
  content.get()[used] = '\0';
  const std::string_view bytes(content.get(), used);
  return input_file(std::move(content), bytes, false);
}

}  // namespace detail
}  // namespace covkit
