#include <covkit/io/text_file.hpp>

#include "support/checks.hpp"

namespace io_files_test {

using namespace covkit;
using namespace testing;
using namespace std::string_view_literals;

std::vector<std::string> all_files(const scratch_folder& folder, const detail::walk_options& how = {}) {
  return must(detail::find_files(folder.path(), [](std::string_view) { return true; }, how));
}

TEST_CASE("input: mapped and copied files give the same bytes, also after their memory is given back") {
  const scratch_folder folder;
  for (const std::size_t size : {0U, 1U, 300'000U}) {
    const std::string content(size, 'x');
    const std::string path = folder.write("gr\xC3\xB6\xC3\x9F" + std::to_string(size), content);
    for (const read_mode mode : {read_mode::map, read_mode::copy, read_mode::locked}) {
      const input_file file = must(input_file::open(path, mode));
      file.release(file.bytes().substr(size / 3));
      CHECK(file.bytes() == content);
    }
  }
  check_fails(input_file::open(folder / "absent"), error_code::io, "absent: cannot open");
  check_fails(input_file::open(folder.path()), error_code::io, "cannot");
}

TEST_CASE("text: UTF-16 of either order becomes UTF-8, and broken UTF-16 is an error") {
  const scratch_folder folder;
  for (const std::string_view utf16 :
       {"\xFF\xFE\x61\x00\xF6\x00\x3D\xD8\x00\xDE"sv, "\xFE\xFF\x00\x61\x00\xF6\xD8\x3D\xDE\x00"sv}) {
    const input_file file = must(open_text(folder.write("text", utf16)));
    CHECK(file.bytes() == "a\xC3\xB6\xF0\x9F\x98\x80");
  }
  check_fails(open_text(folder.write("odd", "\xFF\xFE\x61"sv)), error_code::truncated, "odd: byte 2: truncated");
  check_fails(open_text(folder.write("lone", "\xFF\xFE\x3D\xD8\x61\x00"sv)), error_code::malformed, "surrogate");
}

TEST_CASE("output: the old content stays until commit, and nothing else is left behind") {
  const scratch_folder folder;
  const std::string path = folder.write("out", "old");
  {
    output_file abandoned = must(output_file::create(path));
    must(abandoned.write("half"));
    CHECK(read_file(path) == "old");
  }
  check_fails(write_file(path, [](output_ref) -> result<void> { return error{error_code::no_data, "no"}; }),
              error_code::no_data, "no");
  CHECK(read_file(path) == "old");
  folder.write("out", "new");
  CHECK(read_file(path) == "new");
  CHECK(all_files(folder) == std::vector{path});
  check_fails(output_file::create(folder / "absent/out"), error_code::io, "absent/out: cannot write");
}

#ifndef _WIN32
namespace fs = std::filesystem;

TEST_CASE("output: a link stays a link, even one that leads nowhere yet, and permissions are kept") {
  const scratch_folder folder;
  fs::create_symlink("real", folder / "link");
  folder.write("link", "first");
  fs::permissions(folder / "real", fs::perms::owner_read | fs::perms::owner_write);
  folder.write("link", "second");
  CHECK(fs::is_symlink(folder / "link"));
  CHECK(read_file(folder / "real") == "second");
  CHECK(fs::status(folder / "real").permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  fs::create_symlink("loop", folder / "loop");
  check_fails(output_file::create(folder / "loop"), error_code::io, "loop: cannot write");
}

TEST_CASE("folders: a walk survives link loops and sees each file once") {
  const scratch_folder folder;
  const scratch_folder elsewhere;
  const std::string inner = folder.write("a/b/file", "");
  elsewhere.write("other", "");
  fs::create_directory_symlink("..", folder / "a/b/up");
  fs::create_directory_symlink("a", folder / "0twin");
  fs::create_directory_symlink(elsewhere.path(), folder / "out");
  CHECK(all_files(folder) == std::vector{inner});
  CHECK(all_files(folder, {.follow_links = true}) == std::vector{inner, folder / "out/other"});
  CHECK(all_files(folder, {.recursive = false}).empty());
  check_fails(detail::find_files(folder / "absent", [](std::string_view) { return true; }), error_code::io,
              "cannot list");
}
#endif

}  // namespace io_files_test
