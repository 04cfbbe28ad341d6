// A server's loop: adds up uploads of any format from memory, and prints the total after each.
//
//   upload_server shard1.info python.xml report.info.gz
//
// Here the files stand for the bodies of requests. A bad upload is refused, and leaves the total as it was.
#include <cinttypes>
#include <cstdio>
#include <string>
#include <string_view>

#include <covkit/algorithm/merge.hpp>
#include <covkit/algorithm/summary.hpp>
#include <covkit/load.hpp>

namespace {

covkit::result<covkit::tally> accept(covkit::merger& total, const std::string& name, std::string_view body) {
  // Without markers, nothing that an upload names is opened.
  const covkit::load_options options{.markers = false, .threads = 1};
  COVKIT_ASSIGN(const covkit::coverage upload, covkit::load({{.name = name, .bytes = body}}, options));
  // All of it is added, or nothing if it is from another revision than the total.
  COVKIT_TRY(total.add(upload));
  return covkit::summarize(total.sum_so_far()).lines;
}

}  // namespace

int main(int argc, char** argv) {
  covkit::merger total;
  for (int i = 1; i < argc; ++i) {
    const std::string name = "upload " + std::to_string(i);
    const auto lines = covkit::input_file::open(argv[i]).and_then(
        [&](const covkit::input_file& request) { return accept(total, name, request.bytes()); });
    if (lines) {
      std::printf("%s: %" PRIu64 " of %" PRIu64 " lines so far\n", name.c_str(), lines->hit, lines->found);
    } else {
      std::printf("refused: %s\n", to_string(lines.error()).c_str());
    }
  }
}
