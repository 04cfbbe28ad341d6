// The steps from LLVM profiles and instrumented binaries to coverage. Without device code, all profiles
// are merged into one, and all mappings are resolved against that.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/format/llvm/detail/correlation.hpp>
#include <covkit/load/detail/context.hpp>
#include <covkit/load/detail/profile_inputs.hpp>
#include <covkit/resolve/detail/resolver.hpp>

namespace covkit::detail {

inline constexpr std::string_view coverage_flags =
    "-fprofile-instr-generate -fcoverage-mapping (clang) or -C instrument-coverage (rustc)";

/// What some LLVM inputs hold.
struct llvm_data {
  std::vector<llvm::mapping> mappings = {};
  covmap::counter_table counts = {};
  /// For messages. Empty if there is none.
  std::string first_binary = {};
  std::string first_profile = {};
};

/// Reads binaries and profiles side by side.
class llvm_input_reader {
 public:
  llvm_input_reader(load_context& context, const std::vector<input_entry>& files)
      : context_(context), merger_({.on_warning = context.on_warning()}) {
    std::vector<const input_entry*> order(files.size());
    std::transform(files.begin(), files.end(), order.begin(), [](const input_entry& file) { return &file; });
    // Where two inputs conflict the first one wins, which must not depend on the order they were given in.
    // Raw profiles come last, so that the one slow binary does not hold up the end.
    const auto key = [](const input_entry* file) {
      return std::pair(file->path.ends_with(".profraw"), std::string_view(file->path));
    };
    std::sort(order.begin(), order.end(), [&](const input_entry* a, const input_entry* b) { return key(a) < key(b); });
    for (const input_entry* file : order) entries_.push_back({file});
  }

  result<llvm_data> read() {
    count_profiles();
    COVKIT_TRY(
        context_.run("reading", entries_.size(), [this](std::size_t i, load_task& task) { return read(i, task); }));
    for (entry& each : entries_) {
      if (!each.mapping) continue;
      if (data_.mappings.empty()) data_.first_binary = each.file->name();
      data_.mappings.push_back(std::move(*each.mapping));
    }
    COVKIT_TRY(read_waiting());
    const auto first = std::find_if(entries_.begin(), entries_.end(), [](const entry& e) { return e.is_profile; });
    if (first != entries_.end()) data_.first_profile = first->file->name();
    COVKIT_TRY(merger_.finish());
    if (const profile merged = merger_.take(); !merged.empty()) data_.counts = merged;
    return std::move(data_);
  }

 private:
  using modules = std::vector<llvm_profile::raw_sections>;

  struct entry {
    const input_entry* file = nullptr;
    std::optional<llvm::mapping> mapping = {};
    bool is_profile = false;
    /// It holds counters only, and cannot be read before the binaries.
    bool waits = false;
  };

  /// Stops at two. A file that cannot be opened gets its error later.
  void count_profiles() {
    for (auto at = entries_.rbegin(); at != entries_.rend() && profiles_ < 2; ++at) {
      const result<input_file> file = at->file->open(context_.options().mode);
      if (!file || !is_binary(file->bytes())) ++profiles_;
    }
  }

  result<void> read(std::size_t index, load_task& task) {
    entry& item = entries_[index];
    COVKIT_ASSIGN(const input_file file, item.file->open(context_.options().mode));
    const read_options options = task.reading(item.file->name());
    if (is_binary(file.bytes())) return read_binary(item, file.bytes(), options);
    if (profiles_ == 1 && profile_format_of(file.bytes()) == profile_format::indexed) {
      COVKIT_ASSIGN(data_.counts, covmap::counter_table::read(llvm::indexed_reader(file.bytes(), options)));
    } else {
      COVKIT_TRY(merge_profile(index, file.bytes(), options));
    }
    item.is_profile = true;
    return {};
  }

  result<void> merge_profile(std::size_t index, std::string_view bytes, const read_options& options) {
    entry& item = entries_[index];
    const auto hold_back = [&](modules& all, const std::string&) -> result<void> {
      item.waits = std::any_of(all.begin(), all.end(), [](const auto& module) { return module.needs_binary(); });
      if (item.waits) all.clear();
      return {};
    };
    return add_profile(merger_, bytes, options, 1, index, hold_back);
  }

