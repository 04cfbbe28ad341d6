// One pass over an object's notes: matches each function with its counters, and solves those that touch a wanted file.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/core/detail/path.hpp>
#include <covkit/format/gcov/detail/counter_store.hpp>
#include <covkit/format/gcov/detail/line_counter.hpp>
#include <covkit/format/gcov/options.hpp>

namespace covkit::detail::gcov {

/// Numbers the wanted source files. One object may spell a file in several ways.
class source_files {
 public:
  source_files(std::string_view folder, const path_filter& wanted, std::vector<std::string>& paths) noexcept
      : folder_(folder), wanted_(wanted), paths_(paths) {}

  /// `none` if the file is not wanted.
  std::uint32_t operator[](std::string_view name) {
    if (spellings_.empty() || name != spellings_[last_].name) last_ = find_spelling(name);
    return spellings_[last_].file;
  }

 private:
  struct spelling {
    std::string_view name;
    std::uint32_t file;
  };

  std::size_t find_spelling(std::string_view name) {
    const std::uint64_t hash = hash_bytes(name);
    if (const auto at =
            by_name_.find_or_insert(hash, spellings_.size(), [&](std::size_t i) { return spellings_[i].name == name; }))
      return *at;
    spellings_.push_back({name, name.empty() ? none : find_path(join_path(folder_, name))});
    return spellings_.size() - 1;
  }

  std::uint32_t find_path(std::string path) {
    const std::uint64_t hash = hash_bytes(path);
    const auto at = by_path_.find(hash, [&](std::size_t i) { return paths_[i] == path; });
    if (at) return static_cast<std::uint32_t>(*at);
    if (!wanted_(path)) return none;
    by_path_.insert(hash, paths_.size());
    paths_.push_back(std::move(path));
    return static_cast<std::uint32_t>(paths_.size() - 1);
  }

  std::string_view folder_;
  const path_filter& wanted_;
  std::vector<std::string>& paths_;
  std::vector<spelling> spellings_;
  hash_index by_name_;
  hash_index by_path_;
  std::size_t last_ = 0;
};

inline std::string notes_name(const read_options& options) { return options.name.empty() ? "the notes" : options.name; }

inline result<void> check_stamp(const header& notes, const counter_store& data, const read_options& options) {
  if (data.empty() || data.header.stamp == notes.stamp) return {};
  return from_another_build(concat("stamp 0x", hex(data.header.stamp, 8), " differs from 0x", hex(notes.stamp, 8),
                                   " in ", notes_name(options)),
                            data.name);
}

struct solved_object {
  /// By the numbers that the table uses.
  std::vector<std::string> paths;
  line_table table;
};

class object_solver {
 public:
  object_solver(const counter_store& data, const read_options& options, solved_object& into) noexcept
      : data_(data), options_(options), into_(into), notes_(options), without_arcs_(lacks_arcs(data)) {}

  result<void> solve(std::string_view notes, const covkit::gcov::reader_options& how, const path_filter& wanted) {
    COVKIT_TRY(notes_.open(notes));
    COVKIT_TRY(check_stamp(notes_.header(), data_, options_));
    into_.table.expect(notes.size());
    source_files files(how.base_folder.empty() ? notes_.folder() : how.base_folder, wanted, into_.paths);
    if (const result<void> read = read_functions(files); !read) return blame_version(read.error(), notes_.header());
    COVKIT_TRY(check_last_functions());
    if (matched_ < data_.index.size()) {
      warn(options_.on_warning, warning_kind::unknown_functions,
           concat("has counters for ", counted(data_.index.size() - matched_, "function"), " that ",
                  notes_name(options_), " lacks; is that file truncated?"),
           {data_.name});
    }
    into_.table.add_up(how.drop_exception_branches, how.dropped_block);
    if (without_arcs_) {
      into_.table.keep_only_conditions();
      warn(options_.on_warning, warning_kind::no_arc_counters,
           "has no arc counters, so its lines, functions and branches are left out; -fprofile-arcs measures them",
           {data_.name});
    }
    warn_negative(options_.on_warning, {data_.name}, into_.table.negative_counts());
    if (into_.table.saturated()) warn_saturated(options_.on_warning, notes_name(options_));
    return {};
  }

 private:
  /// -fcondition-coverage and -fpath-coverage work without -fprofile-arcs. gcov then shows every line as never run.
  static bool lacks_arcs(const counter_store& data) noexcept {
    const auto is_bits = [](const counter_slice& s) { return s.kind == condition_counters || s.kind == path_counters; };
    return data.header.since(14) && !data.slices.empty() &&
           std::all_of(data.slices.begin(), data.slices.end(), is_bits);
  }

