// What `reader | step` makes. It keeps a reference to a named reader, and takes over a temporary one.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <covkit/core/stream.hpp>
#include <covkit/model/detail/next_if.hpp>
#include <covkit/model/file_view.hpp>

namespace covkit {

struct call_record;
struct profile_record;

namespace detail {

/// `Step` gives a file's new path, or nothing to drop the file. It may have a narrow(), which gives the points to keep
/// of the file that it last gave a path, and a finish(), which is called at each end and may fail.
template <class Reader, class Step>
class adapted_reader {
 public:
  adapted_reader(Reader&& from, Step step) : from_(std::forward<Reader>(from)), step_(std::move(step)) {}

  result<const file_view*> next() {
    return next_if([](std::string_view) { return true; });
  }

  template <class Wanted>
  result<const file_view*> next_if(const Wanted& wanted) {
    const auto place = [&](std::string_view path) {
      path_ = step_(path);
      return path_ && wanted(std::string_view(*path_));
    };
    for (;;) {
      COVKIT_ASSIGN(const file_view* file, detail::next_if(from_, place));
      if (file == nullptr) break;
      file_ = *file;
      if constexpr (requires { step_.narrow(file_); }) {
        file_ = step_.narrow(file_);
        if (file_.empty()) continue;
      }
      file_.path = *path_;
      return &file_;
    }
    if constexpr (requires { step_.finish(); }) COVKIT_TRY(step_.finish());
    return nullptr;
  }

 private:
  Reader from_;
  Step step_;
  std::optional<std::string> path_;
  file_view file_;
};

/// Selects the functions of a profile by name, and those of a call profile by source file.
template <class Reader, class Step>
class selecting_reader {
  using record = record_of<Reader>;
  static constexpr bool by_name = std::is_same_v<record, profile_record>;

 public:
  selecting_reader(Reader&& from, Step step) : from_(std::forward<Reader>(from)), step_(std::move(step)) {}

  result<const record*> next() {
    for (;;) {
      COVKIT_ASSIGN(const record* found, from_.next());
      if (found == nullptr) break;
      if constexpr (by_name) {
        if (step_.keeps(found->name)) return found;
      } else {
        if (step_.keeps(found->function.file)) return found;
      }
    }
    if constexpr (requires { step_.finish(by_name); }) COVKIT_TRY(step_.finish(by_name));
    return nullptr;
  }

  template <class Inner = Reader>
  auto info() const -> decltype(std::declval<const std::remove_reference_t<Inner>&>().info()) {
    return std::as_const(from_).info();
  }

 private:
  Reader from_;
  Step step_;
};

template <class Step>
struct adaptor {
  Step step;
};

template <reader<file_view> Reader, class Step>
adapted_reader<Reader, Step> operator|(Reader&& from, adaptor<Step> through) {
  return {std::forward<Reader>(from), std::move(through.step)};
}

/// Only for the steps that select and change nothing.
template <class Reader, class Step>
  requires((reader<Reader, profile_record> || reader<Reader, call_record>) &&
           requires(Step& step) { step.keeps(std::string_view()); })
selecting_reader<Reader, Step> operator|(Reader&& from, adaptor<Step> through) {
  return {std::forward<Reader>(from), std::move(through.step)};
}

}  // namespace detail
}  // namespace covkit
