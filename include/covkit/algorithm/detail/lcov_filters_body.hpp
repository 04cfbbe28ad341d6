// The definitions for lcov_filters.hpp.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <covkit/algorithm/detail/noise_rule.hpp>
#include <covkit/algorithm/lcov_filters.hpp>
#include <covkit/algorithm/merge.hpp>
#include <covkit/model/detail/coverage_subset.hpp>

namespace covkit {
namespace detail {

/// It is made from the sum of a file's records, so that all test names lose the same points.
class lcov_filter_rule {
 public:
  lcov_filter_rule(const file_view& file, const std::optional<std::string>& source, const lcov_filter_options& options)
      : options_(options), is_c_(is_c_family(file.path)) {
    if (options.throwing_calls) find_throwing_calls(file.branches.keys);
    for (const branch& key : file.branches.keys) {
      if (is_of_throwing_call(key)) continue;
      ++branches_in_block_[{key.line, key.block}];
      ++decisions_on_[key.line].branches;
    }
    for (const condition& key : file.conditions.keys) ++decisions_on_[key.line].senses;
    if (source) read_source(file, without_bom(*source));
  }

  template <class Key>
  bool keeps(const Key& key) const {
    const std::uint32_t line = line_of(key);
    if (line > last_line_ || directives_.contains(line) || trivial_.takes(key)) return false;
    if constexpr (std::is_same_v<Key, branch>) {
      if (is_of_throwing_call(key)) return false;
      return !options_.orphan || branches_in_block_.find({line, key.block})->second != 1;
    } else if constexpr (std::is_same_v<Key, condition>) {
      const decision_points& here = decisions_on_.find(line)->second;
      return !options_.single_condition || here.senses != 2 || here.branches != 2;
    } else {
      return !std::is_same_v<Key, std::uint32_t> || !idle_lines_.contains(line);
    }
  }

 private:
  struct decision_points {
    std::size_t branches = 0;
    std::size_t senses = 0;
  };

  void find_throwing_calls(std::span<const branch> all) {
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (all[i].kind != branch_kind::exception) continue;
      of_throwing_calls_.emplace(all[i].line, all[i].block, all[i].id);
      const branch& before = all[i == 0 ? 0 : i - 1];
      if (before.kind == branch_kind::fallthrough && before.line == all[i].line && before.block == all[i].block) {
        of_throwing_calls_.emplace(before.line, before.block, before.id);
      }
    }
  }

  bool is_of_throwing_call(const branch& key) const {
    return of_throwing_calls_.contains({key.line, key.block, key.id});
  }

  /// Strings are blank inside by now.
  static bool holds_only_literals(std::string_view code) noexcept {
    bool any = false;
    bool in_number = false;
    for (const char c : code) {
      in_number = is_digit(c) || (in_number && (is_letter(c) || c == '.' || c == '\''));
      any |= in_number || c == '"';
      if (!in_number && !is_blank(c) && !contains("\"{},+-", {&c, 1})) return false;
    }
    return any;
  }

  static bool is_empty_function(std::span<const std::string_view> code) {
    std::string text;
    for (const std::string_view line : code) text += line;
    std::erase_if(text, [](char c) { return is_blank(c) || c == ';'; });
    for (std::size_t at = 0; (at = text.find(':', at)) != std::string::npos; at += 2) {
      if (text[at + 1] != ':') return false;
    }
    // What the compiler makes for a class or a file is placed on its last brace.
    return text == "}" || (text.ends_with("{}") && text.find('{') == text.size() - 2);
  }

