// What one call of lcov, geninfo or genhtml asks for, from its arguments and its configuration files.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <covkit/algorithm/summary.hpp>
#include <covkit/core/limits.hpp>

#include "filters.hpp"
#include "getopt.hpp"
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
  pages,
};

/// What --add-tracefile writes.
enum class addition : std::uint8_t { sum, useful_inputs, inputs_by_function };

struct capture_request {
  std::vector<std::string> folders;
  /// Where the notes are, if they are not beside the data.
  std::vector<std::string> notes_folders;
  std::string base_folder;
  std::string test_name;
  bool initial = false;
  bool all = false;
  bool external = true;
  bool recursive = true;
  bool follow_links = false;
  /// With `follow_links`, a source that is a link gets the name of its target.
  bool resolve_sources = false;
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
  /// The same for the other markers, by their usual words.
  std::map<std::string_view, std::string> renamed_markers;
};

struct request {
  /// Where lcov 1.16 and 2.x read one call differently, take 2.x's meaning.
  bool as_lcov2 = false;
  operation what = operation::none;
  addition adds = addition::sum;
  /// The values of the operation's own option.
  std::vector<std::string> files;
  /// The arguments that belong to no option: patterns, or further tracefiles.
  std::vector<std::string> operands;
  /// Empty if none was named.
  std::string output;
  /// Of the tracefiles in a folder.
  std::string tracefile_ending = ".info";
  std::vector<std::string> comments;
  capture_request capture;
  list_layout list;

  std::vector<std::string> include;
  std::vector<std::string> exclude;
  std::vector<std::string> substitutions;
  /// Where a relative source is looked for, after the current folder.
  std::vector<std::string> source_folders;
  filter_request filters;
  bool functions = true;
  bool branches = false;
  bool conditions = false;
  bool checksums = false;
  bool forget_test_names = false;
  bool demangle = false;
  bool sorts_inputs = false;

  std::optional<covkit::threshold> least_line_rate;
  std::optional<covkit::threshold> least_branch_rate;
  bool quiet = false;
  bool keep_going = false;
  bool ignores_unused = false;
  std::size_t threads = 0;
  covkit::limits limits;
};

/// How the messages say to get 2.x's meaning.
inline constexpr std::string_view lcov2_switch = "COVKIT_LCOV_VERSION=2";

/// One of the three programs. Its options and keys write into a request.
struct tool {
  std::string_view name;
  /// For --help; its options are those of the tables.
  syntax help;
  /// Those of 1.16 come first, so that a prefix which it takes keeps its meaning.
  std::vector<option_table> tables;
  /// The configuration keys besides those that all three have.
  option_table keys = {};
};

/// Fills `call`. The command line overrides --rc, which overrides the configuration files. --help and --version are
/// answered here, and leave their operation in `call`.
covkit::result<void> read_request(const tool& program, arguments given, request& call);

tool lcov_tool(request& into);
tool geninfo_tool(request& into);
/// The options that all three programs have in 1.16, and those that 2.x added to all.
option_table shared_options_of_1_16(request& into);
option_table shared_later_options(request& into);

/// Applies the environment, then the files or else the usual one, and then the KEY=VALUE `overrides`.
covkit::result<void> configure(request& into, const option_table& own_keys, const std::vector<std::string>& files,
                               const std::vector<std::string>& overrides);

/// An error that points to the program's help.
covkit::error bad_call(std::string_view program, const std::string& message);

// Shared by options and configuration keys.
setter set_threshold(std::optional<covkit::threshold>& least);
setter set_ignored_errors(request& call);
/// For a key, whose value is true as in Perl.
setter set_switch(bool& flag, bool when_on = true);
setter refuse_unless(std::string_view usual);
covkit::result<void> refuse(const std::string& value);
covkit::result<void> nothing_to_do(const std::string& value);

}  // namespace cli::lcov
