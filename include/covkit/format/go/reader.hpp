// Reads a profile of `go test -coverprofile`, in any mode, or several that were joined. A block is a region, and a line
// has the largest count of the blocks that touch it. A path is an import path and a file name, which load() places
// through go.mod. The copies of a block may be anywhere, so the first next() reads the whole text.
//
// The caller keeps the text alive. A record is valid until the following next(). Once next() has failed it keeps
// returning the same error. next_if() skips the files that are not wanted.
#pragma once

#include <concepts>
#include <string>
#include <string_view>

#include <covkit/model/detail/report_reader.hpp>

namespace covkit::go {

class reader : public detail::report_reader {
 public:
  COVKIT_API explicit reader(std::string_view text, read_options options = {});
  template <std::same_as<std::string> Temporary>
  explicit reader(Temporary&&, read_options = {}) = delete;
};

}  // namespace covkit::go

#ifndef COVKIT_COMPILED
#include <covkit/format/go/detail/reader_body.hpp>
#endif
