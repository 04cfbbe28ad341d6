// Teaches load() a format of one's own. Filters, gzip, folders and threads then work for it as for any other.
//
//   own_format board.hits unit-tests.info > total.info
//
// The format is the line "#hits", and then "LINE COUNT PATH" for each line of code.
#include <cstdint>
#include <cstdio>
#include <map>
#include <sstream>
#include <string>
#include <string_view>

#include <covkit/format/lcov/writer.hpp>
#include <covkit/io/output_file.hpp>
#include <covkit/load/lcov.hpp>
#include <covkit/load/loader.hpp>
#include <covkit/model/file_builder.hpp>

namespace {

bool is_hits(std::string_view bytes) { return bytes.starts_with("#hits"); }

covkit::result<void> read_hits(covkit::input_reading& input) {
  std::istringstream text{std::string(input.bytes())};
  std::map<std::string, covkit::file_builder> files;
  std::string row;
  for (std::uint64_t number = 1; std::getline(text, row); ++number) {
    if (row.empty() || row.front() == '#') continue;
    std::uint32_t line = 0;
    std::uint64_t count = 0;
    std::string path;
    if (!(std::istringstream(row) >> line >> count >> path)) {
      return covkit::error{covkit::error_code::malformed, "expected LINE COUNT PATH", {input.options().name, number}};
    }
    const auto [file, is_new] = files.try_emplace(path);
    if (is_new) file->second.start({.path = file->first});
    file->second.add_line(line, count);
  }
  for (auto& file : files) {
    COVKIT_ASSIGN(const covkit::file_view* record, file.second.finish());
    COVKIT_TRY(input.put(*record));
  }
  return {};
}

}  // namespace

int main(int argc, char** argv) {
  // Only these two are compiled in. To keep every built-in format, add the row to covkit::formats::all().
  const covkit::input_formats table{covkit::formats::lcov(), {"hits", is_hits, read_hits, {".hits"}}};
  const std::vector<std::string> inputs(argv + 1, argv + argc);
  const auto done = covkit::load(inputs, {.exclude = {"tests/*"}}, table).and_then([](const covkit::coverage& total) {
    return covkit::write_file("-", [&](covkit::output_ref out) { return covkit::lcov::write(total, out); });
  });
  if (!done) std::fprintf(stderr, "error: %s\n", to_string(done.error()).c_str());
  return done ? 0 : 2;
}
