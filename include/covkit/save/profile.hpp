// Saves an LLVM profile to a file, which appears whole or not at all.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <covkit/core/linkage.hpp>
#include <covkit/format/llvm/write_options.hpp>
#include <covkit/model/profile.hpp>

namespace covkit {

enum class profile_format : std::uint8_t { indexed, text, raw };

/// The format that the extension .profdata, .proftext or .profraw stands for.
COVKIT_API std::optional<profile_format> profile_format_of(std::string_view path) noexcept;

/// Without a `format` the extension decides, and any other name gets the indexed one. "-" is standard output.
COVKIT_API result<void> save_profile(const profile& data, const std::string& path,
                                     std::optional<profile_format> format = {},
                                     const llvm::write_options& options = {});

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/save/detail/profile_body.hpp>
#endif
