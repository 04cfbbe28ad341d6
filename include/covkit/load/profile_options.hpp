// What load_profile() reads, and how it goes about it.
#pragma once

#include <cstdint>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include <covkit/core/diagnostics.hpp>
#include <covkit/core/executor.hpp>
#include <covkit/io/input_file.hpp>

namespace covkit {

/// A raw, indexed or text profile, a folder to search for .profraw and .proflite files, "@FILE" for a list of
/// those, or "-" for standard input.
struct profile_input {
  profile_input(std::string name, std::uint64_t times = 1) : path(std::move(name)), weight(times) {}
  profile_input(const char* name, std::uint64_t times = 1) : path(name), weight(times) {}

  std::string path;
  /// Its counts are multiplied by this.
  std::uint64_t weight;
};

struct profile_load_options {
  /// Leave out functions that never ran.
  bool sparse = false;
  /// Skip a bad input, with a warning_kind::skipped warning for each, instead of failing. One must be good.
  bool keep_going = false;
  /// Executables for raw profiles that hold counters only, as -profile-correlate=binary leaves them.
  std::vector<std::string> binaries = {};
  /// 0 is one per processor.
  std::size_t threads = 0;
  read_mode mode = read_mode::map;
  covkit::limits limits = {};
  /// Gets one warning per kind, with a count, before load_profile() returns.
  warning_handler on_warning = {};
  /// Called by one thread at a time.
  progress_handler on_progress = {};
  /// These two are as in load_options.
  covkit::executor executor = {};
  std::stop_token stop = {};
};

}  // namespace covkit
