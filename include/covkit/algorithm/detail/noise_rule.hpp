// Decides for each point of one source file which noise filter drops it, if any.
//
// It is made from the sum of the file's records, so that all test names lose the same points. It borrows that record's
// names, and keeps nothing of the source text.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <covkit/algorithm/detail/noise_branches.hpp>
#include <covkit/algorithm/detail/noise_functions.hpp>
#include <covkit/algorithm/noise_options.hpp>
#include <covkit/model/detail/point_kinds.hpp>

namespace covkit::detail {

/// The headers of the standard library have no extension.
inline bool is_c_family(std::string_view path) noexcept {
  return language_of(path).syntax == source_syntax::c || (extension_of(path).empty() && contains(path, "/c++/"));
}

class noise_rule {
 public:
  noise_rule() = default;

  noise_rule(const file_view& file, const noise_options& options, source_shelf& sources, macro_finder& macros)
      : drops_exceptions_(options.exception) {
    const bool is_known = is_c_family(file.path);
    const bool for_branches = options.branch && is_known && !file.branches.empty() && !has_only_written_branches(file);
    const bool for_braces = options.brace && is_known && !file.lines.empty();
    const bool for_patterns =
        options.exclude_lines || (options.exclude_branches && !(file.branches.empty() && file.conditions.empty()));
    std::set<std::string_view> picked;
    bool for_extents = false;
    for (const function& key : options.exclude_functions ? file.functions.keys : std::span<const function>()) {
      if (!options.exclude_functions(options.names_as_recorded ? std::string(key.name) : demangle(key.name))) continue;
      picked.insert(key.name);
      for_extents |= is_known && key.end_line < key.start_line;
    }

    const bool for_code = for_branches || for_braces || for_extents;
    const std::optional<std::string> unread;
    const std::optional<std::string>& source = for_code || for_patterns ? sources.text(file.path) : unread;
    lacks_source_ = !source && (for_branches || for_braces || for_patterns);
    const std::string_view text = source ? without_bom(*source) : std::string_view();
    const std::string code = for_code ? blank_source(text, source_syntax::c, blanking::comments_and_strings) : "";
    const statement_list cut = cut_statements(code);
    const std::vector<std::string_view> code_lines = lines_of(code);

    if (!picked.empty()) functions_ = excluded_functions(file.functions.keys, std::move(picked), cut.bodies);
    if (for_patterns) match_lines(file, lines_of(text), options);
    if (for_branches) without_condition_ = made_up_branches(file, macros).lines(cut.statements, code_lines.size());
    if (for_braces) find_braces(file, code_lines, cut.bodies);
    judged_branches_ = for_branches && source;
    judged_braces_ = for_braces && source;
  }

  template <class Key>
  std::optional<noise_filter> dropper_of(const Key& key) const {
    const std::uint32_t line = line_of(key);
    if (functions_.takes(key)) return noise_filter::exclude_functions;
    if (has(matched_lines_, line)) return noise_filter::exclude_lines;
    if constexpr (std::is_same_v<Key, branch> || std::is_same_v<Key, condition>) {
      if (has(matched_branches_, line)) return noise_filter::exclude_branches;
    }
    if constexpr (std::is_same_v<Key, branch>) {
      if (drops_exceptions_ && key.kind == branch_kind::exception) return noise_filter::exception;
      if (key.sense == branch_sense::unknown && has(without_condition_, line)) return noise_filter::branch;
    }
    if constexpr (std::is_same_v<Key, std::uint32_t>) {
      if (has(braces_, line)) return noise_filter::brace;
    }
    return std::nullopt;
  }

  bool lacks_source() const noexcept { return lacks_source_; }
  const excluded_functions& functions() const noexcept { return functions_; }