  result<void> read_binary(entry& item, std::string_view bytes, const read_options& options) const {
    // With many inputs all threads are busy anyway.
    const std::size_t threads = entries_.size() <= context_.threads() ? context_.threads() : 1;
    COVKIT_ASSIGN(llvm::mapping mapping, covmap::read_mapping(bytes, options, threads));
    if (mapping.empty()) {
      return error{error_code::no_data,
                   concat("the binary has no coverage mapping; compile and link it with ", coverage_flags,
                          ", and pass it unstripped, with -flto the linked program. For a build with --coverage, pass "
                          "the folder of its .gcno and .gcda files instead"),
                   {options.name}};
    }
    item.mapping = std::move(mapping);
    return {};
  }

  result<void> read_waiting() {
    const auto waits = [](const entry& e) { return e.waits; };
    if (data_.mappings.empty() || std::none_of(entries_.begin(), entries_.end(), waits)) return {};
    const auto complete = [this](modules& all, const std::string& file) {
      return covmap::correlate(all, data_.mappings, file);
    };
    return context_.run("correlating", entries_.size(), [&](std::size_t i, load_task& task) -> result<void> {
      if (!entries_[i].waits) return {};
      COVKIT_ASSIGN(const input_file file, entries_[i].file->open(context_.options().mode));
      return add_profile(merger_, file.bytes(), task.reading(entries_[i].file->name()), 1, i, complete);
    });
  }

  load_context& context_;
  std::vector<entry> entries_;
  std::size_t profiles_ = 0;
  profile_merger merger_;
  llvm_data data_;
};

/// Sums up the wanted source files. Nothing is in the result until put_resolved().
inline result<void> resolve_wanted(load_context& context, covmap::resolver& resolver) {
  // Only a task has the rules for paths.
  return context.run("resolving", 1, [&](std::size_t, load_task& task) {
    return resolver.run([&](std::string_view path) { return task.wants(path); }, context.threads());
  });
}

inline result<void> put_resolved(load_context& context, const covmap::resolver& resolver) {
  std::vector<covmap::source_finisher> finishers(context.threads());
  return context.run("resolving", resolver.sources().size(), [&](std::size_t i, load_task& task) -> result<void> {
    COVKIT_ASSIGN(const file_view* file,
                  finishers[task.worker()].finish(*resolver.sources()[i], task.reading({}).on_warning));
    return task.put(*file, origin::compiler);
  });
}

inline error profile_without_binary(const llvm_data& data) {
  return {error_code::no_data,
          "a profile holds counters but no source lines; also pass the program that wrote it, and its instrumented "
          "shared libraries",
          {data.first_profile}};
}

inline error nothing_in_common(const llvm_data& data, std::uint64_t flags) {
  const std::string advice =
      (flags & profile_flag::ir) != 0
          ? concat("it is from a build with -fprofile-generate; run one that was compiled with ", coverage_flags)
          : "pass the program that wrote it or, if that has been rebuilt since, rerun the tests";
  return {error_code::mismatch,
          concat("the profile has no function in common with ", data.first_binary,
                 data.mappings.size() > 1 ? " or the other binaries; " : "; ", advice),
          {data.first_profile}};
}

inline void warn_no_profile(load_context& context, const llvm_data& data) {
  warn(context.on_warning(), warning_kind::no_profile,
       "there are no counters for the binary, so all its counts are 0; run it, and also pass the .profraw files that "
       "it writes, or a .profdata file",
       {data.first_binary});
}

inline result<void> load_without_devices(load_context& context, const std::vector<input_entry>& files) {
  COVKIT_ASSIGN(llvm_data data, llvm_input_reader(context, files).read());
  if (data.mappings.empty()) {
    return data.first_profile.empty() ? result<void>() : context.skip(profile_without_binary(data));
  }
  covmap::resolver resolver(covmap::without_sides(data.mappings), std::move(data.counts),
                            {{context.on_warning(), context.options().limits}});
  COVKIT_TRY(resolve_wanted(context, resolver));
  if (!resolver.succeeded()) return {};  // With keep_going, that has been listed.
  if (resolver.counters().empty()) {
    warn_no_profile(context, data);
  } else if (resolver.found() == 0) {
    return context.skip(nothing_in_common(data, resolver.counters().flags()));
  }
  return put_resolved(context, resolver);
}

}  // namespace covkit::detail
