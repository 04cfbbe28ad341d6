// Opens a text file as the readers want it: UTF-16 with a byte-order mark, which Windows
// PowerShell writes, becomes UTF-8. Everything else stays the bytes that it is.
#pragma once

#include <string>

#include <covkit/io/input_file.hpp>

namespace covkit {

COVKIT_API result<input_file> open_text(const std::string& path, read_mode mode = read_mode::map);

namespace detail {

/// The same for a file that is already open. `name` is for messages.
COVKIT_API result<input_file> decode_text(input_file file, const std::string& name);

}  // namespace detail
}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/io/detail/text_file_body.hpp>
#endif
