// The input is one data file or two. Whatever merges must write a file that reads back.
#include <string>

#include <covkit/format/gcov/data_writer.hpp>

#include "fuzz/target.hpp"

namespace gcov_data_fuzz {

void run(std::string_view bytes) {
  const std::size_t seam = bytes.find(bytes.substr(0, 4), 4);
  const auto first = covkit::gcov::profile::read(bytes);
  const auto second = covkit::gcov::profile::read(bytes.substr(seam == std::string_view::npos ? 0 : seam));
  covkit::gcov::profile sum;
  if (!first || !second || !sum.add(*first, 1 + bytes.size() / 4 % 2)) return;
  static_cast<void>(sum.add(*second, 3));
  std::string written;
  const auto done = covkit::gcov::write_data(sum, written);
  fuzz::require(done ? static_cast<bool>(covkit::gcov::profile::read(written))
                     : done.error().code == covkit::error_code::truncated);
}

const bool registered = fuzz::add({"gcov_data", {"gcov/*/main.gcda", "gcov/*/values.gcda"}, run});

}  // namespace gcov_data_fuzz
