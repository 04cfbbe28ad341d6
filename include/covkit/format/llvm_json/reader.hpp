// Reads the JSON of `llvm-cov export`, one source file per call to next(). Lines are those of llvm-cov's lcov export.
// The regions and branches of a macro stand where a function uses it, as in llvm-cov's totals. Functions come after
// all files, so the first next() reads the whole text.
//
// The caller keeps the text alive. A record is valid until the following next(). Once next() has failed it keeps
// returning the same error. next_if() skips the files that are not wanted.
#pragma once

#include <concepts>
#include <string>
#include <string_view>

#include <covkit/model/detail/report_reader.hpp>

namespace covkit::llvm_json {

class reader : public detail::report_reader {
 public:
  COVKIT_API explicit reader(std::string_view text, read_options options = {});
  template <std::same_as<std::string> Temporary>
  explicit reader(Temporary&&, read_options = {}) = delete;
};

}  // namespace covkit::llvm_json

#ifndef COVKIT_COMPILED
#include <covkit/format/llvm_json/detail/reader_body.hpp>
#endif
