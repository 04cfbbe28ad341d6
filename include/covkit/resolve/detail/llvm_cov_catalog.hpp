// The functions of a subject in llvm-cov's order, found by file, and the totals that they add up to.
//
// It keeps the mappings alive, and owes nothing to the subject.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/resolve/detail/in_memory.hpp>
#include <covkit/resolve/detail/llvm_cov_function.hpp>
#include <covkit/resolve/detail/pool_reader.hpp>
#include <covkit/resolve/detail/program_reader.hpp>
#include <covkit/resolve/llvm_cov.hpp>

namespace covkit::detail::llvm_export {

/// How much is kept. The first two pass over the functions that no chosen file has a part in.
enum class catalog_depth : std::uint8_t { totals, chosen_functions, all_functions };

/// llvm-cov knows no sides, so all code that counts becomes one list of mappings, in the order of the binaries.
inline result<std::shared_ptr<const covmap::prepared>> prepare_in_order(const llvm_cov::subject& of) {
  if (of.binaries.empty()) return error{error_code::no_data, "expected at least one binary, found none"};
  const auto is_image = [](const llvm::input_view& each) {
    return is_hip_input(each.bytes) || amdgpu::is_code_object(each.bytes);
  };
  const auto is_universal = [](const llvm::input_view& each) { return mach_o::is_universal(each.bytes); };
  const bool wants_device = std::any_of(of.architectures.begin(), of.architectures.end(),
                                        [](const std::string& each) { return each.starts_with("gfx"); });
  const bool has_image = std::any_of(of.binaries.begin(), of.binaries.end(), is_image);
  llvm::resolver_options options{.side = wants_device ? side::device
                                         : has_image  ? side::both
                                                      : side::host,
                                 .limits = of.limits};
  // Scripts also name the architecture of a file that has only one.
  if (wants_device || std::any_of(of.binaries.begin(), of.binaries.end(), is_universal)) {
    options.architectures = of.architectures;
  }
  const crew workers(of.threads, of.executor);
  const auto read = [&](auto inputs, const auto& work) {
    return covmap::program_reader(options, workers).read(inputs, work);
  };
  COVKIT_ASSIGN(covmap::program code, covmap::run_in_memory(of.binaries, workers, of.on_warning, read));
  if (wants_device) code.host.clear();
  for (const covmap::device_image& each : std::exchange(code.images, {})) {
    if (wants_device || is_image(of.binaries[covmap::storage_of(each.mapping).input]))
      code.host.push_back(each.mapping);
  }
  sort_stably(code.host.begin(), code.host.end(), [](const llvm::mapping& a, const llvm::mapping& b) {
    return covmap::storage_of(a).input < covmap::storage_of(b).input;
  });
  return std::make_shared<const covmap::prepared>(std::move(code), llvm::resolver_options{.limits = of.limits},
                                                  workers);
}

class catalog {
 public:
  using function_list = std::vector<const solved_function*>;

  static result<catalog> of(const llvm_cov::subject& subject, catalog_depth depth) {
    catalog made;
    COVKIT_ASSIGN(made.code_, prepare_in_order(subject));
    COVKIT_TRY(made.choose(subject));
    const auto counts = covmap::measure_nothing(made.code_);
    if (subject.counts) {
      COVKIT_ASSIGN(counts->pools.front(), made.read_counts(*subject.counts, subject.on_warning));
    }
    made.is_single_byte_ = (counts->pools.front().shared.flags() & profile_flag::single_byte) != 0;
    COVKIT_TRY(made.solve(*counts, depth, subject.on_warning));
    made.index_by_path();
    return made;
  }

  const function_list& functions() const noexcept { return functions_; }
  /// Whether the counters only tell if code ran.
  bool is_single_byte() const noexcept { return is_single_byte_; }
  const crew& workers() const noexcept { return code_->workers; }
  /// The files to write, as indexes of paths.
  std::span<const std::uint32_t> chosen() const noexcept { return chosen_; }
  std::string_view path(std::uint32_t index) const noexcept { return code_->paths[index]; }

  /// Those that have a body or a macro in the file.
  const function_list& touching(std::uint32_t path) const noexcept { return by_path_[path]; }

  /// Those whose first file it is.
  function_list listed_in(std::uint32_t path) const {
    function_list list = by_path_[path];
    std::erase_if(list, [&](const solved_function* each) { return each->paths.front() != path; });
    return list;
  }

  /// The functions that are written in the file, each with all its instances, by their starts.
  std::vector<function_list> groups_in(std::uint32_t path) const {
    function_list own = by_path_[path];
    std::erase_if(own, [&](const solved_function* each) { return each->paths[each->main_file] != path; });
    sort_stably(own.begin(), own.end(), [](const auto* a, const auto* b) { return a->start < b->start; });
    std::vector<function_list> groups;
    for (const solved_function* each : own) {
      if (groups.empty() || groups.back().front()->start != each->start) groups.emplace_back();
      groups.back().push_back(each);
    }
    return groups;
  }

  /// Each figure of a group is the largest that any instance has.
  totals totals_of(std::uint32_t path) const {
    totals sum;
    for (const function_list& group : groups_in(path)) {
      totals best;
      for (const solved_function* each : group) {
        for_each_kind([&](auto kind) {
          tally& most = kind.of(best);
          most = {std::max(most.found, kind.of(each->sum).found), std::max(most.hit, kind.of(each->sum).hit)};
        });
        best.instances += each->sum.instances;
      }
      sum += best;
    }
    return sum;
  }

