// The functions of a file, as they are written in the source: a table for its page, and entries for the list of all.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include <covkit/core/detail/demangle.hpp>
#include <covkit/model/functions.hpp>
#include <covkit/report/detail/function_rows.hpp>
#include <covkit/report/detail/html_page.hpp>

namespace covkit::detail::reports {

/// One instance that comes or goes is no news while another one runs.
inline category change_of(const compared_file& file, const source_function& written) {
  const auto has = [&](category which) {
    return std::any_of(written.records.begin(), written.records.end(),
                       [&](std::size_t at) { return file.functions[at] == which; });
  };
  if (written.calls == 0) return has(category::lost) ? category::lost : category::still_uncovered;
  const bool gained = has(category::gained) && !has(category::lost) && !has(category::still_covered);
  return gained ? category::gained : category::still_covered;
}

class function_writer {
 public:
  /// `entries` gets, for each function: [name, line, calls, tags, complexity, risk, and found and hit of its instances,
  /// lines, branches and regions].
  function_writer(const compared_file& file, std::string& page, std::string& entries)
      : file_(file), page_(page), entries_(entries) {}

  /// A browser shows nothing of the source until it has read what is above, so a long table goes below.
  static bool goes_below(std::span<const source_function> all) noexcept { return all.size() > most_above_source; }

  void put_link(std::span<const source_function> all) {
    append_all(page_, "<p><a href=#functions>", summary(all), "</a></p>\n");
  }

  void put(std::span<const source_function> all) {
    if (all.empty()) return;
    append_all(page_, "<details id=functions><summary>", summary(all),
               "</summary>\n<table><thead><tr><th>Line<th>Calls<th>Function\n");
    for (std::size_t position = 0; position < all.size(); ++position) add(all[position], position);
    page_ += "</table></details>\n";
  }

 private:
  static constexpr std::size_t most_above_source = 1000;
  static constexpr std::size_t longest_whole_name = 100;
  static constexpr std::size_t longest_instance_name = 400;
  static constexpr std::size_t rows_in_chunk = 100;
  /// Demangling every instance would be most of the work of a report, and of its size. So a function has this many
  /// readable ones, and more until the file has used up an allowance of mangled bytes.
  static constexpr std::size_t always_readable = 3;
  static constexpr std::size_t allowance_of_file = 8000;

  std::string summary(std::span<const source_function> all) const {
    const std::size_t instances = file_.now.functions.size();
    const auto idle =
        std::count_if(all.begin(), all.end(), [](const source_function& each) { return each.calls == 0; });
    return concat(counted(all.size(), "function"),
                  all.size() == instances ? "" : concat(" with ", instances, " instances"),
                  idle == 0 ? "" : concat(", ", idle, " never called"));
  }

  std::string_view symbol(std::size_t record) const noexcept { return file_.now.functions.keys[record].name; }

  /// Some tools write names that are demangled already, and those may be as long as any.
  static std::string bare_name(std::string_view mangled, const std::string& plain) {
    const std::string name = name_as_written(mangled, plain);
    const bool is_long_cpp = name.size() > longest_whole_name && mangled == plain && contains(name, "::");
    return abridged(is_long_cpp ? short_name(name) : name, 2 * longest_whole_name);
  }

