#include "authoring/balance/tables.h"

#include "authoring/explain/wording.h"

namespace ludex::balance {
namespace {

using report::Cell;
using report::cell_of;
using report::Column;
using report::ReportTable;
using statistics::mean_of_sample;

// `key` is what one is called, such as "move".
ReportTable uses_table(const Balance& balance, const std::string& title, const std::string& key,
                       const std::vector<ItemUse>& uses) {
  ReportTable table{
      title,
      {Column::text(key, "").shown_if(false), Column::text("name", key), Column::count("offered", "offered"),
       Column::count("played", "played"), Column::share("chosen", "chosen %").if_any(),
       Column::number("chosen_at_random", "at random %", 1, 100).if_any(),
       Column::share("win_share", "its users win %").if_any(),
       Column::estimate("effect", "goal for each use", 1).if_any(), Column::text("verdict", "").if_any()}};
  for (const ItemUse& use : uses) {
    table.rows.push_back({balance.game->terms().text(use.term), written(balance, use.term),
                          cell_of(use.offered), cell_of(use.played), cell_of(use.chosen),
                          cell_of(use.chosen_at_random), cell_of(use.wins),
                          use.effect ? Cell(use.effect->estimate()) : Cell(),
                          report::text_cell(use.stands_out ? "stands out" : "")});
  }
  return table;
}

}  // namespace

std::string written(const Balance& balance, Term term) {
  const std::string spelt = explain::TermWriter(*balance.game->traits().program).term(term);
  const auto name = balance.names.find(term);
  return name == balance.names.end() ? spelt : name->second + " (" + spelt + ")";
}

ReportTable seats_table(const Balance& balance) {
  ReportTable table{
      "Each seat",
      {Column::text("role", "role"), Column::share("win_share", "wins %").if_any(),
       Column::estimate("mean_goal", "mean goal", 1),
       Column::estimate("advantage", "goal over the others", 1).if_any(),
       Column::estimate("mean_score", "points", 2).if_any(), Column::text("verdict", "").if_any()}};
  for (const SeatBalance& seat : balance.fairness.seats)
    table.rows.push_back({seat.role, cell_of(seat.wins), seat.goal, cell_of(seat.advantage),
                          cell_of(seat.points), report::text_cell(seat.is_favoured ? "favoured" : "")});
  return table;
}

ReportTable endings_table(const Balance& balance) {
  const Fairness& fairness = balance.fairness;
  return {
      "How matches end",
      {Column::count("games", "matches"),
       Column::count("distinct_games", "different").shown_if(fairness.distinct_matches < fairness.matches),
       Column::share("first_mover", "first to choose wins %").if_any(),
       Column::share("draw_rate", "draws %").if_any(),
       Column::share("shared_win_rate", "shared wins %").if_any()},
      {{cell_of(fairness.matches), cell_of(fairness.distinct_matches), cell_of(fairness.first_mover),
        cell_of(fairness.draws), cell_of(fairness.shared_wins)}}};
}

ReportTable length_table(const Balance& balance) {
  const Fairness& fairness = balance.fairness;
  return {"Length",
          {Column::estimate("mean_turns", "turns", 1), Column::count("fewest_turns", "fewest"),
           Column::count("most_turns", "most"), Column::estimate("mean_length", "steps", 1),
           Column::estimate("branching", "moves to choose from", 1).if_any()},
          {{cell_of(mean_of_sample(fairness.turns)), std::ranges::min(fairness.turns),
            std::ranges::max(fairness.turns), cell_of(mean_of_sample(fairness.steps)),
            cell_of(fairness.branching)}}};
}

ReportTable leads_table(const Balance& balance) {
  const Leads& leads = balance.leads;
  return {"The lead",
          {Column::estimate("lead_changes", "changes in a match", 2),
           Column::estimate("score_lead_changes", "changes by the score", 2).if_any(),
           Column::share("comeback_rate", "comebacks %").if_any()},
          {{cell_of(leads.changes), cell_of(leads.changes_in_score), cell_of(leads.comebacks)}}};
}

ReportTable luck_table(const Balance& balance) {
  return {"Luck",
          {Column::share("luck", "% of the variance that the deal decides")},
          {{cell_of(balance.skill.luck)}}};
}

ReportTable skill_table(const Balance& balance) {
  const bool is_contest = balance.fairness.is_contest;
  ReportTable table{
      is_contest ? "The agent against weaker players" : "What weaker players reach",
      {Column::text("opponent", is_contest ? "opponent" : "player"), Column::count("games", "matches"),
       Column::share("score", "score %").if_any(), Column::estimate("elo", "Elo").if_any(),
       Column::share("upset_rate", "upsets %").if_any(),
       Column::estimate("mean_goal", "mean goal", 1).if_any()}};
  for (const Handicap& handicap : balance.skill.handicaps) {
    table.rows.push_back({handicap.opponent, cell_of(handicap.matches), cell_of(handicap.score),
                          handicap.score ? Cell(statistics::elo_of_score(*handicap.score)) : Cell(),
                          cell_of(handicap.upsets), cell_of(handicap.goal)});
  }
  return table;
}

ReportTable moves_table(const Balance& balance) {
  return uses_table(balance, "Moves", "move", balance.uses.moves);
}

ReportTable cards_table(const Balance& balance) {
  return uses_table(balance, "Cards that are played", "card", balance.uses.cards);
}

ReportTable dealt_table(const Balance& balance) {
  ReportTable table{
      "Cards that are dealt",
      {Column::text("card", "").shown_if(false), Column::text("name", "card"),
       Column::count("dealt", "dealt"), Column::share("win_share", "its holders win %").if_any(),
       Column::estimate("effect", "goal for each copy", 1).if_any(), Column::text("verdict", "").if_any()}};
  for (const ItemUse& use : balance.uses.dealt) {
    table.rows.push_back({balance.game->terms().text(use.term), written(balance, use.term),
                          cell_of(use.played), cell_of(use.wins),
                          use.effect ? Cell(use.effect->estimate()) : Cell(),
                          report::text_cell(use.stands_out ? "stands out" : "")});
  }
  return table;
}

ReportTable quiet_rules_table(const Balance& balance) {
  constexpr std::array reasons = {"nothing uses it", "never fired", "fired only with weaker players"};
  constexpr std::array kinds = {"unused", "never_fired", "weak_play_only"};
  const gdl::Source& source = *balance.game->traits().program->source;
  ReportTable table{
      "Rules that did not fire",
      {Column::text("file", "file"), Column::count("line", "line"), Column::prose("rule", "rule"),
       Column::text("kind", "").shown_if(false), Column::text("reason", "")}};
  for (const auto& [span, reason] : balance.rules.rules) {
    const auto index = static_cast<std::size_t>(reason);
    table.rows.push_back({std::filesystem::path(source.file_name(span)).filename().string(),
                          cell_of(source.line_number(span)), source.quote(span), kinds[index],
                          reasons[index]});
  }
  return table;
}

ReportTable side_by_side_table(const std::string& parameter, const std::vector<Balance>& variants) {
  const bool are_contests =
      std::ranges::all_of(variants, [](const Balance& variant) { return variant.fairness.is_contest; });
  ReportTable table{"The values of " + parameter,
                    {Column::text("value", parameter), Column::count("games", "matches")}};
  std::vector<std::string> roles;
  for (const Balance& variant : variants) {
    for (const SeatBalance& seat : variant.fairness.seats) {
      if (std::ranges::count(roles, seat.role) > 0) continue;
      roles.push_back(seat.role);
      table.columns.push_back(are_contests ? Column::share("", seat.role + " wins %")
                                           : Column::estimate("", "goal of " + seat.role, 1));
    }
  }
  table.columns.insert(table.columns.end(),
                       {Column::share("", "draws %").if_any(), Column::estimate("", "turns", 1),
                        Column::estimate("", "lead changes", 2).if_any(),
                        Column::share("", "score against random %").if_any()});
  for (const Balance& variant : variants) {
    const std::vector<SeatBalance>& seats = variant.fairness.seats;
    std::vector<Cell>& row = table.rows.emplace_back(1, variant.value);
    row.push_back(cell_of(variant.fairness.matches));
    for (const std::string& role : roles) {
      const auto seat = std::ranges::find(seats, role, &SeatBalance::role);
      row.push_back(seat == seats.end() ? Cell() : are_contests ? cell_of(seat->wins) : Cell(seat->goal));
    }
    row.insert(row.end(), {cell_of(variant.fairness.draws), cell_of(mean_of_sample(variant.fairness.turns)),
                           cell_of(variant.leads.changes), cell_of(variant.skill.handicaps.front().score)});
  }
  return table;
}

}  // namespace ludex::balance
