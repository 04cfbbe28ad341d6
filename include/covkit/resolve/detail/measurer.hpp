// From profiles to a measurement, with the checks that they belong to the binaries and that none is missing.
//
// Counts of HIP programs are llvm-cov's. Where a runtime has lost or doubled some, a warning says so.
#pragma once

#include <algorithm>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/resolve/detail/function_matcher.hpp>
#include <covkit/resolve/detail/hip_census.hpp>
#include <covkit/resolve/detail/pool_reader.hpp>
#include <covkit/resolve/detail/program_reader.hpp>

namespace covkit::detail::covmap {

/// Each serves one measurement.
class measurer {
 public:
  measurer(const std::shared_ptr<const prepared>& code, const runner& work)
      : code_(*code), options_(code->options), work_(work), counts_(measure_nothing(code)), hip_(code->is_hip()) {}

  result<std::shared_ptr<const measured>> measure(std::span<const lazy_input> profiles) {
    for (const std::size_t i : order_by_name(profiles)) {
      files_.push_back({&profiles[i], side::host});
      hip_ |= profiles[i].name.ends_with(".profraw") && has_device_prefix(profiles[i].name);
    }
    if (hip_) COVKIT_TRY(sort_out_devices());
    const pool_plan plan = plan_pools(code_.layers, files_);
    counts_->pool_of = plan.pool_of;
    counts_->pools.resize(plan.files.size());
    for (std::size_t i = 0; i < plan.files.size(); ++i) {
      if (std::find(plan.pool_of.begin(), plan.pool_of.end(), i) == plan.pool_of.end()) continue;
      pool_reader reader(code_, i == 0 && first_of(files_, side::both) == nullptr);
      COVKIT_ASSIGN(counts_->pools[i], reader.read(plan.files[i], work_));
      if (i == 0) unknown_ = reader.unknown_names();
    }
    return finish();
  }

  result<std::shared_ptr<const measured>> measure(const profile& merged) {
    files_.push_back({&merged_input_, side::both});
    pool_reader reader(code_, !hip_);
    COVKIT_ASSIGN(counts_->pools.front(), reader.read(merged));
    unknown_ = reader.unknown_names();
    return finish();
  }

 private:
  result<void> sort_out_devices() {
    std::vector<profile_file> known(files_.size());
    COVKIT_TRY(work_.run("reading", files_.size(), [&](std::size_t i, const warning_handler&) -> result<void> {
      COVKIT_ASSIGN(const held_bytes file, files_[i].file->open());
      known[i] = identify(*files_[i].file, file.bytes);
      return {};
    }));
    std::erase_if(known, [&](const profile_file& f) { return !f.file || !is_wanted(f, code_.code, options_); });
    files_ = std::move(known);
    return find_repeats(files_, code_.code, options_, work_);
  }

  result<std::shared_ptr<const measured>> finish() {
    const layer& first = code_.layers.front();
    if (first.mappings.empty()) {
      if (files_.empty()) return std::shared_ptr<const measured>(counts_);
      return error{error_code::no_data,
                   "a profile holds counters but no source lines; also pass the program that wrote it, and its "
                   "instrumented shared libraries",
                   {files_.front().file->name}};
    }
    counts_->pools.front().forgives_strangers = some_program_ran();
    const census* functions = nullptr;
    if (hip_) {
      auto rules = std::make_unique<const census>(code_.code, *counts_, files_);
      functions = rules.get();
      counts_->rules = std::move(rules);
    }
    COVKIT_TRY(check_something_in_common());
    const bool host_unmeasured = first.side == side::host && counts_->pool_for(first).empty();
    if (host_unmeasured) {
      say(warning_kind::no_profile, name_of(first.mappings.front()),
          "there are no counters for the binary, so all its counts are 0; run it, and also pass the .profraw files "
          "that it writes, or a .profdata file");
    }
    if (!unknown_.empty()) {
      say(warning_kind::counts_without_binary, files_.size() == 1 ? files_.front().file->name : std::string(),
          concat("the profiles have counts of ", counted(unknown_.size(), "function"), " that no binary has: ",
                 some_of(unknown_), "; also pass the programs and libraries that wrote them, or delete old profiles"));
    }
    if (functions != nullptr) {
      warn_of_missing_devices(*functions, host_unmeasured);
      warn_of_hidden_losses(*functions);
    }
    return std::shared_ptr<const measured>(counts_);
  }

