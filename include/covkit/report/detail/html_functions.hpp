// The list of functions on a source page. The instances of a template share one row.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include <covkit/core/detail/demangle.hpp>
#include <covkit/report/detail/html_page.hpp>
#include <covkit/report/detail/short_name.hpp>

namespace covkit::detail::reports {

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

struct function_instance {
  function key;
  std::uint64_t count = 0;
  category change = category::still_covered;
  /// Both empty until they are needed: demangling would be most of the work of a report.
  std::string name = {};
  std::string group = {};

  void find_names() {
    if (!name.empty()) return;
    name = demangle(key.name);
    group = contains(name, "(") ? short_name(name) : name;
  }
};

class function_list {
 public:
  explicit function_list(const compared_file& file) : instances_(file.now.functions.size()) {
    const column_view<function> functions = file.now.functions;
    std::vector<function_instance> on_line;
    for (std::size_t i = 0; i < functions.size(); ++i) {
      on_line.push_back({functions.keys[i], functions.counts[i], file.functions[i]});
      if (i + 1 < functions.size() && functions.keys[i + 1].start_line == functions.keys[i].start_line) continue;
      add_line(on_line);
      on_line.clear();
    }
  }

  std::string html() const {
    if (instances_ == 0) return {};
    return concat("<details id=functions><summary>", counted(called_.found, "function"),
                  called_.found == instances_ ? "" : concat(" with ", instances_, " instances"),
                  called_.missed() == 0 ? "" : concat(", ", called_.missed(), " never called"),
                  "</summary>\n<table><thead><tr><th>Line<th>Calls<th>Function<tbody>\n", rows_,
                  "</table></details>\n");
  }

 private:
  static constexpr std::size_t most_told_apart = 6;
  static constexpr std::size_t most_listed = 3;

  /// A few functions on one line, as from a macro, are told apart by name. Many C++ functions are one template.
  void add_line(std::span<function_instance> all) {
    const auto mangled = [](const function_instance& each) { return contains(each.key.name, "_Z"); };
    if (all.size() <= most_told_apart || all[0].key.start_line == 0 || !std::all_of(all.begin(), all.end(), mangled)) {
      for (function_instance& each : all) each.find_names();
    }
    // Lost ones first, then those that never ran, then the shortest names.
    std::sort(all.begin(), all.end(), [](const function_instance& a, const function_instance& b) {
      const auto rank = [](const function_instance& each) {
        return std::tuple(std::string_view(each.group), each.change != category::lost, each.count != 0,
                          each.key.name.size(), each.key.name);
      };
      return rank(a) < rank(b);
    });
    while (!all.empty()) {
      std::size_t size = 1;
      while (size < all.size() && all[size].group == all[0].group) ++size;
      add_row(all.first(size));
      all = all.subspan(size);
    }
  }

  void add_row(std::span<function_instance> group) {
    function all = group[0].key;
    std::uint64_t calls = 0;
    tally ran;
    for (const function_instance& each : group) {
      unite(all, each.key);
      add_count(calls, each.count);
      ran += {1, each.count != 0 ? 1U : 0U};
    }
    called_ += {1, ran.hit != 0 ? 1U : 0U};
    const std::span<function_instance> listed = group.first(std::min(group.size(), most_listed));
    for (function_instance& each : listed) each.find_names();

    const std::string_view start = ran.hit == 0 ? "<tr class=miss>" : ran.missed() != 0 ? "<tr class=part>" : "<tr>";
    append_all(rows_, start, "<td>");
    if (all.start_line != 0) append_all(rows_, "<a href=#L", all.start_line, '>', all.start_line, "</a>");
    append_all(rows_, "<td>", calls, "<td>");
    const std::string tags = concat(side_tag(all.side), change_tag(group[0].change));
    if (group.size() == 1) return append_all(rows_, instance_name(group[0].name), tags, '\n');
    append_all(rows_, "<details><summary>", instance_name(group[0].group), tags, " <small>", ran.hit, " of ", ran.found,
               " instances ran</small></summary><ul>");
    for (const function_instance& each : listed)
      append_all(rows_, "<li><b>", each.count, "</b> ", instance_name(each.name));
    if (group.size() > listed.size()) append_all(rows_, "<li>and ", group.size() - listed.size(), " more");
    rows_ += "</ul></details>\n";
  }

  std::size_t instances_;
  tally called_;
  std::string rows_;
};

}  // namespace covkit::detail::reports
