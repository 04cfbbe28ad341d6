// LLVM inputs in load() when a HIP program is among them: host and device code in one result.
//
// Counts are llvm-cov's. Where a runtime has lost or doubled some, a warning says so.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include <covkit/core/detail/parallel.hpp>
#include <covkit/core/detail/stable_sort.hpp>
#include <covkit/load/detail/hip_census.hpp>

namespace covkit::detail {

/// Device code outside a binary. Bitcode is taken so that it can be refused with the reason.
constexpr bool is_hip_input(std::string_view bytes) noexcept {
  return offload::is_container(bytes) || amdgpu::is_bitcode(bytes);
}

namespace hip_load {

/// One run of the resolver over a part of a layer.
struct pass {
  covmap::resolver resolver;
  std::size_t pool;
  /// Over the functions whose records an earlier layer has counted. They add only the lines that it lacks.
  bool repeats;
};

using line_set = std::unordered_set<std::uint32_t>;

/// A function that starts on a known line keeps its name, which carries the mark of its side.
inline result<const file_view*> without_lines(const file_view& file, const line_set& known, file_builder& rest) {
  rest.start(file);
  for (std::size_t i = 0; i < file.functions.size(); ++i) {
    const function& key = file.functions.keys[i];
    rest.add(key, known.contains(key.start_line) ? 0 : file.functions.counts[i]);
  }
  for (std::size_t i = 0; i < file.lines.size(); ++i) {
    if (!known.contains(file.lines.keys[i])) rest.add_line(file.lines.keys[i], file.lines.counts[i]);
  }
  const auto add_new = [&](const auto& column) {
    for (std::size_t i = 0; i < column.size(); ++i) {
      if (!known.contains(column.keys[i].line)) rest.add(column.keys[i], column.counts[i]);
    }
  };
  add_new(file.branches);
  add_new(file.conditions);
  return rest.finish();
}

class loader {
 public:
  explicit loader(load_context& context) : context_(context), options_(context.options()) {}

  result<void> run(const std::vector<input_entry>& files) {
    COVKIT_TRY(read(files));
    if (!has_binary_) return profiles_.empty() ? result<void>() : context_.skip(profile_without_binary(names()));
    COVKIT_TRY(check_selection());
    std::erase_if(profiles_, [&](const profile_file& file) { return !is_wanted(file, code_, options_); });
    COVKIT_TRY(find_repeats(context_, profiles_, code_));
    layers_ = make_layers(code_, options_.side);
    COVKIT_TRY(merge_pools());

    const census functions(code_, layers_, profiles_);
    COVKIT_TRY(resolve(functions));
    if (const layer* stranger = layer_with_foreign_profile()) {
      return context_.skip(nothing_in_common(names(), stranger->counts.info().flags));
    }
    warn_of_missing_inputs(functions);
    warn_of_hidden_losses(functions);
    return put_passes();
  }

 private:
  result<void> read(const std::vector<input_entry>& files) {
    // Where two inputs conflict the first one wins, which must not depend on the order they were given in.
    std::vector<const input_entry*> sorted;
    sorted.reserve(files.size());
    for (const input_entry& file : files) sorted.push_back(&file);
    sort_stably(sorted.begin(), sorted.end(),
                [](const input_entry* a, const input_entry* b) { return a->path < b->path; });
    std::vector<program> parts(sorted.size());
    profiles_.resize(sorted.size());
    COVKIT_TRY(context_.run("reading", sorted.size(), [&](std::size_t i, load_task& task) -> result<void> {
      COVKIT_ASSIGN(const input_file file, sorted[i]->open(options_.mode));
      if (is_binary(file.bytes()) || is_hip_input(file.bytes())) {
        COVKIT_ASSIGN(parts[i], read_program(file.bytes(), task.reading(sorted[i]->name()), options_));
        has_binary_ = true;
      } else {
        profiles_[i] = identify(*sorted[i], file.bytes());
      }
      return {};
    }));
    std::erase_if(profiles_, [](const profile_file& each) { return each.file == nullptr; });
    code_ = join(parts);
    return {};
  }

