#include "tournament/report/plots.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "gdl/source.h"

namespace ludex::report {
namespace {

using Anchor = Drawing::Anchor;
using Pen = Drawing::Pen;
using Spot = Drawing::Spot;

constexpr double plot_width = 330;
// The frame of a plot whose values rise upwards.
constexpr double frame_left = 48;
constexpr double frame_right = frame_left + plot_width;
constexpr double frame_top = 30;
constexpr double frame_bottom = 200;

double label_width(std::string_view label) {
  constexpr double letter_width = 7.5;
  return letter_width * static_cast<double>(std::ranges::count_if(label, gdl::starts_character));
}

std::string tick_text(double tick) { return fmt::format("{}{:g}", tick < 0 ? "\u2212" : "", std::abs(tick)); }

// The smallest of 1, 2, 5, 10 and so on, times a power of ten, that is no less.
double round_step(double rough) {
  const double power = std::pow(10, std::floor(std::log10(rough)));
  return power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : rough > power ? 2 : 1);
}

// The figures that an axis must show.
struct FigureSpan {
  void add(double figure) {
    if (!std::isfinite(figure)) return;
    lowest = std::min(lowest, figure);
    highest = std::max(highest, figure);
  }
  void add(const Estimate& estimate) {
    for (const double figure : {estimate.value, estimate.low, estimate.high}) add(figure);
    const double room_for_arrow = (highest - lowest) / 8;
    if (std::isinf(estimate.low)) add(estimate.value - room_for_arrow);
    if (std::isinf(estimate.high)) add(estimate.value + room_for_arrow);
  }

  double lowest = std::numeric_limits<double>::infinity();
  double highest = -lowest;
};

// From figures to pixels, with round ticks at both ends.
class PlotAxis {
 public:
  PlotAxis(FigureSpan span, double from, double to) : from_(from), to_(to) {
    if (span.highest - span.lowest < 1e-6) span = {span.lowest - 1, span.highest + 1};
    step_ = round_step((span.highest - span.lowest) / 6);
    first_ = std::floor(span.lowest / step_ + 1e-9);
    last_ = std::ceil(span.highest / step_ - 1e-9);
  }

  [[nodiscard]] double at(double figure) const {
    return from_ + (to_ - from_) * std::clamp((figure / step_ - first_) / (last_ - first_), 0.0, 1.0);
  }
  [[nodiscard]] std::vector<double> ticks() const {
    std::vector<double> ticks;
    for (int tick = 0; tick <= last_ - first_; ++tick) ticks.push_back((first_ + tick) * step_);
    return ticks;
  }

 private:
  double from_;
  double to_;
  double step_;
  double first_;
  double last_;
};

// `spot_of` places a figure.
template <class Place>
void draw_estimate(const Estimate& estimate, const Place& spot_of, Pen pen, std::size_t series,
                   Drawing& drawing) {
  const Spot centre = spot_of(estimate.value);
  drawing.line(spot_of(estimate.low), spot_of(estimate.high), pen, series);
  drawing.dots.push_back(
      {centre, series, fmt::format("{:.1f} [{:.1f}, {:.1f}]", estimate.value, estimate.low, estimate.high)});
  for (const double bound : {estimate.low, estimate.high}) {
    const Spot tip = spot_of(bound);
    const double length = std::hypot(centre.x - tip.x, centre.y - tip.y);
    if (std::isfinite(bound) || length == 0) continue;
    const Spot back{5 * (centre.x - tip.x) / length, 5 * (centre.y - tip.y) / length};
    drawing.strokes.push_back({{{tip.x + back.x + back.y, tip.y + back.y + back.x},
                                tip,
                                {tip.x + back.x - back.y, tip.y + back.y - back.x}},
                               pen,
                               series});
  }
}

Drawing framed(const std::string& title, const std::string& across, const std::string& upwards,
               const PlotAxis& axis) {
  Drawing drawing{title, frame_right + 16, frame_bottom + 44};
  drawing.label({0, 8}, Anchor::start, upwards);
  drawing.label({(frame_left + frame_right) / 2, frame_bottom + 32}, Anchor::middle, across);
  for (const double tick : axis.ticks()) {
    drawing.line({frame_left, axis.at(tick)}, {frame_right, axis.at(tick)}, Pen::grid);
    drawing.label({frame_left - 8, axis.at(tick)}, Anchor::end, tick_text(tick));
  }
  return drawing;
}

// It leaves out a label that would touch the one before.
void mark_places(const std::vector<double>& xs, const std::vector<std::string>& names, Drawing& drawing) {
  double labelled_to = 0;
  for (std::size_t index = 0; index < xs.size(); ++index) {
    drawing.line({xs[index], frame_bottom}, {xs[index], frame_bottom + 4}, Pen::level);
    const double half = label_width(names[index]) / 2 + 2;
    if (index > 0 && xs[index] - half < labelled_to) continue;
    drawing.label({xs[index], frame_bottom + 14}, Anchor::middle, names[index]);
    labelled_to = xs[index] + half;
  }
}

// Numbers that span more than a factor of ten are spaced by their logarithms.
std::vector<double> places_of(const Curve& curve) {
  constexpr double inset = 24;
  std::vector<double> places = curve.numbers;
  if (places.empty() || places.front() == places.back()) {
    places.clear();
    for (std::size_t index = 0; index < curve.values.size(); ++index)
      places.push_back(static_cast<double>(index));
  } else if (places.front() > 0 && (curve.is_logarithmic || places.back() > 10 * places.front())) {
    for (double& place : places) place = std::log(place);
  }
  const double first = places.front();
  const double span = places.back() - first;
  for (double& place : places) place = frame_left + inset + (place - first) / span * (plot_width - 2 * inset);
  return places;
}

}  // namespace

