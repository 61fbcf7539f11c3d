#include "tournament/report/plots.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "gdl/source.h"
#include "tournament/report/table.h"

namespace ludex::report {
namespace {

constexpr double letter_width = 7.5;

double label_width(std::string_view label) {
  return letter_width * static_cast<double>(std::ranges::count_if(label, gdl::starts_character));
}

// From figures to pixels, with round ticks at both ends.
class PlotAxis {
 public:
  PlotAxis(double lowest, double highest, double from, double to) : from_(from), to_(to) {
    const double rough = (highest - lowest) / 6;
    const double power = std::pow(10, std::floor(std::log10(rough)));
    step_ = power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : 2);
    first_ = std::floor(lowest / step_);
    last_ = std::ceil(highest / step_);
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

std::string line(double x1, double y1, double x2, double y2, std::string_view style) {
  return fmt::format(R"(<line class="{}" x1="{:.1f}" y1="{:.1f}" x2="{:.1f}" y2="{:.1f}"/>)", style, x1, y1,
                     x2, y2);
}

std::string label(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y + 4, anchor,
                     html_escaped(text));
}

std::string dot(double x, double y, const Estimate& estimate) {
  return fmt::format(
      R"(<circle cx="{:.1f}" cy="{:.1f}" r="4"><title>{:.1f} [{:.1f}, {:.1f}]</title></circle>)", x, y,
      estimate.value, estimate.low, estimate.high);
}

std::string arrow_head(double x, double y, double back) {
  return line(x, y, x + back, y - 5, "mark") + line(x, y, x + back, y + 5, "mark");
}

// Okabe and Ito's colours, which readers with colour blindness can tell apart.
std::string coloured(std::size_t series, const std::string& marks) {
  constexpr std::array colours = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                  "#e69f00", "#56b4e9", "#333333"};
  return fmt::format(R"(<g color="{}" class="dash{}">{}</g>)", colours[series % colours.size()],
                     series / colours.size() % 3, marks);
}

std::string picture(double width, double height, std::string_view description, const std::string& marks) {
  return fmt::format(
      R"(<svg role="img" aria-label="{2}" width="{0:.0f}" viewBox="0 0 {0:.0f} {1:.0f}">{3}</svg>)", width,
      height, html_escaped(description), marks);
}

// From 0 to 1. Numbers that span more than a factor of ten are spaced by their logarithms.
std::vector<double> places_of(const Curve& curve) {
  std::vector<double> places = curve.numbers;
  if (places.empty() || places.front() == places.back()) {
    places.clear();
    for (std::size_t index = 0; index < curve.values.size(); ++index)
      places.push_back(static_cast<double>(index));
  } else if (places.front() > 0 && places.back() > 10 * places.front()) {
    for (double& place : places) place = std::log(place);
  }
  const double first = places.front();
  const double span = places.back() - first;
  for (double& place : places) place = (place - first) / span;
  return places;
}

}  // namespace

