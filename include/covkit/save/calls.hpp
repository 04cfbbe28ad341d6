// Saves a call graph, or what was worked out from one, to files that change together or not at all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/linkage.hpp>
#include <covkit/core/result.hpp>

namespace covkit {

class call_coverage;
class call_graph;
class call_reach;

/// A graph has the last of these, and a result the others.
enum class call_format : std::uint8_t { text, tsv, json, dot, callgrind };

/// The format of this name, spelled as above.
COVKIT_API result<call_format> call_format_named(std::string_view name);

/// The format that the extension .tsv, .json, .dot, .gv or .callgrind stands for.
COVKIT_API std::optional<call_format> call_format_of(std::string_view path) noexcept;

struct call_save_options {
  /// By default each path's extension decides, and any other name gets a text table.
  std::optional<call_format> format = {};
  /// The most rows, 0 for all. By default 50 in a table, 30 in a picture, and otherwise all.
  std::optional<std::size_t> limit = {};
};

/// "-" is standard output. TSV has no place for caveats(), so show those some other way.
COVKIT_API result<void> save_calls(const call_coverage& shares, const std::vector<std::string>& paths,
                                   const call_save_options& options = {});
COVKIT_API result<void> save_calls(const call_reach& reach, const std::vector<std::string>& paths,
                                   const call_save_options& options = {});

/// As a Callgrind profile, whatever the paths are called.
COVKIT_API result<void> save_calls(const call_graph& graph, const std::vector<std::string>& paths);

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/save/detail/calls_body.hpp>
#endif
