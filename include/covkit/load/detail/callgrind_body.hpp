// Callgrind profiles in load(). They come last, since each is fitted to what the other inputs gave.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/calls/baseline.hpp>
#include <covkit/calls/executed_code.hpp>
#include <covkit/load/call_graph.hpp>
#include <covkit/load/callgrind.hpp>
#include <covkit/load/detail/call_inputs.hpp>
#include <covkit/load/detail/format_steps.hpp>

namespace covkit::detail {

/// What ran in the wanted files, under their final paths.
inline result<coverage> read_executed(load_task& task, const input_entry& from) {
  const read_options reading = task.reading(from.name());
  COVKIT_ASSIGN(const call_graph graph, calls::read_call_profile(from, task.options().mode, false, reading));
  task.enter(from).survey = [graph](load_task& lister) {
    static_cast<void>(lister.read(executed_code(graph), origin::report));
  };
  executed_code files(graph);
  merger placed(reading.on_warning);
  for (bool first = true;; first = false) {
    COVKIT_ASSIGN(const file_view* const next, files.next());
    if (next == nullptr) {
      if (first)
        warn(reading.on_warning, warning_kind::no_sources,
             "the profile names no source file; was the program built with -g?", {reading.name});
      return placed.take();
    }
    if (const source_file* const source = task.place(next->path)) {
      file_view file = *next;
      file.path = source->path;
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

COVKIT_API covkit::input_format covkit::formats::callgrind() {
  static constexpr detail::format_steps steps{.read_against = detail::load_callgrind};
  return {"callgrind", [](std::string_view bytes) { return detail::callgrind::is_profile(bytes); }, {}, {}, &steps};
}
