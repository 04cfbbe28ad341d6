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

}  // namespace cli
