// Decides which file an output's name stands for, and refuses those that must not be written.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/io/detail/folder.hpp>
#include <covkit/io/detail/system.hpp>

namespace covkit::detail {

struct output_place {
  enum class occupant : std::uint8_t {
    none,
    file,    ///< A regular file, whose owner and mode are kept.
    other,   ///< A link or a pipe inside an output folder, which is replaced and never opened.
    stream,  ///< A device or a pipe that the user named, which is written directly.
  };

  std::string name;  ///< For messages.
  std::string path;
  occupant holds = occupant::none;

  std::string folder() const {
    const fs::path native = native_path(path);
    return native.has_parent_path() ? path_text(native.parent_path()) : ".";
  }
};

inline result<output_place> place_of_file(std::string name, std::string path, bool exists) {
  if (const auto cause = exists ? check_writable(path) : std::error_code{}) return io_error(name, "write", cause);
  return output_place{std::move(name), std::move(path),
                      exists ? output_place::occupant::file : output_place::occupant::none};
}

/// For a path that the user gave, whose links are followed.
inline result<output_place> named_place(const std::string& path) {
  constexpr int most_links = 40;
  if (path == "-") return output_place{"standard output", path, output_place::occupant::stream};
  output_place stream{path, path, output_place::occupant::stream};
  std::error_code ignored;
  fs::path target = native_path(path);
  const fs::file_status status = fs::status(target, ignored);
  if (fs::exists(status) && !fs::is_regular_file(status)) return stream;
  for (int links = 0; fs::is_symlink(target, ignored); ++links) {
    if (links == most_links)
      return io_error(path, "write", std::make_error_code(std::errc::too_many_symbolic_link_levels));
    // /dev/stdout leads there, to a file that the shell holds open: replacing it would orphan that.
    if (real_path(path_text(target.parent_path())).starts_with("/proc/")) return stream;
    target = target.parent_path() / fs::read_symlink(target, ignored);
  }
  return place_of_file(path, path_text(target), fs::exists(status));
}

/// For a name inside a folder, where no link is followed. Missing folders are made, and added to `made`.
inline result<output_place> place_below(const std::string& folder, std::string_view name,
                                        std::vector<std::string>& made) {
  const fs::path inside = native_path(name).lexically_normal();
  if (inside.has_root_path() || !inside.has_filename() || *inside.begin() == ".." || inside == "." ||
      name.find('\0') != std::string_view::npos) {
    return error{error_code::argument,
                 concat("cannot write ", excerpt(name), ", which is no file inside this folder"),
                 {folder}};
  }
  const auto make = [&](const std::string& path) -> result<void> {
    if (path.empty() || is_folder(path)) return {};
    COVKIT_TRY(create_folders(path));
    made.push_back(path);
    return {};
  };
  COVKIT_TRY(make(folder));
  fs::path at = native_path(folder);
  for (const fs::path& part : inside.parent_path()) {
    const std::string step = path_text(at /= part);
    if (is_link(step)) {
      return error{error_code::io,
                   "cannot write through a link inside the output folder; remove it, or write elsewhere",
                   {step}};
    }
    COVKIT_TRY(make(step));
  }
  const std::string path = path_text(at /= inside.filename());
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(at, ignored);
  if (fs::is_directory(status)) return io_error(path, "write", std::make_error_code(std::errc::is_a_directory));
  if (is_link(path) || fs::is_other(status)) return output_place{path, path, output_place::occupant::other};
  return place_of_file(path, path, fs::exists(status));
}

}  // namespace covkit::detail
