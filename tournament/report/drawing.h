#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ludex::report {

// Okabe and Ito's colours, which readers with colour blindness can tell apart.
inline constexpr std::array series_colours = {"0072B2", "D55E00", "009E73", "CC79A7",
                                              "E69F00", "56B4E9", "333333"};

// A figure in no format. Lengths are pixels from the top left, and letters are 13 high.
struct Drawing {
  // Lines of a series differ in their dashes too, for print without colour.
  enum class Pen : std::uint8_t { grid, level, whisker, mark, curve, band };
  enum class Anchor : std::uint8_t { start, middle, end };
  struct Spot {
    double x = 0;
    double y = 0;
  };
  struct Stroke {
    std::vector<Spot> path;
    Pen pen = Pen::level;
    std::size_t series = 0;
  };
  struct Dot {
    Spot centre;
    std::size_t series = 0;
    std::string tip;
  };
  struct Bar {
    Spot top_left;
    Spot bottom_right;
    std::string tip;
  };
  struct Label {
    Spot spot;  // at half its height
    Anchor anchor = Anchor::start;
    std::string text;
  };

  void line(Spot from, Spot to, Pen pen, std::size_t series = 0) {
    strokes.push_back({{from, to}, pen, series});
  }
  void label(Spot spot, Anchor anchor, std::string text) {
    labels.push_back({spot, anchor, std::move(text)});
  }

  std::string title;
  double width = 0;  // 0 if there is nothing to show
  double height = 0;
  std::vector<Stroke> strokes = {};
  std::vector<Bar> bars = {};
  std::vector<Dot> dots = {};
  std::vector<Label> labels = {};
};

// How a stroke looks in every format.
struct Ink {
  const char* colour = nullptr;  // in hexadecimal
  double width = 1;
  double dash = 0;  // the length of each; 0 for a whole line
};

inline Ink ink_of(const Drawing::Stroke& stroke) {
  constexpr std::array dashes = {0.0, 7.0, 2.0};
  const char* const colour = series_colours[stroke.series % series_colours.size()];
  switch (stroke.pen) {
    case Drawing::Pen::grid: return {"E3E7EB"};
    case Drawing::Pen::level: return {"6E7781"};
    case Drawing::Pen::whisker: return {colour, 1.2};
    case Drawing::Pen::mark: return {colour, 2};
    case Drawing::Pen::curve: return {colour, 2, dashes[stroke.series % dashes.size()]};
    case Drawing::Pen::band: break;
  }
  return {colour, 4};
}

}  // namespace ludex::report
