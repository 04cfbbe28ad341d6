#include "inputs.hpp"

#include <covkit/load.hpp>

#include "console.hpp"

namespace cli {

covkit::result<covkit::coverage> load_inputs(const std::vector<std::string>& inputs,
                                             const covkit::load_options& options) {
  auto loaded = covkit::load(inputs, options);
  clear_progress_bar();
  return loaded;
}

covkit::result<covkit::coverage> load_changed(const std::vector<std::string>& inputs, const covkit::patch& change,
                                              const covkit::diff_options& where, const covkit::load_options& options) {
  auto loaded = covkit::load_diff(inputs, change, where, options);
  clear_progress_bar();
  return loaded;
}

}  // namespace cli