Drawing interval_plot(const std::string& title, const std::string& measure,
                      const std::vector<NamedEstimate>& rows, std::optional<double> level) {
  constexpr double row_height = 24;
  if (rows.empty()) return {};
  FigureSpan span;
  if (level) span.add(*level);
  double left = 0;
  for (const NamedEstimate& row : rows) {
    span.add(row.estimate.value);
    left = std::max(left, label_width(row.name) + 20);
  }
  for (const NamedEstimate& row : rows) span.add(row.estimate);
  const PlotAxis axis(span, left, left + plot_width);
  const double bottom = row_height * static_cast<double>(rows.size()) + 4;
  Drawing drawing{title, left + plot_width + 24, bottom + 44};
  drawing.label({left + plot_width / 2, bottom + 32}, Anchor::middle, measure);
  for (const double tick : axis.ticks()) {
    drawing.line({axis.at(tick), 0}, {axis.at(tick), bottom}, Pen::grid);
    drawing.label({axis.at(tick), bottom + 12}, Anchor::middle, tick_text(tick));
  }
  if (level) drawing.line({axis.at(*level), 0}, {axis.at(*level), bottom}, Pen::level);
  double y = row_height / 2;
  for (const NamedEstimate& row : rows) {
    draw_estimate(
        row.estimate,
        [&](double figure) {
          return Spot{axis.at(figure), y};
        },
        Pen::mark, row.series, drawing);
    drawing.label({left - 12, y}, Anchor::end, row.name);
    y += row_height;
  }
  return drawing;
}

Drawing curve_plot(const Curve& curve) {
  FigureSpan span;
  for (const Curve::Series& series : curve.series) {
    for (const Curve::Point& point : series.points) span.add(point.result);
  }
  if (curve.values.size() < 2 || span.lowest > span.highest) return {};
  if (curve.level) span.add(*curve.level);
  const PlotAxis axis(span, frame_bottom, frame_top);
  Drawing drawing = framed(curve.title, curve.key, curve.measure, axis);
  if (curve.level)
    drawing.line({frame_left, axis.at(*curve.level)}, {frame_right, axis.at(*curve.level)}, Pen::level);
  const std::vector<double> xs = places_of(curve);
  mark_places(xs, curve.values, drawing);

  const auto count = static_cast<double>(curve.series.size());
  for (std::size_t index = 0; index < curve.series.size(); ++index) {
    const Curve::Series& series = curve.series[index];
    // So that the intervals of different series don't hide each other.
    const double shift = (static_cast<double>(index) - (count - 1) / 2) * std::min(5.0, 20 / count);
    std::vector<Spot> path;
    for (const Curve::Point& point : series.points) {
      const auto spot_of = [&](double figure) { return Spot{xs[point.value] + shift, axis.at(figure)}; };
      path.push_back(spot_of(point.result.value));
      draw_estimate(point.result, spot_of, Pen::whisker, index, drawing);
    }
    if (!curve.numbers.empty() && path.size() > 1) drawing.strokes.push_back({path, Pen::curve, index});
    if (series.label.empty()) continue;
    const double y = drawing.height + 8;
    drawing.line({frame_left, y}, {frame_left + 26, y}, Pen::curve, index);
    drawing.label({frame_left + 34, y}, Anchor::start, series.label);
    drawing.width = std::max(drawing.width, frame_left + 42 + label_width(series.label));
    drawing.height += 18;
  }
  return drawing;
}

