// Merges tracefiles, drops system headers, and prints the result.
//
//   merge_tracefiles shard1.info shard2.info > total.info
#include <cstdio>
#include <string>

#include <covkit/algorithm/filter.hpp>
#include <covkit/algorithm/merge.hpp>
#include <covkit/format/lcov/reader.hpp>
#include <covkit/format/lcov/writer.hpp>
#include <covkit/io/output_file.hpp>
#include <covkit/io/text_file.hpp>

namespace {

void print_warning(const covkit::warning& note) { std::fprintf(stderr, "warning: %s\n", to_string(note).c_str()); }

int fail(const covkit::error& failure) {
  std::fprintf(stderr, "error: %s\n", to_string(failure).c_str());
  return 2;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) return fail({covkit::error_code::argument, "usage: merge_tracefiles TRACEFILE..."});

  covkit::merger sum(print_warning);
  for (int i = 1; i < argc; ++i) {
    const auto file = covkit::open_text(argv[i]);
    if (!file) return fail(file.error());
    // The reader borrows the mapped file, and never parses the sections that the filter drops.
    covkit::lcov::reader sections(file->bytes(), {.name = argv[i], .on_warning = print_warning});
    const auto added = covkit::feed(sections | covkit::remove({"/usr/*"}), sum);
    if (!added) return fail(added.error());
  }

  const covkit::coverage total = sum.take();
  const auto written = covkit::write_file("-", [&](covkit::output_ref out) { return covkit::lcov::write(total, out); });
  return written ? 0 : fail(written.error());
}
