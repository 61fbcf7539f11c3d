#include "tournament/report/topics/ranking.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "tournament/report/plots.h"

namespace ludex::report {
namespace {

// In hundredths, so that equal results tie although their ratings differ in the last bits.
std::optional<double> rating_in(const Results& results, std::size_t agent) {
  const AgentResults* const standing = results.standing_of(agent);
  if (standing == nullptr || !standing->rating) return std::nullopt;
  return std::round(standing->rating->elo.value * 100);
}

}  // namespace

Ranking::Ranking(const Report& report) : report_(report), agents_(report.plan.agents.size()) {
  std::iota(agents_.begin(), agents_.end(), 0);
  for (std::size_t game = 0; game < report.games.size(); ++game) {
    const Results& results = report.games[game].results;
    if (results.pairs.empty() || results.has_several_pools()) continue;
    games_.push_back(game);
    std::erase_if(agents_, [&](std::size_t agent) { return !rating_in(results, agent); });
  }
  if (games_.size() < 2 || agents_.size() < 2) return;
  std::vector<std::vector<double>> ratings;
  for (const std::size_t game : games_) {
    std::vector<double>& row = ratings.emplace_back();
    for (const std::size_t agent : agents_) row.push_back(*rating_in(report.games[game].results, agent));
  }
  test_ = statistics::friedman_test(ratings);
  best_first_.resize(agents_.size());
  std::iota(best_first_.begin(), best_first_.end(), 0);
  std::ranges::sort(best_first_, {},
                    [&](std::size_t place) { return std::pair(test_->mean_ranks[place], place); });
}

std::string Ranking::scope() const {
  const std::size_t games = report_.games.size();
  return fmt::format(
      "Agents are ranked by their ratings in each of {} games{}, and 1 is the best.{}", games_.size(),
      games_.size() < games ? fmt::format(" out of {}", games) : "",
      agents_.size() < report_.plan.agents.size() ? " Those that did not play in all are left out." : "");
}

ReportTable Ranking::scores_table(std::size_t most_columns) const {
  ReportTable table{"Score % in each game", {Column::text("game", "game")}, {}, true};
  if (!test_ || agents_.size() > most_columns) return table;
  for (const std::size_t place : best_first_) table.columns.push_back(Column::share("", name_at(place)));
  for (const std::size_t game : games_) {
    std::vector<Cell>& row = table.rows.emplace_back(1, report_.plan.games[game].name);
    for (const std::size_t place : best_first_)
      row.push_back(cell_of(report_.games[game].results.standing_of(agents_[place])->score));
  }
  return table;
}

ReportTable Ranking::ranks_table() const {
  ReportTable table{"Mean ranks",
                    {Column::text("agent", "agent"), Column::number("mean_rank", "mean rank", 2)}};
  for (const std::size_t place : best_first_)
    table.rows.push_back({name_at(place), test_->mean_ranks[place]});
  return table;
}

ReportTable Ranking::friedman_table() const {
  ReportTable table{"Friedman test",
                    {Column::count("games", "games"), Column::count("agents", "agents"),
                     Column::number("chi_squared", "chi-squared", 2), Column::p_value("p", "p"),
                     Column::p_value("exact_p", "exact p").shown_if(test_ && test_->exact_p),
                     Column::number("f", "Iman-Davenport F", 2).shown_if(test_ && test_->f),
                     Column::p_value("f_p", "p of F").shown_if(test_ && test_->f),
                     Column::number("critical_difference", "CD", 2)}};
  if (!test_) return table;
  table.rows.push_back({cell_of(games_.size()), cell_of(agents_.size()), test_->chi_squared, test_->p,
                        cell_of(test_->exact_p), cell_of(test_->f), cell_of(test_->f_p),
                        test_->critical_difference});
  return table;
}

ReportTable Ranking::comparisons_table() const {
  ReportTable table{
      "Pairwise comparisons of ranks",
      {Column::text("agent", "agent"), Column::text("opponent", "ahead of"),
       Column::number("rank_difference", "by", 2), Column::number("z", "z", 2), Column::p_value("p", "p"),
       Column::p_value("holm_p", "Holm"), Column::p_value("nemenyi_p", "Nemenyi"),
       Column::p_value("wilcoxon_holm_p", "Wilcoxon")}};
  if (!test_) return table;
  for (const statistics::RankComparison& pair : test_->pairs) {
    table.rows.push_back({name_at(pair.better), name_at(pair.worse),
                          test_->mean_ranks[pair.worse] - test_->mean_ranks[pair.better], pair.z, pair.p,
                          pair.holm_p, pair.nemenyi_p, pair.wilcoxon_holm_p});
  }
  return table;
}

Drawing Ranking::diagram() const {
  if (!test_) return {};
  std::vector<std::string> names;
  std::vector<double> ranks;
  for (const std::size_t place : best_first_) {
    names.push_back(name_at(place));
    ranks.push_back(test_->mean_ranks[place]);
  }
  return rank_diagram(names, ranks, test_->critical_difference);
}

}  // namespace ludex::report
