// Reads the list of source files that each translation unit has in the coverage mapping.
#pragma once

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/codec/inflate.hpp>
#include <covkit/core/detail/hash_index.hpp>
#include <covkit/core/detail/path.hpp>
#include <covkit/format/llvm/detail/mapping_storage.hpp>
#include <covkit/format/llvm/detail/text_budget.hpp>

namespace covkit::detail::covmap {

/// Versions as they are stored. LLVM's documents count one higher.
inline constexpr std::uint32_t oldest_version = 1;
inline constexpr std::uint32_t first_with_separate_records = 3;
inline constexpr std::uint32_t first_with_compile_folder = 5;
inline constexpr std::uint32_t newest_version = 6;

class file_table_reader {
 public:
  /// Unless `base_folder` is empty, relative names start there and not from the compile folder.
  file_table_reader(mapping_storage& into, llvm_profile::text_budget& budget, const read_options& options,
                    std::string_view base_folder) noexcept
      : into_(into), budget_(budget), options_(options), base_folder_(base_folder) {}

  /// Appends one table to mapping_storage::tables.
  result<void> read(cursor from, std::uint32_t version) {
    const std::uint64_t start = from.file_offset();
    const std::uint64_t count = from.uleb();
    std::string plain;
    if (version >= first_with_separate_records) {
      const std::uint64_t plain_size = from.uleb();
      const std::string_view packed = from.bytes(from.uleb());
      if (!packed.empty()) {
        COVKIT_ASSIGN(plain, expand(packed, plain_size, start));
        from = cursor(plain, from.order(), start);
      }
    }
    std::vector<std::uint32_t>& table = into_.tables.emplace_back();
    std::string_view folder = base_folder_;
    for (std::uint64_t i = 0; i < count && from.ok(); ++i) {
      const std::string_view name = from.bytes(from.uleb());
      COVKIT_TRY(budget_.spend(folder.size() + name.size() + 16));
      table.push_back(intern(join_path(folder, name)));
      if (i == 0 && version >= first_with_compile_folder && base_folder_.empty()) folder = name;
    }
    if (const std::string known = fold_path(folder); !known.empty() && folders_.insert(known).second) {
      into_.compile_folders.push_back(into_.text.keep(known));
    }
    return from.check("a file table of the coverage mapping", options_.name);
  }

 private:
  result<std::string> expand(std::string_view packed, std::uint64_t plain_size, std::uint64_t offset) {
    result<std::string> plain = inflate_zlib(packed, plain_size, options_);
    if (!plain) {
      return error{plain.error().code, "file table: " + plain.error().message, {options_.name, 0, offset}};
    }
    COVKIT_TRY(budget_.spend(plain_size));
    return plain;
  }

  std::uint32_t intern(std::string_view path) {
    const std::uint64_t hash = hash_bytes(path);
    const auto known =
        paths_.find_or_insert(hash, into_.paths.size(), [&](std::size_t at) { return into_.paths[at] == path; });
    if (known) return static_cast<std::uint32_t>(*known);
    into_.used.push_back(0);
    into_.paths.push_back(into_.text.keep(path));
    return static_cast<std::uint32_t>(into_.paths.size() - 1);
  }

  mapping_storage& into_;
  llvm_profile::text_budget& budget_;
  const read_options& options_;
  std::string_view base_folder_;
  hash_index paths_;
  std::set<std::string> folders_;
};

}  // namespace covkit::detail::covmap
