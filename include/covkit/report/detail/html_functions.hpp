// The list of functions on a source page. The instances of a template share one row.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include <covkit/core/detail/demangle.hpp>
#include <covkit/core/detail/stable_sort.hpp>
#include <covkit/report/detail/html_page.hpp>

namespace covkit::detail::reports {

/// The length of the bracketed group that `text` starts with, or 0 if it never closes.
/// Within round brackets, "<" and ">" may be operators.
constexpr std::size_t group_length(std::string_view text) noexcept {
  std::size_t round = 0;
  std::size_t angle = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '(' || c == '[') ++round;
    if ((c == ')' || c == ']') && round != 0) --round;
    if (c == '<' && round == 0) ++angle;
    if (c == '>' && round == 0) --angle;
    if (round == 0 && angle == 0) return i + 1;
  }
  return 0;
}

/// The length of "operator<<", "operator()" or "operator bool" at the start of `text`, or 0.
constexpr std::size_t operator_length(std::string_view text) noexcept {
  const std::size_t whole = text.size();
  if (!consume(text, "operator") || text.empty()) return 0;
  if (consume(text, "()")) return whole - text.size();
  const std::size_t rest = text[0] == ' ' ? text.find_first_of("(<") : text.find_first_not_of("+-*/%^&|~!=<>,[]");
  return rest == 0 ? 0 : whole - text.size() + std::min(rest, text.size());
}

/// "void ns::box<int>::put<char>(char) const" is "ns::box::put".
inline std::string short_name(std::string_view demangled) {
  std::string out;
  for (std::string_view rest = demangled; !rest.empty() && !rest.starts_with(" [clone");) {
    const bool starts_word = out.empty() || out.back() == ':';
    if (const std::size_t length = starts_word ? operator_length(rest) : 0; length != 0) {
      out += rest.substr(0, length);
      rest.remove_prefix(length + (rest.substr(length).starts_with(" <") ? 1 : 0));
    } else if (consume(rest, "(anonymous namespace)::") || consume(rest, " const") || consume(rest, " volatile") ||
               consume(rest, " &&") || consume(rest, " &")) {
      continue;
    } else if (rest[0] == '<' || rest[0] == '(' || rest[0] == '[') {
      const std::size_t group = group_length(rest);
      if (group == 0) return std::string(demangled);
      rest.remove_prefix(group);
    } else {
      out += rest[0];
      if (rest[0] == ' ' && !contains(out, "{")) out.clear();  // That was the return type.
      rest.remove_prefix(1);
    }
  }
  return out.empty() ? std::string(demangled) : out;
}

struct function_instance {
  function key;
  std::uint64_t count;
  category change;
  std::string group;
  std::string name;
};

/// Cut, since one name of a C++ template can run to many kilobytes.
inline std::string instance_name(std::string_view name) {
  std::size_t size = 200;
  if (name.size() <= size) return html_name(name);
  while (size > 0 && (static_cast<unsigned char>(name[size]) & 0xc0U) == 0x80) --size;
  return html_name(name.substr(0, size)) + "&hellip;";
}

inline std::string_view change_tag(category change) noexcept {
  if (change == category::lost) return " <span class=\"tag lost\">lost</span>";
  return change == category::gained ? " <span class=\"tag gained\">gained</span>" : "";
}

/// `instances` has those that never ran first.
inline std::string function_row(std::span<const function_instance> instances) {
  constexpr std::size_t most_listed = 4;
  const function_instance& first = instances.front();
  function all = first.key;
  std::uint64_t calls = 0;
  tally ran{instances.size(), 0};
  category change = first.change;
  for (const function_instance& each : instances) {
    unite(all, each.key);
    add_count(calls, each.count);
    ran.hit += each.count != 0 ? 1 : 0;
    if (each.change == category::lost) change = category::lost;
  }
  std::string out =
      concat(ran.hit == 0        ? "<tr class=miss>"
             : ran.missed() != 0 ? "<tr class=part>"
                                 : "<tr>",
             "<td>", all.start_line == 0 ? "" : concat("<a href=#L", all.start_line, '>', all.start_line, "</a>"),
             "<td>", calls, "<td>");
  const std::string tags = concat(side_tag(all.side), change_tag(change));
  if (instances.size() == 1) return concat(out, instance_name(first.name), tags, '\n');
  out += concat("<details><summary>", instance_name(first.group), tags, " <small>", ran.hit, " of ", ran.found,
                " instances ran</small></summary><ul>");
  for (const function_instance& each : instances.first(std::min(instances.size(), most_listed))) {
    out += concat("<li><b>", each.count, "</b> ", instance_name(each.name));
  }
  if (instances.size() > most_listed) out += concat("<li>and ", instances.size() - most_listed, " more");
  return out + "</ul></details>\n";
}

inline std::string function_list(const compared_file& file) {
  const column_view<function> functions = file.now.functions;
  if (functions.empty()) return {};
  std::vector<function_instance> all;
  all.reserve(functions.size());
  for (std::size_t i = 0; i < functions.size(); ++i) {
    std::string name = demangle(functions.keys[i].name);
    std::string group = contains(name, "(") ? short_name(name) : name;
    all.push_back({functions.keys[i], functions.counts[i], file.functions[i], std::move(group), std::move(name)});
  }
  sort_stably(all.begin(), all.end(), [](const function_instance& a, const function_instance& b) {
    return std::tie(a.key.start_line, a.group, a.count) < std::tie(b.key.start_line, b.group, b.count);
  });
  std::string rows;
  std::size_t groups = 0;
  std::size_t unused = 0;
  for (std::size_t first = 0, end = 0; first < all.size(); first = end) {
    while (end < all.size() && all[end].key.start_line == all[first].key.start_line &&
           all[end].group == all[first].group)
      ++end;
    rows += function_row(std::span(all).subspan(first, end - first));
    ++groups;
    if (all[end - 1].count == 0) ++unused;
  }
  return concat("<details id=functions><summary>", counted(groups, "function"),
                groups == all.size() ? "" : concat(" with ", all.size(), " instances"),
                unused == 0 ? "" : concat(", ", unused, " never called"),
                "</summary>\n<table><thead><tr><th>Line<th>Calls<th>Function<tbody>\n", rows, "</table></details>\n");
}

}  // namespace covkit::detail::reports
