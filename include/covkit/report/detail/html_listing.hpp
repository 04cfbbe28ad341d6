// A listing: rows of source in chunks, chunks in blocks, and the places among them that a reader steps through.
//
// A browser lays out only the blocks and chunks near its window, so the length of a listing costs it little. After each
// block it turns to its reader, and the script takes that block in.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include <covkit/report/detail/html_page.hpp>

namespace covkit::detail::reports {

/// What one can step through: what a change left uncovered or lost, lines that never ran, and those that ran in part.
enum class stop_kind : std::uint8_t { change, miss, part };

inline constexpr std::array<std::string_view, 3> stop_names{"change", "miss", "part"};
using stop_counts = std::array<std::size_t, stop_names.size()>;

class listing {
 public:
  /// The rows go to the end of `out`. Nothing else may change it before finish().
  explicit listing(std::string& out) noexcept : out_(out), start_(out.size()) {}

  /// What the widths of the columns follow from.
  std::uint32_t highest_line = 0;
  std::uint64_t highest_count = 0;
  std::size_t ways_width = 0;

  /// Gives the text to append the row to.
  std::string& start_row() {
    if (rows_ % rows_in_chunk == 0) start_chunk();
    ++rows_;
    return out_;
  }

  /// Counts a stop, and gives the class for its row.
  std::string stop(stop_kind kind) {
    const auto at = static_cast<std::size_t>(kind);
    ++stops_[at];
    return concat(" to-", stop_names[at]);
  }

  std::size_t rows() const noexcept { return rows_; }
  const stop_counts& stops() const noexcept { return stops_; }

  /// Puts `before` in front of the rows. The extension of `name` tells the script how to colour the text.
  void finish(std::string before, std::string_view name, bool with_headings) {
    if (rows_ % rows_in_chunk != 0) out_.insert(chunk_tag_end_, concat(" style=--rows:", rows_ % rows_in_chunk));
    if (rows_ % rows_in_block != 0) out_.insert(block_tag_end_, concat(" style=--rows:", rows_ % rows_in_block));
    if (rows_ != 0) end_block();
    out_ += "</div>\n";
    const std::size_t dot = base_name(name).rfind('.');
    const std::size_t ways = ways_width == 0 ? 0 : std::max<std::size_t>(ways_width + 2, 9);
    append_all(before, "<div class=code data-extension=\"",
               xml_attribute(dot == std::string_view::npos ? "" : base_name(name).substr(dot + 1)),
               "\" style=\"--line:", width_of(highest_line), ";--count:", width_of(highest_count), ";--ways:", ways,
               "\">\n");
    if (with_headings) {
      append_all(before, "<div class=columns><span>Line</span><span>Count</span><span>", ways == 0 ? "" : "Branches",
                 "</span>Source</div>\n");
    }
    out_.insert(start_, before);
  }

 private:
  /// The style sheet has these numbers too, as the heights of what is not laid out.
  static constexpr std::size_t rows_in_chunk = 50;
  static constexpr std::size_t rows_in_block = 1000;

  static std::size_t width_of(std::uint64_t number) { return std::max<std::size_t>(concat(number).size(), 4); }

  void end_block() { append_all(out_, "</div></row-block>", parser_pause, '\n'); }

  void start_chunk() {
    if (rows_ % rows_in_block == 0) {
      if (rows_ != 0) end_block();
      out_ += "<row-block>";
      block_tag_end_ = out_.size() - 1;
    } else {
      out_ += "</div>";
    }
    out_ += "<div class=chunk>";
    chunk_tag_end_ = out_.size() - 1;
  }

  std::string& out_;
  std::size_t start_;
  std::size_t block_tag_end_ = 0;
  std::size_t chunk_tag_end_ = 0;
  std::size_t rows_ = 0;
  stop_counts stops_ = {};
};

inline std::string legend(const comparison& data) {
  return concat("<p class=legend><span><i class=hit></i>ran</span> <span><i class=miss></i>never ran</span> ",
                "<span><i class=part></i>ran in part</span> ",
                data.counts().regions.now().found != 0 ? "<span><mark>code</mark> that never ran</span> " : "",
                data.has_patch() ? "<span><i class=added></i>changed</span>" : "", "</p>\n");
}

/// One kind of stop on the toolbar. `attributes` are for a listing of several pages.
struct stop_choice {
  stop_kind kind = stop_kind::miss;
  std::string_view label = {};
  std::size_t count = 0;
  std::string attributes = {};
};

/// The buttons that do what the keys n and p do. At first they follow the first choice that has any stops.
inline std::string step_bar(std::string_view heading, std::span<const stop_choice> choices) {
  std::string options;
  bool any = false;
  for (const stop_choice& each : choices) {
    append_all(options, "<option value=", stop_names[static_cast<std::size_t>(each.kind)], each.attributes,
               each.count == 0 ? " disabled>" : ">", each.label, " (", each.count, ')');
    any |= each.count != 0;
  }
  const std::string_view end = any ? ">" : " disabled>";
  return concat("<div class=toolbar><h1>", heading, "</h1><output id=position></output>",
                "<select id=stops autocomplete=off aria-label=\"Step through\"", end, options,
                any ? "" : "<option hidden selected>Nothing to step through", "</select><button id=previous", end,
                "Previous <kbd>p</kbd></button><button id=next", end, "Next <kbd>n</kbd></button></div>\n");
}

}  // namespace covkit::detail::reports
