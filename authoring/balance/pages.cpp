#include "authoring/balance/pages.h"

#include <fmt/format.h>

#include "authoring/balance/findings.h"
#include "authoring/balance/tables.h"
#include "authoring/explain/wording.h"
#include "base/build.h"
#include "base/digest.h"
#include "tournament/report/plots.h"

namespace ludex::balance {
namespace {

using report::Chapter;
using report::Curve;

// It keeps the first rows, and any later one that has a verdict.
report::ReportTable shortened(report::ReportTable table, Medium medium) {
  const std::size_t most_rows = medium == Medium::page ? 60 : 12;
  const std::size_t rows = table.rows.size();
  const bool has_verdicts = table.columns.back().key == "verdict";
  std::size_t row = 0;
  std::erase_if(table.rows, [&](const std::vector<report::Cell>& cells) {
    return ++row > most_rows && !(has_verdicts && std::holds_alternative<std::string>(cells.back()));
  });
  if (table.rows.size() < rows)
    table.title += fmt::format(" ({} of {}; --json has all)", table.rows.size(), rows);
  return table;
}

Chapter seats_chapter(const Balance& balance) {
  const Fairness& fairness = balance.fairness;
  Chapter chapter{"Seats"};
  chapter.add("seats", seats_table(balance),
              fairness.is_contest ? "A draw is split among those who share it." : "");
  std::vector<report::NamedEstimate> wins;
  for (const SeatBalance& seat : fairness.seats) {
    if (seat.wins) wins.push_back({seat.role, seat.wins->scaled(100), seat.is_favoured ? 1U : 0U});
  }
  chapter.add("wins",
              report::interval_plot("Share of the wins", "wins %", wins,
                                    100 / static_cast<double>(fairness.seats.size())),
              "The dark line is an even share.");
  if (fairness.is_contest) chapter.add("endings", endings_table(balance));
  return chapter;
}

Chapter course_chapter(const Balance& balance) {
  Chapter chapter{"The course of a match"};
  chapter.add("length", length_table(balance), "A turn is a step in which a player has a choice.");
  if (balance.leads.changes) {
    chapter.add("leads", leads_table(balance),
                "A player leads once random play from there clearly favours them. A comeback is a win after "
                "another player led in the second half.");
  }
  chapter.add("lengths", report::histogram("How long matches last", "turns", balance.fairness.turns));
  Curve curve{"How safe a lead is", "% of the match played", "the leader's wins %",
              100 / static_cast<double>(balance.fairness.seats.size())};
  Curve::Series& series = curve.series.emplace_back();
  std::vector<std::string> stages;
  for (std::size_t stage = 0; stage < Leads::stages; ++stage) {
    stages.push_back(std::to_string(100 * stage / Leads::stages));
    if (const std::optional<Estimate>& wins = balance.leads.leader_wins[stage])
      series.points.push_back({stage, wins->scaled(100)});
  }
  curve.set_values(stages);
  chapter.add("safety", curve_plot(curve));
  return chapter;
}

Chapter skill_chapter(const Balance& balance) {
  Chapter chapter{"Skill and luck"};
  chapter.add("skill", skill_table(balance),
              balance.fairness.is_contest
                  ? "The agent takes each seat in turn on the same deals, and the opponent has the rest. An "
                    "upset is a match that the agent ends behind."
                  : "");
  if (balance.skill.luck) {
    chapter.add(
        "luck", luck_table(balance),
        "How closely the goals follow those of random play on the same draws. It misses luck that depends "
        "on when a player draws, as with dice.");
  }
  return chapter;
}

// Of those whose effect is known best.
report::Drawing effects_plot(const Balance& balance, std::vector<ItemUse> uses, const std::string& title,
                             const std::string& measure) {
  constexpr std::size_t most_rows = 20;
  std::erase_if(uses, [](const ItemUse& use) { return !use.effect; });
  std::ranges::stable_sort(uses, {},
                           [](const ItemUse& use) { return std::pair(!use.stands_out, use.effect->error); });
  uses.resize(std::min(uses.size(), most_rows));
  std::ranges::stable_sort(uses, {}, [](const ItemUse& use) { return -use.effect->value; });
  std::vector<report::NamedEstimate> rows;
  for (const ItemUse& use : uses)
    rows.push_back({written(balance, use.term), use.effect->estimate(), use.stands_out ? 1U : 0U});
  return report::interval_plot(title, measure, rows, 0);
}

constexpr const char* how_to_read_uses =
    "Chosen is the share of the turns that offered it beside something else. The goal for each use compares "
    "matches of the same seat. "
    "It is no proof of cause: a player who is ahead may just get to use it more.";

Chapter cards_chapter(const Balance& balance, Medium medium) {
  Chapter chapter{"Cards", "A card is any name that moves take as an argument."};
  chapter.add("card effects",
              effects_plot(balance, balance.uses.cards, "How playing a card goes with the goal",
                           "goal points for each use"));
  chapter.add("deal effects", effects_plot(balance, balance.uses.dealt, "What being dealt a card is worth",
                                           "goal points for each copy"));
  chapter.add("cards", shortened(cards_table(balance), medium), how_to_read_uses);
  chapter.add("dealt", shortened(dealt_table(balance), medium));
  return chapter;
}

std::vector<Chapter> chapters_of(const Balance& balance, Medium medium) {
  Chapter moves{"Moves"};
  moves.add("move effects", effects_plot(balance, balance.uses.moves, "How a move goes with the goal",
                                         "goal points for each use"));
  moves.add("moves", shortened(moves_table(balance), medium), how_to_read_uses);
  Chapter rules{"Rules", fmt::format("{} matches were watched.", balance.rules.matches)};
  rules.add("rules", shortened(quiet_rules_table(balance), medium));
  std::vector<Chapter> chapters = {seats_chapter(balance),
                                   course_chapter(balance),
                                   skill_chapter(balance),
                                   cards_chapter(balance, medium),
                                   moves,
                                   rules};
  std::erase_if(chapters, [](const Chapter& chapter) { return chapter.exhibits.empty(); });
  return chapters;
}

Chapter comparison_chapter(const BalanceReport& report) {
  const bool are_contests = std::ranges::all_of(
      report.variants, [](const Balance& variant) { return variant.fairness.is_contest; });
  Curve seats{"Each seat by " + report.parameter, report.parameter, are_contests ? "wins %" : "mean goal"};
  Curve lengths{"Length by " + report.parameter, report.parameter, "turns"};
  std::vector<std::string> values;
  for (const Balance& variant : report.variants) values.push_back(variant.value);
  seats.set_values(values);
  lengths.set_values(values);
  lengths.series.emplace_back();
  for (std::size_t place = 0; place < values.size(); ++place) {
    const Fairness& fairness =
        std::ranges::find(report.variants, seats.values[place], &Balance::value)->fairness;
    lengths.series.front().points.push_back({place, *statistics::mean_of_sample(fairness.turns)});
    for (const SeatBalance& seat : fairness.seats) {
      auto series = std::ranges::find(seats.series, seat.role, &Curve::Series::label);
      if (series == seats.series.end()) series = seats.series.insert(series, {seat.role, {}});
      series->points.push_back({place, are_contests ? seat.wins->scaled(100) : seat.goal});
    }
  }
  const auto has_all_seats = [&](const Balance& variant) {
    return variant.fairness.seats.size() == seats.series.size();
  };
  if (are_contests && std::ranges::all_of(report.variants, has_all_seats))
    seats.level = 100 / static_cast<double>(seats.series.size());
  Chapter chapter{"Side by side"};
  chapter.add("values", side_by_side_table(report.parameter, report.variants));
  chapter.add("seats", curve_plot(seats));
  chapter.add("lengths", curve_plot(lengths));
  return chapter;
}

std::string rules_text(const Balance& balance) {
  const GameTraits& traits = balance.game->traits();
  const std::string settings = gdl::settings_of(*traits.program);
  return fmt::format("Rules {}{}{}.", in_hex(traits.fingerprint), settings.empty() ? "" : " with " + settings,
                     balance.network.empty() ? "" : ", network " + balance.network);
}

}  // namespace

report::Document document_of(const BalanceReport& report, Medium medium) {
  const Balance& first = report.variants.front();
  const bool is_single = report.parameter.empty();
  report::Document document{
      "The balance of " + report.title,
      fmt::format("{}{}, build {}. {}Ranges are 95% intervals.",
                  is_single ? explain::counted(first.matches, "match", "matches") + " of " : "",
                  report.conditions, program_build(), is_single ? rules_text(first) + " " : "")};
  if (is_single) {
    document.notes = cautions_of(first);
    document.findings = findings_of(first);
    document.chapters = chapters_of(first, medium);
    return document;
  }
  document.findings = findings_of(report.parameter, report.variants);
  document.chapters = {comparison_chapter(report)};
  for (const Balance& variant : report.variants) {
    Chapter whole{fmt::format("{} = {}", report.parameter, variant.value), rules_text(variant)};
    for (const std::string& caution : cautions_of(variant))
      document.notes.push_back(fmt::format("{}: {}", whole.title, caution));
    if (medium == Medium::terminal) continue;
    for (const Chapter& chapter : chapters_of(variant, medium))
      whole.exhibits.insert(whole.exhibits.end(), chapter.exhibits.begin(), chapter.exhibits.end());
    document.chapters.push_back(std::move(whole));
  }
  return document;
}

}  // namespace ludex::balance
