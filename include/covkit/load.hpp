// Reads any mix of inputs into one coverage, in parallel. This is the one place that knows every format;
// load/loader.hpp says how inputs are treated, and lets you choose the formats.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/load/callgrind.hpp>
#include <covkit/load/cobertura.hpp>
#include <covkit/load/extras.hpp>
#include <covkit/load/gcov.hpp>
#include <covkit/load/languages.hpp>
#include <covkit/load/lcov.hpp>
#include <covkit/load/llvm.hpp>
#include <covkit/load/loader.hpp>
#include <covkit/load/snapshot.hpp>

#ifndef COVKIT_LEAN_INCLUDES
// Released from here.
#include <covkit/algorithm/diff.hpp>
#include <covkit/algorithm/filter.hpp>
#include <covkit/algorithm/markers.hpp>
#include <covkit/format/lcov/reader.hpp>
#include <covkit/io/text_file.hpp>
#endif

namespace covkit {

namespace formats {

/// Every built-in format, in the order in which they are tried.
COVKIT_API input_formats all();

}  // namespace formats

/// A name is a file, a folder, "-" for standard input, or "@FILE" for a list.
/// Fails if the inputs hold no coverage at all. The result may still be empty after the filters.
inline result<coverage> load(const std::vector<std::string>& names, const load_options& options = {}) {
  return load(names, options, formats::all());
}

/// For bytes in memory, and inputs with a test name or a base folder: load({{.name = "upload", .bytes = body}}).
/// It is a template only so that a list such as {"a", "b"} goes to the overload above.
template <class = void>
result<coverage> load(const std::vector<input>& inputs, const load_options& options = {}) {
  return load(inputs, options, formats::all());
}

inline result<coverage> load(std::initializer_list<input> inputs, const load_options& options = {}) {
  return load(inputs, options, formats::all());
}

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/load/detail/formats_body.hpp>
#endif

// Last, since it builds on load().
#include <covkit/load/change.hpp>
