#include "app/report_json.h"

#include "base/json.h"
#include "tournament/report/tables.h"

namespace ludex::app {
namespace {

using report::Estimate;
using tournament::Plan;

Json or_null(const std::optional<double>& figure) { return figure ? Json(*figure) : Json(); }

// JSON has no infinity, so a bound that the results do not set is null.
void put(Json& object, const std::string& key, const std::optional<Estimate>& estimate, double scale = 1) {
  object[key] = estimate ? Json(estimate->value * scale) : Json();
  object[key + "_interval"] =
      estimate ? Json::array({estimate->low * scale, estimate->high * scale}) : Json();
}

void put(Json& object, const report::Counts& counts) {
  object["wins"] = counts.wins;
  object["draws"] = counts.draws;
  object["losses"] = counts.losses;
}

Json standing_json(const report::Standing& standing, const Plan& plan) {
  const tournament::PlannedAgent& planned = plan.agents[standing.agent];
  Json agent = {{"name", planned.name}};
  put(agent, "mean_goal", standing.goal, 100);
  put(agent, standing.counts);
  agent["forfeits"] = standing.forfeits;
  if (standing.mean_points) agent["mean_score"] = *standing.mean_points;
  put(agent, "score", standing.score);
  put(agent, "elo", standing.rating ? std::optional(standing.rating->elo) : std::nullopt);
  agent["pool"] = standing.rating ? Json(standing.rating->pool + 1) : Json();
  const report::Cost& cost = standing.cost;
  agent["moves"] = cost.moves;
  agent["seconds_per_move"] = or_null(cost.per_move(cost.seconds));
  agent["slowest_move_s"] = cost.slowest > 0 ? Json(cost.slowest) : Json();
  agent["nodes_per_move"] = or_null(cost.per_move(static_cast<double>(cost.nodes)));
  agent["playouts_per_move"] = or_null(cost.per_move(static_cast<double>(cost.playouts)));
  agent["substituted"] = cost.substituted;
  for (const auto& [key, value] : planned.grid) agent["grid"][key] = value;
  return agent;
}

void put(Json& object, const report::Results& results, const Plan& plan) {
  object["matches"] = results.matches;
  object["agents"] = Json::array();
  for (const report::Standing& standing : results.standings)
    object["agents"].push_back(standing_json(standing, plan));
  object["pairs"] = Json::array();
  for (const report::HeadToHead& pair : results.pairs) {
    Json entry = {{"agent", plan.agents[pair.agent].name}, {"opponent", plan.agents[pair.opponent].name}};
    put(entry, pair.counts);
    put(entry, "score", pair.score);
    put(entry, "elo", statistics::elo_of_score(pair.score));
    object["pairs"].push_back(std::move(entry));
  }
}

void put(Json& game, const report::Design& design, const tournament::PlannedGame& planned, const Plan& plan) {
  put(game, "first_mover", design.first_mover);
  put(game, "draw_rate", design.draws);
  game["mean_length"] = design.mean_length;
  game["shortest"] = design.shortest;
  game["longest"] = design.longest;
  game["branching"] = or_null(design.branching);
  put(game, "skill", design.skill ? std::optional(design.skill->elo) : std::nullopt);
  game["roles"] = Json::array();
  for (std::size_t seat = 0; seat < design.seats.size(); ++seat) {
    game["roles"].push_back({{"name", planned.seats[seat]}});
    put(game["roles"].back(), "share", design.seats[seat]);
  }
  if (!design.skill) return;
  game["best"] = plan.agents[design.skill->best].name;
  game["worst"] = plan.agents[design.skill->worst].name;
}

Json pairing_json(const tournament::Pairing& pairing, const Plan& plan) {
  return {{"game", plan.games[pairing.game].name}, {"pairing", plan.lineup_text(pairing)}};
}

}  // namespace

void print_report_as_json(const report::Report& report, const std::optional<RunSummary>& run,
                          std::ostream& out) {
  const Plan& plan = report.plan;
  Json all = {{"title", plan.title}, {"seed", plan.seed}};
  put(all, report.overall, plan);
  all["games"] = Json::array();
  for (std::size_t index = 0; index < report.games.size(); ++index) {
    const tournament::PlannedGame& planned = plan.games[index];
    Json game = {
        {"name", planned.name}, {"rules_hash", planned.rules_hash}, {"conditions", planned.conditions}};
    put(game, report.games[index].results, plan);
    if (report.games[index].design) put(game, *report.games[index].design, planned, plan);
    all["games"].push_back(std::move(game));
  }
  all["tests"] = Json::array();
  for (const auto& [pairing, test] : report.tests) {
    Json entry = pairing_json(plan.pairings[pairing], plan);
    entry["verdict"] = report::name_of(test.verdict());
    entry["rounds"] = test.rounds();
    entry["llr"] = test.log_likelihood_ratio();
    entry["lower"] = test.lower_bound();
    entry["upper"] = test.upper_bound();
    all["tests"].push_back(std::move(entry));
  }
  all["failures"] = Json::array();
  for (const report::Failure& failure : report.failures) {
    all["failures"].push_back({{"game", plan.games[failure.game].name},
                               {"agent", failure.agent ? Json(plan.agents[*failure.agent].name) : Json()},
                               {"status", tournament::status_names[static_cast<std::size_t>(failure.status)]},
                               {"matches", failure.matches},
                               {"detail", failure.first_detail}});
  }
  all["missing"] = report.missing;
  all["set_aside"] = report.set_aside;
  all["notes"] = report.notes;
  if (run) {
    all["database"] = run->database;
    all["played"] = run->played;
  }
  print_json(all, out);
}

void print_plan_as_json(const Plan& plan, std::ostream& out) {
  Json pairings = Json::array();
  for (const tournament::Pairing& pairing : plan.pairings) {
    pairings.push_back(pairing_json(pairing, plan));
    pairings.back()["matches"] = pairing.matches;
    pairings.back()["conditions"] = plan.games[pairing.game].conditions;
  }
  print_json(
      {{"title", plan.title}, {"seed", plan.seed}, {"planned", plan.matches()}, {"pairings", pairings}}, out);
}

}  // namespace ludex::app
