// Reads JaCoCo's XML report, one source file per call to next(). Every count is 0 or 1, since JaCoCo has none.
// A path is the package's folder and the file's name, which load() places below a source root. If an earlier group has
// the same path, the name of the group goes in front, so that two files stay two.
//
// The caller keeps the text alive. A record is valid until the following next(). Once next() has failed it keeps
// returning the same error. next_if() skips the files that are not wanted.
#pragma once

#include <concepts>
#include <string>
#include <string_view>

#include <covkit/model/detail/report_reader.hpp>

namespace covkit::jacoco {

class reader : public detail::report_reader {
 public:
  COVKIT_API explicit reader(std::string_view text, read_options options = {});
  template <std::same_as<std::string> Temporary>
  explicit reader(Temporary&&, read_options = {}) = delete;

  /// Where the report lists a source file.
  struct listing {
    /// The name of the innermost group, or else of the report.
    std::string module = {};
    /// As in "org/example/Till.java".
    std::string path = {};
    bool in_group = false;
  };

  /// Of the file that next_if() last asked about.
  COVKIT_API const listing& current() const noexcept;
};

}  // namespace covkit::jacoco

#ifndef COVKIT_COMPILED
#include <covkit/format/jacoco/detail/reader_body.hpp>
#endif
