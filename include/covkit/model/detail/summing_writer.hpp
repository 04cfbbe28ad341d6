// What the writers of other tools' JSON have in common. Those formats list a file once, so a writer keeps the sum of
// the records that it is given, whatever their test names, and writes all in finish().
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include <covkit/core/diagnostics.hpp>
#include <covkit/core/linkage.hpp>
#include <covkit/core/output.hpp>
#include <covkit/core/stream.hpp>
#include <covkit/model/coverage.hpp>

namespace covkit::detail {

class summing_writer {
 public:
  /// A file that is executed_only is left out, since the consumer would call it fully covered.
  COVKIT_API result<void> put(const file_view& file);
  COVKIT_API result<void> finish();

 protected:
  /// Gets the files sorted by name, with their names as paths.
  using printer = std::function<result<void>(std::span<const file_view> files)>;

  /// Files below `root` are named by their path from it.
  COVKIT_API summing_writer(std::string root, warning_handler on_warning, printer print);

 private:
  struct state;
  std::unique_ptr<state, void (*)(state*)> state_;
};

}  // namespace covkit::detail

#ifndef COVKIT_COMPILED
#include <covkit/model/detail/summing_writer_body.hpp>
#endif
