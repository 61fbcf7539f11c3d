#include "tournament/report/tables.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

namespace ludex::report {
namespace {

// For CSV and JSON alone.
Column datum(const std::string& key) { return Column::text(key, "").shown_if(false); }

void add_columns(const std::vector<Measure>& measures, ReportTable& table) {
  for (const Measure& measure : measures) table.columns.push_back(measure.column);
}

// To the last row.
void add_cells(const std::vector<Cell>& cells, ReportTable& table) {
  table.rows.back().insert(table.rows.back().end(), cells.begin(), cells.end());
}

const std::string& name_of(const Report& report, std::size_t agent) { return report.plan.agents[agent].name; }

std::string name_of(statistics::Verdict verdict) {
  if (verdict == statistics::Verdict::undecided) return "undecided";
  return verdict == statistics::Verdict::h1 ? "H1" : "H0";
}

// Agents that between them took part in every pair, taking the busiest first.
std::vector<const AgentResults*> covering_agents(const Results& results) {
  std::vector<const AgentResults*> chosen = results.best_first();
  std::vector<HeadToHead> open = results.pairs;
  std::vector<std::size_t> cover;
  while (!open.empty()) {
    std::map<std::size_t, std::size_t> pairs_of;
    for (const HeadToHead& pair : open) ++pairs_of[pair.agent];
    const std::size_t busiest =
        std::ranges::max_element(pairs_of, {}, [](const auto& entry) { return entry.second; })->first;
    std::erase_if(open,
                  [&](const HeadToHead& pair) { return pair.agent == busiest || pair.opponent == busiest; });
    cover.push_back(busiest);
  }
  std::erase_if(
      chosen, [&](const AgentResults* standing) { return std::ranges::count(cover, standing->agent) == 0; });
  return chosen;
}

}  // namespace

Section game_section(const Report& report, std::size_t game) {
  const tournament::PlannedGame& planned = report.plan.games[game];
  const std::string parameters = tournament::joined(planned.parameters());
  return {planned.name, report.plan.conditions(game) + (parameters.empty() ? "" : "; " + parameters),
          &report.games[game].results, game};
}

Section overall_section(const Report& report) {
  return report.games.size() == 1 ? game_section(report, 0) : Section{"All games", "", &report.overall};
}

std::vector<Section> sections_of(const Report& report) {
  std::vector<Section> sections;
  if (report.games.size() > 1) sections.push_back(overall_section(report));
  for (std::size_t game = 0; game < report.games.size(); ++game)
    sections.push_back(game_section(report, game));
  return sections;
}

std::string builds_text(const Report& report) {
  std::vector<std::string> labels;
  for (const auto& [build, matches] : report.builds) labels.push_back(build);
  return fmt::to_string(fmt::join(labels, " and "));
}

std::string summary_line(const Report& report) {
  return fmt::format("{} match{}, seed {}{}. Ranges are 95% intervals.", report.overall.matches,
                     report.overall.matches == 1 ? "" : "es", report.plan.seed,
                     report.builds.empty() ? "" : ", build " + printable(builds_text(report)));
}

ReportTable standings_table(const Report& report, const Section& section) {
  ReportTable table{
      "Standings",
      {Column::text("agent", "agent"), Column::estimate("elo", "Elo").if_any(),
       Column::count("pool", "pool").shown_if(section.results->has_several_pools()),
       Column::share("score", "score %").if_any(), Column::estimate("mean_goal", "mean goal", 1)}};
  add_columns(standings_measures(), table);
  for (const AgentResults* standing : section.results->best_first()) {
    const std::optional<statistics::Rating>& rating = standing->rating;
    table.rows.push_back({name_of(report, standing->agent), rating ? Cell(rating->elo) : Cell(),
                          rating ? cell_of(rating->pool + 1) : Cell(), cell_of(standing->score),
                          standing->goal ? Cell(standing->goal->scaled(100)) : Cell()});
    add_cells(standing->outcomes.cells(section.game.has_value()), table);
  }
  return table;
}

ReportTable cost_table(const Report& report, const Section& section) {
  ReportTable table{"Cost of a move", {Column::text("agent", "agent")}};
  add_columns(cost_measures(), table);
  std::set<std::string> budgets;
  for (const AgentResults* standing : section.results->best_first()) {
    table.rows.push_back({name_of(report, standing->agent)});
    add_cells(standing->costs.cells(section.game.has_value()), table);
    const std::string budget = tournament::joined(report.plan.budget_of(standing->agent, section.game));
    table.rows.back().push_back(budget.empty() ? Cell() : Cell(budget));
    budgets.insert(budget);
  }
  table.columns.push_back(Column::text("budget", "budget").shown_if(budgets.size() > 1));
  return table;
}

ReportTable standings_with_costs(const Report& report, const Section& section) {
  ReportTable table = standings_table(report, section);
  const ReportTable costs = cost_table(report, section);
  table.columns.insert(table.columns.end(), costs.columns.begin() + 1, costs.columns.end());
  for (std::size_t row = 0; row < table.rows.size(); ++row)
    table.rows[row].insert(table.rows[row].end(), costs.rows[row].begin() + 1, costs.rows[row].end());
  return table;
}

ReportTable pairs_table(const Report& report, const Section& section) {
  ReportTable table{
      "Head to head",
      {Column::text("agent", "agent"), Column::text("opponent", "opponent"),
       Column::share("score", "score %"), Column::estimate("elo", "Elo"), Column::count("wins", "wins"),
       Column::count("draws", "draws"), Column::count("losses", "losses")}};
  for (const HeadToHead& pair : section.results->pairs) {
    table.rows.push_back({name_of(report, pair.agent), name_of(report, pair.opponent), pair.score,
                          statistics::elo_of_score(pair.score), cell_of(pair.counts.wins),
                          cell_of(pair.counts.draws), cell_of(pair.counts.losses)});
  }
  return table;
}

ReportTable cross_table(const Report& report, const Section& section, std::size_t most_columns) {
  const Results& results = *section.results;
  const std::vector<const AgentResults*> agents = results.best_first();
  std::vector<const AgentResults*> opponents = covering_agents(results);
  if (agents.size() <= most_columns && 2 * opponents.size() >= agents.size()) opponents = agents;
  if (opponents.size() > most_columns) {
    ReportTable table = pairs_table(report, section);
    std::size_t row = 0;
    std::erase_if(table.rows, [&](const std::vector<Cell>&) {
      const HeadToHead& pair = results.pairs[row++];
      return pair.agent > pair.opponent;
    });
    return table;
  }
  ReportTable table{"Score % of each row against each column", {Column::text("agent", "")}, {}, true};
  if (results.pairs.empty()) return table;
  // Many long names would make it too wide, so then the columns go by the rows' numbers.
  constexpr std::size_t longest_heading = 14;
  const bool numbered =
      opponents.size() > 2 && std::ranges::any_of(opponents, [&](const AgentResults* opponent) {
        return name_of(report, opponent->agent).size() > longest_heading;
      });
  const auto number_of = [&](const AgentResults* agent) {
    return std::to_string(std::ranges::find(agents, agent) - agents.begin() + 1);
  };
  for (const AgentResults* opponent : opponents)
    table.columns.push_back(
        Column::share("", numbered ? number_of(opponent) : name_of(report, opponent->agent)));
  for (const AgentResults* agent : agents) {
    std::vector<Cell>& row =
        table.rows.emplace_back(1, (numbered ? number_of(agent) + ". " : "") + name_of(report, agent->agent));
    for (const AgentResults* opponent : opponents) {
      const HeadToHead* pair = results.find(agent->agent, opponent->agent);
      row.push_back(pair != nullptr ? Cell(pair->score) : Cell());
    }
  }
  return table;
}

ReportTable games_table(const Report& report) {
  ReportTable table{"The games",
                    {Column::text("game", "game"), Column::share("first_mover", "first mover %").if_any(),
                     Column::share("draw_rate", "draws %").if_any()}};
  add_columns(game_measures(), table);
  table.columns.insert(table.columns.end(),
                       {Column::estimate("skill", "Elo of best over worst").if_any(), datum("best"),
                        datum("worst"), datum("parameters"), datum("rules_hash")});
  for (std::size_t game = 0; game < report.games.size(); ++game) {
    const tournament::PlannedGame& planned = report.plan.games[game];
    const std::optional<Design>& design = report.games[game].design;
    if (!design) continue;
    table.rows.push_back({planned.name, cell_of(design->first_mover), cell_of(design->draws)});
    add_cells(design->measures.cells(), table);
    const std::optional<Skill>& skill = design->skill;
    add_cells(skill
                  ? std::vector<Cell>{skill->elo, name_of(report, skill->best), name_of(report, skill->worst)}
                  : std::vector<Cell>(3),
              table);
    add_cells({tournament::joined(planned.parameters(), " "), planned.rules_hash()}, table);
  }
  return table;
}

ReportTable roles_table(const Report& report) {
  ReportTable table{
      "Each role's share of the wins",
      {Column::text("game", "game"), Column::text("role", "role"), Column::share("share", "share %")}};
  for (std::size_t game = 0; game < report.games.size(); ++game) {
    const std::optional<Design>& design = report.games[game].design;
    for (std::size_t seat = 0; design && seat < design->seats.size(); ++seat)
      table.rows.push_back(
          {report.plan.games[game].name, report.plan.games[game].seats[seat], design->seats[seat]});
  }
  return table;
}

ReportTable tests_table(const Report& report) {
  const statistics::Hypotheses sprt = report.plan.sprt.value_or(statistics::Hypotheses{});
  ReportTable table{
      fmt::format("Sequential test: the first agent leads by {:g} Elo (H0) or by {:g} (H1)", sprt.elo0,
                  sprt.elo1),
      {Column::text("game", "game"), Column::text("pairing", "pairing"), Column::text("verdict", "verdict"),
       Column::count("rounds", "rounds"), Column::number("llr", "LLR", 2),
       Column::number("lower", "H0 at", 2), Column::number("upper", "H1 at", 2)}};
  for (const auto& [index, test] : report.tests) {
    const tournament::Pairing& pairing = report.plan.pairings[index];
    table.rows.push_back({report.plan.games[pairing.game].name, report.plan.lineup_text(pairing),
                          name_of(test.verdict()), cell_of(test.rounds()), test.log_likelihood_ratio(),
                          test.lower_bound(), test.upper_bound()});
  }
  return table;
}

ReportTable failures_table(const Report& report) {
  ReportTable table{
      "Matches that broke off",
      {Column::text("game", "game"), Column::text("agent", "forfeited by"), Column::text("status", "cause"),
       Column::count("matches", "matches"), Column::text("detail", "the first")}};
  for (const Failure& failure : report.failures) {
    table.rows.push_back(
        {report.plan.games[failure.game].name, failure.agent ? Cell(name_of(report, *failure.agent)) : Cell(),
         std::string(name_of(failure.status)), cell_of(failure.matches), failure.first_detail});
  }
  return table;
}

ReportTable plan_table(const tournament::Plan& plan) {
  ReportTable table{fmt::format("{} matches would be played", plan.matches()),
                    {Column::text("game", "game"), Column::text("pairing", "pairing"),
                     Column::count("matches", "matches"), Column::text("conditions", "conditions")}};
  for (const tournament::Pairing& pairing : plan.pairings) {
    table.rows.push_back({plan.games[pairing.game].name, plan.lineup_text(pairing), cell_of(pairing.matches),
                          plan.conditions(pairing.game, pairing.agents())});
  }
  return table;
}

}  // namespace ludex::report
