// The definitions for affected.hpp.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <covkit/core/warning_kinds.hpp>
#include <covkit/impact/affected.hpp>
#include <covkit/impact/detail/file_change.hpp>
#include <covkit/impact/detail/test_picker.hpp>

namespace covkit {
namespace detail::impact {

class change_selector {
 public:
  change_selector(const coverage& data, const impact_options& options)
      : data_(data), options_(options), picker_(data) {}

  test_selection run(const patch& change) && {
    std::vector<std::string_view> passed_over;
    for (const file_patch& file : change.files) {
      const auto matters = [&](const std::string& path) {
        return !path.empty() && (!options_.matters || options_.matters(path));
      };
      if (matters(file.old_path) || matters(file.new_path)) {
        add(file);
      } else {
        passed_over.emplace_back(file.old_path.empty() ? file.new_path : file.old_path);
      }
    }
    if (code_changed_) add_doubts_of_data();
    if (!passed_over.empty() && !everything_) {
      notes_.push_back({.message = concat("passed over ", counted(passed_over.size(), "excluded file"), ", such as ",
                                          printable(passed_over.front()))});
    }
    if (everything_) picker_.add_all();
    test_selection chosen = picker_.take();
    chosen.everything = everything_;
    chosen.notes = std::move(notes_);
    return chosen;
  }

 private:
  using records = std::vector<const file_view*>;

  static std::string_view change_of_whole(const file_patch& file) noexcept {
    if (file.old_path.empty()) return "this file is new";
    if (file.new_path.empty()) return "this file is deleted";
    if (file.old_path != file.new_path) return "this file is renamed";
    return file.binary || file.edits.empty() ? "the diff does not show how this file changed" : "";
  }

  void add(const file_patch& file) {
    const std::string& path = file.old_path.empty() ? file.new_path : file.old_path;
    const records known = records_of(data_, options_.root, path);
    const std::string_view whole = change_of_whole(file);
    const std::optional<std::string> source = whole.empty() && options_.source ? options_.source(path) : std::nullopt;
    const file_change change(file, source);
    if (whole.empty() && !change.changes_code()) return;
    code_changed_ = true;
    if (!whole.empty()) return give_up(path, known, {0, std::string(whole)});
    if (known.empty()) return give_up(path, known, {0, "the coverage does not know this file"});
    for (const file_view* record : known) {
      bool is_stale = false;
      file_impact found = change.impact_on(*record, is_stale);
      everything_ |= is_stale;
      for (const changed_body& body : found.bodies) {
        if (add_body(*record, body) && !found.unsure)
          found.unsure = doubt{body.start, "this function ran outside any test"};
      }
      // So it looks when the counters of a shared library, or of another process, were not collected.
      if (!found.unsure && record->tests == nullptr)
        found.unsure = doubt{0, "no test has counts in this file; was it measured?"};
      if (found.unsure) return give_up(path, known, std::move(*found.unsure));
    }
  }

  /// Lines count as well as functions, since an optimiser may inline a function before it is counted. A lambda can run
  /// in a test that never entered the function around it. Returns whether any of it ran outside a test.
  bool add_body(const file_view& file, const changed_body& body) {
    const std::span<const function> keys = file.functions.keys;
    bool outside = false;
    bool shares_first_line = false;
    auto at = std::partition_point(keys.begin(), keys.end(),
                                   [&](const function& key) { return key.start_line < body.start; });
    for (; at != keys.end() && at->start_line <= body.close; ++at) {
      // A macro such as TEST() puts more functions on the head's line, and they run when the program starts.
      if (at->end_line != 0 && at->end_line <= body.open && body.open != body.close) {
        shares_first_line = true;
      } else {
        outside |= picker_.add(file, function_points{}, static_cast<std::size_t>(at - keys.begin()));
      }
    }
    // In a script, the line of a definition runs when the file is loaded.
    const bool from_head = !shares_first_line && language_of(file.path).braced_functions;
    return picker_.add_lines(file, from_head ? body.start : body.open + 1, body.close) || outside;
  }

  void give_up(const std::string& path, const records& known, doubt cause) {
    notes_.push_back({path, cause.line, std::move(cause.why)});
    everything_ |= !options_.narrow;
    for (const file_view* file : known) {
      for_each_kind([&](auto kind) {
        for (std::size_t i = 0; i < kind.of(*file).size(); ++i) picker_.add(*file, kind, i);
      });
    }
  }

  void add_doubts_of_data() {
    for (const warning& each : options_.warnings) {
      if (each.kind != warning_kind::stale_profile && each.kind != warning_kind::newer_source &&
          each.kind != warning_kind::counts_without_binary && each.kind != warning_kind::skipped) {
        continue;
      }
      everything_ = true;
      notes_.push_back({each.where.file, 0, "the data is in doubt: " + each.message});
    }
    const test_roster& tests = picker_.tests();
    for (const std::uint32_t test : tests.incomplete) picker_.add_test(test);
    if (tests.incomplete.empty() || everything_) return;
    notes_.push_back({.message = concat("the data of ", counted(tests.incomplete.size(), "test"), ", such as ",
                                        excerpt(tests.names[tests.incomplete.front()]),
                                        ", is incomplete; every change selects those")});
  }

  const coverage& data_;
  const impact_options& options_;
  test_picker picker_;
  std::vector<selection_note> notes_;
  bool code_changed_ = false;
  bool everything_ = false;
};

}  // namespace detail::impact

COVKIT_API result<test_selection> affected_tests(const coverage& before, const patch& change,
                                                 const impact_options& options) {
  COVKIT_ASSIGN(const coverage whole, detail::impact::indexed(before));
  return detail::impact::change_selector(whole, options).run(change);
}

}  // namespace covkit
