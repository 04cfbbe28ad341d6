// Cobertura XML in load().
#pragma once

#include <string>
#include <string_view>

#include <covkit/format/cobertura/reader.hpp>
#include <covkit/load/cobertura.hpp>
#include <covkit/load/detail/format_steps.hpp>
#include <covkit/load/detail/report_kinds.hpp>

namespace covkit::detail {

inline bool is_cobertura(std::string_view text) { return xml_kind_of(text).format == "cobertura"; }

inline result<void> read_cobertura(input_reading& input) {
  load_task& task = task_reading::of(input).task();
  const load_options& options = task.options();
  // The filters have no say here: dropping the right folder must not hand its files to another.
  const auto exists = [&options, mapper = path_mapper(options.map)](std::string_view recorded) {
    const std::string mapped = mapper(recorded);
    return is_regular_file(options.rename ? options.rename(mapped) : mapped) || is_regular_file(recorded);
  };
  return task.read(cobertura::reader(input.bytes(), input.options(), exists), origin::report);
}

}  // namespace covkit::detail

COVKIT_API covkit::input_format covkit::formats::cobertura() {
  return {"cobertura", detail::is_cobertura, detail::read_cobertura};
}
