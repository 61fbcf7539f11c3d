#include "tournament/report/topics/budgets.h"

#include <fmt/format.h>

#include <cmath>

#include "base/spelling.h"

namespace ludex::report {
namespace {

tournament::Properties without_budget(tournament::Properties properties) {
  std::erase_if(properties,
                [](const auto& property) { return tournament::is_budget_key(plain_name(property.first)); });
  return properties;
}

std::string name_of_scaling(const tournament::Plan& plan, const Scaling& scaling) {
  const tournament::PlannedAgent& first = plan.agents[scaling.rungs.front().agent];
  const tournament::PlannedAgent& last = plan.agents[scaling.rungs.back().agent];
  if (first.family.empty() || first.family != last.family)
    return fmt::format("{} to {}", first.name, last.name);
  const std::string others = tournament::joined(without_budget(first.grid));
  return others.empty() ? first.family : fmt::format("{} ({})", first.family, others);
}

}  // namespace

std::vector<Scaling> scalings_from(const tournament::Plan& plan, std::optional<std::size_t> game,
                                   const Results& results, const Evidence& evidence) {
  // Each interval takes a fit of all the ratings.
  constexpr std::size_t most_agents_to_refit = 100;
  std::map<std::string, std::size_t> places;
  std::vector<Scaling> scalings;
  for (const AgentResults& standing : results.standings) {
    const tournament::Properties budget = plan.budget_of(standing.agent, game);
    if (budget.size() != 1 || !standing.rating) continue;
    const auto& [key, text] = budget.front();
    const std::string identity =
        fmt::format("{} {} {}", key, standing.rating->pool,
                    tournament::as_lines(without_budget(plan.agents[standing.agent].definition)));
    const auto [place, is_new] = places.try_emplace(identity, scalings.size());
    if (is_new) scalings.push_back({"", key});
    scalings[place->second].rungs.push_back({standing.agent, number_in(text).value_or(0), text});
  }
  for (Scaling& scaling : scalings)
    std::ranges::sort(scaling.rungs, {},
                      [](const Scaling::Rung& rung) { return std::pair(rung.budget, rung.agent); });
  std::erase_if(scalings, [](const Scaling& scaling) {
    return scaling.rungs.front().budget == scaling.rungs.back().budget;
  });
  for (Scaling& scaling : scalings) {
    scaling.name = name_of_scaling(plan, scaling);
    if (plan.agents.size() > most_agents_to_refit) continue;
    const Scaling::Rung& low = scaling.rungs.front();
    const Scaling::Rung& high = scaling.rungs.back();
    scaling.elo_per_doubling = elo_between(evidence, plan.agents.size(), high.agent, low.agent)
                                   .scaled(1 / std::log2(high.budget / low.budget));
  }
  return scalings;
}

ReportTable budgets_table(const Report& report, const Section& section) {
  ReportTable table{"Strength against budget",
                    {Column::text("series", "series"), Column::text("agent", "agent"),
                     Column::text("kind", "kind"), Column::number("budget", "budget"),
                     Column::estimate("elo", "Elo"), Column::share("score", "score %")}};
  for (const Scaling& scaling : section.results->scalings) {
    for (const Scaling::Rung& rung : scaling.rungs) {
      const AgentResults& standing = *section.results->standing_of(rung.agent);
      table.rows.push_back({scaling.name, report.plan.agents[rung.agent].name, scaling.key, rung.budget,
                            standing.rating->elo, cell_of(standing.score)});
    }
  }
  return table;
}

ReportTable scaling_table(const Report& /*report*/, const Section& section) {
  ReportTable table{
      "What twice the budget gains",
      {Column::text("series", "agent"), Column::text("kind", "budget"), Column::text("from", "from"),
       Column::text("to", "to"), Column::estimate("elo_per_doubling", "Elo for each doubling")}};
  for (const Scaling& scaling : section.results->scalings)
    table.rows.push_back({scaling.name, scaling.key, scaling.rungs.front().text, scaling.rungs.back().text,
                          cell_of(scaling.elo_per_doubling)});
  return table;
}

std::vector<Curve> budget_curves(const Section& section) {
  std::map<std::string, std::map<double, std::string>> budgets;
  for (const Scaling& scaling : section.results->scalings) {
    for (const Scaling::Rung& rung : scaling.rungs) budgets[scaling.key][rung.budget] = rung.text;
  }
  std::vector<Curve> curves;
  for (const auto& [key, texts] : budgets) {
    Curve& curve = curves.emplace_back(Curve{"Strength against budget", key, "Elo"});
    curve.is_logarithmic = true;
    for (const auto& [budget, text] : texts) {
      curve.numbers.push_back(budget);
      curve.values.push_back(text);
    }
    for (const Scaling& scaling : section.results->scalings) {
      if (scaling.key != key) continue;
      Curve::Series& series = curve.series.emplace_back(Curve::Series{scaling.name, {}});
      for (const Scaling::Rung& rung : scaling.rungs) {
        const auto value =
            static_cast<std::size_t>(std::ranges::find(curve.numbers, rung.budget) - curve.numbers.begin());
        series.points.push_back({value, section.results->standing_of(rung.agent)->rating->elo});
      }
    }
  }
  return curves;
}

}  // namespace ludex::report
