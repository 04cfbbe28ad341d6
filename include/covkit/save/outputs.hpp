// Writes findings to any number of files, each in the format that its name picks.
//
// No file is replaced before all of them are written, so a failure leaves the old ones as they were. Only the pages of
// an HTML report are too many to hold back: they are written after the other files, and replaced one by one.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <covkit/algorithm/findings.hpp>
#include <covkit/algorithm/gate.hpp>
#include <covkit/core/executor.hpp>
#include <covkit/core/output.hpp>
#include <covkit/report/options.hpp>

namespace covkit {

struct save_options;

/// What a format's writer is given. It is valid during that call.
struct output_source {
  /// Of a change, only its lines.
  const coverage& data;
  /// Gives the comparison for this format. It is made when it is first asked for.
  std::function<const comparison&()> compared;
  const save_options& options;
  /// "-" is standard output.
  const std::string& path;
  /// What was noticed while the data was loaded.
  std::span<const warning> warnings = {};
};

/// A row of the table of outputs. It has either `write` or `write_folder`.
struct output_format {
  std::string name = {};
  /// The ends of the paths that pick it, such as ".info". Of two formats with one extension, the first is picked.
  std::vector<std::string> extensions = {};
  std::function<result<void>(const output_source&, output_ref)> write = {};
  /// For a format of many files. Its folder is the path, or the path's parent if the path has one of the extensions.
  std::function<result<void>(const output_source&, const std::string& folder)> write_folder = {};
  /// It shows whole files, so it gets findings::in_context where there is one.
  bool shows_context = false;
  /// If no output does, the inputs may be loaded without their test names, which takes far less memory.
  bool shows_test_names = true;
  /// If no output does, and no gate needs them, the inputs may be loaded without their regions.
  bool shows_regions = true;
  /// It says which tests ran a point, for which a per-test index is enough.
  bool shows_test_index = false;
};

/// lcov, lcov1, lcov2, snapshot, cobertura, gcov, sonarqube, text, markdown, github, json, llvm-json,
/// coveralls, codecov, tsv, badge and html.
COVKIT_API std::vector<output_format> built_in_outputs();

struct save_options {
  /// The name of a format. Of several outputs, it leaves alone those whose extension picks another kind of file.
  std::string format = {};
  /// For a path that picks no format.
  std::string default_format = "lcov";
  std::vector<output_format> formats = built_in_outputs();
  /// Reports name the files below it by their relative paths, and sources are looked for there.
  std::string root = {};
  /// Folders besides the root whose files may be copied into a report. See report_sources.
  std::vector<std::string> source_folders = {};

  table_rows rows = table_rows::files;
  /// By default each format has its own.
  std::optional<table_order> order = {};
  bool missed_lines = false;
  /// Print the uncovered lines with their text, below a text table.
  bool show_source = false;
  /// The heading of an HTML report.
  std::string title = {};
  /// For a table on standard output. A width of 0 is no limit.
  std::size_t terminal_width = 0;
  bool terminal_color = false;
  /// The gates that were checked. Those that are not among the failures passed.
  std::vector<gate> gates = {};
  /// Comments list them, and annotations put what fails them first.
  std::vector<failed_gate> failures = {};

  /// 0 is one per processor.
  std::size_t threads = 0;
  covkit::executor executor = {};
  warning_handler on_warning = {};
  progress_handler on_progress = {};
  /// In JSON, give the tests that ran each line.
  bool show_tests = false;
};

struct planned_output {
  std::string path = {};
  output_format format = {};
};

/// What save() would write. It touches no file, so it finds mistakes before a long load.
COVKIT_API result<std::vector<planned_output>> plan_outputs(const std::vector<std::string>& paths,
                                                            const save_options& options = {});

/// "-", or no path at all, is standard output. A path that seems to ask for something other than the default format
/// that it gets, such as "report.pdf", is a warning_kind::unknown_extension.
COVKIT_API result<void> save(const findings& found, const std::vector<std::string>& paths,
                             const save_options& options = {});

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/save/detail/formats_body.hpp>
#include <covkit/save/detail/outputs_body.hpp>
#endif
