// Finds the lines of a C or C++ file whose branches the compiler made up, since their statements have no condition.
//
// A name may be a macro that hides one. So the text is held against what the branches themselves tell, and a line in
// doubt keeps its branches.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/algorithm/detail/noise_macros.hpp>
#include <covkit/algorithm/detail/noise_statements.hpp>
#include <covkit/core/detail/demangle.hpp>
#include <covkit/model/file_view.hpp>

namespace covkit::detail {

/// Only GCC's counters tell the kind of a branch, and a 1.x tracefile forgets it.
inline bool has_branch_marks(const file_view& file) noexcept {
  return std::any_of(file.branches.keys.begin(), file.branches.keys.end(),
                     [](const branch& key) { return key.kind != branch_kind::plain; });
}

/// Whether the branches are from clang's coverage mapping, which has one for each written condition and no other.
inline bool has_only_written_branches(const file_view& file) noexcept {
  const auto is_written = [](const branch& key) { return key.sense != branch_sense::unknown; };
  return !has_branch_marks(file) &&
         (!file.regions.empty() || std::any_of(file.branches.keys.begin(), file.branches.keys.end(), is_written));
}

class made_up_branches {
 public:
  made_up_branches(const file_view& file, macro_finder& macros) : file_(file), macros_(macros) {}

  /// Sorted. Lines past `line_count` cannot be judged.
  std::vector<std::uint32_t> lines(const std::vector<statement>& statements, std::size_t line_count) {
    std::vector<line_state> states = states_of_lines(line_count);
    for (const statement& each : statements) {
      const auto is_open = [&](std::uint32_t line) { return states[line].is_open(); };
      if (std::none_of(each.lines.begin(), each.lines.end(), is_open)) continue;
      const bool only_calls = std::all_of(each.lines.begin(), each.lines.end(), [&](std::uint32_t line) {
        return !is_open(line) || states[line].shows == evidence::only_calls;
      });
      const suspicion found = each.has_condition ? suspicion::condition : only_calls ? suspicion::none : judge(each);
      for (const std::uint32_t line : each.lines) states[line].text = std::max(states[line].text, found);
    }
    const std::size_t moved_from = first_moved_condition(statements, states);
    std::vector<std::uint32_t> found;
    for (std::size_t line = 1; line < states.size(); ++line) {
      if (line > moved_from && states[line].shows == evidence::choice) continue;
      if (states[line].is_open()) found.push_back(static_cast<std::uint32_t>(line));
    }
    return found;
  }

 private:
  /// What the text of a statement tells.
  enum class suspicion : std::uint8_t { none, unknown_name, macro, condition };

  /// What the branches of a line tell.
  enum class evidence : std::uint8_t {
    no_branches,
    only_calls,  ///< They are the return and the throw of calls.
    nothing,
    choice,  ///< Some are no call's, so they are a condition's or a cleanup's.
  };

  struct line_state {
    evidence shows = evidence::no_branches;
    suspicion text = suspicion::none;

    /// Whether it has branches, and no reason to keep them has come up.
    bool is_open() const noexcept {
      if (shows == evidence::no_branches || text == suspicion::condition) return false;
      if (shows == evidence::only_calls) return true;
      return text == suspicion::none || (text == suspicion::unknown_name && shows == evidence::nothing);
    }
  };

  std::vector<line_state> states_of_lines(std::size_t line_count) const {
    const std::span<const branch> keys = file_.branches.keys;
    // llvm-cov's tracefiles give each condition of a line a block, and count the ids on.
    const auto is_numbered_by_llvm = [](const branch& key) { return key.block != 0 && key.id / 2 == key.block; };
    const bool calls_branch =
        extension_of(file_.path) != "c" && std::none_of(keys.begin(), keys.end(), is_numbered_by_llvm);
    std::vector<line_state> states(line_count + 1);
    for (auto first = keys.begin(); first != keys.end() && first->line <= line_count;) {
      const auto end = std::find_if(first, keys.end(), [&](const branch& key) { return key.line != first->line; });
      const auto count = [&](branch_kind kind) {
        return std::count_if(first, end, [kind](const branch& key) { return key.kind == kind; });
      };
      const auto plain = count(branch_kind::plain);
      // lcov 2.0 marks the throw of a call, but not its return.
      const bool only_calls =
          plain == 0 || (count(branch_kind::fallthrough) == 0 && plain <= count(branch_kind::exception));
      const bool is_marked = plain != end - first;
      states[first->line].shows = only_calls                   ? evidence::only_calls
                                  : is_marked || !calls_branch ? evidence::choice
                                                               : evidence::nothing;
      first = end;
    }
    return states;
  }

