// Converts a tracefile to Cobertura XML for GitLab or Jenkins. With a second tracefile, it keeps only what the
// first one hit and the second did not.
//
//   to_cobertura "$PWD" coverage.info > coverage.xml
//   to_cobertura "$PWD" system-tests.info unit-tests.info > only-system-tests.xml
#include <cstdio>

#include <covkit/algorithm/sets.hpp>
#include <covkit/format/cobertura/writer.hpp>
#include <covkit/format/lcov/reader.hpp>
#include <covkit/io/output_file.hpp>
#include <covkit/io/text_file.hpp>

namespace {

void print_warning(const covkit::warning& note) { std::fprintf(stderr, "warning: %s\n", to_string(note).c_str()); }

int fail(const covkit::error& failure) {
  std::fprintf(stderr, "error: %s\n", to_string(failure).c_str());
  return 2;
}

covkit::result<covkit::coverage> read_tracefile(const char* path) {
  const auto file = covkit::open_text(path);
  if (!file) return file.error();
  return covkit::collect(covkit::lcov::reader(file->bytes(), {.name = path, .on_warning = print_warning}));
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3 || argc > 4) return fail({covkit::error_code::argument, "usage: to_cobertura ROOT TRACEFILE [OTHER]"});

  auto data = read_tracefile(argv[2]);
  if (data && argc == 4) {
    const auto other = read_tracefile(argv[3]);
    data = other ? covkit::subtract_covered(*data, *other) : other;
  }
  if (!data) return fail(data.error());

  const auto written = covkit::write_file("-", [&](covkit::output_ref out) {
    return covkit::cobertura::write(*data, out, {.root = argv[1], .on_warning = print_warning});
  });
  return written ? 0 : fail(written.error());
}
