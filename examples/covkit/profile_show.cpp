// covkit profile show
#include <covkit/format/llvm/show.hpp>
#include <covkit/io/output_file.hpp>
#include <covkit/save/profile.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "profile.hpp"

namespace cli {

covkit::result<int> run_profile_show(arguments given) {
  profile_job job;
  covkit::llvm::show_options request;
  bool as_text = false;
  syntax command{
      "profile show INPUT... [OPTION...]",
      "Prints the totals of LLVM profiles, merged, and the functions asked for. Device kernels appear beside host "
      "functions.",
      "covkit profile show *.profraw --all-functions --counts",
      {{"--all-functions", "", "show every function", set_flag(request.all_functions)},
       {"--function", "TEXT", "show the functions with this in their name", set_text(request.function)},
       {"--counts", "", "with their counts, and for device code which are uniform (U) or divergent (D)",
        set_flag(request.counts)},
       {"--ic-targets", "", "with the targets of their indirect calls", set_flag(request.call_targets)},
       {"--memop-sizes", "", "with the sizes of their memory operations", set_flag(request.memory_sizes)},
       {"--show-vtables", "", "with the vtables of their virtual calls", set_flag(request.vtables)},
       {"--showcs", "", "take the context-sensitive records of an IR profile", set_flag(request.context_sensitive)},
       {"--topn", "N", "list the N functions with the largest counts", set_number(request.top)},
       {"--detailed-summary", "", "list the cutoffs that tell hot from cold", set_flag(request.cutoffs)},
       {"--binary-ids", "", "list the build ids", set_flag(request.binary_ids)},
       {"--temporal-profile-traces", "", "list the orders in which functions first ran", set_flag(request.traces)},
       {"--covered", "", "only name the functions that ran", set_flag(request.covered)},
       {"--text", "", "only print the whole profile as text", set_flag(as_text)}}};
  COVKIT_ASSIGN(const bool wanted, parse_profile_job(command, given, job));
  if (!wanted) return done;
  if (as_text && !request.function.empty())
    return misuse(command, "--text prints the whole profile, and takes no --function");
  COVKIT_ASSIGN(const covkit::profile data, covkit::load_profile(job.inputs, job.load));
  clear_progress_bar();
  const std::string path = job.output.empty() ? "-" : job.output;
  const auto show = [&](covkit::output_ref out) { return covkit::llvm::show(data, out, request); };
  COVKIT_TRY(as_text ? covkit::save_profile(data, path, covkit::profile_format::text) : covkit::write_file(path, show));
  return done;
}

}  // namespace cli
