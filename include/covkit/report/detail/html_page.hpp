// The frame and the small parts that all pages of an HTML report share.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

#include <covkit/codec/md5.hpp>
#include <covkit/core/detail/xml_text.hpp>
#include <covkit/report/detail/table.hpp>

namespace covkit::detail::reports {

/// Every page starts so, which tells covkit's pages from other people's.
inline constexpr std::string_view html_prologue =
    "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n<meta name=generator content=covkit>\n";

/// concat() onto the end of a page.
template <class... Parts>
void append_all(std::string& out, const Parts&... parts) {
  (append(out, parts), ...);
}

/// Letters, digits, "_" and "-" only, whatever the path: it cannot leave the folder, needs no escaping, and
/// is no device name on Windows. The hash keeps names apart, and links stable from one report to the next.
inline std::string page_name(std::string_view name, std::string_view path) {
  std::string page(base_name(name).substr(0, 40));
  for (char& c : page) c = is_letter(c) || is_digit(c) ? c : '_';
  return concat(page, '-', hex(md5_prefix(path), 16), ".html");
}

inline std::string page_name(const compared_file& file) { return page_name(file.name, file.now.path); }

/// The folder, beside the index, that has all other files of a report.
inline std::string pages_folder(std::string_view index) { return concat(index.substr(0, index.rfind('.')), "_files"); }

inline std::string url_segment(std::string_view name) {
  std::string out;
  for (const char c : name) {
    const bool plain = is_letter(c) || is_digit(c) || c == '.' || c == '_' || c == '-';
    out += plain ? concat(c) : '%' + hex(static_cast<unsigned char>(c), 2);
  }
  return out;
}

inline std::string html_name(std::string_view name) { return xml_text(visible(name)); }

/// How a page reaches the others.
struct site {
  std::string title;
  std::string index_url;
  /// Empty, or ends in a slash.
  std::string pages_url;
  bool has_changes = false;
};

enum class page_kind : std::uint8_t { index, changes, source };

/// The policy is a second guard, after escaping: no inline script runs, and nothing can connect anywhere.
inline std::string page_start(const site& around, page_kind kind, std::string_view subject) {
  const auto tab = [&](page_kind target, std::string_view url, std::string_view label) {
    return concat("<a href=\"", url, kind == target ? "\" aria-current=page>" : "\">", label, "</a>");
  };
  const std::string title = html_name(around.title);
  return concat(html_prologue, "<meta name=viewport content=\"width=device-width,initial-scale=1\">\n",
                "<meta http-equiv=Content-Security-Policy content=\"script-src 'self' file:; connect-src 'none'\">\n",
                "<title>", html_name(subject), subject.empty() ? "" : " - ", title, "</title>\n",
                "<link rel=icon href=\"data:,\">\n<link rel=stylesheet href=\"", around.pages_url, "covkit.css\">\n",
                "<script defer src=\"", around.pages_url, "covkit.js\"></script>\n<header><b>", title, "</b><nav>",
                tab(page_kind::index, around.index_url, "Files"),
                around.has_changes ? tab(page_kind::changes, around.pages_url + "changes.html", "Changes") : "",
                "</nav></header>\n<main>\n");
}

inline constexpr std::string_view page_end = "</main>\n";

inline std::string card(std::string_view title, std::string_view figure, std::string_view below) {
  return concat("<div class=card><span>", title, "</span><b>", figure, "</b>", below, "</div>\n");
}

inline std::string rate_card(std::string_view title, tally rate, tally before = {}) {
  if (rate.found == 0) return {};
  constexpr std::string_view grades[] = {"", "low", "medium", "high"};
  return card(title, rate_text(rate),
              concat("<progress class=", grades[static_cast<std::size_t>(grade_of(rate))], " value=", rate.hit,
                     " max=", rate.found, "></progress><small>", rate.hit, " of ", rate.found,
                     before.found == 0 ? "" : ", was " + rate_text(before), "</small>"));
}

/// `counts` are those of one file, or data.counts() itself.
inline std::string cards(const comparison& data, const category_totals& counts) {
  const bool of_all = &counts == &data.counts();
  std::string out = "<section class=cards>\n" + rate_card("Changed lines", counts.lines.changed());
  const auto unmeasured = std::count_if(data.changed_files().begin(), data.changed_files().end(), is_unmeasured);
  if (of_all && unmeasured != 0)
    out += card("Unmeasured files", concat(unmeasured), "<small>changed, and without data</small>");
  if (data.has_base()) {
    out += card("Lines that lost coverage", concat(counts.lines[category::lost]),
                concat("<small>", counts.lines[category::gained], " gained it</small>"));
  }
  for_each_kind([&](auto kind) {
    const tally before = of_all ? kind.of(data.base_totals()) : kind.of(counts).base();
    out += rate_card(shown_kind{kind.id, kind.plural}.title(), kind.of(counts).now(), before);
  });
  out += "</section>\n";
  for (const changed_file& file : of_all ? data.changed_files() : std::span<const changed_file>()) {
    if (!lacks_data(file)) continue;
    append_all(out, "<p class=notice>",
               is_unmeasured(file) ? "Unmeasured: " : "Functions without data: ", html_name(file.name));
    if (is_unmeasured(file)) append_all(out, " (", why_unmeasured(file), ')');
    if (!file.without_data.empty()) append_all(out, ", from line ", file.without_data.front().first);
    out += "</p>\n";
  }
  return out;
}

inline std::string side_tag(side where) {
  if (where == side::unknown) return {};
  return concat(" <span class=tag>", where == side::both ? "host + device" : side_name(where), "</span>");
}

inline side side_of(const file_view& file) noexcept {
  function all;
  for (const function& key : file.functions.keys) unite(all, key);
  return all.side;
}

/// The buttons that do what the keys n and p do, and the meaning of the marks.
inline std::string jump_bar(std::string_view subject, const comparison& data) {
  return concat("<div class=toolbar><h1>", subject,
                "</h1><span class=legend><i class=hit></i>ran<i class=miss></i>never ran",
                "<i class=part></i>partly <kbd>b</kbd>", data.has_patch() ? "<i class=added></i>changed" : "",
                "</span><output id=position></output><button id=previous>Previous <kbd>p</kbd></button>",
                "<button id=next>Next uncovered <kbd>n</kbd></button></div>\n");
}

}  // namespace covkit::detail::reports