  void add(const source_function& written, std::size_t position) {
    // Those that never ran first, then the shortest names.
    std::vector<std::size_t>& records = records_;
    records = written.records;
    std::sort(records.begin(), records.end(), [this](std::size_t a, std::size_t b) {
      const auto rank = [this](std::size_t at) {
        return std::tuple(file_.now.functions.counts[at] != 0, symbol(at).size(), at);
      };
      return rank(a) < rank(b);
    });
    const std::string first = demangle(symbol(records[0]));
    const bool is_whole = first.size() <= longest_whole_name && (records.size() == 1 || !contains(first, "<"));
    const std::string name = visible(is_whole ? first : bare_name(symbol(records[0]), first));

    std::vector<tag> tags;
    add_side(tags, written.key.side);
    const category change = change_of(file_, written);
    if (change == category::lost) tags.push_back({"lost", "lost"});
    if (change == category::gained) tags.push_back({"gained", "gained"});
    add_entry(written, name, tags);

    const totals& points = written.points;
    const bool partly = points.lines.missed() + points.branches.missed() + points.regions.missed() != 0;
    if (position % rows_in_chunk == 0) append_all(page_, "<tbody>", position == 0 ? "" : parser_pause);
    append_all(page_, "<tr id=F", position,
               written.calls == 0 ? " class=miss><td>"
               : partly           ? " class=part><td>"
                                  : "><td>");
    if (const std::uint32_t line = written.key.start_line) append_all(page_, "<a href=#L", line, '>', line, "</a>");
    append_all(page_, "<td>", written.calls, "<td>");
    const bool opens = !is_whole || records.size() > 1;
    if (opens) page_ += "<details><summary>";
    append_xml(page_, name);
    append_all(page_, html_of(tags), opens ? "" : "\n");
    if (!opens) return;
    if (records.size() > 1)
      append_all(page_, " <small>", points.instances.hit, " of ", records.size(), " instances ran</small>");
    page_ += "</summary><pre>";
    add_instances(records, first);
    page_ += "</pre></details>\n";
  }

  void add_instances(std::span<const std::size_t> records, const std::string& first) {
    bool readable = true;
    for (std::size_t i = 0; i < records.size(); ++i) {
      const std::string_view whole = symbol(records[i]);
      const std::string_view mangled = without_file_prefix(whole);
      if (i >= always_readable && readable && mangled.starts_with('_')) {
        readable = mangled.size() <= allowance_;
        if (readable) allowance_ -= mangled.size();
        if (!readable) append_all(page_, "The other ", records.size() - i, " as symbols, which c++filt reads:\n");
      }
      append_all(page_, file_.now.functions.counts[records[i]], " \xC3\x97 ");
      if (readable) {
        i == 0 ? add_readable(first) : add_readable(demangle(whole));
      } else {
        append_xml(page_, mangled);
      }
      // The copies of a static function differ only in the file that was compiled.
      if (mangled.size() != whole.size()) page_ += unit_words(whole.substr(0, whole.size() - mangled.size() - 1));
      page_ += '\n';
    }
  }

  void add_readable(std::string_view name) {
    if (name.size() <= longest_instance_name) return append_name(page_, name);
    append_name(page_, abridged(outline_of(name).from_name, longest_instance_name));
  }

  /// Many instances in a row come from the same file.
  const std::string& unit_words(std::string_view path) {
    if (path != last_unit_) last_unit_words_ = concat(" in ", html_name(base_name(last_unit_ = path)));
    return last_unit_words_;
  }

  void add_entry(const source_function& written, std::string_view name, const std::vector<tag>& tags) {
    append_all(next_element(entries_), "\n[", json_string(name), ',', written.key.start_line, ",\"", written.calls,
               "\",", json_of(tags), ',', written.complexity, ',', risk_text(written.risk()));
    const totals& points = written.points;
    for (const tally each : {points.instances, points.lines, points.branches, points.regions})
      append_all(entries_, ",[", each.found, ',', each.hit, ']');
    entries_ += ']';
  }

  const compared_file& file_;
  std::string& page_;
  std::string& entries_;
  std::size_t allowance_ = allowance_of_file;
  std::vector<std::size_t> records_;
  std::string_view last_unit_;
  std::string last_unit_words_;
};

/// `entries` has those of each measured file.
inline void put_functions_page(std::string& page, const site& report, std::span<const std::string> entries) {
  const bool has_risk = knows_complexity(report.data);
  append_all(page, page_start(report, page_kind::functions, "Functions"),
             has_risk ? "" : notice("This data has no branches, so complexity and risk are not known."),
             list_start("functions",
                        "<select id=show aria-label=Show><option value=all>All functions"
                        "<option value=never-ran>Never ran<option value=partly-ran>Ran in part</select>"),
             "{\"knowsComplexity\":", has_risk ? "true" : "false", ",\"files\":[");
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const listed_file& file = report.files[i];
    if (entries[i].empty() || file.measured->now.executed_only) continue;  // As in the rate.
    append_all(next_element(page), "\n[", json_path(file.name()), ",\"", file.page, "\",[");
    page.append(entries[i]).append("]]");
  }
  append_all(page, "]}", list_end);
}

}  // namespace covkit::detail::reports
