#include "tournament/report/tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace ludex::report {
namespace {

using Kind = Column::Kind;

Column text(const std::string& key, const std::string& heading) { return {key, heading}; }
Column number(const std::string& key, const std::string& heading, int decimals = 0, double scale = 1) {
  return {key, heading, Kind::number, decimals, scale};
}
Column share(const std::string& key, const std::string& heading) {
  return {key, heading, Kind::estimate, 1, 100};
}
Column elo(const std::string& key, const std::string& heading) { return {key, heading, Kind::estimate}; }
Column optional(Column column) {
  column.optional = true;
  return column;
}

Cell cell(std::uint64_t count) { return static_cast<double>(count); }
template <class Value>
Cell cell(const std::optional<Value>& value) {
  return value ? Cell(*value) : Cell();
}

const std::string& name_of(const Report& report, std::size_t agent) { return report.plan.agents[agent].name; }

// Agents that between them took part in every pair, taking the busiest first.
std::vector<const Standing*> covering_agents(const Results& results) {
  std::vector<const Standing*> chosen = results.best_first();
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
  std::erase_if(chosen,
                [&](const Standing* standing) { return std::ranges::count(cover, standing->agent) == 0; });
  return chosen;
}

}  // namespace

std::vector<Section> sections_of(const Report& report) {
  std::vector<Section> sections;
  if (report.games.size() > 1) sections.push_back({"All games", "", &report.overall});
  for (std::size_t game = 0; game < report.games.size(); ++game)
    sections.push_back(
        {report.plan.games[game].name, report.plan.games[game].conditions, &report.games[game].results});
  return sections;
}

std::string summary_line(const Report& report) {
  return fmt::format("{} match{}, seed {}. Ranges are 95% intervals.", report.overall.matches,
                     report.overall.matches == 1 ? "" : "es", report.plan.seed);
}

ReportTable standings_table(const Report& report, const Results& results) {
  ReportTable table{"Standings",
                    {text("agent", "agent"),
                     optional(elo("elo", "Elo")),
                     optional(number("pool", "pool")),
                     optional(share("score", "score %")),
                     {"mean_goal", "mean goal", Kind::estimate, 1},
                     optional(number("mean_score", "points", 1)),
                     number("wins", "wins"),
                     number("draws", "draws"),
                     number("losses", "losses"),
                     optional(number("forfeits", "forfeits"))}};
  const bool several_pools = results.has_several_pools();
  for (const Standing* standing : results.best_first()) {
    const std::optional<statistics::Rating>& rating = standing->rating;
    table.rows.push_back({name_of(report, standing->agent), rating ? Cell(rating->elo) : Cell(),
                          rating && several_pools ? cell(rating->pool + 1) : Cell(), cell(standing->score),
                          standing->goal ? Cell(standing->goal->scaled(100)) : Cell(),
                          cell(standing->mean_points), cell(standing->counts.wins),
                          cell(standing->counts.draws), cell(standing->counts.losses),
                          cell(standing->forfeits)});
  }
  return table;
}

ReportTable cost_table(const Report& report, const Results& results) {
  ReportTable table{
      "Cost of a move",
      {text("agent", "agent"), number("moves", "moves"), number("seconds_per_move", "ms a move", 2, 1000),
       number("slowest_move_s", "slowest ms", 1, 1000), optional(number("nodes_per_move", "nodes a move")),
       optional(number("playouts_per_move", "playouts a move")),
       optional(number("substituted", "substituted"))}};
  for (const Standing* standing : results.best_first()) {
    const Cost& cost = standing->cost;
    table.rows.push_back({name_of(report, standing->agent), cell(cost.moves),
                          cell(cost.per_move(cost.seconds)), cost.slowest > 0 ? Cell(cost.slowest) : Cell(),
                          cell(cost.per_move(static_cast<double>(cost.nodes))),
                          cell(cost.per_move(static_cast<double>(cost.playouts))), cell(cost.substituted)});
  }
  return table;
}

ReportTable pairs_table(const Report& report, const Results& results) {
  ReportTable table{
      "Head to head",
      {text("agent", "agent"), text("opponent", "opponent"), share("score", "score %"), elo("elo", "Elo"),
       number("wins", "wins"), number("draws", "draws"), number("losses", "losses")}};
  for (const HeadToHead& pair : results.pairs) {
    table.rows.push_back({name_of(report, pair.agent), name_of(report, pair.opponent), pair.score,
                          statistics::elo_of_score(pair.score), cell(pair.counts.wins),
                          cell(pair.counts.draws), cell(pair.counts.losses)});
  }
  return table;
}

