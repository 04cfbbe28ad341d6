// The sink for every report. A report needs all of its data at once, so this adds the records up first:
//
//   copy(lcov::reader{text} | extract({"*/src/*"}),
//        report_writer([&](const coverage& data) { return json::write(data, out); }));
#pragma once

#include <functional>
#include <utility>

#include <covkit/algorithm/merge.hpp>
#include <covkit/core/detail/collecting_sink.hpp>

namespace covkit {

/// finish() calls `write` with the sum of the records.
class report_writer : public detail::collecting_sink<merger> {
 public:
  explicit report_writer(std::function<result<void>(const coverage&)> write, warning_handler on_warning = {})
      : collecting_sink(merger(std::move(on_warning)), std::move(write)) {}

  result<void> put(const file_view& file) { return sum().put(file); }
};

}  // namespace covkit
