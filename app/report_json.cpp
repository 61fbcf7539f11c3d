#include "app/report_json.h"

#include "app/table_json.h"
#include "tournament/report/tables.h"
#include "tournament/report/topics/budgets.h"
#include "tournament/report/topics/provenance.h"
#include "tournament/report/topics/ranking.h"

namespace ludex::app {
namespace {

using tournament::Plan;

// Agents are in the order of the tournament's file.
void put_results(Json& object, const report::Report& report, const report::Section& section) {
  const report::Results& results = *section.results;
  Json rows = rows_as_json(standings_with_costs(report, section), "agent");
  Json agents = Json::array();
  std::size_t rank = 0;
  for (const report::AgentResults* standing : results.best_first()) {
    Json& agent = agents[standing - results.standings.data()] = std::move(rows[rank++]);
    if (agent["mean_score"].is_null()) agent.erase("mean_score");
    const tournament::Properties& grid = report.plan.agents[standing->agent].grid;
    if (!grid.empty()) agent["grid"] = properties_as_json(grid);
  }
  object["matches"] = results.matches;
  object["agents"] = std::move(agents);
  object["pairs"] = rows_as_json(pairs_table(report, section));
  object["budgets"] = rows_as_json(budgets_table(report, section));
  object["scaling"] = rows_as_json(scaling_table(report, section));
}

Json games_as_json(const report::Report& report) {
  const Json designs = rows_as_json(games_table(report), "game");
  const Json roles = rows_as_json(roles_table(report), "role");
  auto design = designs.begin();
  auto role = roles.begin();
  Json games = Json::array();
  for (std::size_t index = 0; index < report.games.size(); ++index) {
    const tournament::PlannedGame& planned = report.plan.games[index];
    Json game = {{"name", planned.name},
                 {"rules_hash", planned.rules_hash()},
                 {"conditions", report.plan.conditions(index)}};
    put_results(game, report, game_section(report, index));
    if (report.games[index].design) {
      game.update(*design++);
      game["roles"] = Json::array();
    }
    for (; role != roles.end() && (*role)["game"] == planned.name; ++role) game["roles"].push_back(*role);
    game["parameters"] = properties_as_json(planned.parameters());
    games.push_back(std::move(game));
  }
  return games;
}

Json ranking_as_json(const report::Ranking& ranking) {
  const Json test = rows_as_json(ranking.friedman_table());
  if (test.empty()) return nullptr;
  return {{"ranks", rows_as_json(ranking.ranks_table())},
          {"friedman", test.front()},
          {"comparisons", rows_as_json(ranking.comparisons_table())}};
}

// An option that the agent decides for itself is null.
Json provenance_as_json(const report::Report& report) {
  Json agents = rows_as_json(agents_table(report), "agent");
  for (std::size_t index = 0; index < agents.size(); ++index) {
    agents[index].erase("unset");
    Json& options = agents[index]["options"] = Json::object();
    for (const auto& [key, value] : report::options_of(report.plan.agents[index]))
      options[key] = value.empty() ? Json() : Json(value);
  }
  return {{"agents", agents},
          {"rules", rows_as_json(rules_table(report), "game")},
          {"machines", rows_as_json(machines_table(report))}};
}

Json builds_as_json(const tournament::MatchesByBuild& builds) {
  Json list = Json::array();
  for (const auto& [build, matches] : builds) list.push_back({{"build", build}, {"matches", matches}});
  return list;
}

}  // namespace

void print_report_as_json(const report::Report& report, const std::optional<RunSummary>& run,
                          std::ostream& out) {
  Json all = {{"title", report.plan.title}, {"seed", report.plan.seed}};
  put_results(all, report, overall_section(report));
  all["games"] = games_as_json(report);
  all["ranking"] = ranking_as_json(report::Ranking(report));
  all["tests"] = rows_as_json(tests_table(report));
  all["failures"] = rows_as_json(failures_table(report));
  if (!report.luck.columns.empty()) all["luck"] = rows_as_json(report.luck);
  all["missing"] = report.missing;
  all["set_aside"] = report.set_aside;
  all["builds"] = builds_as_json(report.builds);
  all["other_builds"] = builds_as_json(report.other_builds);
  all["provenance"] = provenance_as_json(report);
  all["notes"] = report.notes;
  if (run) {
    all["database"] = run->database;
    all["played"] = run->played;
  }
  print_json(all, out);
}

void print_plan_as_json(const Plan& plan, std::ostream& out) {
  print_json({{"title", plan.title},
              {"seed", plan.seed},
              {"planned", plan.matches()},
              {"pairings", rows_as_json(report::plan_table(plan))}},
             out);
}

}  // namespace ludex::app