  result<void> check_selection() const {
    for (const std::string& wanted : options_.architectures) {
      if (options_.side == side::host || any_agrees(code_.targets, wanted)) continue;
      return error{error_code::argument, concat("no binary has code for ", excerpt(wanted), "; ",
                                                code_.targets.empty() ? "none has device code" : "there is code for ",
                                                some_of(code_.targets))};
    }
    const bool has_host = options_.side != side::device && !code_.host.empty();
    if (has_host || !code_.images.empty()) return {};
    return error{error_code::no_data,
                 options_.side == side::host
                     ? concat("no binary has a coverage mapping for host code; compile it with ", coverage_flags)
                     : concat("no binary has a coverage mapping for device code; ", device_advice)};
  }

  result<void> merge_pools() {
    const std::vector<pool> pools = make_pools(layers_, profiles_);
    for (std::size_t i = 0; i < pools.size(); ++i) {
      const auto uses = [i](const layer& each) { return each.pool == i; };
      if (std::none_of(layers_.begin(), layers_.end(), uses)) continue;
      COVKIT_ASSIGN(const profile merged, merge_files(context_, pools[i], code_));
      for (layer& each : layers_) {
        if (uses(each)) each.counts = merged;
      }
    }
    return {};
  }

  result<void> resolve(const census& functions) {
    for (const layer& each : layers_) {
      const bool follows = !passes_.empty() && passes_.back().pool == each.pool;
      if (follows) COVKIT_TRY(resolve(functions, each, true));
      COVKIT_TRY(resolve(functions, each, false));
    }
    return {};
  }

  result<void> resolve(const census& functions, const layer& in, bool repeats) {
    std::vector<covmap::sided_mapping> mappings;
    mappings.reserve(in.mappings.size());
    for (const llvm::mapping& mapping : in.mappings) mappings.push_back({mapping, in.side});
    const auto keep = [&functions, &in, repeats, drop = options_.drop_uncollected](
                          const covmap::mapped_function& function, covkit::side) {
      return functions.counts(function, in, drop) && functions.is_repeat(function, in) == repeats;
    };
    passes_.push_back(
        {covmap::resolver(std::move(mappings), in.counts, {{context_.on_warning(), options_.limits}, keep}), in.pool,
         repeats});
    return resolve_wanted(context_, passes_.back().resolver);
  }

  const layer* layer_with_foreign_profile() const {
    const auto fits = [](const pass& each) { return each.resolver.found() != 0 || !each.resolver.succeeded(); };
    if (std::any_of(passes_.begin(), passes_.end(), fits)) return nullptr;
    for (const layer& each : layers_) {
      if (!each.counts.empty()) return &each;
    }
    return nullptr;
  }

  result<void> put_passes() {
    std::vector<covmap::source_finisher> finishers(context_.threads());
    std::map<std::pair<std::size_t, std::string_view>, line_set> counted_lines;
    for (const pass& each : passes_) {
      // Lines are remembered only for the files in which some pass will ask.
      if (!each.repeats) continue;
      for (const auto* source : each.resolver.sources()) counted_lines.try_emplace({each.pool, source->path});
    }
    for (const pass& each : passes_) {
      if (!each.resolver.succeeded()) continue;  // With keep_going, that has been listed.
      const auto& sources = each.resolver.sources();
      COVKIT_TRY(context_.run("resolving", sources.size(), [&](std::size_t i, load_task& task) -> result<void> {
        COVKIT_ASSIGN(const file_view* file, finishers[task.worker()].finish(*sources[i], task.reading({}).on_warning));
        file_builder rest;
        if (const auto known = counted_lines.find({each.pool, sources[i]->path}); known != counted_lines.end()) {
          if (each.repeats) {
            COVKIT_ASSIGN(file, without_lines(*file, known->second, rest));
          }
          known->second.insert(file->lines.keys.begin(), file->lines.keys.end());
        }
        return task.put(*file, origin::compiler);
      }));
    }
    return {};
  }