ReportTable cross_table(const Report& report, const Results& results, std::size_t most_columns) {
  const std::vector<const Standing*> agents = results.best_first();
  std::vector<const Standing*> opponents = covering_agents(results);
  if (agents.size() <= most_columns && 2 * opponents.size() >= agents.size()) opponents = agents;
  if (opponents.size() > most_columns) {
    ReportTable table = pairs_table(report, results);
    std::size_t row = 0;
    std::erase_if(table.rows, [&](const std::vector<Cell>&) {
      const HeadToHead& pair = results.pairs[row++];
      return pair.agent > pair.opponent;
    });
    return table;
  }
  ReportTable table{"Score % of each row against each column", {text("agent", "")}, {}, true};
  if (results.pairs.empty()) return table;
  // Many long names would make it too wide, so then the columns go by the rows' numbers.
  constexpr std::size_t longest_heading = 14;
  const bool numbered = opponents.size() > 2 && std::ranges::any_of(opponents, [&](const Standing* opponent) {
                          return name_of(report, opponent->agent).size() > longest_heading;
                        });
  const auto number_of = [&](const Standing* agent) {
    return std::to_string(std::ranges::find(agents, agent) - agents.begin() + 1);
  };
  for (const Standing* opponent : opponents)
    table.columns.push_back(share("", numbered ? number_of(opponent) : name_of(report, opponent->agent)));
  for (const Standing* agent : agents) {
    std::vector<Cell>& row =
        table.rows.emplace_back(1, (numbered ? number_of(agent) + ". " : "") + name_of(report, agent->agent));
    for (const Standing* opponent : opponents) {
      const HeadToHead* pair = results.find(agent->agent, opponent->agent);
      row.push_back(pair != nullptr ? Cell(pair->score) : Cell());
    }
  }
  return table;
}

ReportTable design_table(const Report& report) {
  ReportTable table{"The games",
                    {text("game", "game"), optional(share("first_mover", "first mover %")),
                     optional(share("draw_rate", "draws %")), number("mean_length", "length", 1),
                     number("shortest", "shortest"), number("longest", "longest"),
                     number("branching", "branching", 1), optional(elo("skill", "Elo of best over worst"))}};
  for (std::size_t game = 0; game < report.games.size(); ++game) {
    const std::optional<Design>& design = report.games[game].design;
    if (!design) continue;
    table.rows.push_back({report.plan.games[game].name, cell(design->first_mover), cell(design->draws),
                          design->mean_length, cell(design->shortest), cell(design->longest),
                          cell(design->branching), design->skill ? Cell(design->skill->elo) : Cell()});
  }
  return table;
}

ReportTable seats_table(const Report& report) {
  ReportTable table{"Each role's share of the wins",
                    {text("game", "game"), text("role", "role"), share("share", "share %")}};
  for (std::size_t game = 0; game < report.games.size(); ++game) {
    const std::optional<Design>& design = report.games[game].design;
    for (std::size_t seat = 0; design && seat < design->seats.size(); ++seat)
      table.rows.push_back(
          {report.plan.games[game].name, report.plan.games[game].seats[seat], design->seats[seat]});
  }
  return table;
}

std::string_view name_of(statistics::Verdict verdict) {
  if (verdict == statistics::Verdict::undecided) return "undecided";
  return verdict == statistics::Verdict::h1 ? "H1" : "H0";
}

ReportTable tests_table(const Report& report) {
  const statistics::Hypotheses sprt = report.plan.sprt.value_or(statistics::Hypotheses{});
  ReportTable table{fmt::format("Sequential test: the first agent leads by {:g} Elo (H0) or by {:g} (H1)",
                                sprt.elo0, sprt.elo1),
                    {text("game", "game"), text("pairing", "pairing"), text("verdict", "verdict"),
                     number("rounds", "rounds"), number("llr", "LLR", 2), number("lower", "H0 at", 2),
                     number("upper", "H1 at", 2)}};
  for (const auto& [index, test] : report.tests) {
    const tournament::Pairing& pairing = report.plan.pairings[index];
    table.rows.push_back({report.plan.games[pairing.game].name, report.plan.lineup_text(pairing),
                          std::string(name_of(test.verdict())), cell(test.rounds()),
                          test.log_likelihood_ratio(), test.lower_bound(), test.upper_bound()});
  }
  return table;
}

ReportTable failures_table(const Report& report) {
  ReportTable table{"Matches that broke off",
                    {text("game", "game"), text("agent", "forfeited by"), text("status", "cause"),
                     number("matches", "matches"), text("detail", "the first")}};
  for (const Failure& failure : report.failures) {
    table.rows.push_back({report.plan.games[failure.game].name,
                          failure.agent ? Cell(name_of(report, *failure.agent)) : Cell(),
                          std::string(tournament::status_names[static_cast<std::size_t>(failure.status)]),
                          cell(failure.matches), failure.first_detail});
  }
  return table;
}

std::vector<ReportTable> closing_tables(const Report& report) {
  std::vector<ReportTable> tables{design_table(report), seats_table(report), tests_table(report),
                                  failures_table(report)};
  std::erase_if(tables, [](const ReportTable& table) { return table.rows.empty(); });
  return tables;
}

}  // namespace ludex::report
