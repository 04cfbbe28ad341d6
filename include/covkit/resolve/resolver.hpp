// Turns programs that clang or rustc instrumented, and the profiles of their runs, into coverage. HIP programs are a
// case of that. It works on bytes and opens no file.
//
//   COVKIT_ASSIGN(const auto program, llvm::resolver::prepare({{"app", app_bytes}, {"libcore.so", core_bytes}}));
//   COVKIT_ASSIGN(const auto run, program.measure({{"1.profraw", profile_bytes}}));
//   COVKIT_TRY(copy(run.file("/src/core/parse.c"), sink));
//
// Preparing is the costly step, and is done once. A question then costs in proportion to the functions that it is
// about. Each object keeps what it needs, so the bytes may go when the call that takes them returns. Resolvers and
// measurements never change: copies are cheap, and threads may share them.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/linkage.hpp>
#include <covkit/core/result.hpp>
#include <covkit/model/file_view.hpp>
#include <covkit/resolve/options.hpp>

namespace covkit {

class profile;

namespace detail::covmap {
struct prepared;
struct measured;
struct resolver_access;
class file_stream;
}  // namespace detail::covmap

namespace llvm {

/// A binary or a profile.
struct input_view {
  /// What to call it in messages. The name of a GPU's raw profile also tells its device.
  std::string name = {};
  std::string_view bytes = {};
  /// For a binary: where its relative source names start, in place of the compile folder.
  std::string base_folder = {};
};

/// Yields one source file per call, in the order of the paths. A record is valid until the following call. Once a call
/// has failed, all later ones give the same error.
class file_reader {
 public:
  COVKIT_API file_reader(file_reader&& other) noexcept;
  COVKIT_API file_reader& operator=(file_reader&& other) noexcept;
  COVKIT_API ~file_reader();

  result<const file_view*> next() { return next_if({}); }
  /// Passes over the files that are not wanted, and leaves their functions unsolved.
  COVKIT_API result<const file_view*> next_if(const std::function<bool(std::string_view path)>& wanted);

 private:
  friend struct detail::covmap::resolver_access;
  COVKIT_API explicit file_reader(std::unique_ptr<detail::covmap::file_stream> stream) noexcept;

  std::unique_ptr<detail::covmap::file_stream> stream_;
};

/// The counters of some runs, paired with the programs of a resolver.
class measurement {
 public:
  COVKIT_API file_reader all() const;
  /// `path` is spelled as in resolver::paths(). For any other path the reader yields nothing.
  COVKIT_API file_reader file(std::string_view path) const;
  /// Only the functions that ran, and the lines that they span. Each point is as in all(), and no point that ran is
  /// missing. Where the instances of a template differ, it may have more regions. It has no denominator for a rate.
  COVKIT_API file_reader executed() const;

 private:
  friend struct detail::covmap::resolver_access;
  explicit measurement(std::shared_ptr<const detail::covmap::measured> counts) noexcept : counts_(std::move(counts)) {}

  std::shared_ptr<const detail::covmap::measured> counts_;
};

class resolver {
 public:
  /// Takes programs, shared libraries, object files, archives and HIP containers. One without a coverage mapping is
  /// left out with a warning; if none has one, that is an error.
  static COVKIT_API result<resolver> prepare(const std::vector<input_view>& binaries,
                                             const resolver_options& options = {});

  /// The source files that functions have, sorted.
  COVKIT_API std::vector<std::string> paths() const;

  /// Adds up raw, indexed and text profiles. A raw profile that one of the binaries wrote counts for that binary alone,
  /// and any other for all. Without profiles every count is 0. Fails if they have no function in common with the
  /// binaries.
  COVKIT_API result<measurement> measure(const std::vector<input_view>& profiles) const;
  /// The same for a profile that is merged already, which counts for all binaries.
  COVKIT_API result<measurement> measure_merged(const profile& counts) const;

 private:
  friend struct detail::covmap::resolver_access;
  explicit resolver(std::shared_ptr<const detail::covmap::prepared> code) noexcept : code_(std::move(code)) {}

  std::shared_ptr<const detail::covmap::prepared> code_;
};

}  // namespace llvm
}  // namespace covkit

#ifndef COVKIT_COMPILED
#include <covkit/resolve/detail/resolver_body.hpp>
#endif
