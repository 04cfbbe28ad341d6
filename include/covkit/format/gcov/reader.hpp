// Turns one object's notes (.gcno) and counters (.gcda) into coverage, one source file per call to next().
//
// Reads GCC 4.8 and later and clang 9 and later, in either byte order, and gives the counts of that compiler's own
// gcov. The caller keeps the notes alive. A record is valid until the following next(). The first call does all the
// checking, so damaged or mismatched files yield no record. Once next() has failed it keeps returning the same error.
#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <covkit/core/stream.hpp>
#include <covkit/format/gcov/detail/object_solver.hpp>
#include <covkit/format/gcov/options.hpp>
#include <covkit/format/gcov/profile.hpp>

namespace covkit::gcov {

class reader {
 public:
  /// With an empty profile, every count is zero.
  reader(std::string_view notes, profile counters, read_options options = {}, reader_options how = {})
      : notes_(notes), counters_(std::move(counters)), options_(std::move(options)), how_(std::move(how)) {}
  template <std::same_as<std::string> Temporary>
  reader(Temporary&&, profile, read_options = {}, reader_options = {}) = delete;

  result<const file_view*> next() {
    return next_if([](std::string_view) { return true; });
  }

  /// A function with no line in a `wanted` file is not solved. Files that the first call turns down are gone for good.
  result<const file_view*> next_if(const detail::gcov::path_filter& wanted) {
    if (!solved_) {
      const profile counters = std::move(counters_);
      detail::gcov::object_solver solver(detail::gcov::profile_access::store(counters), options_, object_);
      solved_ = solver.solve(notes_, how_, wanted);
    }
    COVKIT_TRY(*solved_);
    while (next_file_ < object_.paths.size()) {
      const std::string& path = object_.paths[next_file_];
      builder_.start({.path = path});
      object_.table.emit(next_file_++, builder_);
      COVKIT_ASSIGN(const file_view* file, builder_.finish(options_.on_warning));
      if (!file->empty() && wanted(path)) return file;
    }
    return nullptr;
  }

 private:
  std::string_view notes_;
  profile counters_;
  read_options options_;
  reader_options how_;
  std::optional<result<void>> solved_;
  detail::gcov::solved_object object_;
  std::uint32_t next_file_ = 0;
  file_builder builder_;
};

}  // namespace covkit::gcov
