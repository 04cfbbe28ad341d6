// gcov's JSON and text, and the writer on whatever they hold. The bytes also serve as a source with markers.
#include <string>

#include <covkit/algorithm/markers.hpp>
#include <covkit/algorithm/merge.hpp>
#include <covkit/format/gcov/json_reader.hpp>
#include <covkit/format/gcov/text_reader.hpp>
#include <covkit/format/gcov/text_writer.hpp>

#include "fuzz/target.hpp"

namespace gcov_text_fuzz {

void run(std::string_view bytes) {
  const covkit::read_options options{.limits = fuzz::limits};
  const auto data = bytes.starts_with('{') ? covkit::collect(covkit::gcov::json_reader(bytes, options))
                                           : covkit::collect(covkit::gcov::text_reader(bytes, options));
  if (!data || data->files().size() > 64) return;
  const covkit::coverage kept = covkit::apply_markers(*data, [&](std::string_view) { return std::string(bytes); });
  std::string text;
  fuzz::require(static_cast<bool>(covkit::copy(kept.read(), covkit::gcov::text_writer(text))));
}

const bool registered = fuzz::add({"gcov_text", {"gcov/*.gcov", "gcov/*.json"}, run});

}  // namespace gcov_text_fuzz
