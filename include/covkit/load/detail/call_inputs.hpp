// Reads one Callgrind profile, for load() and load_call_graph().
#pragma once

#include <string>

#include <covkit/calls/merge.hpp>
#include <covkit/core/stream.hpp>
#include <covkit/format/callgrind/reader.hpp>
#include <covkit/load/detail/inputs.hpp>

namespace covkit::detail::calls {

/// A merger's errors have no place of their own.
inline result<void> naming_file(const result<void>& outcome, const std::string& name) {
  if (outcome || !outcome.error().where.file.empty()) return outcome;
  return error{outcome.error().code, outcome.error().message, {name}};
}

inline result<call_graph> read_call_profile(const input_entry& from, read_mode mode, bool drop_positions,
                                            const read_options& reading) {
  COVKIT_ASSIGN(const input_file file, from.open(mode));
  call_merger sum({drop_positions, reading.on_warning});
  COVKIT_TRY(naming_file(feed(covkit::callgrind::reader(file.bytes(), reading), sum), reading.name));
  return sum.take();
}

}  // namespace covkit::detail::calls
