// The definitions for noise.hpp.
#pragma once

#include <covkit/algorithm/detail/noise_pass.hpp>
#include <covkit/algorithm/noise.hpp>

namespace covkit {

COVKIT_API filtered_coverage filter_noise(const coverage& data, const source_provider& source,
                                          const noise_options& options, const warning_handler& on_warning) {
  detail::source_shelf sources(source);
  return detail::run_noise_filters(data, sources, options, {.on_warning = on_warning});
}

}  // namespace covkit
