#include <fmt/format.h>

#include "tournament/report/formats/markup.h"
#include "tournament/report/table.h"

namespace ludex::report {

std::string svg_of(const Drawing& drawing, bool is_a_file) {
  constexpr std::array anchors = {"start", "middle", "end"};
  std::string svg = fmt::format(
      R"(<svg{0} role="img" aria-label="{1}" width="{2:.0f}" height="{3:.0f}" viewBox="0 0 {2:.0f} {3:.0f}" )"
      R"(font-family="Helvetica, Arial, sans-serif" font-size="13" fill="#1c2128">)",
      is_a_file ? R"( xmlns="http://www.w3.org/2000/svg")" : "", html_escaped(drawing.title), drawing.width,
      drawing.height);
  for (const Drawing::Stroke& stroke : drawing.strokes) {
    const Ink ink = ink_of(stroke);
    std::string points;
    for (const Drawing::Spot& spot : stroke.path) points += fmt::format("{:.1f},{:.1f} ", spot.x, spot.y);
    svg += fmt::format(R"(<polyline points="{}" fill="none" stroke="#{}" stroke-width="{}"{}/>)", points,
                       ink.colour, ink.width,
                       ink.dash > 0 ? fmt::format(R"( stroke-dasharray="{} 3")", ink.dash) : "");
  }
  for (const auto& [from, to, tip] : drawing.bars) {
    svg += fmt::format(
        R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="#{}"><title>{}</title></rect>)",
        from.x, from.y, to.x - from.x, to.y - from.y, series_colours.front(), html_escaped(tip));
  }
  for (const auto& [centre, series, tip] : drawing.dots) {
    svg += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3.5" fill="#{}"><title>{}</title></circle>)",
                       centre.x, centre.y, series_colours[series % series_colours.size()], html_escaped(tip));
  }
  for (const auto& [spot, anchor, text] : drawing.labels) {
    svg += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", spot.x, spot.y + 4,
                       anchors[static_cast<std::size_t>(anchor)], html_escaped(text));
  }
  return svg + "</svg>\n";
}

}  // namespace ludex::report
