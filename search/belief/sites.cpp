#include "search/belief/sites.h"

#include <cmath>
#include <tuple>

namespace ludex::belief {
namespace {

// The affinities of one role's moves at a site.
struct Affinities {
  std::size_t made;
  std::size_t least;
  std::size_t most;
};

// For each site, the highest odds of any role that had a choice there.
template <class Odds>
std::vector<double> odds_of(const Path& path, Sites sites, Hints& hints, double lowest,
                            const Odds& odds_for) {
  std::vector<double> odds(sites.size(), lowest);
  for (std::size_t index = 0; index < sites.size(); ++index) {
    const JointMove& made = path[sites[index]]->moves;
    for (Role role = 0; role < made.size(); ++role) {
      const std::vector<Move>& moves = path[sites[index] - 1]->choices[role].moves;
      if (moves.size() == 1) continue;
      const std::size_t own = hints.affinity(made[role]);
      Affinities affinities{own, own, own};
      for (const Move move : moves) {
        const std::size_t affinity = hints.affinity(move);
        affinities.least = std::min(affinities.least, affinity);
        affinities.most = std::max(affinities.most, affinity);
      }
      odds[index] = std::max(odds[index], odds_for(affinities));
    }
  }
  return odds;
}

double steeply(std::size_t affinity) {
  constexpr std::size_t highest = 16;
  constexpr int bits_for_each = 3;
  return std::ldexp(1.0, bits_for_each * static_cast<int>(std::min(affinity, highest)));
}

// The last of the move's arguments that tells it from another of the choices, or else the move itself.
Term what_was_drawn(Move move, const Choices& choices, const TermStore& terms) {
  const std::span<const Term> own = terms.arguments(move);
  if (choices.moves.size() == 1) return own.empty() ? move : own.back();
  const std::span<const Term> others = terms.arguments(choices.moves[choices.moves.front() == move ? 1 : 0]);
  for (std::size_t index = own.size(); index > 0; --index) {
    if (own.size() != others.size() || own[index - 1] != others[index - 1]) return own[index - 1];
  }
  return move;
}

}  // namespace

std::vector<double> loose_sites(const Path& path, Sites sites, Hints& all_seen) {
  constexpr double odds_if_pinned = 0.03;
  return odds_of(path, sites, all_seen, odds_if_pinned,
                 [](const Affinities& of) { return of.made == of.least ? 1.0 : 0.0; });
}

std::vector<double> unspent_sites(const Path& path, Sites sites, const Stepper& stepper) {
  constexpr double odds_if_spent = 0.02;
  const TermStore& terms = stepper.game().terms();
  std::vector<double> odds(sites.size(), 1);
  std::vector<std::pair<Term, std::size_t>> unspent;  // what was drawn, and at which site
  const auto spend = [&](Term argument) {
    const auto oldest = std::ranges::find(unspent, argument, &std::pair<Term, std::size_t>::first);
    if (oldest == unspent.end()) return false;
    odds[oldest->second] = odds_if_spent;
    unspent.erase(oldest);
    return true;
  };
  std::size_t site = 0;
  for (std::size_t step = sites.empty() ? path.size() : sites.front(); step < path.size(); ++step) {
    const bool is_hidden = site < sites.size() && sites[site] == step;
    for (Role role = 0; role < path[step]->moves.size(); ++role) {
      const Move move = path[step]->moves[role];
      if (move == no_move || role == stepper.role()) continue;
      const Choices& choices = path[step - 1]->choices[role];
      if (is_hidden && choices.moves.size() > 1)
        unspent.emplace_back(what_was_drawn(move, choices, terms), site);
      if (!is_hidden && !stepper.game().is_chance(role))
        std::ignore = std::ranges::any_of(terms.arguments(move), spend);
    }
    site += is_hidden ? 1 : 0;
  }
  return odds;
}

std::vector<double> sites_that_could_make(const Path& path, Sites sites, Hints& hints,
                                          const Stepper& stepper) {
  std::vector<double> odds = odds_of(
      path, sites, hints, 1, [](const Affinities& of) { return of.made < of.most ? steeply(of.most) : 0; });
  const std::vector<double> unspent = unspent_sites(path, sites, stepper);
  std::ranges::transform(odds, unspent, odds.begin(), std::multiplies());
  return odds;
}

std::vector<double> sites_that_made(const Path& path, Sites sites, Hints& hints) {
  return odds_of(path, sites, hints, 1, [](const Affinities& of) { return steeply(of.made - of.least); });
}

std::vector<Term> things_drawn(const Path& path, Sites sites, const Game& game) {
  std::vector<Term> things(sites.size(), no_term);
  const std::optional<Role> chance = game.traits().chance;
  for (std::size_t index = 0; chance && index < sites.size(); ++index) {
    const Move move = path[sites[index]]->moves[*chance];
    if (move != no_move)
      things[index] = what_was_drawn(move, path[sites[index] - 1]->choices[*chance], game.terms());
  }
  return things;
}

}  // namespace ludex::belief
