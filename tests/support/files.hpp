// Sample data and scratch folders for tests.
#pragma once

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/detail/glob.hpp>
#include <covkit/io/detail/folder.hpp>
#include <covkit/io/detail/system.hpp>
#include <covkit/io/input_file.hpp>
#include <covkit/io/output_file.hpp>

namespace testing {

/// The value of a result that must have one. It ends the run otherwise, since REQUIRE cannot
/// leave a test when exceptions are off.
template <class T>
T must(covkit::result<T> outcome) {
  if (!outcome) {
    std::fprintf(stderr, "unexpected error: %s\n", to_string(outcome.error()).c_str());
    std::abort();
  }
  if constexpr (!std::is_void_v<T>) return std::move(*outcome);
}

inline std::string data_path(std::string_view name) { return COVKIT_SOURCE_DIR "/tests/data/" + std::string(name); }

inline std::string read_file(const std::string& path) {
  const covkit::input_file file = must(covkit::input_file::open(path));
  return std::string(file.bytes());
}

inline std::string read_data(std::string_view name) { return read_file(data_path(name)); }

/// The files of tests/data whose relative name matches, as full paths. `*` crosses folders.
inline std::vector<std::string> data_files(std::string_view pattern) {
  static const auto all = must(covkit::detail::find_files(data_path(""), [](std::string_view) { return true; }));
  std::vector<std::string> found;
  for (const std::string& path : all) {
    if (covkit::detail::glob_matches(pattern, path.substr(data_path("").size()))) found.push_back(path);
  }
  return found;
}

/// A new folder that goes away with this object.
class scratch_folder {
 public:
  scratch_folder() {
    static std::atomic<unsigned> made{0};
    const std::string base = covkit::detail::path_text(std::filesystem::temp_directory_path());
    path_ =
        covkit::detail::real_path(covkit::detail::concat(base, "/covkit-", covkit::detail::process_id(), '-', made++));
    must(covkit::detail::create_folders(path_));
  }
  scratch_folder(const scratch_folder&) = delete;
  scratch_folder& operator=(const scratch_folder&) = delete;
  ~scratch_folder() {
    std::error_code ignored;
    std::filesystem::remove_all(covkit::detail::native_path(path_), ignored);
  }

  const std::string& path() const { return path_; }
  std::string operator/(std::string_view name) const { return path_ + "/" + std::string(name); }

  /// Returns the file's full path. Folders on the way are made.
  std::string write(std::string_view name, std::string_view content) const {
    std::string file = *this / name;
    must(covkit::detail::create_folders(covkit::detail::parent_path(file)));
    must(covkit::write_file(file, [&](covkit::output_ref out) { return out.write(content); }));
    return file;
  }

 private:
  std::string path_;
};

}  // namespace testing
