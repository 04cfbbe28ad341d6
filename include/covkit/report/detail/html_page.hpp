// The frame and the small parts that all pages of an HTML report share.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <covkit/core/detail/json_text.hpp>
#include <covkit/core/detail/output_buffer.hpp>
#include <covkit/core/detail/xml_text.hpp>
#include <covkit/report/detail/html_site.hpp>
#include <covkit/report/detail/wording.hpp>
#include <covkit/report/html.hpp>

namespace covkit::detail::reports {

/// A literal's length is known from its type, which saves counting it each time.
template <class Part>
auto with_length(const Part& part) noexcept {
  if constexpr (std::integral<Part>) {
    return part;
  } else if constexpr (std::is_array_v<Part>) {
    return std::string_view(part, sizeof part - 1);
  } else {
    return std::string_view(part);
  }
}

constexpr std::size_t most_bytes_of(std::string_view part) noexcept { return part.size(); }
constexpr std::size_t most_bytes_of(std::integral auto /*part*/) noexcept { return short_text::most_digits; }

/// concat() onto the end of a page. The parts are joined first, since each append to a string is two calls.
template <class... Parts>
[[gnu::flatten]] void append_all(std::string& out, const Parts&... parts) {
  constexpr std::size_t room = 512;
  const std::size_t most = (most_bytes_of(with_length(parts)) + ...);
  char joined[room];
  const std::unique_ptr<char[]> large(most > room ? new char[most] : nullptr);
  char* const start = large ? large.get() : joined;
  short_text text{start};
  (text << ... << with_length(parts));
  out.append(start, static_cast<std::size_t>(text.end - start));
}

inline std::string url_segment(std::string_view name) {
  std::string out;
  for (const char c : name) {
    const bool plain = is_letter(c) || is_digit(c) || c == '.' || c == '_' || c == '-';
    out += plain ? concat(c) : '%' + hex(static_cast<unsigned char>(c), 2);
  }
  return out;
}

/// Names are long and nearly always plain. A loop that does not stop early can take many bytes at a time.
inline void append_name(std::string& out, std::string_view name) {
  unsigned char highest = 0;
  for (const char c : name) highest = std::max(highest, static_cast<unsigned char>(c - ' '));
  highest <= '~' - ' ' ? append_xml(out, name) : append_xml(out, visible(name));
}

inline std::string html_name(std::string_view name) {
  std::string out;
  append_name(out, name);
  return out;
}

/// For the lists that the script draws, whose paths all have forward slashes.
inline std::string json_path(std::string_view path) { return json_string(visible(with_separator(path, '/'))); }

/// Starts the next element of the JSON array or object that `out` ends in.
inline std::string& next_element(std::string& out) {
  return out.empty() || out.back() == '[' || out.back() == '{' ? out : out += ',';
}

/// The report as a whole. The data and the options must outlive it.
struct site {
  const comparison& data;
  const html::write_options& options;
  std::vector<listed_file> files = list_files(data);

