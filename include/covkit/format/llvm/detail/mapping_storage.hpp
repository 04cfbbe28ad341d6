// The coverage mapping of a binary once it is read: its functions, still encoded, and their files.
#pragma once

#include <bit>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/detail/string_arena.hpp>

namespace covkit::detail::covmap {

struct mapped_function {
  std::string_view name = {};
  std::uint64_t name_hash = 0;
  std::uint64_t hash = 0;
  /// For mapping_decoder. It has been decoded once, so it is valid.
  std::string_view encoded = {};
  /// An index into mapping_storage::tables.
  std::uint32_t table = 0;
  /// It has no counter, because its translation unit saw the function but never used it.
  bool placeholder = false;
};

/// What -profile-correlate=binary leaves in the executable instead of writing it to each raw profile.
struct correlation_data {
  std::string_view records = {};
  std::string_view names = {};
  std::string_view build_id = {};
  std::uint64_t counters_address = 0;
  std::uint64_t counters_size = 0;
  std::uint64_t bitmap_address = 0;
};

/// All views point into `text` and `name_chunks`.
struct mapping_storage {
  /// What to call the binary in messages.
  std::string name;
  std::vector<mapped_function> functions;
  /// Each only once.
  std::vector<std::string_view> paths;
  /// For each translation unit, indexes into `paths`.
  std::vector<std::vector<std::uint32_t>> tables;
  std::vector<correlation_data> correlations;
  string_arena text;
  std::deque<std::string> name_chunks;
};

}  // namespace covkit::detail::covmap