Drawing histogram(const std::string& title, const std::string& measure, const std::vector<double>& values) {
  constexpr double most_bars = 24;
  if (values.empty()) return {};
  const auto [lowest, highest] = std::ranges::minmax(values);
  if (lowest == highest) return {};
  const double step = round_step(std::max((highest - lowest) / most_bars, 1.0));
  const double start = std::floor(lowest / step) * step;
  std::vector<double> shares(static_cast<std::size_t>((highest - start) / step) + 1);
  for (const double value : values)
    shares[static_cast<std::size_t>((value - start) / step)] += 100 / static_cast<double>(values.size());
  const PlotAxis axis({0, std::ranges::max(shares)}, frame_bottom, frame_top);
  Drawing drawing = framed(title, measure, "% of matches", axis);
  const double width = plot_width / static_cast<double>(shares.size());
  std::vector<double> xs;
  std::vector<std::string> names;
  for (std::size_t bar = 0; bar < shares.size(); ++bar) {
    const double left = frame_left + static_cast<double>(bar) * width;
    const double from = start + static_cast<double>(bar) * step;
    const std::string range =
        step == 1 ? tick_text(from) : fmt::format("{:g} to {:g}", from, from + step - 1);
    drawing.bars.push_back({{left + 1, axis.at(shares[bar])},
                            {left + width - 1, frame_bottom},
                            fmt::format("{}: {:.1f}%", range, shares[bar])});
    xs.push_back(step == 1 ? left + width / 2 : left);
    names.push_back(tick_text(from));
  }
  mark_places(xs, names, drawing);
  return drawing;
}

Drawing rank_diagram(const std::vector<std::string>& names, const std::vector<double>& mean_ranks,
                     double difference) {
  constexpr double axis_y = 56;
  constexpr double axis_width = 220;
  const std::size_t count = names.size();
  const std::size_t on_the_left = (count + 1) / 2;
  std::vector<std::string> labels;
  std::array<double, 2> margins{};
  for (std::size_t index = 0; index < count; ++index) {
    labels.push_back(fmt::format("{} ({:.2f})", names[index], mean_ranks[index]));
    double& margin = margins[index < on_the_left ? 0 : 1];
    margin = std::max(margin, label_width(labels.back()) + 16);
  }
  const auto x_of = [&](double rank) {
    return margins[0] + (rank - 1) / static_cast<double>(count - 1) * axis_width;
  };
  const double right = margins[0] + axis_width;
  const double reach = x_of(1 + difference);
  Drawing drawing{"Mean ranks", std::max(right + margins[1], reach + 4)};
  drawing.strokes.push_back({{{x_of(1), 26}, {x_of(1), 21}, {reach, 21}, {reach, 26}}});
  drawing.label({(x_of(1) + reach) / 2, 9}, Anchor::middle, fmt::format("CD = {:.2f}", difference));
  drawing.line({x_of(1), axis_y}, {right, axis_y}, Pen::level);
  for (std::size_t rank = 1; rank <= count; rank += (count + 9) / 10) {
    const double x = x_of(static_cast<double>(rank));
    drawing.line({x, axis_y - 5}, {x, axis_y}, Pen::level);
    drawing.label({x, axis_y - 15}, Anchor::middle, std::to_string(rank));
  }

  std::vector<Drawing::Stroke> bands;
  double y = axis_y + 10;
  for (std::size_t first = 0, joined_to = 0; first < count; ++first) {
    std::size_t last = first;
    while (last + 1 < count && mean_ranks[last + 1] - mean_ranks[first] <= difference) ++last;
    if (last == first || last <= joined_to) continue;
    bands.push_back({{{x_of(mean_ranks[first]) - 3, y}, {x_of(mean_ranks[last]) + 3, y}}, Pen::band});
    joined_to = last;
    y += 8;
  }
  for (std::size_t index = 0; index < count; ++index) {
    const bool is_left = index < on_the_left;
    const double x = x_of(mean_ranks[index]);
    const Spot end{is_left ? margins[0] - 8 : right + 8,
                   y + 8 + 19 * static_cast<double>(is_left ? index : count - 1 - index)};
    drawing.strokes.push_back({{{x, axis_y}, {x, end.y}, end}});
    drawing.label({end.x + (is_left ? -4 : 4), end.y}, is_left ? Anchor::end : Anchor::start, labels[index]);
    drawing.height = std::max(drawing.height, end.y + 12);
  }
  drawing.strokes.insert(drawing.strokes.end(), bands.begin(), bands.end());
  return drawing;
}

}  // namespace ludex::report
