#include <covkit/algorithm/summary.hpp>
#include <covkit/format/cobertura/reader.hpp>
#include <covkit/format/cobertura/writer.hpp>

#include "fuzz/target.hpp"

namespace cobertura_fuzz {

void run(std::string_view bytes) {
  const covkit::read_options options{.on_warning = [](const covkit::warning&) {}, .limits = fuzz::limits};
  const auto exists = [](std::string_view path) { return path.size() % 2 == 0; };
  const auto data = covkit::collect(covkit::cobertura::reader(bytes, options, exists));
  if (!data) return;
  std::string written;
  fuzz::require(static_cast<bool>(covkit::cobertura::write(*data, written)));
  const auto again = covkit::collect(covkit::cobertura::reader(written));
  fuzz::require(static_cast<bool>(again));
  // Paths that differ only in bytes that XML cannot hold become one.
  if (again->files().size() != data->files().size()) return;
  const covkit::totals before = covkit::summarize(*data);
  const covkit::totals after = covkit::summarize(*again);
  fuzz::require(before.lines == after.lines && before.branches == after.branches);
}

const bool registered = fuzz::add({"cobertura", {"cobertura/*.xml"}, run});

}  // namespace cobertura_fuzz
