#include "tournament/report/curves.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/duration.h"
#include "base/numbers.h"

namespace ludex::report {
namespace {

Curve curve_along(std::size_t key, const tournament::Plan& plan,
                  const std::vector<const AgentResults*>& members) {
  const auto grid_of = [&](const AgentResults* member) -> const tournament::Properties& {
    return plan.agents[member->agent].grid;
  };
  const bool shows_score =
      std::ranges::all_of(members, [](const AgentResults* member) { return member->score.has_value(); });
  const std::string& name = grid_of(members.front())[key].first;
  Curve curve{plan.agents[members.front()->agent].family + " by " + name, name,
              shows_score ? "score %" : "mean goal"};
  if (shows_score) curve.level = 50;
  std::vector<std::string> values;
  for (const AgentResults* member : members) {
    if (std::ranges::count(values, grid_of(member)[key].second) == 0)
      values.push_back(grid_of(member)[key].second);
  }
  curve.set_values(std::move(values));
  for (const AgentResults* member : members) {
    const tournament::Properties& grid = grid_of(member);
    tournament::Properties others = grid;
    others.erase(others.begin() + static_cast<std::ptrdiff_t>(key));
    const std::string label = tournament::joined(others);
    auto series = std::ranges::find(curve.series, label, &Curve::Series::label);
    if (series == curve.series.end()) series = curve.series.insert(series, {label, {}});
    series->points.push_back(
        {curve.place_of(grid[key].second), (shows_score ? member->score : member->goal)->scaled(100)});
  }
  for (Curve::Series& series : curve.series) std::ranges::sort(series.points, {}, &Curve::Point::value);
  return curve;
}

}  // namespace

std::optional<double> number_in(const std::string& text) {
  if (const auto number = read_number<double>(text); number && std::isfinite(*number)) return number;
  const std::optional<Seconds> time = read_duration(text);
  return time ? std::optional(time->count()) : std::nullopt;
}

void Curve::set_values(std::vector<std::string> texts) {
  values = std::move(texts);
  if (!std::ranges::all_of(values, [](const std::string& value) { return number_in(value).has_value(); }))
    return;
  std::ranges::sort(values, {}, number_in);
  for (const std::string& value : values) numbers.push_back(*number_in(value));
}

std::size_t Curve::place_of(const std::string& value) const {
  return static_cast<std::size_t>(std::ranges::find(values, value) - values.begin());
}

std::vector<Curve> curves_of(const tournament::Plan& plan, const Results& results) {
  std::map<std::pair<std::string, std::size_t>, std::vector<const AgentResults*>> families;
  for (const AgentResults& standing : results.standings) {
    const tournament::PlannedAgent& agent = plan.agents[standing.agent];
    if (standing.goal) families[{agent.family, agent.grid.size()}].push_back(&standing);
  }
  std::vector<Curve> curves;
  for (const auto& [family, members] : families) {
    for (std::size_t key = 0; key < family.second; ++key) {
      Curve curve = curve_along(key, plan, members);
      // Strength against budget has a figure of its own.
      if (curve.level && tournament::is_budget_key(curve.key) && !results.scalings.empty()) continue;
      if (curve.values.size() > 1) curves.push_back(std::move(curve));
    }
  }
  return curves;
}

}  // namespace ludex::report
