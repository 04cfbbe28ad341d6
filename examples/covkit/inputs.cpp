#include "inputs.hpp"

#include <covkit/format/unified_diff/reader.hpp>
#include <covkit/load.hpp>

#include "console.hpp"

namespace cli {

covkit::result<covkit::coverage> load_inputs(const std::vector<std::string>& inputs,
                                             const covkit::load_options& options) {
  auto loaded = covkit::load(inputs, options);
  clear_progress_bar();
  return loaded;
}

covkit::result<covkit::patch> read_patch(const std::string& path) {
  COVKIT_ASSIGN(const covkit::input_file text, covkit::open_text(path));
  return covkit::unified_diff::read(text.bytes(), {path == "-" ? "standard input" : path});
}

}  // namespace cli