  /// Whether the file has what a filter looks for, even if another filter takes it first. `exception` needs no rule.
  bool gives_work_to(noise_filter filter) const noexcept {
    return (filter == noise_filter::exclude_functions && !functions_.empty()) ||
           (filter == noise_filter::exclude_lines && !matched_lines_.empty()) ||
           (filter == noise_filter::exclude_branches && !matched_branches_.empty()) ||
           (filter == noise_filter::branch && judged_branches_) || (filter == noise_filter::brace && judged_braces_);
  }

 private:
  using line_list = std::vector<std::uint32_t>;

  static bool has(const line_list& list, std::uint32_t line) noexcept {
    return std::binary_search(list.begin(), list.end(), line);
  }

  static std::vector<std::string_view> lines_of(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
      std::string_view& line = lines.emplace_back(take_until(text, '\n'));
      if (line.ends_with('\r')) line.remove_suffix(1);
    }
    return lines;
  }

  /// Predicates may be slow, so they see only the lines that have a point which they could drop.
  void match_lines(const file_view& file, const std::vector<std::string_view>& lines, const noise_options& options) {
    std::vector<bool> has_point(lines.size() + 1);
    std::vector<bool> has_decision(lines.size() + 1);
    for_each_kind([&](auto kind) {
      for (const auto& key : kind.of(file).keys) {
        if (line_of(key) > lines.size()) continue;
        has_point[line_of(key)] = true;
        if (kind.id == point_kind::branches || kind.id == point_kind::conditions) has_decision[line_of(key)] = true;
      }
    });
    for (std::size_t i = 1; i <= lines.size(); ++i) {
      const auto line = static_cast<std::uint32_t>(i);
      if (has_point[i] && options.exclude_lines && options.exclude_lines(lines[i - 1])) matched_lines_.push_back(line);
      if (has_decision[i] && options.exclude_branches && options.exclude_branches(lines[i - 1]))
        matched_branches_.push_back(line);
    }
  }

  void find_braces(const file_view& file, const std::vector<std::string_view>& code,
                   std::span<const braced_body> bodies) {
    line_list braces;
    line_list others;
    for (const std::uint32_t line : file.lines.keys) {
      const std::string_view text = line != 0 && line <= code.size() ? code[line - 1] : std::string_view();
      const bool is_brace = text.find_first_of("{}") != std::string_view::npos &&
                            text.find_first_not_of("{}; \t") == std::string_view::npos;
      (is_brace ? braces : others).push_back(line);
    }
    std::set<std::uint32_t> needed;
    const auto keep_only_line = [&](std::uint32_t first, std::uint32_t last) {
      const auto other = std::lower_bound(others.begin(), others.end(), first);
      const auto after = std::upper_bound(braces.begin(), braces.end(), last);
      if ((other == others.end() || *other > last) && after != braces.begin() && *(after - 1) >= first)
        needed.insert(*(after - 1));
    };
    const std::span<const function> functions = file.functions.keys;
    for (const function& key : functions) {
      std::uint32_t end = end_of(key, functions, bodies);
      if (end == 0) {
        const auto next = std::partition_point(functions.begin(), functions.end(),
                                               [&](const function& each) { return each.start_line <= key.start_line; });
        end = next == functions.end() ? UINT32_MAX : next->start_line - 1;
      }
      keep_only_line(key.start_line, end);
    }
    // Not every input has function records.
    for (const braced_body& body : bodies) keep_only_line(body.head_line, body.close_line);
    // Other tools refuse a branch on a line that has no count.
    for (const branch& key : file.branches.keys) {
      if (has(braces, key.line) && !dropper_of(key)) needed.insert(key.line);
    }
    std::erase_if(braces, [&](std::uint32_t line) { return needed.contains(line); });
    braces_ = std::move(braces);
  }

  excluded_functions functions_;
  line_list matched_lines_;
  line_list matched_branches_;
  line_list without_condition_;
  line_list braces_;
  bool drops_exceptions_ = false;
  bool lacks_source_ = false;
  bool judged_branches_ = false;
  bool judged_braces_ = false;
};

}  // namespace covkit::detail
