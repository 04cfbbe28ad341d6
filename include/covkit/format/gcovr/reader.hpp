// Reads the output of `gcovr --json`, one source file per call to next(). What gcovr excluded is left out.
// Paths start from gcovr's root, which the report does not record.
//
// The caller keeps the text alive. A record is valid until the following next(). Once next() has failed it keeps
// returning the same error. next_if() skips the files that are not wanted.
#pragma once

#include <concepts>
#include <string>
#include <string_view>

#include <covkit/model/detail/report_reader.hpp>

namespace covkit::gcovr {

class reader : public detail::report_reader {
 public:
  COVKIT_API explicit reader(std::string_view text, read_options options = {});
  template <std::same_as<std::string> Temporary>
  explicit reader(Temporary&&, read_options = {}) = delete;
};

}  // namespace covkit::gcovr

#ifndef COVKIT_COMPILED
#include <covkit/format/gcovr/detail/reader_body.hpp>
#endif
