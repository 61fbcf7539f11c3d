#include <fmt/format.h>

#include <utility>

#include "tournament/report/formats/markup.h"

namespace ludex::report {
namespace {

// A drawing's letters then have the size of \footnotesize.
constexpr double points_per_pixel = 0.62;

std::string coordinate(Drawing::Spot spot) { return fmt::format("({:.1f},{:.1f})", spot.x, spot.y); }

}  // namespace

std::string tikz_of(const Drawing& drawing) {
  constexpr std::array anchors = {"base west", "base", "base east"};
  // TeX holds no length beyond about 16,000 points.
  const double scale = std::min(points_per_pixel, 8000 / std::max(drawing.width, drawing.height));
  std::string tikz = fmt::format(
      "\\begin{{tikzpicture}}[x={0:.3f}pt, y=-{0:.3f}pt, inner sep=0pt, font=\\footnotesize]\n", scale);
  std::string_view current;
  const auto use = [&](std::string_view colour) {
    if (std::exchange(current, colour) != colour)
      tikz += fmt::format("\\definecolor{{ludexink}}{{HTML}}{{{}}}\n", colour);
  };
  for (const Drawing::Stroke& stroke : drawing.strokes) {
    const Ink ink = ink_of(stroke);
    std::string path;
    for (const Drawing::Spot& spot : stroke.path) path += (path.empty() ? "" : " -- ") + coordinate(spot);
    use(ink.colour);
    tikz += fmt::format(
        "\\draw[ludexink, line width={:.2f}pt{}] {};\n", ink.width * 0.5,
        ink.dash > 0 ? fmt::format(", dash pattern=on {:.1f}pt off 2pt", ink.dash * scale) : "", path);
  }
  for (const Drawing::Bar& bar : drawing.bars) {
    use(series_colours.front());
    tikz += fmt::format("\\fill[ludexink] {} rectangle {};\n", coordinate(bar.top_left),
                        coordinate(bar.bottom_right));
  }
  for (const Drawing::Dot& dot : drawing.dots) {
    use(series_colours[dot.series % series_colours.size()]);
    tikz += fmt::format("\\fill[ludexink] {} circle[radius=2pt];\n", coordinate(dot.centre));
  }
  for (const auto& [spot, anchor, text] : drawing.labels) {
    tikz += fmt::format("\\node[anchor={}] at {} {{{}}};\n", anchors[static_cast<std::size_t>(anchor)],
                        coordinate({spot.x, spot.y + 4}), latex_escaped(text));
  }
  return tikz + "\\end{tikzpicture}";
}

}  // namespace ludex::report
