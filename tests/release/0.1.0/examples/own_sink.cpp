// A sink of one's own: finds the line that ran most often. Nothing is merged or stored on the way.
//
//   own_sink coverage.info
#include <cinttypes>
#include <cstdio>
#include <string>

#include <covkit/format/lcov/reader.hpp>
#include <covkit/io/text_file.hpp>

namespace {

class hottest_line {
 public:
  covkit::result<void> put(const covkit::file_view& file) {
    for (std::size_t i = 0; i < file.lines.size(); ++i) {
      if (file.lines.counts[i] <= count_) continue;
      count_ = file.lines.counts[i];
      line_ = file.lines.keys[i];
      path_ = file.path;  // A record dies with the next one, so a sink copies what it keeps.
    }
    return {};
  }

  covkit::result<void> finish() const {
    if (count_ == 0) return covkit::error{covkit::error_code::no_data, "no line ran"};
    std::printf("%s:%" PRIu32 " ran %" PRIu64 " times\n", path_.c_str(), line_, count_);
    return {};
  }

 private:
  std::string path_;
  std::uint32_t line_ = 0;
  std::uint64_t count_ = 0;
};

static_assert(covkit::sink<hottest_line, covkit::file_view>);

int fail(const covkit::error& failure) {
  std::fprintf(stderr, "error: %s\n", to_string(failure).c_str());
  return 2;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return fail({covkit::error_code::argument, "usage: own_sink TRACEFILE"});
  const auto file = covkit::open_text(argv[1]);
  if (!file) return fail(file.error());
  const auto done = covkit::copy(covkit::lcov::reader(file->bytes(), {argv[1]}), hottest_line{});
  return done ? 0 : fail(done.error());
}