  bool has_functions() const noexcept { return data.counts().functions.now().found != 0; }
  /// A tracefile often has one name for a whole suite, which tells nothing.
  bool has_tests() const noexcept { return data.tests().size() > 1; }
};

/// A few words beside a name. The tone is a class of the style sheet.
struct tag {
  std::string text;
  std::string_view tone = {};
};

inline std::string html_of(const std::vector<tag>& tags) {
  std::string out;
  for (const tag& each : tags)
    append_all(out, " <span class=\"tag ", each.tone, "\">", html_name(each.text), "</span>");
  return out;
}

inline std::string json_of(const std::vector<tag>& tags) {
  std::string out = "[";
  for (const tag& each : tags)
    append_all(next_element(out), '[', json_string(visible(each.text)), ",\"", each.tone, "\"]");
  return out + ']';
}

inline void add_side(std::vector<tag>& tags, side where) {
  if (where != side::unknown) tags.push_back({std::string(where == side::both ? "host + device" : side_name(where))});
}

inline std::string_view action_name(file_action action) noexcept {
  constexpr std::string_view names[] = {"edited", "added", "deleted", "renamed"};
  return names[static_cast<std::size_t>(action)];
}

inline std::string action_text(const changed_file& change) {
  return concat(action_name(change.action), change.old_name.empty() ? "" : " from ", change.old_name);
}

/// What the data says of a changed file.
inline tag status_tag(const changed_file& change) {
  if (is_unmeasured(change)) return {concat("unmeasured: ", why_unmeasured(change)), "warning"};
  if (lacks_data(change)) return {"functions without data", "warning"};
  constexpr std::string_view words[] = {"measured", "excluded", "not source code", "no code to measure"};
  return {std::string(words[static_cast<std::size_t>(change.status)])};
}

inline std::vector<tag> tags_of(const listed_file& file) {
  std::vector<tag> tags;
  if (const changed_file* change = file.change) {
    tags.push_back({action_text(*change)});
    const bool goes_without_saying =
        change->action == file_action::deleted || (change->status == change_status::measured && !lacks_data(*change));
    if (!goes_without_saying) tags.push_back(status_tag(*change));
  }
  if (file.measured == nullptr) return tags;
  function all;
  for (const function& key : file.measured->now.functions.keys) unite(all, key);
  add_side(tags, all.side);
  if (file.measured->now.executed_only) tags.push_back({"no rate"});
  const std::uint64_t lines = file.measured->counts.lines[category::lost];
  const std::string lost = lines != 0 ? counted(lines, "line") : other_losses(file.measured->counts);
  if (!lost.empty()) tags.push_back({lost + " lost", "lost"});
  return tags;
}

/// `content` is HTML. The tone is a class of the style sheet.
inline std::string notice(std::string_view content, std::string_view tone = {}) {
  return concat("<div class=\"notice ", tone, "\">", content, "</div>\n");
}

enum class page_kind : std::uint8_t { index, functions, changes, tests, source };

/// The policy is a second guard, after escaping: no inline script runs, and nothing can connect anywhere.
inline std::string page_start(const site& report, page_kind kind, std::string_view subject) {
  constexpr std::string_view kinds[] = {"index", "functions", "changes", "tests", "source"};
  const html::write_options& options = report.options;
  const bool is_index = kind == page_kind::index;
  const std::string index = concat(is_index ? "" : "../", url_segment(options.index));
  const std::string pages = is_index ? url_segment(pages_folder(options.index)) + '/' : "";
  const std::string title = html_name(options.title.empty() ? "Coverage" : options.title);
  std::string out = concat(
      html_prologue, "<meta name=viewport content=\"width=device-width,initial-scale=1\">\n",
      "<meta http-equiv=Content-Security-Policy content=\"script-src 'self' file:; connect-src 'none'\">\n<title>",
      html_name(subject), subject.empty() ? "" : " - ", title,
      "</title>\n<link rel=icon href=\"data:,\">\n<link rel=stylesheet href=\"", pages, "covkit.css\">\n<script src=\"",
      pages, "covkit.js\"></script>\n<header><b>", title, "</b><nav>");
  const auto tab = [&](page_kind target, const std::string& url, std::string_view label) {
    const bool shows_test = target == page_kind::index || target == page_kind::changes;
    append_all(out, "<a href=\"", url, '"', shows_test ? " class=keeps-test" : "",
               kind == target ? " aria-current=page>" : ">", label, "</a>");
  };
  tab(page_kind::index, index, "Files");
  if (report.has_functions()) tab(page_kind::functions, pages + "functions.html", "Functions");
  if (report.has_tests()) tab(page_kind::tests, pages + "tests.html", "Tests");
  if (is_change(report.data)) tab(page_kind::changes, pages + "changes.html", "Changes");

  std::vector<tag> state;
  if (!options.failures.empty()) state.push_back({counted(options.failures.size(), "gate") + " failed", "failed"});
  if (options.failures.empty() && !options.gates.empty())
    state.push_back({counted(options.gates.size(), "gate") + " passed", "passed"});
  if (!options.warnings.empty()) state.push_back({"warnings", "warning"});
  out += "</nav>";
  if (!state.empty()) append_all(out, "<span><a href=\"", index, "\">", html_of(state), "</a></span>");
  return concat(out, "</header>\n<main data-page=", kinds[static_cast<std::size_t>(kind)], " data-pages=\"", pages, '"',
                report.has_tests() ? " data-tests>\n" : ">\n");
}

inline constexpr std::string_view page_end = "</main>\n";

/// Chromium reads a page for up to half a second without heeding its reader, unless it comes to a script.
inline constexpr std::string_view parser_pause = "<script></script>";

/// A list that the script draws. Its entries follow as JSON, and then list_end. `controls` go beside the filter.
inline std::string list_start(std::string_view of_what, std::string_view controls,
                              std::string_view without_script = "<p>This list needs JavaScript.</p>") {
  return concat("<div class=toolbar><input id=filter type=search aria-label=\"Filter ", of_what,
                "\" placeholder=\"Filter ", of_what, " (press /)\">", controls,
                "<output id=position></output></div>\n<div><table id=list></table></div>\n",
                "<button id=more hidden></button>\n<noscript>", without_script,
                "</noscript>\n<script id=entries type=application/json>");
}

inline constexpr std::string_view list_end = "</script>\n</main>\n";

}  // namespace covkit::detail::reports
