// Reads Istanbul's coverage-final.json, as nyc, Jest, Vitest and c8 write it, one source file per call to next().
// A statement is a region, and a line has the largest count of the statements that start on it.
//
// The caller keeps the text alive. A record is valid until the following next(). Once next() has failed it keeps
// returning the same error. next_if() skips the files that are not wanted.
#pragma once

#include <concepts>
#include <string>
#include <string_view>

#include <covkit/model/detail/report_reader.hpp>

namespace covkit::istanbul {

class reader : public detail::report_reader {
 public:
  COVKIT_API explicit reader(std::string_view text, read_options options = {});
  template <std::same_as<std::string> Temporary>
  explicit reader(Temporary&&, read_options = {}) = delete;
};

}  // namespace covkit::istanbul

#ifndef COVKIT_COMPILED
#include <covkit/format/istanbul/detail/reader_body.hpp>
#endif
