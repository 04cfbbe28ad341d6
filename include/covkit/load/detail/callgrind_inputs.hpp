// Callgrind profiles in load(). They come last, since each is fitted to what the other inputs gave.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/calls/baseline.hpp>
#include <covkit/calls/executed_code.hpp>
#include <covkit/load/call_graph.hpp>
#include <covkit/load/detail/context.hpp>

namespace covkit::detail {

inline bool is_callgrind(std::string_view text) { return callgrind::is_profile(text); }

/// What ran in the wanted files, under their final paths.
inline result<coverage> read_executed(load_task& task, const input_entry& from) {
  const read_options reading = task.reading(from.name());
  call_merger sum({.on_warning = reading.on_warning});
  COVKIT_TRY(add_call_profile(sum, from, task.options().mode, reading));
  executed_code files(sum.take());
  merger placed(reading.on_warning);
  for (bool first = true;; first = false) {
    COVKIT_ASSIGN(const file_view* const next, files.next());
    if (next == nullptr) {
      if (first)
        warn(reading.on_warning, warning_kind::no_sources,
             "the profile names no source file; was the program built with -g?", {reading.name});
      return placed.take();
    }
    if (const std::optional<std::string> path = task.place(next->path)) {
      file_view file = *next;
      file.path = *path;
      COVKIT_TRY(placed.put(file));
    }
  }
}

inline result<void> load_callgrind(load_context& context, const std::vector<input_entry>& files,
                                   const coverage& baseline) {
  return context.run("reading", files.size(), [&](std::size_t i, load_task& task) -> result<void> {
    COVKIT_ASSIGN(const coverage executed, read_executed(task, files[i]));
    COVKIT_ASSIGN(const coverage fitted, fit_to_baseline(executed, baseline, task.reading({}).on_warning));
    // No markers: a baseline has had them applied, and the sources of other files are seldom at hand.
    for (const file_view& file : fitted.files()) COVKIT_TRY(task.put_placed(file, origin::report));
    return {};
  });
}

}  // namespace covkit::detail
