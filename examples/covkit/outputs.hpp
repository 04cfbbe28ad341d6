// -o and --format: which writer fills which file.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <covkit/algorithm/compare.hpp>
#include <covkit/report/options.hpp>

#include "arguments.hpp"

namespace cli {

struct output_request {
  std::vector<std::string> paths;
  std::string format;
  /// Absolute. Reports name the files below it by their relative paths.
  std::string root;
  covkit::table_rows rows = covkit::table_rows::files;
  std::optional<covkit::table_order> order;
  bool missed_lines = false;
  bool source = false;
  std::string title;
};

/// What a command writes when neither --format nor an extension says.
enum class default_output : bool { tracefile, table };

/// What a command found.
struct findings {
  /// For the data formats. Of a change, only its lines.
  covkit::coverage data;
  /// For the reports, if they are of more than `data`.
  std::optional<covkit::comparison> compared = {};
  /// For HTML, if `compared` lacks the unchanged lines.
  std::optional<covkit::comparison> in_context = {};
};

/// -o, --format and --root.
std::vector<option> output_options(output_request& into);
/// How reports look.
std::vector<option> layout_options(output_request& into);

/// Finds mistakes before the inputs are read.
covkit::result<void> check_outputs(const output_request& request);
bool wants_html(const output_request& request);
/// No file is replaced before all of them are written.
covkit::result<void> write_outputs(const output_request& request, findings found, default_output usual,
                                   std::size_t threads);

}  // namespace cli
