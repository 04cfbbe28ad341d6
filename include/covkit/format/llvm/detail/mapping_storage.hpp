// The coverage mapping of a binary once it is read: its functions, still encoded, and their files.
#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/detail/string_arena.hpp>

namespace covkit::detail::covmap {

struct mapped_function {
  std::string_view name = {};
  std::uint64_t name_hash = 0;
  std::uint64_t hash = 0;
  /// For mapping_decoder. Its list of files is valid, and so is the rest unless parse_setup::defers_checks.
  std::string_view encoded = {};
  /// Of `encoded`, for errors.
  std::uint64_t file_offset = 0;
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

/// What a linked binary has in common with every raw profile that it writes.
struct binary_marks {
  /// Empty if it has none.
  std::string_view build_id = {};
  /// Of the name table, without padding. The size is 0 if there is none.
  std::size_t names_size = 0;
  std::uint64_t names_digest = 0;
  /// In bytes. Unknown on Windows, where the runtime adds marks to the section.
  std::optional<std::size_t> counters_size = {};
};

/// Linkers and the Windows runtime put zeros around a name table.
constexpr std::string_view without_padding(std::string_view names) noexcept {
  names = names.substr(0, names.find_last_not_of('\0') + 1);
  return names.empty() ? names : names.substr(names.find_first_not_of('\0'));
}

/// All views point into `text`, `name_chunks` and what `binary` holds.
struct mapping_storage {
  /// What to call the binary in messages.
  std::string name;
  /// The binary's place among the inputs of a resolver.
  std::size_t input = 0;
  /// The architecture, if this is one of several slices of a universal file.
  std::string slice;
  binary_marks marks;
  std::vector<mapped_function> functions;
  /// The name hashes of functions that have counters but no mapping.
  std::vector<std::uint64_t> unmapped_names;
  /// Each only once.
  std::vector<std::string_view> paths;
  /// For each path, whether a function has it.
  std::vector<char> used;
  /// The folders that relative names were joined to.
  std::vector<std::string_view> compile_folders;
  /// For each translation unit, indexes into `paths`.
  std::vector<std::vector<std::uint32_t>> tables;
  std::vector<correlation_data> correlations;
  string_arena text;
  std::vector<std::shared_ptr<const void>> name_chunks;
  std::shared_ptr<const void> binary;
};

}  // namespace covkit::detail::covmap