  /// Data that does not show its own end must reach as far as the notes do.
  result<void> check_last_functions() const {
    if (data_.ending == ending::marked || missing_at_end_ == 0) return {};
    const std::string evidence =
        concat(", and lacks the last ", counted(missing_at_end_, "function"), " of ", notes_name(options_));
    // An optimising GCC also has notes of functions that it never emits, so a whole file of a kernel can look like
    // this.
    const bool may_be_whole = data_.ending == ending::unmarked && notes_.producer() != producer::clang && matched_ != 0;
    if (!may_be_whole) return data_.cut(evidence);
    if (data_.functions.back().placeholder) return {};
    warn(options_.on_warning, warning_kind::missing_functions,
         concat("has no end mark", evidence, "; is it truncated?"), {data_.name});
    return {};
  }

  result<void> read_functions(source_files& files) {
    line_counter counter(notes_, options_, into_.table);
    function_.arcs.reserve(2 * usual_blocks);
    function_.runs.reserve(usual_blocks);
    input_.run_files.reserve(usual_blocks);
    for (;;) {
      COVKIT_ASSIGN(const bool more, notes_.next(function_));
      if (!more) return {};
      const function_counters* const counters = find_counters();
      missing_at_end_ = counters == nullptr ? missing_at_end_ + 1 : 0;
      if (!take_counters(counters)) return mismatch(*counters);
      if (is_reported(counters != nullptr) && find_files(files)) COVKIT_TRY(counter.add(function_, input_));
    }
  }

  // Both files list functions in one order, so the index is seldom needed.
  const function_counters* find_counters() {
    const std::vector<function_counters>& all = data_.functions;
    while (expected_ < all.size() && all[expected_].placeholder) ++expected_;
    if (expected_ < all.size() && all[expected_].ident == function_.ident) return &all[expected_++];
    return data_.find(function_.ident);
  }

  bool is_reported(bool has_counters) const noexcept {
    if (notes_.producer() == producer::gcc) return !function_.artificial;
    // Old gcov leaves out a function whose copy the linker dropped; later versions show it with zeros.
    return notes_.producer() == producer::clang || has_counters || data_.empty();
  }

  /// Returns whether any of the function's files is wanted. Inlining puts a function's lines in other files.
  bool find_files(source_files& files) {
    input_.file = files[function_.file];
    input_.run_files.clear();
    bool wanted = input_.file != none;
    for (const line_run& run : function_.runs) wanted |= input_.run_files.emplace_back(files[run.file]) != none;
    return wanted;
  }

  /// Returns false if they are not those of this function.
  bool take_counters(const function_counters* counters) {
    input_.arc_counters = input_.condition_counters = {};
    if (counters == nullptr) return true;
    ++matched_;
    const counter_slice arcs = data_.slice_of(*counters, arc_counters);
    const std::span<const std::uint64_t> values = data_.values(arcs);
    if (std::any_of(values.begin(), values.end(), [](std::uint64_t count) { return count != 0; })) {
      input_.arc_counters = values;
    }
    if (!has_checksums_of(*counters) || (!without_arcs_ && arcs.size != function_.measured_arcs)) return false;
    if (function_.decisions.empty()) return true;
    const counter_slice conditions = data_.slice_of(*counters, condition_counters);
    input_.condition_counters = data_.values(conditions);
    return conditions.size == 2 * function_.decisions.size();
  }

  bool has_checksums_of(const function_counters& counters) const noexcept {
    return counters.line_checksum == function_.line_checksum && counters.cfg_checksum == function_.cfg_checksum;
  }

  error mismatch(const function_counters& counters) const {
    if (has_checksums_of(counters) && notes_.at_end()) {
      return {error_code::truncated,
              concat("truncated: function ", excerpt(function_.name), " has fewer arcs than its counters"),
              {options_.name, 0, function_.offset}};
    }
    return from_another_build(concat(has_checksums_of(counters) ? "the number of counters" : "the checksum", " of ",
                                     excerpt(function_.name), " differs from that in ", notes_name(options_)),
                              data_.name);
  }

  const counter_store& data_;
  const read_options& options_;
  solved_object& into_;
  notes_reader notes_;
  bool without_arcs_;
  function_notes function_;
  function_input input_;
  std::size_t expected_ = 0;
  std::size_t matched_ = 0;
  std::size_t missing_at_end_ = 0;
};

}  // namespace covkit::detail::gcov
