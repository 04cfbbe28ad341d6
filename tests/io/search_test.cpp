#include <covkit/io/search.hpp>

#include "support/checks.hpp"

namespace io_search_test {

using namespace covkit;
using namespace testing;
using names = std::vector<std::string>;

TEST_CASE("search: by extension, by wildcard, and to reset counters") {
  const scratch_folder folder;
  const std::string top = folder.write("a.gcda", "");
  const std::string deep = folder.write("x/y/b.gcda", "");
  const std::string notes = folder.write("x/b.gcno", "");
  CHECK(must(search_folder(folder.path(), {".gcda"})) == names{top, deep});
  CHECK(must(search_folder(folder.path(), {".gcda", ".gcno"}, {.subfolders = false})) == names{top});
  CHECK(must(search_folder(notes, {".gcno"})) == names{notes});
  check_fails(search_folder(folder / "absent", {".gcda"}, {.keep_going = true}), error_code::io, "cannot list");

  CHECK(must(expand_wildcards(folder / "*/b.*")) == names{notes});
  check_fails(expand_wildcards(folder / "*.info"), error_code::io, "*.info: cannot read");

  const auto inside = inside_folders({folder / "x/y/.."});
  CHECK(inside(notes));
  CHECK(!inside(folder / "x2/a.c"));

  must(gcov::reset_counters(folder / "absent"));
  must(gcov::reset_counters(folder.path()));
  CHECK(must(search_folder(folder.path(), {""})) == names{notes});
}

}  // namespace io_search_test
