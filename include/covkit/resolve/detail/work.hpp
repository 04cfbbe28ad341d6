// How the resolver gets at its inputs and shares out its work. load() brings its own ways: it opens a file only while
// that is read, shows progress, and may skip a bad input.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/linkage.hpp>
#include <covkit/resolve/options.hpp>

namespace covkit {

class profile;

namespace llvm {
class mapping;
class file_reader;
class measurement;
class resolver;
}  // namespace llvm

namespace detail::covmap {

struct prepared;
struct measured;
class file_stream;

struct held_bytes {
  std::string_view bytes = {};
  std::shared_ptr<const void> owner = {};
  /// So holding on to them costs only the pages that are used.
  bool mapped = false;
};

struct lazy_input {
  std::string name = {};
  /// May be called more than once, and on any thread.
  std::function<result<held_bytes>()> open = {};
  std::string base_folder = {};
  /// A binary that the user did not name, and so need not hear of if it has no mapping.
  bool found = false;
  /// A profile that lies where a build system runs its probes of the compiler.
  bool near_probes = false;
};

using work_step = std::function<result<void>(std::size_t index, const warning_handler& on_warning)>;

/// Says which files the source paths of one binary stand for, by changing them in place. The texts that it puts there
/// stay valid until it is next called.
using path_placer = std::function<void(std::size_t input, std::span<const std::string_view> compile_folders,
                                       std::span<std::string_view> paths)>;

struct runner {
  /// Calls the step for each index, in parallel. It gives the first error, or skips the steps that fail.
  std::function<result<void>(std::string_view stage, std::size_t count, const work_step& step)> run = {};
  /// For warnings outside a step.
  warning_handler on_warning = {};
  /// Whether there is a file of that name, which need not be an input.
  std::function<bool(const std::string& name)> exists = {};
  /// Without it, paths stay as they are recorded.
  path_placer place = {};
  /// The first fault ends the whole job, so it does not matter which step finds it.
  bool stops_at_any_fault = false;
};

/// Source files whose records can be finished in any order, and in parallel.
struct solved_files {
  /// For each file, the index of a binary that has it.
  std::vector<std::size_t> inputs = {};
  /// `worker` is below the number of threads. The record is valid until that worker's next call.
  std::function<result<const file_view*>(std::size_t file, std::size_t worker, const warning_handler&)> finish = {};
};

/// What each function that ran left in a measurement, as bytes that only join() can read.
struct function_runs {
  std::string bytes = {};
  std::vector<std::size_t> ends = {};
};

/// The resolver's steps, for the rest of the library.
struct resolver_access {
  static COVKIT_API result<llvm::resolver> prepare(std::span<const lazy_input> binaries,
                                                   const llvm::resolver_options& options, const runner& work);
  static COVKIT_API result<llvm::measurement> measure(const llvm::resolver& from, std::span<const lazy_input> profiles,
                                                      const runner& work);
  /// Says that all further profiles have been measured before, which spares reading most of their bytes.
  static COVKIT_API void expect_repeats(const llvm::resolver& of);
  /// Nothing for a HIP program, where the counts of one function can decide how another is counted.
  static COVKIT_API std::optional<function_runs> split(const llvm::measurement& from);
  /// The runs are some of those of one measurement.
  static COVKIT_API llvm::measurement join(const llvm::resolver& of, std::span<const std::string_view> runs);
  /// `wanted` is asked once about each path. `go_on` is asked now and then, on any thread, and its error ends the work.
  static COVKIT_API result<solved_files> solve(const llvm::measurement& from,
                                               const std::function<bool(std::string_view path)>& wanted,
                                               const std::function<result<void>()>& go_on,
                                               const warning_handler& on_warning);
  static COVKIT_API llvm::file_reader read_all(std::span<const llvm::mapping> mappings, const profile& counts,
                                               llvm::resolve_options options);

  static COVKIT_API llvm::file_reader wrap(std::unique_ptr<file_stream> stream);
  static COVKIT_API llvm::measurement wrap(std::shared_ptr<const measured> counts);
};

}  // namespace detail::covmap
}  // namespace covkit