  /// GCC puts the branches of a block on its highest line, which after inlining may be another function's. That shows
  /// as a measured `if` or loop with no choice on its lines. Any choice further down may then be its own.
  std::size_t first_moved_condition(const std::vector<statement>& statements,
                                    const std::vector<line_state>& states) const {
    const auto is_measured = [&](std::uint32_t line) {
      return std::binary_search(file_.lines.keys.begin(), file_.lines.keys.end(), line);
    };
    const auto may_choose = [&](std::uint32_t line) { return states[line].shows >= evidence::nothing; };
    std::size_t first = states.size();
    for (const statement& each : statements) {
      if (each.names.size() < 2 || !is_listed(each.names[0].text, " if for while switch ") ||
          is_listed(each.names[1].text, " true false constexpr consteval ")) {
        continue;
      }
      if (std::any_of(each.lines.begin(), each.lines.end(), is_measured) &&
          std::none_of(each.lines.begin(), each.lines.end(), may_choose)) {
        first = std::min<std::size_t>(first, each.lines.front());
      }
    }
    return first;
  }

  static bool is_in_capitals(std::string_view name) noexcept {
    const auto is_small = [](char c) { return c >= 'a' && c <= 'z'; };
    return name.size() > 1 && std::none_of(name.begin(), name.end(), is_small) && name != "NULL";
  }

  /// Macros of system headers, which are not searched, and the names that projects tend to give theirs.
  static bool is_usual_macro(std::string_view name) noexcept {
    return contains(name, "assert") || contains(name, "foreach") || name.starts_with("__") ||
           is_listed(name,
                     " min max isnan isinf isfinite isnormal fpclassify signbit setjmp sigsetjmp timercmp timeradd "
                     "timersub timerisset getc_unlocked putc_unlocked ");
  }

  suspicion judge(const statement& each) {
    if (each.has_macro_shape) return suspicion::macro;
    if (!defined_) defined_ = macros_.visible_in(file_.path);
    suspicion found = suspicion::none;
    for (const statement::name& name : each.names) {
      const bool in_capitals = is_in_capitals(name.text);
      const bool acts = name.is_free_call || &name == each.names.data();
      if (defined_->names.contains(name.text) || (acts && in_capitals) ||
          (name.is_free_call && is_usual_macro(name.text))) {
        return suspicion::macro;
      }
      if (in_capitals || (name.is_free_call && !is_function(name.text))) found = suspicion::unknown_name;
    }
    return found == suspicion::unknown_name && !defined_->is_complete ? suspicion::macro : found;
  }

  /// Whether the name is a keyword that takes brackets, or the file has a record of a function with it.
  bool is_function(std::string_view name) {
    if (is_listed(name, " return sizeof alignof decltype new delete throw ")) return true;
    if (!functions_) {
      functions_.emplace();
      for (const function& key : file_.functions.keys) {
        const std::string plain = demangle(key.name);
        std::string_view head = std::string_view(plain).substr(0, plain.find_first_of("(<["));
        head.remove_prefix(head.find_last_of(": ") + 1);
        functions_->emplace(head);
      }
    }
    return functions_->contains(name);
  }

  const file_view& file_;
  macro_finder& macros_;
  std::optional<visible_macros> defined_;
  std::optional<std::set<std::string, std::less<>>> functions_;
};

}  // namespace covkit::detail
