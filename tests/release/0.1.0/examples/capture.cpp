// Captures a build tree of GCC or clang, with no gcov, and writes a tracefile.
//
//   capture BUILD_FOLDER OUT.info
//
// Compile the program with --coverage and run its tests first. tests/data/gcov/gcc-12 is such a folder.
#include <cstdio>
#include <string>

#include <covkit/format/lcov/writer.hpp>
#include <covkit/io/output_file.hpp>
#include <covkit/load.hpp>

namespace {

void print_warning(const covkit::warning& note) { std::fprintf(stderr, "warning: %s\n", to_string(note).c_str()); }

covkit::result<void> capture(const std::string& folder, const std::string& output) {
  // Functions of the system's headers are skipped before their counts are worked out.
  const auto coverage =
      covkit::load({folder}, {.exclude = {"/usr/*"}, .exception_branches = false, .on_warning = print_warning});
  if (!coverage) return coverage.error();

  for (const covkit::file_view& file : coverage->files()) {
    const covkit::tally lines = covkit::summarize(file).lines;
    std::printf("%s: %s of %s lines\n", std::string(file.path).c_str(), std::to_string(lines.hit).c_str(),
                std::to_string(lines.found).c_str());
  }
  return covkit::write_file(output, [&](covkit::output_ref out) { return covkit::lcov::write(*coverage, out); });
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    std::fputs("usage: capture BUILD_FOLDER OUT.info\n", stderr);
    return 2;
  }
  const covkit::result<void> done = capture(argv[1], argv[2]);
  if (!done) std::fprintf(stderr, "error: %s\n", to_string(done.error()).c_str());
  return done ? 0 : 2;
}
