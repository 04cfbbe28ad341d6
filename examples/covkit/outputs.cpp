#include "outputs.hpp"

#include <covkit/format/lcov/writer.hpp>
#include <covkit/io/output_file.hpp>
#include <covkit/report/text.hpp>

#include "console.hpp"

namespace cli {

std::vector<option> output_options(output_request& into) {
  return {{"-o, --output", "FILE", "write here; may be repeated, and the extension picks the format",
           append_to(into.paths)},
          {"--format", "NAME", "lcov, lcov1, lcov2 or text", set_text(into.format)}};
}

covkit::result<void> check_outputs(const output_request& request) {
  for (const std::string_view known : {"", "lcov", "lcov1", "lcov2", "text"}) {
    if (request.format == known) return {};
  }
  return covkit::error{covkit::error_code::argument, "unknown format " + request.format};
}

covkit::result<void> write_outputs(const output_request& request, const covkit::coverage& data, default_output usual) {
  for (const std::string& path : request.paths.empty() ? std::vector<std::string>{"-"} : request.paths) {
    const bool table =
        request.format.empty() ? usual == default_output::table && !path.ends_with(".info") : request.format == "text";
    covkit::lcov::write_options options{.on_warning = say_warning};
    if (request.format == "lcov1") options.dialect = covkit::tracefile_dialect::lcov1;
    if (request.format == "lcov2") options.dialect = covkit::tracefile_dialect::lcov2_2;
    COVKIT_TRY(covkit::write_file(path, [&](covkit::output_ref out) {
      return table ? covkit::text::write(data, out) : covkit::lcov::write(data, out, options);
    }));
  }
  return {};
}

}  // namespace cli
