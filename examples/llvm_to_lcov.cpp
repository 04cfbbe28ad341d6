// Turns a binary that clang or rustc instrumented, and the raw profiles of its runs, into a tracefile.
//
//   llvm_to_lcov coverage.info ./program run1.profraw run2.profraw
//
// covkit::load() does the same in one call. These steps also serve bytes that are already in memory.
#include <cstdio>
#include <string>
#include <vector>

#include <covkit/format/lcov/writer.hpp>
#include <covkit/format/llvm/raw_reader.hpp>
#include <covkit/io/input_file.hpp>
#include <covkit/io/output_file.hpp>
#include <covkit/profile/merger.hpp>
#include <covkit/resolve/coverage_reader.hpp>

namespace {

void print_warning(const covkit::warning& note) { std::fprintf(stderr, "warning: %s\n", to_string(note).c_str()); }

covkit::result<covkit::profile> merge_runs(const std::vector<std::string>& paths) {
  covkit::profile_merger merger({.on_warning = print_warning});
  for (const std::string& path : paths) {
    const auto file = covkit::input_file::open(path);
    if (!file) return file.error();
    const auto added = merger.add(covkit::llvm::raw_reader(file->bytes(), {.name = path}), {.name = path});
    if (!added) return added.error();
  }
  if (const auto finished = merger.finish(); !finished) return finished.error();
  return merger.take();
}

covkit::result<void> convert(const std::string& output, const std::string& program,
                             const std::vector<std::string>& runs) {
  const auto binary = covkit::input_file::open(program);
  if (!binary) return binary.error();
  const auto mapping = covkit::llvm::read_mapping(binary->bytes(), {.name = program});
  if (!mapping) return mapping.error();
  if (mapping->empty()) return covkit::error{covkit::error_code::no_data, "built without coverage", {program}};
  const auto profile = merge_runs(runs);
  if (!profile) return profile.error();

  return covkit::write_file(output, [&](covkit::output_ref out) {
    return covkit::copy(
        covkit::llvm::coverage_reader(*mapping, *profile, {.on_warning = print_warning, .regions = false}),
        covkit::lcov::writer(out));
  });
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) {
    std::fputs("usage: llvm_to_lcov OUTPUT BINARY PROFRAW...\n", stderr);
    return 2;
  }
  const covkit::result<void> done = convert(argv[1], argv[2], {argv + 3, argv + argc});
  if (!done) std::fprintf(stderr, "error: %s\n", to_string(done.error()).c_str());
  return done ? 0 : 2;
}
