// What one call of lcov asks for, from its arguments and its configuration file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <covkit/algorithm/summary.hpp>
#include <covkit/core/limits.hpp>

#include "../arguments.hpp"
#include "listing.hpp"

namespace cli::lcov {

enum class operation : std::uint8_t {
  none,
  help,
  version,
  zero_counters,
  capture,
  add,
  extract,
  remove,
  list,
  summary,
  intersect,
  subtract,
  subtract_covered,
};

struct capture_request {
  std::vector<std::string> folders;
  std::string base_folder;
  std::string test_name;
  bool initial = false;
  bool all = false;
  bool external = true;
  bool recursive = true;
  bool follow_links = false;
  bool markers = true;
  bool exception_branches = true;
  bool checksums = false;
  /// Skip damaged notes and data, but no tracefile.
  bool keep_going = false;
  /// "PATTERN" or "PATTERN => REPLACEMENT"
  std::string path_adjustment;
  /// Regular expressions in place of the one-line markers. Empty for the usual ones.
  std::string line_marker;
  std::string branch_marker;
  std::string exception_branch_marker;
};

struct request {
  operation what = operation::none;
  /// The values of the operation's own option.
  std::vector<std::string> files;
  /// The arguments that belong to no option: patterns, or further tracefiles.
  std::vector<std::string> operands;
  std::string output = "-";
  std::vector<std::string> comments;
  capture_request capture;
  list_layout list;

  std::vector<std::string> include;
  std::vector<std::string> exclude;
  std::vector<std::string> substitutions;
  bool functions = true;
  bool branches = false;
  bool conditions = false;
  bool checksums = false;
  bool forget_test_names = false;
  bool demangle = false;

  std::optional<covkit::threshold> least_line_rate;
  std::optional<covkit::threshold> least_branch_rate;
  bool quiet = false;
  bool keep_going = false;
  std::size_t threads = 0;
  covkit::limits limits;
};

/// The command line overrides --rc, which overrides the configuration file. --help is answered here.
covkit::result<request> read_request(arguments given);

/// Applies the file `path`, or the usual one if that is empty, and then the KEY=VALUE `overrides`.
covkit::result<void> configure(request& into, const std::string& path, const std::vector<std::string>& overrides);

// Shared by options and configuration keys.
setter set_threshold(std::optional<covkit::threshold>& least);
setter set_ignored_errors(request& call);
covkit::result<void> refuse(const std::string& value);
/// The spellings in an option's `names`, without their dashes.
std::vector<std::string_view> spellings(const option& known);

}  // namespace cli::lcov
