// What merge, extract, remove, diff and report have in common: their options, and the way from inputs to a verdict.
#pragma once

#include <string>
#include <vector>

#include <covkit/algorithm/gate.hpp>
#include <covkit/load/change.hpp>

#include "arguments.hpp"
#include "outputs.hpp"

namespace cli {

struct job {
  covkit::load_options load;
  covkit::change_options change;
  output_request output;
  std::vector<covkit::gate> gates;
  bool no_gates = false;
};

/// What a command writes when neither --format nor an extension says.
enum class default_output : bool { tracefile, table };

/// The command's `own` options and then the shared ones, which write into `into`.
std::vector<option> with_shared_options(job& into, std::vector<option> own = {});

/// Lets the sections of covkit.cfg add components and their gates to `into`.
decltype(syntax::add_component) component_sections(job& into);

/// Loads the inputs, writes the outputs and checks the gates.
covkit::result<int> run_job(job settings, const std::vector<std::string>& inputs, default_output usual);

}  // namespace cli
