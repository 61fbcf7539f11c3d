#include "authoring/balance/findings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "authoring/balance/tables.h"
#include "authoring/explain/wording.h"

namespace ludex::balance {
namespace {

using explain::counted;
using explain::list_briefly;
using Sentences = std::vector<std::string>;

std::string percent(const Estimate& share) {
  return fmt::format("{:.0f}% ({:.0f} to {:.0f})", 100 * share.value, 100 * share.low, 100 * share.high);
}

std::string points(const Estimate& goal) {
  const report::Column column = report::Column::number("", "", 1);
  return fmt::format("{} ({} to {})", figure_text(goal.value, column), figure_text(goal.low, column),
                     figure_text(goal.high, column));
}

void judge_seats(const Fairness& fairness, Sentences& findings) {
  if (!fairness.is_contest) {
    findings.push_back(fmt::format("{}he agent reaches a mean goal of {}.",
                                   fairness.seats.size() > 1 ? "The players always share their goal. T" : "T",
                                   points(fairness.seats.front().goal)));
    return;
  }
  double widest = 0;
  for (const SeatBalance& seat : fairness.seats) {
    widest = std::max(widest, seat.advantage->high);
    if (!seat.is_favoured) continue;
    findings.push_back(
        fmt::format("The game favours {}, who takes {} of the wins where {:.0f}% would be even, and whose "
                    "goal is {} above the others'.",
                    seat.role, percent(*seat.wins), 100 / static_cast<double>(fairness.seats.size()),
                    points(*seat.advantage)));
  }
  if (std::ranges::none_of(fairness.seats, &SeatBalance::is_favoured))
    findings.push_back(
        fmt::format("No seat is shown to be favoured. These matches leave room for an advantage of up to "
                    "{:.0f} goal points.",
                    widest));
  constexpr double many_draws = 0.2;
  if (fairness.draws->low > many_draws)
    findings.push_back(fmt::format("{} of the matches are drawn.", percent(*fairness.draws)));
}

void judge_skill(const SkillAndLuck& skill, Sentences& findings) {
  const Handicap& random = skill.handicaps.front();
  const Handicap& hasty = skill.handicaps.back();
  if (random.goal) findings.push_back(fmt::format("Random play reaches {}.", points(*random.goal)));
  if (random.score && hasty.score) {
    const std::string_view verdict = hasty.score->low > 0.5 ? "Skill counts, and more thought keeps paying"
                                     : random.score->low > 0.5
                                         ? "Skill counts, but more thought is not shown to pay"
                                         : "Skill is not shown to count";
    findings.push_back(
        fmt::format("{}: the agent scores {} against random play, and {} against itself with {}.", verdict,
                    percent(*random.score), percent(*hasty.score), hasty.opponent));
  }
  if (skill.luck && skill.luck->low > 0)
    findings.push_back(fmt::format("Whoever plays, the deal decides {} of the variance in the goals.",
                                   percent(*skill.luck)));
}

// It is taken in at least half of the turns in which random play would pass it over.
bool is_favourite(const ItemUse& use) {
  return use.chosen && use.chosen->low > (1 + *use.chosen_at_random) / 2;
}

bool is_shunned(const ItemUse& use) { return use.chosen && use.chosen->high < *use.chosen_at_random / 4; }

// `kind` is such as "card".
void name_the_strongest(const Balance& balance, std::vector<ItemUse> uses, std::string_view kind,
                        Sentences& findings) {
  constexpr std::size_t most_named = 3;
  std::erase_if(uses, [](const ItemUse& use) { return !use.stands_out; });
  std::ranges::stable_sort(uses, {}, [](const ItemUse& use) { return -use.effect->estimate().low; });
  for (const ItemUse& use : std::span(uses).first(std::min(uses.size(), most_named))) {
    findings.push_back(fmt::format(
        "The {} {} stands out: each {} goes with {} more goal points{}.", kind, written(balance, use.term),
        use.offered > 0 ? "use" : "copy that is dealt", points(use.effect->estimate()),
        use.chosen ? fmt::format(", and it is chosen in {} of the turns that offer it", percent(*use.chosen))
                   : ""));
  }
}

void judge_uses(const Balance& balance, Sentences& findings) {
  // The moves with cards in them would only say the same again.
  const bool has_cards = balance.uses.cards.size() > 1;
  const std::vector<ItemUse>& uses = has_cards ? balance.uses.cards : balance.uses.moves;
  name_the_strongest(balance, uses, has_cards ? "card" : "move", findings);
  name_the_strongest(balance, balance.uses.dealt, "card", findings);
  Sentences favourites;
  Sentences shunned;
  for (const ItemUse& use : uses) {
    if (is_favourite(use)) favourites.push_back(written(balance, use.term));
    if (is_shunned(use)) shunned.push_back(written(balance, use.term));
  }
  if (!favourites.empty())
    findings.push_back(fmt::format("Usually taken when offered: {}.", list_briefly(favourites)));
  if (!shunned.empty())
    findings.push_back(fmt::format("Often offered and seldom taken: {}.", list_briefly(shunned)));
}

}  // namespace

std::vector<std::string> findings_of(const Balance& balance) {
  Sentences findings;
  judge_seats(balance.fairness, findings);
  judge_uses(balance, findings);
  judge_skill(balance.skill, findings);
  if (const std::size_t quiet = balance.rules.rules.size(); quiet > 0)
    findings.push_back(fmt::format("{} did not fire in {}.", counted(quiet, "rule", "rules"),
                                   counted(balance.rules.matches, "match", "matches")));
  if (balance.rules.rules.empty()) findings.emplace_back("Every rule fired.");
  return findings;
}

std::vector<std::string> findings_of(const std::string& parameter, const std::vector<Balance>& variants) {
  // The values, by the seats that they favour.
  std::map<std::string, Sentences> values;
  std::map<std::string, Sentences> standing_out;
  for (const Balance& variant : variants) {
    Sentences favoured;
    for (const SeatBalance& seat : variant.fairness.seats) {
      if (seat.is_favoured) favoured.push_back(seat.role);
    }
    if (variant.fairness.is_contest)
      values[favoured.empty() ? "" : list_briefly(favoured)].push_back(variant.value);
    for (const ItemUse& use : variant.uses.cards) {
      if (use.stands_out) standing_out[written(variant, use.term)].push_back(variant.value);
    }
  }
  Sentences findings;
  for (const auto& [seats, list] : values) {
    findings.push_back(
        fmt::format("With {} at {}, {}.", parameter, fmt::join(list, ", "),
                    seats.empty() ? "no seat is shown to be favoured" : "the game favours " + seats));
  }
  for (const auto& [card, list] : standing_out)
    findings.push_back(
        fmt::format("With {} at {}, the card {} stands out.", parameter, fmt::join(list, ", "), card));
  return findings;
}

std::vector<std::string> cautions_of(const Balance& balance) {
  Sentences cautions;
  if (balance.broken > 0)
    cautions.push_back(fmt::format("Left out: {} that broke off. The first: {}",
                                   counted(balance.broken, "match", "matches"),
                                   balance.first_broken.front().detail));
  const std::optional<std::uint64_t>& iterations = balance.lowered_iterations;
  if (iterations) {
    cautions.push_back(fmt::format(
        "The game is slow, so the agent had only {} iterations a move. With more --iterations it would play "
        "better.",
        *iterations));
  }
  if (balance.was_cut_short) {
    cautions.push_back(fmt::format(
        "It stopped after {0} matches to save time. --games {0}{1} repeats this report, and more games would "
        "narrow its intervals.",
        balance.matches, iterations ? fmt::format(" --iterations {}", *iterations) : ""));
  }
  const Fairness& fairness = balance.fairness;
  constexpr std::uint64_t repeats_to_mention = 10;
  if (fairness.distinct_matches * repeats_to_mention <= fairness.matches && !balance.game->traits().chance) {
    cautions.push_back(fmt::format("The agent played only {} in {}. --opening 2 would vary them.",
                                   counted(fairness.distinct_matches, "line", "different lines"),
                                   counted(fairness.matches, "match", "matches")));
  }
  return cautions;
}

}  // namespace ludex::balance
