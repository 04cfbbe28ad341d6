// Reads the output of `coverage json`. A source file gives one record with no test name, which has all its points,
// and then one for each context, with the lines and functions that ran in it. Every count is 0 or 1, so the sum of a
// line's counts is the number of contexts that ran it.
//
// The caller keeps the text alive. A record is valid until the following next(). Once next() has failed it keeps
// returning the same error. next_if() skips the files that are not wanted.
#pragma once

#include <concepts>
#include <string>
#include <string_view>

#include <covkit/core/source_provider.hpp>
#include <covkit/model/detail/report_reader.hpp>

namespace covkit::coveragepy {

class reader : public detail::report_reader {
 public:
  /// Many versions of coverage.py list docstrings among the lines that ran, but do not count them. `source` is asked
  /// only for such a file, to tell which lines they are.
  COVKIT_API explicit reader(std::string_view text, read_options options = {}, source_provider source = {});
  template <std::same_as<std::string> Temporary>
  explicit reader(Temporary&&, read_options = {}, source_provider = {}) = delete;
};

}  // namespace covkit::coveragepy

#ifndef COVKIT_COMPILED
#include <covkit/format/coveragepy/detail/reader_body.hpp>
#endif
