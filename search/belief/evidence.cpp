#include "search/belief/evidence.h"

#include "gdl/program.h"

namespace ludex::belief {

RoleEvidence::RoleEvidence(const Game& game, Role observer)
    : exchanges(game.terms()),
      game_(game),
      observer_(observer),
      roles_may_rest_(game.traits().program->defines(gdl::keyword::acts)) {}

bool RoleEvidence::tells_the_move(const Step& step, Role role) const {
  return role == observer_ &&
         (step.seen.own_move != no_move || (roles_may_rest_ && step.reliability < Reliability::lost));
}

bool RoleEvidence::is_given(const Step& step, Role role) const {
  return step.reliability < Reliability::move_unconfirmed && tells_the_move(step, role);
}

bool RoleEvidence::is_unconfirmed(const Step& step, Role role) const {
  return step.reliability >= Reliability::move_unconfirmed && tells_the_move(step, role);
}

void RoleEvidence::restrict(const Step& step, Role role, Choices& choices) const {
  constexpr std::uint32_t odds_against_a_substitution = 50;
  if (!tells_the_move(step, role)) return;
  const std::size_t count = choices.moves.size();
  const std::size_t own = index_of(step.seen.own_move, choices);
  if (is_given(step, role) || (own < count && !doubts_moves)) {
    choices.moves.assign(own < count ? 1 : 0, step.seen.own_move);
    choices.weights.clear();
  } else if (own < count) {
    choices.weights.assign(count, 1);
    choices.weights[own] = odds_against_a_substitution * static_cast<std::uint32_t>(count);
  }
}

// A move on which all histories agree may still be unseen, if they are few. It is then a site of less weight.
void RoleEvidence::follow(std::span<const Alternatives> roles, const Hints& hints) {
  constexpr std::size_t weight_if_they_differ = 8;
  Step& step = steps[followed_];
  step.open_moves.clear();
  for (Role role = 0; role < roles.size(); ++role) {
    const auto& [moves, had_a_choice, hinted] = roles[role];
    const Move move = moves.front();
    const bool differ = moves.size() > 1;
    const bool might_differ = move != no_move && !hints.mentions(move) &&
                              (had_a_choice || (role != observer_ && !game_.terms().arguments(move).empty()));
    step.open_moves.push_back(differ || might_differ ? std::nullopt : std::optional(move));
    if (step.open_moves.back()) continue;
    sites.push_back({followed_, role});
    weighted_sites.insert(weighted_sites.end(), differ ? weight_if_they_differ : 1, sites.back());
    exchanges.add_alternatives(hinted);
    exchanges.add_alternatives(moves);
  }
  for (const Term percept : step.seen.percepts) exchanges.add_seen(percept);
  if (step.seen.own_move != no_move) exchanges.add_seen(step.seen.own_move);
  ++followed_;
}

void RoleEvidence::rewind() {
  followed_ = 0;
  sites.clear();
  weighted_sites.clear();
  checkpoints = {0};
  exchanges.forget_seen();
}

}  // namespace ludex::belief
