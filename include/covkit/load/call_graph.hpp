// Reads and merges Callgrind profiles, plain or gzipped as Xdebug writes them.
//
// One file is open at a time, so memory follows the result and not the number of inputs.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include <covkit/calls/merge.hpp>
#include <covkit/codec/inflate.hpp>
#include <covkit/core/detail/warning_log.hpp>
#include <covkit/core/stream.hpp>
#include <covkit/format/callgrind/reader.hpp>
#include <covkit/load/detail/inputs.hpp>

namespace covkit {

struct call_load_options {
  /// As for a call_merger: enough for the analyses, and much faster.
  bool drop_positions = false;
  read_mode mode = read_mode::map;
  covkit::limits limits = {};
  /// Gets one warning per kind, with a count, before load_call_graph() returns.
  warning_handler on_warning = {};
  progress_handler on_progress = {};
};

namespace detail {

inline result<void> add_call_profile(call_merger& sum, const input_entry& from, read_mode mode,
                                     const read_options& reading) {
  COVKIT_ASSIGN(input_file file, from.open(mode));
  if (is_gzip(file.bytes())) {
    COVKIT_ASSIGN(std::string plain, gunzip(file.bytes(), reading));
    file = input_file(std::move(plain));
  }
  COVKIT_ASSIGN(file, decode_text(file, reading.name));
  covkit::callgrind::reader records(file.bytes(), reading);
  result<void> outcome = feed(records, sum);
  if (outcome || !outcome.error().where.file.empty()) return outcome;
  return error{outcome.error().code, outcome.error().message, {reading.name}};
}

}  // namespace detail

/// An input is a file, "-" for standard input, or "@FILE" for a list. Fails if any is bad, or if none holds a cost.
inline result<call_graph> load_call_graph(const std::vector<std::string>& inputs,
                                          const call_load_options& options = {}) {
  COVKIT_ASSIGN(const detail::expanded_inputs found,
                detail::expand_inputs(inputs, [](std::string_view) { return false; }));
  if (!found.empty_folders.empty()) {
    return error{error_code::argument, "this is a folder; name the profiles in it", {found.empty_folders.front()}};
  }
  detail::warning_log warnings;
  call_merger sum({options.drop_positions, warnings.handler(found.files.size())});
  for (std::size_t i = 0; i < found.files.size(); ++i) {
    const detail::input_entry& from = found.files[i];
    COVKIT_TRY(detail::add_call_profile(sum, from, options.mode, {from.name(), warnings.handler(i), options.limits}));
    if (options.on_progress) options.on_progress({"reading", i + 1, found.files.size()});
  }
  call_graph graph = sum.take();
  warnings.flush(options.on_warning);
  if (graph.empty())
    return error{error_code::no_data, "the profile holds no costs", {inputs.size() == 1 ? inputs[0] : ""}};
  return graph;
}

}  // namespace covkit
