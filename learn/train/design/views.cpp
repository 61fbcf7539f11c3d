#include "learn/train/design/views.h"

#include <numeric>
#include <ranges>
#include <stdexcept>
#include <unordered_map>

namespace ludex::train {
namespace {

class SeatRotation {
 public:
  explicit SeatRotation(StateMachine& machine)
      : machine_(machine), game_(machine.game()), next_(game_.role_count()) {
    const std::vector<Role> players = game_.traits().players();
    std::iota(next_.begin(), next_.end(), 0);
    for (std::size_t seat = 0; seat < players.size(); ++seat)
      next_[players[seat]] = players[(seat + 1) % players.size()];
  }

  // Throws std::invalid_argument or RuleFault if the renamed state is not one of the game's.
  bool keeps(const GameSample::Visit& visit) {
    const State state = renamed(visit.state);
    const StateInfo position = machine_.inspect(state);
    if (position.terminal != visit.position.terminal) return false;
    JointMove moves(next_.size());
    for (Role role = 0; role < next_.size(); ++role) {
      if (position.terminal) {
        if (position.goals[next_[role]] != visit.position.goals[role]) return false;
        continue;
      }
      if (!std::ranges::is_permutation(position.choices[next_[role]].moves,
                                       renamed(visit.position.choices[role].moves)))
        return false;
      moves[next_[role]] = renamed(visit.moves[role]);
    }
    return position.terminal ||
           machine_.advance(state, moves).state == renamed(machine_.advance(visit.state, visit.moves).state);
  }

 private:
  Term renamed(Term term) {
    if (term == no_term) return term;
    const std::vector<Term>& roles = game_.traits().roles;
    if (const auto role = std::ranges::find(roles, term); role != roles.end())
      return roles[next_[role - roles.begin()]];
    const std::span<const Term> arguments = game_.terms().arguments(term);
    return arguments.empty() ? term : game_.terms().compound(game_.terms().functor(term), renamed(arguments));
  }

  std::vector<Term> renamed(std::span<const Term> terms) {
    std::vector<Term> images;
    for (const Term term : terms) images.push_back(renamed(term));
    return images;
  }

  State renamed(const State& state) { return State(renamed(state.facts()), state.vocabulary()); }

  StateMachine& machine_;
  const Game& game_;
  std::vector<Role> next_;
};

// A state in which one player is next to choose.
struct TurnCase {
  std::vector<Term> facts;
  Role chooser = 0;
  double weight = 1;
};

std::vector<TurnCase> turn_cases(const Game& game, const GameSample& sample) {
  // Before the choice, as while dice are thrown, the turn may yet pass to another.
  constexpr double weight_ahead = 0.2;
  std::vector<TurnCase> cases;
  for (const std::vector<GameSample::Visit>& line : sample.games) {
    std::vector<Role> next;
    for (const GameSample::Visit& visit : std::views::reverse(line)) {
      const std::vector<Role> choosing = choosing_players(game, visit.position);
      if (!choosing.empty()) next = choosing;
      if (next.size() == 1)
        cases.push_back({visit.state.facts(), next.front(), choosing.empty() ? weight_ahead : 1});
    }
  }
  return cases;
}

// Each is the fact that best sets apart the role's cases among those that are left. A turn of several steps
// may have one for each.
std::vector<Term> turn_facts_of(const Game& game, Role role, std::vector<TurnCase> cases) {
  constexpr std::size_t most_facts = 4;
  constexpr double least_gain = 0.1;
  constexpr double least_agreement = 0.6;
  constexpr double cost_of_a_mistake = 3;
  double turns = 0;
  for (const TurnCase& one : cases) turns += one.chooser == role ? one.weight : 0;
  std::vector<Term> found;
  double agreement = 0;
  while (found.size() < most_facts) {
    std::unordered_map<Term, double> gains;
    for (const TurnCase& one : cases) {
      for (const Term fact : one.facts)
        gains[fact] += one.weight * (one.chooser == role ? 1 : -cost_of_a_mistake);
    }
    std::pair<double, Term> best(least_gain * turns, no_term);
    for (auto [fact, gain] : gains) {
      // Another fact may go with the turn only until some rare move, such as a swap of colours.
      if (std::ranges::count(game.terms().arguments(fact), game.traits().roles[role]) > 0)
        gain += 0.04 * turns;
      const bool wins_a_tie =
          gain == best.first && best.second != no_term && std::is_lt(game.terms().compare(fact, best.second));
      if (gain > best.first || wins_a_tie) best = {gain, fact};
    }
    if (best.second == no_term) break;
    found.push_back(best.second);
    agreement += best.first / turns;
    std::erase_if(cases, [&](const TurnCase& one) { return std::ranges::count(one.facts, best.second) > 0; });
  }
  return agreement >= least_agreement ? found : std::vector<Term>();
}

}  // namespace

std::vector<std::string> find_turn_facts(const Game& game, const GameSample& sample) {
  const std::vector<TurnCase> cases = turn_cases(game, sample);
  std::vector<std::string> lines;
  for (const Role role : game.traits().players()) {
    std::string& line = lines.emplace_back();
    for (const Term fact : turn_facts_of(game, role, cases))
      line += (line.empty() ? "" : " ") + game.terms().text(fact);
    if (line.empty()) return {};
  }
  return lines.size() > 1 ? lines : std::vector<std::string>();
}

bool seats_are_alike(StateMachine& machine, const GameSample& sample) try {
  if (machine.game().traits().players().size() < 2) return false;
  std::vector<const GameSample::Visit*> visits = sample.spread(200);
  for (const std::vector<GameSample::Visit>& line : sample.games) visits.push_back(&line.back());
  SeatRotation rotation(machine);
  std::size_t lapses = 0;
  for (const GameSample::Visit* visit : visits) {
    if (rotation.keeps(*visit)) continue;
    // A rare step that nobody chooses, such as the end of a deal, may name a player.
    const bool matters =
        visit->position.terminal || !choosing_players(machine.game(), visit->position).empty();
    if (matters || ++lapses > visits.size() / 50) return false;
  }
  return true;
} catch (const std::invalid_argument&) {
  return false;
} catch (const InputError&) {
  return false;
}

}  // namespace ludex::train
