// Reads and merges Callgrind profiles in parallel, plain or gzipped as Xdebug writes them.
#pragma once

#include <cstddef>
#include <stop_token>
#include <string>
#include <vector>

#include <covkit/core/diagnostics.hpp>
#include <covkit/core/executor.hpp>
#include <covkit/core/linkage.hpp>
#include <covkit/core/stream.hpp>
#include <covkit/io/input_file.hpp>
#include <covkit/model/call_graph.hpp>

namespace covkit {

struct call_load_options {
  /// As for a call_merger: enough for the analyses, and much faster.
  bool drop_positions = false;
  read_mode mode = read_mode::map;
  covkit::limits limits = {};
  /// Gets one warning per kind, with a count, before load_call_graph() returns.
  warning_handler on_warning = {};
  /// Called by one thread at a time.
  progress_handler on_progress = {};
  /// These four are as in load_options.
  bool keep_going = false;
  std::size_t threads = 0;
  covkit::executor executor = {};
  std::stop_token stop = {};
};

/// An input is a file, "-" for standard input, or "@FILE" for a list. Fails if none holds a cost.
COVKIT_API result<call_graph> load_call_graph(const std::vector<std::string>& inputs,
                                              const call_load_options& options = {});

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/load/detail/call_graph_body.hpp>
#endif