std::string rating_plot(const tournament::Plan& plan, const Results& results) {
  constexpr double row_height = 26;
  constexpr double plot_width = 440;
  std::vector<const AgentResults*> rated = results.best_first();
  std::erase_if(rated, [](const AgentResults* standing) { return !standing->rating; });
  if (rated.empty()) return {};
  double lowest = -10;
  double highest = 10;
  double left = 0;
  for (const AgentResults* standing : rated) {
    const Estimate& elo = standing->rating->elo;
    constexpr double room_for_arrow = 100;
    lowest = std::min(lowest, std::isfinite(elo.low) ? elo.low : elo.value - room_for_arrow);
    highest = std::max(highest, std::isfinite(elo.high) ? elo.high : elo.value + room_for_arrow);
    left = std::max(left, label_width(plan.agents[standing->agent].name) + 24);
  }
  const PlotAxis axis(lowest, highest, left, left + plot_width);
  const double bottom = row_height * static_cast<double>(rated.size()) + 4;
  std::string marks = label(left + plot_width / 2, bottom + 32, "middle", "Elo");
  for (const double tick : axis.ticks()) {
    marks += line(axis.at(tick), 0, axis.at(tick), bottom, tick == 0 ? "level" : "grid") +
             label(axis.at(tick), bottom + 12, "middle", fmt::format("{:g}", tick + 0.0));
  }
  double y = row_height / 2;
  for (const AgentResults* standing : rated) {
    const Estimate& elo = standing->rating->elo;
    std::string bar =
        line(axis.at(elo.low), y, axis.at(elo.high), y, "mark") + dot(axis.at(elo.value), y, elo);
    if (std::isinf(elo.low)) bar += arrow_head(axis.at(elo.low), y, 7);
    if (std::isinf(elo.high)) bar += arrow_head(axis.at(elo.high), y, -7);
    marks +=
        label(left - 12, y, "end", plan.agents[standing->agent].name) + coloured(standing->rating->pool, bar);
    y += row_height;
  }
  return picture(left + plot_width + 24, bottom + 44, "Ratings with 95% intervals", marks);
}

std::string curve_plot(const Curve& curve) {
  constexpr double left = 44;
  constexpr double right = 444;
  constexpr double inset = 30;
  constexpr double top = 30;
  constexpr double bottom = 230;
  double lowest = 100;
  double highest = 0;
  for (const Curve::Series& series : curve.series) {
    for (const Curve::Point& point : series.points) {
      lowest = std::min(lowest, point.result.low * 100);
      highest = std::max(highest, point.result.high * 100);
    }
  }
  const PlotAxis axis(lowest, std::max(highest, lowest + 0.01), bottom, top);
  std::string marks = label(0, 8, "start", curve.shows_score ? "score %" : "mean goal") +
                      label((left + right) / 2, bottom + 32, "middle", curve.key);
  for (const double tick : axis.ticks()) {
    marks += line(left, axis.at(tick), right, axis.at(tick), tick == 50 ? "level" : "grid") +
             label(left - 8, axis.at(tick), "end", fmt::format("{:g}", tick));
  }
  std::vector<double> xs = places_of(curve);
  double labelled_to = 0;
  for (std::size_t index = 0; index < xs.size(); ++index) {
    const double x = xs[index] = left + inset + xs[index] * (right - left - 2 * inset);
    marks += line(x, bottom, x, bottom + 4, "level");
    const double half = label_width(curve.values[index]) / 2 + 2;
    if (index > 0 && x - half < labelled_to) continue;
    marks += label(x, bottom + 14, "middle", curve.values[index]);
    labelled_to = x + half;
  }

  double width = right + 8;
  double legend_y = top;
  const auto count = static_cast<double>(curve.series.size());
  for (std::size_t index = 0; index < curve.series.size(); ++index) {
    const Curve::Series& series = curve.series[index];
    // So that the intervals of different series don't hide each other.
    const double shift = (static_cast<double>(index) - (count - 1) / 2) * std::min(4.0, 20 / count);
    std::string path;
    std::string points;
    for (const Curve::Point& point : series.points) {
      const Estimate result = point.result.scaled(100);
      const double x = xs[point.value] + shift;
      path += fmt::format("{:.1f},{:.1f} ", x, axis.at(result.value));
      points += line(x, axis.at(result.low), x, axis.at(result.high), "whisker") +
                dot(x, axis.at(result.value), result);
    }
    if (!curve.numbers.empty()) points += fmt::format(R"(<polyline class="mark" points="{}"/>)", path);
    if (!series.label.empty()) {
      points += line(right + 14, legend_y, right + 36, legend_y, "mark") +
                label(right + 42, legend_y, "start", series.label);
      width = std::max(width, right + 50 + label_width(series.label));
      legend_y += 20;
    }
    marks += coloured(index, points);
  }
  return picture(width, std::max(bottom + 44, legend_y), curve.family + " by " + curve.key, marks);
}

}  // namespace ludex::report
