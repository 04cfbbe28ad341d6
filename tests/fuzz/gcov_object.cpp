// The input is a notes file, and then, from the data magic on, its data file.
#include <string>

#include <covkit/format/gcov/reader.hpp>

#include "fuzz/target.hpp"

namespace gcov_object_fuzz {

void run(std::string_view bytes) {
  const std::size_t seam = std::min({bytes.find("adcg"), bytes.find("gcda"), bytes.size()});
  const covkit::read_options options{.limits = fuzz::limits};
  const auto counters = covkit::gcov::profile::read(bytes.substr(seam), options);
  covkit::gcov::reader files(bytes.substr(0, seam), counters ? *counters : covkit::gcov::profile(), options);
  for (auto file = files.next(); file && *file != nullptr; file = files.next()) fuzz::require(!(*file)->empty());
}

const bool registered = fuzz::add({"gcov_object", {"gcov/pairs/*", "gcov/*/unlinked.gcno"}, run});

}  // namespace gcov_object_fuzz
