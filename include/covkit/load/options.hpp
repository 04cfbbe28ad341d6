// What load() keeps, and how it goes about it.
#pragma once

#include <cstdint>
#include <functional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/algorithm/marker_options.hpp>
#include <covkit/algorithm/noise_options.hpp>
#include <covkit/core/diagnostics.hpp>
#include <covkit/core/executor.hpp>
#include <covkit/core/source_provider.hpp>
#include <covkit/io/input_file.hpp>
#include <covkit/model/source_path.hpp>

#ifndef COVKIT_LEAN_INCLUDES
// Released from here.
#include <covkit/algorithm/filter.hpp>
#include <covkit/algorithm/markers.hpp>
#endif

namespace covkit {

/// Which objects of a GCC-style build count.
enum class gcov_objects : std::uint8_t {
  all,       ///< One that never ran counts as zero.
  executed,  ///< Only those with a .gcda file.
  baseline,  ///< All, as zero: .gcda files are ignored.
};

/// Each source path goes through `map`, `rename`, the patterns and `keep`, in that order.
/// `rename`, `keep` and `source` are called from several threads at once; the two handlers one at a time.
struct load_options {
  std::vector<path_mapping> map = {};
  std::function<std::string(std::string_view path)> rename = {};
  /// If there are any, a path must match one. `exclude` wins.
  std::vector<std::string> include = {};
  std::vector<std::string> exclude = {};
  std::function<bool(std::string_view path)> keep = {};

  /// Apply the exclusion markers in the sources to compiler output.
  bool markers = true;
  marker_options marker_names = {};
  /// Where the markers are read. By default, from the disk.
  source_provider source = {};
  bool exception_branches = true;

  gcov_objects objects = gcov_objects::all;
  /// Where relative source names in compiler output start, in place of the compile folder.
  std::string base_folder = {};

  /// The side of a HIP program to keep.
  covkit::side side = covkit::side::both;
  /// The GPU architectures to keep, such as "gfx90a". None means all.
  std::vector<std::string> architectures = {};
  /// Leave out device functions whose counters the runtime did not collect.
  bool drop_uncollected = false;
  /// Count a device record once although the runtime wrote it twice.
  bool count_drains_once = false;

  bool subfolders = true;
  bool follow_links = false;
  /// Skip a bad input, with a warning_kind::skipped warning for each, instead of failing.
  bool keep_going = false;
  /// Give an empty coverage when the inputs hold none, instead of failing.
  bool allow_empty = false;

  /// 0 is one per processor.
  std::size_t threads = 0;
  read_mode mode = read_mode::map;
  covkit::limits limits = {};
  /// Gets one warning per kind, with a count, before load() returns.
  warning_handler on_warning = {};
  progress_handler on_progress = {};
  /// Where the other threads come from. By default load() starts its own.
  covkit::executor executor = {};
  /// Once a stop is requested, load() soon fails with error_code::cancelled.
  std::stop_token stop = {};

  /// The top of the project. With it, load() asks the disk what each path means: the spellings of one file become
  /// one record, relative paths are placed input by input, and a pattern may also match the path from the root.
  std::string root = {};
  /// Patterns of `exclude` and folders of `map` that give no warning if nothing matches them.
  std::vector<std::string> may_match_nothing = {};
  /// False adds up the records of all test names as they are read, which is all that a table needs.
  bool test_names = true;
  /// The caller will show source text, so a source that is newer than its build is a warning even without `markers`.
  bool shows_source = false;

  /// False skips the files outside the root, or the current folder if there is none, and CMake's compiler probes.
  bool external = true;
  /// Unlike markers, these apply to every input. They read `source` too.
  noise_options noise = {};
  /// Hears what was dropped, before load() returns, if a noise filter is on or `external` is false.
  std::function<void(const filtered_coverage&)> on_filtered = {};
  /// False spares the work of finding the regions of LLVM programs, for which a tracefile has no record.
  bool regions = true;

  /// A last step of the caller's own, which examine() also applies to the base, with the sources that the base had.
  std::function<result<coverage>(const coverage&, const source_provider&)> refine = {};
  /// Searched for the notes of .gcda files that have none beside them. Their other files do not count.
  std::vector<std::string> notes_folders = {};

  /// Each entry of these folders is the data of one test: a folder by its name, a file by its name less the extension.
  /// The result has the summed counts and a per-test index, as with `index_tests`.
  std::vector<std::string> per_test = {};
  /// Give what index_tests() would make of the result, without ever holding a record for each test.
  bool index_tests = false;
  /// If not empty, the test name of each input that has none of its own.
  std::string test_name = {};
  /// Keep the test names of tracefiles as they are written, as an index always does. Otherwise they are spelled as lcov
  /// reads them, with "_" for each byte that is not of a word.
  bool exact_test_names = false;

  /// For inputs that are given by name: the relative source paths of the input `from` start in the folder `to`.
  std::vector<path_mapping> input_folders = {};
};

}  // namespace covkit
