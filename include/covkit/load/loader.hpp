// load() over a table of formats that the caller gives. A format costs nothing until its header is included:
//
//   #include <covkit/load/lcov.hpp>
//   #include <covkit/load/loader.hpp>
//   auto coverage = covkit::load({"a.info", "b.info"}, {}, {covkit::formats::lcov()});
//
// Files are recognised by content, and may be gzipped. A folder is searched for compiler output only, so that an old
// report in it is not counted twice. The result is the same for any order of the inputs and any number of threads.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/linkage.hpp>
#include <covkit/load/format.hpp>
#include <covkit/load/input.hpp>
#include <covkit/load/options.hpp>
#include <covkit/model/coverage.hpp>

namespace covkit {

namespace detail {
COVKIT_API result<coverage> load_inputs(const std::vector<input>& inputs, const load_options& options,
                                        const input_formats& table);
}  // namespace detail

/// Fails if the inputs hold no coverage at all. The result may still be empty after the filters.
COVKIT_API result<coverage> load(const std::vector<std::string>& names, const load_options& options,
                                 const input_formats& table);

/// It is a template only so that a list such as {"a", "b"} goes to the overload above.
template <class = void>
result<coverage> load(const std::vector<input>& inputs, const load_options& options, const input_formats& table) {
  return detail::load_inputs(inputs, options, table);
}

/// Without it, GCC takes {{.name = "a", .test_name = "t"}} for one string between two pointers.
inline result<coverage> load(std::initializer_list<input> inputs, const load_options& options,
                             const input_formats& table) {
  return detail::load_inputs(inputs, options, table);
}

}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/load/detail/loader_body.hpp>
#endif
