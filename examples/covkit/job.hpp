// What merge, extract, remove, diff and report have in common: their options, and the threshold.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <covkit/algorithm/summary.hpp>
#include <covkit/load/options.hpp>

#include "arguments.hpp"
#include "outputs.hpp"

namespace cli {

struct job {
  covkit::load_options load;
  output_request output;
  std::optional<covkit::threshold> least_rate;
  std::string least_rate_text;
};

/// The command's `own` options and then the shared ones, which write into `into`.
std::vector<option> with_shared_options(job& into, std::vector<option> own = {});

/// The exit status for the line rate of `data`. `what` names its lines, as in "changed lines".
covkit::result<int> apply_threshold(const job& settings, const covkit::coverage& data, std::string_view what);

/// Loads the inputs, writes the outputs and applies the threshold.
covkit::result<int> run_job(const job& settings, const std::vector<std::string>& inputs, default_output usual);

}  // namespace cli
