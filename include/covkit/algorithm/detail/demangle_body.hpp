// The definitions for demangle.hpp.
#pragma once

#include <covkit/algorithm/demangle.hpp>
#include <covkit/algorithm/merge.hpp>
#include <covkit/core/detail/demangle.hpp>
#include <covkit/core/detail/string_arena.hpp>
#include <covkit/model/file_builder.hpp>

namespace covkit {
COVKIT_API result<coverage> demangle_functions(const coverage& data, const warning_handler& on_warning) {
  merger renamed;
  file_builder functions;
  for (file_view file : data.files()) {
    detail::string_arena names;
    functions.start(file);
    for (std::size_t i = 0; i < file.functions.size(); ++i) {
      function key = file.functions.keys[i];
      key.name = names.keep(detail::demangle(key.name));
      functions.add(key, file.functions.counts[i]);
    }
    COVKIT_ASSIGN(const file_view* folded, functions.finish(on_warning));
    file.functions = folded->functions;
    COVKIT_TRY(renamed.put(file));
  }
  return renamed.take();
}

}  // namespace covkit