  static bool has_condition(std::string_view code) noexcept {
    while (!code.empty()) {
      const auto end =
          std::find_if(code.begin(), code.end(), [](char c) { return !is_letter(c) && !is_digit(c) && c != '_'; });
      const auto length = static_cast<std::size_t>(end - code.begin());
      if (length != 0 && is_condition_word(code.substr(0, length))) return true;
      code.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return false;
  }

  static bool is_idle_brace(column_view<std::uint32_t> measured, std::size_t i,
                            std::span<const std::string_view> lines) {
    if (i == 0 || measured.keys[i - 1] == 0 || lines[measured.keys[i] - 1] != "}") return false;
    if (measured.counts[i] != 0) return measured.counts[i] == measured.counts[i - 1];
    const auto before = lines.subspan(measured.keys[i - 1] - 1, measured.keys[i] - measured.keys[i - 1]);
    const auto opening = std::find(before.begin() + 1, before.end(), "{");
    return opening == before.end() ||
           (measured.counts[i - 1] != 0 && std::none_of(before.begin(), opening, has_condition));
  }

  void read_source(const file_view& file, std::string_view text) {
    const source_syntax syntax = is_c_ ? source_syntax::c : language_of(file.path).syntax;
    const std::string code = syntax == source_syntax::unknown
                                 ? std::string(text)
                                 : blank_source(text, syntax, blanking::comments_and_strings);
    std::vector<std::string_view> lines;
    for (std::string_view rest = code; !rest.empty();) {
      lines.push_back(trim(take_until(rest, '\n')));
      if (options_.directive && is_c_ && lines.back().starts_with('#')) directives_.insert(lines.size());
    }
    if (options_.range) last_line_ = lines.size();
    for (std::size_t i = 0; i < file.lines.size(); ++i) {
      const std::uint32_t line = file.lines.keys[i];
      if (line == 0 || line > lines.size() || decisions_on_.contains(line)) continue;
      const bool is_idle = lines[line - 1].empty()
                               ? (file.lines.counts[i] == 0 ? options_.blank : options_.blank_that_ran)
                               : options_.initializer && is_c_ && holds_only_literals(lines[line - 1]);
      if (is_idle || (options_.closing_brace && is_c_ && is_idle_brace(file.lines, i, lines))) idle_lines_.insert(line);
    }
    if (options_.trivial_below != 0 && is_c_) find_trivial(file.functions.keys, cut_statements(code).bodies, lines);
  }

  void find_trivial(std::span<const function> functions, std::span<const braced_body> bodies,
                    std::span<const std::string_view> lines) {
    std::set<std::string_view> names;
    for (const function& key : functions) {
      const std::size_t end = std::max(end_of(key, functions, bodies), key.start_line);
      const std::size_t length = end - key.start_line + 1;
      if (key.start_line == 0 || end > lines.size() || length >= options_.trivial_below) continue;
      if (is_empty_function(lines.subspan(key.start_line - 1, length))) names.insert(key.name);
    }
    trivial_ = excluded_functions(functions, std::move(names), bodies);
  }

  const lcov_filter_options& options_;
  bool is_c_;
  std::size_t last_line_ = SIZE_MAX;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> branches_in_block_;
  std::map<std::uint32_t, decision_points> decisions_on_;
  std::set<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>> of_throwing_calls_;
  std::set<std::size_t> directives_;
  std::set<std::uint32_t> idle_lines_;
  excluded_functions trivial_;
};

}  // namespace detail

COVKIT_API coverage apply_lcov_filters(const coverage& data, const source_provider& source,
                                       const lcov_filter_options& options, const warning_handler& on_warning) {
  const bool needs_source = options.blank || options.blank_that_ran || options.closing_brace || options.directive ||
                            options.initializer || options.range || options.trivial_below != 0;
  if (!needs_source && !options.throwing_calls && !options.orphan && !options.single_condition) return data;
  warning missing{
      warning_kind::missing_source, "cannot read this source file, so no filter that needs its text applies", {}, 0};
  const coverage summed = forget_test_names(data);
  detail::coverage_subset kept(data);
  for (const file_view& file : summed.files()) {
    const std::optional<std::string> text = needs_source && source ? source(file.path) : std::nullopt;
    if (needs_source && !text && missing.count++ == 0) missing.where.file = file.path;
    const detail::lcov_filter_rule rule(file, text, options);
    for (const file_view& record : data.find(file.path)) {
      kept.add(record, [&rule](const auto& key) { return rule.keeps(key); });
    }
  }
  if (missing.count != 0 && on_warning) on_warning(missing);
  return std::move(kept).take();
}

}  // namespace covkit