  void warn_of_missing_inputs(const census& functions) {
    const bool host_unmeasured = layers_.front().side == side::host && layers_.front().counts.empty();
    if (host_unmeasured) warn_no_profile(context_, names());
    if (!code_.images.empty() && !functions.has_device_counts() && !(host_unmeasured && profiles_.empty())) {
      say(warning_kind::no_device_profile, name_of(code_.images.front().mapping),
          "no profile has counters for the device code, so it reads as never run; also pass the gfx*.profraw files "
          "that a program built by clang 23 or later writes, or use --side host");
    }
    if (!code_.images.empty() || options_.side == side::host) return;
    if (const profile_file* orphan = first_of(profiles_, side::device)) {
      say(warning_kind::no_device_mapping, orphan->file->name(),
          concat("this device profile is left out, since no binary has a coverage mapping for device code; ",
                 device_advice));
    } else if (!code_.targets.empty()) {
      say(warning_kind::no_device_mapping, name_of(code_.host.front()),
          concat("the device code has no coverage mapping, so only host code counts; ", device_advice));
    }
  }

  void warn_of_hidden_losses(const census& functions) {
    if (const auto lost = functions.uncollected_names(); !lost.empty() && !options_.drop_uncollected) {
      say(warning_kind::not_collected, {},
          concat("the runtime did not collect ", counted(lost.size(), "device function"),
                 ", which may have run although no count shows it: ", some_of(lost),
                 ". It collects all if only the device is instrumented (-Xarch_device before both coverage flags), or "
                 "with -fuse-cuid=none for a single unit; --drop-uncollected leaves them out of the totals"));
    }
    if (options_.side != side::both) {
      if (const auto mixed = functions.two_sided_names(); !mixed.empty()) {
        say(warning_kind::sides_merged, first_of(profiles_, side::both)->file->name(),
            concat("a merged profile has one record for host and device, so both may count in ", some_of(mixed),
                   "; pass the raw profiles to keep the sides apart"));
      }
    }
    if (options_.architectures.empty() || options_.side == side::host) return;
    for (const profile_file& each : profiles_) {
      if (each.side == side::host || !each.device.empty()) continue;
      say(warning_kind::unknown_architecture, each.file->name(),
          "only the name of a raw profile tells its architecture, so this one counts whichever device it is from");
    }
  }

  void say(std::string_view kind, const std::string& file, std::string message) {
    warn(context_.on_warning(), kind, std::move(message), {file});
  }

  /// What the messages about LLVM inputs in general need to know.
  llvm_data names() const {
    llvm_data data;
    if (!layers_.empty()) data.mappings = layers_.front().mappings;
    if (!layers_.empty()) data.first_binary = name_of(data.mappings.front());
    if (!profiles_.empty()) data.first_profile = profiles_.front().file->name();
    return data;
  }

  static constexpr std::string_view device_advice =
      "device coverage needs clang 23 or later with -fprofile-instr-generate -fcoverage-mapping, and a module that is "
      "loaded at run time must be passed too";

  load_context& context_;
  const load_options& options_;
  std::atomic<bool> has_binary_{false};
  program code_;
  std::vector<profile_file> profiles_;
  std::vector<layer> layers_;
  std::deque<pass> passes_;
};

/// Without decompressing anything. A damaged binary gets its error later.
inline bool embeds_device_code(std::string_view bytes) {
  if (!is_binary(bytes)) return is_hip_input(bytes);
  const auto objects = read_objects(bytes, {});
  return objects && std::any_of(objects->begin(), objects->end(), [](const object_file& object) {
           return amdgpu::is_code_object(object.bytes) ||
                  std::any_of(object.sections.begin(), object.sections.end(), [](const section& each) {
                    return offload::holds_containers(each.name) || each.name.starts_with(offload::bundle_magic);
                  });
         });
}

}  // namespace hip_load

/// Raw profiles are judged by their names, so that other programs pay next to nothing for the question.
inline bool involves_hip(const load_context& context, const std::vector<input_entry>& files) {
  const load_options& options = context.options();
  std::atomic<bool> found{options.side == side::host || options.side == side::device || !options.architectures.empty()};
  std::vector<const input_entry*> others;
  for (const input_entry& file : files) {
    if (!file.path.ends_with(".profraw")) {
      others.push_back(&file);
    } else if (hip_load::has_device_prefix(file.path)) {
      found = true;
    }
  }
  parallel_for(others.size(), context.threads(), [&](std::size_t i, std::size_t) {
    if (found) return;
    const result<input_file> file = others[i]->open(options.mode);
    if (file && hip_load::embeds_device_code(file->bytes())) found = true;
  });
  return found;
}

}  // namespace covkit::detail
