// A function is identified by its name, but some reports give one name to several functions of a file.
// This renames all but the first, as "area@12", so that they count apart.
#pragma once

#include <cstddef>
#include <vector>

#include <covkit/core/detail/hash_index.hpp>
#include <covkit/core/detail/string_arena.hpp>
#include <covkit/core/detail/text.hpp>
#include <covkit/model/file_view.hpp>

namespace covkit::detail {

/// The new names are kept in `texts`.
inline void tell_namesakes_apart(std::vector<function>& functions, string_arena& texts) {
  hash_index seen;
  seen.reset(functions.size());
  for (std::size_t i = 0; i < functions.size(); ++i) {
    function& own = functions[i];
    const auto is_taken = [&] {
      return seen.find(hash_bytes(own.name), [&](std::size_t at) { return functions[at].name == own.name; });
    };
    if (is_taken()) own.name = texts.keep(concat(own.name, '@', own.start_line));
    if (is_taken()) own.name = texts.keep(concat(own.name, ':', own.start_column));
    while (is_taken()) own.name = texts.keep(concat(own.name, '#', i));
    seen.insert(hash_bytes(own.name), i);
  }
}

}  // namespace covkit::detail
