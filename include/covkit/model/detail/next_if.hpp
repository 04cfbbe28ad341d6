// Lets a filter reach any reader of source files, whether or not that can skip.
#pragma once

#include <covkit/core/result.hpp>
#include <covkit/model/file_view.hpp>

namespace covkit::detail {

/// The next record whose path is wanted.
template <class Reader, class Wanted>
result<const file_view*> next_if(Reader& from, const Wanted& wanted) {
  if constexpr (requires { from.next_if(wanted); }) {
    return from.next_if(wanted);
  } else {
    for (;;) {
      COVKIT_ASSIGN(const file_view* file, from.next());
      if (file == nullptr || wanted(file->path)) return file;
    }
  }
}

}  // namespace covkit::detail