  bool some_program_ran() const {
    const layer& host = code_.layers.front();
    if (counts_->pools.front().strangers.empty()) return false;
    function_matcher matcher(*counts_, host);
    const std::span<const function_group> groups = host.index.groups();
    for (std::uint32_t at = host.index.find(md5_prefix("main")); at != none; at = groups[at].next_of_name) {
      if (matcher.survey(at)) return true;
    }
    return false;
  }

  result<void> check_something_in_common() const {
    const pool* foreign = nullptr;
    for (const layer& each : code_.layers) {
      const pool& counts = counts_->pool_for(each);
      if (counts.empty()) continue;
      if (std::any_of(counts.own.begin(), counts.own.end(), [](const own_counts& own) { return own.proven; }))
        return {};
      function_matcher matcher(*counts_, each);
      for (std::uint32_t group = 0; group < each.index.groups().size(); ++group) {
        if (matcher.survey(group)) return {};
      }
      if (foreign == nullptr) foreign = &counts;
    }
    if (foreign == nullptr) return {};
    std::uint64_t flags = 0;
    foreign->for_each_table([&](const counter_table& table) { flags |= table.flags(); });
    const std::string advice =
        (flags & profile_flag::ir) != 0
            ? concat("it is from a build with -fprofile-generate; run one that was compiled with ", coverage_flags)
            : "pass the program that wrote it or, if that has been rebuilt since, rerun the tests";
    const std::vector<llvm::mapping>& binaries = code_.layers.front().mappings;
    return error{error_code::mismatch,
                 concat("the profile has no function in common with ", name_of(binaries.front()),
                        binaries.size() > 1 ? " or the other binaries; " : "; ", advice),
                 {files_.front().file->name}};
  }

  void warn_of_missing_devices(const census& functions, bool host_unmeasured) const {
    const program& code = code_.code;
    if (!code.images.empty() && !functions.has_device_counts() && !(host_unmeasured && files_.empty())) {
      say(warning_kind::no_device_profile, name_of(code.images.front().mapping),
          "no profile has counters for the device code, so it reads as never run; also pass the gfx*.profraw files "
          "that a program built by clang 23 or later writes, or ask for the host side alone");
    }
    if (!code.images.empty() || options_.side == side::host) return;
    if (const profile_file* orphan = first_of(files_, side::device)) {
      say(warning_kind::no_device_mapping, orphan->file->name,
          concat("this device profile is left out, since no binary has a coverage mapping for device code; ",
                 device_advice));
    } else if (!code.targets.empty()) {
      say(warning_kind::no_device_mapping, name_of(code.host.front()),
          concat("the device code has no coverage mapping, so only host code counts; ", device_advice));
    }
  }

  void warn_of_hidden_losses(const census& functions) const {
    if (const auto lost = functions.uncollected_names(); !lost.empty() && !options_.drop_uncollected) {
      say(warning_kind::not_collected, {},
          concat("the runtime did not collect ", counted(lost.size(), "device function"),
                 ", which may have run although no count shows it: ", some_of(lost),
                 ". It collects all if only the device is instrumented (-Xarch_device before both coverage flags), or "
                 "with -fuse-cuid=none for a single unit"));
    }
    if (options_.side != side::both) {
      if (const auto mixed = functions.two_sided_names(); !mixed.empty()) {
        say(warning_kind::sides_merged, first_of(files_, side::both)->file->name,
            concat("a merged profile has one record for host and device, so both may count in ", some_of(mixed),
                   "; pass the raw profiles to keep the sides apart"));
      }
    }
    if (options_.architectures.empty() || options_.side == side::host) return;
    for (const profile_file& each : files_) {
      if (each.side == side::host || !each.device.empty()) continue;
      say(warning_kind::unknown_architecture, each.file->name,
          "only the name of a raw profile tells its architecture, so this one counts whichever device it is from");
    }
  }

  void say(std::string_view kind, const std::string& file, std::string message) const {
    warn(work_.on_warning, kind, std::move(message), {file});
  }

  const prepared& code_;
  const llvm::resolver_options& options_;
  const runner& work_;
  std::shared_ptr<measured> counts_;
  bool hip_;
  /// Stands for a profile that comes from no file.
  lazy_input merged_input_;
  std::vector<profile_file> files_;
  std::set<std::string> unknown_;
};

}  // namespace covkit::detail::covmap
