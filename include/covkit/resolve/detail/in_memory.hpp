// Runs a step of the resolver on bytes that the caller holds.
#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/detail/parallel.hpp>
#include <covkit/core/detail/warning_log.hpp>
#include <covkit/resolve/detail/work.hpp>

namespace covkit::detail::covmap {

/// Calls job(inputs, runner) for some llvm::input_view, and then hands over the warnings, one per kind.
template <class View, class Job>
auto run_in_memory(const std::vector<View>& views, const crew& workers, const warning_handler& on_warning,
                   const Job& job) {
  std::vector<lazy_input> inputs;
  inputs.reserve(views.size());
  for (const View& each : views) {
    inputs.push_back({each.name, [&each] { return result<held_bytes>(held_bytes{each.bytes}); }, each.base_folder});
  }
  warning_log warnings;
  runner work{.on_warning = warnings.handler()};
  work.run = [&](std::string_view, std::size_t count, const work_step& step) -> result<void> {
    std::vector<result<void>> outcomes(count);
    parallel_for(count, workers.at_most(count),
                 [&](std::size_t i, std::size_t) { outcomes[i] = step(i, warnings.handler(i)); });
    for (const result<void>& outcome : outcomes) COVKIT_TRY(outcome);
    return {};
  };
  std::set<std::string_view> names;
  for (const View& each : views) names.insert(each.name);
  work.exists = [&](const std::string& name) { return names.contains(name); };
  auto outcome = job(std::span<const lazy_input>(inputs), work);
  warnings.flush(on_warning);
  return outcome;
}

}  // namespace covkit::detail::covmap
