// The definitions for badge.hpp.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <covkit/report/badge.hpp>
#include <covkit/report/detail/table.hpp>

namespace covkit::detail::reports {

/// One half of a badge. The viewer's fonts are unknown, so the text is told how long to be.
struct badge_field {
  static constexpr std::size_t margin = 6;

  std::string_view text;
  std::size_t text_width = 0;
  std::string_view color;

  std::size_t width() const noexcept { return text_width + 2 * margin; }

  std::string drawn_at(std::size_t left) const {
    return concat(R"(<rect x=")", left, R"(" width=")", width(), R"(" height="20" fill=")", color, R"("/><text x=")",
                  left + margin, R"(" y="14" fill="#fff" textLength=")", text_width, R"(">)", text, "</text>\n");
  }
};

}  // namespace covkit::detail::reports

namespace covkit::badge {

COVKIT_API result<void> write(const comparison& data, output_ref out) {
  namespace reports = detail::reports;
  // By grade. White text has a contrast of 4.5 or more on each.
  constexpr std::string_view colors[] = {"#6e7781", "#cf222e", "#9a6700", "#1a7f37"};
  const tally lines = reports::in_focus(data, data.counts().lines);
  const std::string rate = lines.found == 0 ? "no lines" : reports::rate_text(lines);
  const std::string_view name = data.has_patch() ? "patch coverage" : "coverage";
  const reports::badge_field label{name, 6 * name.size() + 2, "#424a53"};
  const reports::badge_field value{rate, lines.found == 0 ? 44 : 7 * rate.size() + 2,
                                   colors[static_cast<std::size_t>(reports::grade_of(lines))]};
  const std::size_t width = label.width() + value.width();
  return out.write(detail::concat(
      R"(<svg xmlns="http://www.w3.org/2000/svg" role="img" height="20" width=")", width, "\">\n<title>", name, ": ",
      rate, "</title>\n", R"(<clipPath id="corners"><rect rx="3" height="20" width=")", width, "\"/></clipPath>\n",
      R"svg(<g clip-path="url(#corners)" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">)svg", '\n',
      label.drawn_at(0), value.drawn_at(label.width()), "</g>\n</svg>\n"));
}

}  // namespace covkit::badge
