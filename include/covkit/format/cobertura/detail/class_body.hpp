// The points of one <class>: its lines, their "k of n" branches, and its methods.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <covkit/codec/xml.hpp>
#include <covkit/model/file_builder.hpp>
#include <covkit/model/totals.hpp>

namespace covkit::detail::cobertura_xml {

struct line_entry {
  std::uint32_t number = 0;
  std::uint64_t hits = 0;
  tally branches = {};
};

inline result<std::uint64_t> read_hits(xml_parser& xml, const warning_handler& on_warning) {
  const std::string_view written = xml.raw_attribute("hits").value_or("");
  std::string_view decimals = trim(written);
  const bool negative = consume(decimals, "-");
  const std::string_view digits = take_until(decimals, '.');
  if (digits.empty() || !std::all_of(digits.begin(), digits.end(), is_digit) ||
      decimals.find_first_not_of('0') != std::string_view::npos) {
    return xml.unexpected("an execution count in the attribute hits", written);
  }
  const auto hits = parse_number(digits);
  if (negative) {
    warn(on_warning, warning_kind::negative_count, "a negative count is read as 0", xml.where());
    return 0U;
  }
  if (!hits) warn(on_warning, warning_kind::saturated, concat("a count is cut to ", largest_count), xml.where());
  return hits.value_or(largest_count);
}

/// From "66% (4/6)". The percentage is rounded, so it says nothing by itself.
inline result<tally> read_branches(xml_parser& xml) {
  const std::string_view written = xml.raw_attribute("condition-coverage").value_or("");
  const std::string_view flag = xml.raw_attribute("branch").value_or("");
  if (flag == "false" || flag == "False" || !contains(written, "(")) return tally{};
  std::string_view rest = written.substr(written.find('(') + 1);
  const auto hit = parse_number<std::uint32_t>(trim(take_until(rest, '/')));
  const auto found = parse_number<std::uint32_t>(trim(take_until(rest, ')')));
  if (!hit || !found || *hit > *found) return xml.unexpected("condition-coverage such as \"50% (1/2)\"", written);
  return tally{*found, *hit};
}

inline result<line_entry> read_line(xml_parser& xml, const warning_handler& on_warning) {
  const std::string_view written = xml.raw_attribute("number").value_or("");
  const auto number = parse_number<std::uint32_t>(trim(written));
  if (!number) return xml.unexpected("a line number in the attribute number", written);
  COVKIT_ASSIGN(const std::uint64_t hits, read_hits(xml, on_warning));
  COVKIT_ASSIGN(const tally branches, read_branches(xml));
  return line_entry{*number, hits, branches};
}

/// Tools for languages without classes name one after its file: "calc.cc" or "calc_cc".
inline bool is_named_after_file(std::string_view name, std::string_view base) noexcept {
  return name.empty() || std::equal(name.begin(), name.end(), base.begin(), base.end(),
                                    [](char a, char b) { return a == b || (a == '_' && b == '.'); });
}

class class_body {
 public:
  /// Reads up to the end of the class that has just started.
  result<void> read(xml_parser& xml, const warning_handler& on_warning) {
    own_lines_.clear();
    method_lines_.clear();
    methods_.clear();
    bool in_method = false;
    for (const std::size_t depth = xml.depth(); xml.depth() >= depth;) {
      COVKIT_ASSIGN(const xml_event event, xml.next());
      if (event == xml_event::end && xml.name() == "method") in_method = false;
      if (event != xml_event::start) continue;
      if (xml.name() == "method") {
        in_method = true;
        COVKIT_TRY(start_method(xml));
      } else if (xml.name() == "line") {
        COVKIT_ASSIGN(const line_entry line, read_line(xml, on_warning));
        (in_method ? method_lines_ : own_lines_).push_back(line);
        if (in_method) methods_.back().take(line);
      }
    }
    tell_namesakes_apart();
    return {};
  }

  std::size_t method_count() const noexcept { return methods_.size(); }
  void prefix_methods(const std::string& owner) {
    for (method& each : methods_) each.name.insert(0, owner);
  }

  std::uint64_t branch_count() const noexcept {
    std::uint64_t count = 0;
    for (const line_entry& line : lines()) count += line.branches.found;
    return count;
  }

  /// Branches have no identity in this format, so the first k of n stand for those that were taken.
  /// The builder borrows the names of methods until the next read().
  void add_to(file_builder& into, std::uint32_t block) const {
    for (const line_entry& line : lines()) {
      into.add_line(line.number, line.hits);
      const bool evaluated = line.hits != 0 || line.branches.hit != 0;
      for (std::uint32_t id = 0; id < line.branches.found; ++id) {
        into.add(branch{.line = line.number, .block = block, .id = id, .evaluated = evaluated},
                 id < line.branches.hit ? 1 : 0);
      }
    }
    for (const method& each : methods_) {
      if (each.first_line) into.add(function{each.name, each.first_line->number}, each.calls());
    }
  }

 private:
  struct method {
    std::string name;
    std::optional<line_entry> first_line = {};
    bool ran = false;

    void take(const line_entry& line) noexcept {
      if (!first_line || line.number < first_line->number) first_line = line;
      ran |= line.hits != 0;
    }
    /// The format does not count calls. The first line is the nearest thing, but is not always the entry.
    std::uint64_t calls() const noexcept { return std::max<std::uint64_t>(first_line->hits, ran ? 1 : 0); }
  };

  result<void> start_method(xml_parser& xml) {
    COVKIT_ASSIGN(const std::string name, xml.attribute("name"));
    COVKIT_ASSIGN(const std::string signature, xml.attribute("signature"));
    methods_.push_back({name + signature});
    return {};
  }

  /// Lambdas, and Go's init functions, share one name and signature.
  void tell_namesakes_apart() {
    std::set<std::string> seen;
    for (method& each : methods_) {
      if (each.first_line && !seen.insert(each.name).second) each.name += concat('@', each.first_line->number);
    }
  }

  /// The lines of methods repeat those of the class, so they count only if the class lists none.
  const std::vector<line_entry>& lines() const noexcept { return own_lines_.empty() ? method_lines_ : own_lines_; }

  std::vector<line_entry> own_lines_;
  std::vector<line_entry> method_lines_;
  std::vector<method> methods_;
};

}  // namespace covkit::detail::cobertura_xml
