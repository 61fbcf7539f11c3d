#include "learn/prior/heat_map.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "tournament/report/plots.h"

namespace ludex::learn {
namespace {

using prior::Matrix;
using report::html_escaped;

// Joins the two clusters with the highest mean correlation, until one is left.
std::vector<std::size_t> clustered_order(Matrix sums) {
  std::vector<std::vector<std::size_t>> clusters;
  for (std::size_t item = 0; item < sums.size(); ++item) clusters.push_back({item});
  for (std::size_t left = clusters.size(); left > 1; --left) {
    std::tuple<double, std::size_t, std::size_t> best(-2, 0, 0);
    for (std::size_t second = 0; second < sums.size(); ++second) {
      for (std::size_t first = 0; first < second; ++first) {
        const auto pairs = static_cast<double>(clusters[first].size() * clusters[second].size());
        if (pairs > 0) best = std::max(best, {sums[first][second] / pairs, first, second});
      }
    }
    const auto [mean, first, second] = best;
    for (std::size_t other = 0; other < sums.size(); ++other)
      sums[other][first] = sums[first][other] += sums[second][other];
    clusters[first].insert(clusters[first].end(), clusters[second].begin(), clusters[second].end());
    clusters[second].clear();
  }
  return clusters.front();
}

// From blue at -1 through white to red at 1, which colour-blind readers can tell apart too.
std::string colour_of(double share) {
  constexpr std::array<double, 3> blue = {33, 102, 172};
  constexpr std::array<double, 3> red = {178, 24, 43};
  std::string colour = "#";
  for (const double full : share < 0 ? blue : red)
    colour += fmt::format("{:02x}", std::lround(255 + (full - 255) * std::min(std::abs(share), 1.0)));
  return colour;
}

// The strongest correlation between two items, rounded up to a tenth.
double scale_of(const Matrix& correlations) {
  double strongest = 0.1;
  for (std::size_t row = 0; row < correlations.size(); ++row) {
    for (std::size_t column = 0; column < row; ++column)
      strongest = std::max(strongest, std::abs(correlations[row][column]));
  }
  return std::min(std::ceil(strongest * 10) / 10, 1.0);
}

std::string legend(int left, int top, double scale) {
  constexpr int steps = 20;
  constexpr int width = 10;
  std::string marks;
  for (int step = 0; step <= steps; ++step) {
    const double share = 2.0 * step / steps - 1;
    marks += fmt::format(R"(<rect x="{}" y="{}" width="{}" height="12" fill="{}"/>)", left + step * width,
                         top, width, colour_of(share));
    if (step % (steps / 2) != 0) continue;
    marks += fmt::format(R"(<text x="{}" y="{}" text-anchor="middle">{:.2g}</text>)",
                         left + step * width + width / 2, top + 28, share * scale);
  }
  return marks + "\n";
}

// All of them, or else those whose counts vary most.
std::vector<std::size_t> items_to_show(const Matrix& covariance) {
  constexpr std::size_t most_items = 64;
  std::vector<std::size_t> items(covariance.size());
  std::iota(items.begin(), items.end(), 0);
  std::ranges::stable_sort(items, std::greater(), [&](std::size_t item) { return covariance[item][item]; });
  items.resize(std::min(items.size(), most_items));
  std::ranges::sort(items);
  return items;
}

std::string picture_of(const Matrix& correlations, const std::vector<std::string>& names,
                       const std::string& title) {
  constexpr int letter_width = 7;
  constexpr int margin = 20;
  const std::vector<std::size_t> order = clustered_order(correlations);
  const double scale = scale_of(correlations);
  const auto count = static_cast<int>(order.size());
  const bool has_figures = count <= 40;
  const int side = has_figures ? 36 : 14;
  const int left =
      margin + letter_width * static_cast<int>(std::ranges::max(names, {}, &std::string::size).size() + 1);
  const int top = left + 2 * margin;

  std::string marks =
      fmt::format(R"(<text x="{}" y="28" font-size="16">{}</text>)", margin, html_escaped(title));
  for (int row = 0; row < count; ++row) {
    const std::string name = html_escaped(names[order[row]]);
    const int middle = row * side + side / 2 + 4;
    marks += fmt::format(
        R"svg(<text x="{0}" y="{1}" text-anchor="end">{2}</text><text transform="translate({3} {4}) rotate(-90)">{2}</text>)svg",
        left - 6, top + middle, name, left + middle, top - 6);
    for (int column = 0; column < count; ++column) {
      const double value = correlations[order[row]][order[column]];
      marks += fmt::format(
          R"(<rect x="{}" y="{}" width="{}" height="{}" fill="{}"><title>{} and {}: {:.3f}</title></rect>)",
          left + column * side, top + row * side, side - 1, side - 1,
          row == column ? "#ddd" : colour_of(value / scale), name, html_escaped(names[order[column]]), value);
      if (!has_figures || row == column) continue;
      marks +=
          fmt::format(R"(<text x="{}" y="{}" font-size="11" text-anchor="middle" fill="{}">{:.2f}</text>)",
                      left + column * side + side / 2, top + middle,
                      std::abs(value) > 0.65 * scale ? "#fff" : "#000", std::round(value * 100) / 100 + 0.0);
    }
    marks += "\n";
  }
  marks += legend(left, top + count * side + margin, scale);
  const int width =
      std::max({left + count * side, left + 220, margin + 9 * static_cast<int>(title.size())}) + margin;
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" role="img" )"
      R"(font-family="sans-serif" font-size="12"><title>{2}</title><rect width="100%" height="100%" fill="#fff"/>)"
      "\n{3}</svg>\n",
      width, top + count * side + 3 * margin, html_escaped(title), marks);
}

}  // namespace

Matrix correlations_of(const Matrix& covariance) {
  Matrix correlations = covariance;
  for (std::size_t row = 0; row < covariance.size(); ++row) {
    for (std::size_t column = 0; column < covariance.size(); ++column) {
      const bool vary = covariance[row][row] > 1e-9 && covariance[column][column] > 1e-9;
      double& entry = correlations[row][column];
      entry =
          vary ? std::clamp(entry / std::sqrt(covariance[row][row] * covariance[column][column]), -1.0, 1.0)
               : 0;
    }
  }
  return correlations;
}

std::string heat_map(const Matrix& covariance, const std::vector<std::string>& names,
                     const std::string& title) {
  const std::vector<std::size_t> items = items_to_show(covariance);
  Matrix shown;
  std::vector<std::string> shown_names;
  for (const std::size_t row : items) {
    shown_names.push_back(names[row]);
    shown.emplace_back();
    for (const std::size_t column : items) shown.back().push_back(covariance[row][column]);
  }
  const std::string selection =
      fmt::format(", for the {} of {} items that vary most", items.size(), names.size());
  return picture_of(correlations_of(shown), shown_names,
                    items.size() < names.size() ? title + selection : title);
}

}  // namespace ludex::learn