 private:
  result<covmap::pool> read_counts(const llvm::input_view& from, const warning_handler& on_warning) const {
    return covmap::run_in_memory(std::vector<llvm::input_view>{from}, code_->workers, on_warning,
                                 [this](auto inputs, const auto& work) {
                                   const covmap::profile_file file{&inputs.front()};
                                   const covmap::profile_file* const files[] = {&file};
                                   return covmap::pool_reader(*code_, false).read(files, work);
                                 });
  }

  result<void> choose(const llvm_cov::subject& subject) {
    std::vector<std::string> names(code_->paths.begin(), code_->paths.end());
    if (subject.choose) {
      COVKIT_ASSIGN(names, subject.choose(std::move(names)));
    }
    is_chosen_.resize(code_->paths.size());
    for (const std::string& name : names) {
      const std::uint32_t index = code_->find_path(name);
      if (index == covmap::none || is_chosen_[index]) continue;
      is_chosen_[index] = true;
      chosen_.push_back(index);
    }
    return {};
  }

  struct solver {
    covmap::function_matcher matcher;
    function_copier copier = {};
  };

  result<void> solve(const covmap::measured& counts, catalog_depth depth, const warning_handler& on_warning) {
    constexpr std::size_t batch_size = 256;
    const covmap::layer& all = code_->layers.front();
    const std::size_t groups = all.index.groups().size();
    std::vector<result<std::vector<solved_function>>> batches((groups + batch_size - 1) / batch_size,
                                                              std::vector<solved_function>());
    const crew workers = code_->workers.at_most(batches.size());
    std::vector<solver> solvers(workers.threads, {{counts, all}});
    parallel_for(batches.size(), workers, [&](std::size_t batch, std::size_t worker) {
      batches[batch] =
          solve_batch(solvers[worker], batch * batch_size, std::min(groups, (batch + 1) * batch_size), depth);
    });
    // The index has the functions without counters after the others.
    std::vector<std::pair<decltype(solved_function::rank), const solved_function*>> ranked;
    for (auto& batch : batches) {
      COVKIT_TRY(batch);
      for (const solved_function& each : batches_.emplace_back(std::move(*batch)))
        ranked.emplace_back(each.rank, &each);
    }
    sort_stably(ranked.begin(), ranked.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
    for (const auto& each : ranked) functions_.push_back(each.second);
    explain(solvers, counts, on_warning);
    return {};
  }

  result<std::vector<solved_function>> solve_batch(solver& with, std::size_t first, std::size_t end,
                                                   catalog_depth depth) const {
    const covmap::layer& all = code_->layers.front();
    std::vector<solved_function> solved;
    solved.reserve(end - first);
    for (std::size_t i = first; i < end; ++i) {
      const covmap::function_group& group = all.index.groups()[i];
      bool wanted = depth == catalog_depth::all_functions;
      all.for_each_path(group, [&](std::uint32_t path) { wanted = wanted || is_chosen_[path]; });
      if (!wanted) continue;
      const covmap::function_copy& copy = all.index.copy(group.first_copy);
      const auto place =
          static_cast<std::size_t>(copy.function - covmap::functions_of(all.mappings[copy.binary]).data());
      COVKIT_TRY(with.matcher.match(static_cast<std::uint32_t>(i), [&](const covmap::matched_function& found) {
        solved.push_back(with.copier.copy(found, code_->paths, depth != catalog_depth::totals));
        solved.back().rank = {copy.binary, place};
      }));
    }
    return solved;
  }

  void explain(std::span<solver> solvers, const covmap::measured& counts, const warning_handler& on_warning) const {
    covmap::match_findings findings;
    std::string_view wrapped;
    for (const solver& each : solvers) {
      absorb(findings, each.matcher.findings());
      const std::string_view path = each.copier.wrapped_path();
      if (wrapped.empty() || (!path.empty() && path < wrapped)) wrapped = path;
    }
    report(findings, on_warning);
    if (!wrapped.empty()) {
      warn(on_warning, warning_kind::negative_count,
           concat("a count of ", wrapped, " comes out negative, and reads as a huge one, as in llvm-cov"));
    }
    if (counts.pools.front().empty()) return;
    for (std::uint32_t i = 0; i < code_->group_count(); ++i) {
      if (solvers.front().matcher.survey(i)) return;
    }
    warn(on_warning, warning_kind::no_profile,
         "the profile has no function in common with the binaries, so all counts are 0");
  }

  void index_by_path() {
    by_path_.resize(code_->paths.size());
    for (const solved_function* function : functions_) {
      for (const std::uint32_t path : function->paths) {
        if (by_path_[path].empty() || by_path_[path].back() != function) by_path_[path].push_back(function);
      }
    }
    // All functions of these were stale.
    std::erase_if(chosen_, [this](std::uint32_t path) { return by_path_[path].empty(); });
  }

  std::shared_ptr<const covmap::prepared> code_;
  std::vector<std::uint32_t> chosen_;
  std::vector<bool> is_chosen_;
  bool is_single_byte_ = false;
  /// The lists point into these.
  std::vector<std::vector<solved_function>> batches_;
  function_list functions_;
  std::vector<function_list> by_path_;
};

}  // namespace covkit::detail::llvm_export
