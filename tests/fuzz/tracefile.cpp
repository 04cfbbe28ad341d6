#include <covkit/algorithm/merge.hpp>
#include <covkit/format/lcov/reader.hpp>
#include <covkit/format/lcov/writer.hpp>

#include "fuzz/target.hpp"

namespace tracefile_fuzz {

void run(std::string_view bytes) {
  covkit::lcov::reader skipping(bytes);
  static_cast<void>(skipping.next_if([](std::string_view) { return false; }));

  const auto data = covkit::collect(covkit::lcov::reader(bytes, {.on_warning = [](const covkit::warning&) {}}));
  if (!data) return;
  std::string written;
  fuzz::require(static_cast<bool>(covkit::lcov::write(*data, written)));
  const auto again = covkit::collect(covkit::lcov::reader(written));
  fuzz::require(again && again->files().size() == data->files().size());
  std::string portable;
  fuzz::require(
      static_cast<bool>(covkit::lcov::write(*again, portable, {.dialect = covkit::tracefile_dialect::lcov1})));
}

const bool registered = fuzz::add({"tracefile", {"lcov/*.info"}, run});

}  // namespace tracefile_fuzz
