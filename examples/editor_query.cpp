// What an editor asks: the counts of the one file that is open, again after each run of the tests.
//
//   editor_query ./program sub/logic.c run1.profraw run2.profraw
//
// The program is prepared once. Each run then costs only its counters and the functions of that file.
#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/io/input_file.hpp>
#include <covkit/resolve/resolver.hpp>

namespace {

void print_warning(const covkit::warning& note) { std::fprintf(stderr, "warning: %s\n", to_string(note).c_str()); }

covkit::result<covkit::llvm::resolver> prepare(const std::string& program) {
  COVKIT_ASSIGN(const auto binary, covkit::input_file::open(program));
  return covkit::llvm::resolver::prepare({{program, binary.bytes()}}, {.on_warning = print_warning});
}

/// The path as the compiler recorded it.
covkit::result<std::string> find_source(const covkit::llvm::resolver& program, const std::string& name) {
  std::vector<std::string> paths = program.paths();
  std::erase_if(paths, [&](std::string_view path) { return path != name && !path.ends_with('/' + name); });
  if (paths.size() == 1) return paths.front();
  const char* const problem = paths.empty() ? "the program has no such file" : "several files have that name";
  return covkit::error{covkit::error_code::argument, problem, {name}};
}

covkit::result<void> show_gutter(const covkit::llvm::resolver& program, const std::string& source,
                                 const std::string& run) {
  COVKIT_ASSIGN(const auto profile, covkit::input_file::open(run));
  COVKIT_ASSIGN(const auto counts, program.measure({{run, profile.bytes()}}));
  covkit::llvm::file_reader reader = counts.file(source);
  COVKIT_ASSIGN(const covkit::file_view* file, reader.next());
  std::printf("%s:\n", run.c_str());
  for (std::size_t i = 0; file != nullptr && i < file->lines.size(); ++i) {
    std::printf("%u %s\n", file->lines.keys[i], std::to_string(file->lines.counts[i]).c_str());
  }
  return {};
}

covkit::result<void> query(const std::string& binary, const std::string& name, const std::vector<std::string>& runs) {
  COVKIT_ASSIGN(const auto program, prepare(binary));
  COVKIT_ASSIGN(const auto source, find_source(program, name));
  for (const std::string& run : runs) COVKIT_TRY(show_gutter(program, source, run));
  return {};
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 4) {
    std::fputs("usage: editor_query BINARY SOURCE PROFILE...\n", stderr);
    return 2;
  }
  const covkit::result<void> done = query(argv[1], argv[2], {argv + 3, argv + argc});
  if (!done) std::fprintf(stderr, "error: %s\n", to_string(done.error()).c_str());
  return done ? 0 : 2;
}
