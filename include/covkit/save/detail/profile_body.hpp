// The definitions for save/profile.hpp.
#pragma once

#include <covkit/format/llvm/indexed_writer.hpp>
#include <covkit/format/llvm/raw_writer.hpp>
#include <covkit/format/llvm/text_writer.hpp>
#include <covkit/io/output_file.hpp>
#include <covkit/save/profile.hpp>

namespace covkit {

COVKIT_API std::optional<profile_format> profile_format_of(std::string_view path) noexcept {
  if (path.ends_with(".profdata")) return profile_format::indexed;
  if (path.ends_with(".proftext")) return profile_format::text;
  if (path.ends_with(".profraw")) return profile_format::raw;
  return std::nullopt;
}

COVKIT_API result<void> save_profile(const profile& data, const std::string& path, std::optional<profile_format> format,
                                     const llvm::write_options& options) {
  const profile_format chosen = format.value_or(profile_format_of(path).value_or(profile_format::indexed));
  return write_file(path, terminal_safe(path, [&](output_ref out) {
                      if (chosen == profile_format::text) return llvm::write_text(data, out);
                      return chosen == profile_format::raw ? llvm::write_raw(data, out, options)
                                                           : llvm::write_indexed(data, out, options);
                    }));
}

}  // namespace covkit
