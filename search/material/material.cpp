#include "search/material/material.h"

#include <cmath>
#include <set>

#include "search/material/playout_fit.h"
#include "search/per_game.h"
#include "search/random_games.h"

namespace ludex::material {
namespace {

constexpr double usual_capture = 1000;
constexpr std::size_t longest_line = 300;

// A player waits with the moves that it has had while another chose. Any other move makes it the mover,
// though it be forced, as a capture may be.
class MoverFinder {
 public:
  explicit MoverFinder(const GameTraits& game) : players_(game.players()) {}

  Moment moment_of(const RandomGames::Walk& walk) {
    const std::vector<Choices>& choices = walk.position.choices;
    const auto chooses = [&](Role role) { return choices[role].moves.size() > 1; };
    const bool anyone_chooses = std::ranges::any_of(players_, chooses);
    for (const Role role : players_) {
      if (anyone_chooses && !chooses(role)) waits_.emplace(role, choices[role].moves.front());
    }
    const auto acts = [&](Role role) {
      return chooses(role) || !waits_.contains({role, choices[role].moves.front()});
    };
    if (std::ranges::count_if(players_, acts) != 1) return {walk.state, std::nullopt};
    const Role mover = *std::ranges::find_if(players_, acts);
    return {walk.state, mover, choices[mover].moves.size()};
  }

 private:
  std::vector<Role> players_;
  std::set<std::pair<Role, Move>> waits_;
};

std::vector<Line> random_lines(StateMachine& machine, std::size_t count, Random& random) {
  MoverFinder movers(machine.game().traits());
  std::vector<Line> lines(count);
  RandomGames games(machine, machine.game().initial_state(), count, random);
  for (std::size_t depth = 0; depth < longest_line && !games.walks().empty(); ++depth, games.step()) {
    for (const RandomGames::Walk& walk : games.walks()) lines[walk.number].push_back(movers.moment_of(walk));
  }
  return lines;
}

// Otherwise the pieces of one side were missed, or something else was taken for pieces.
bool are_even(const std::vector<PieceKind>& kinds, const GameTraits& game) {
  std::vector<std::size_t> losses;
  for (const Role role : game.players()) {
    losses.push_back(0);
    for (const PieceKind& kind : kinds) losses.back() += kind.owner == role ? kind.captures : 0;
  }
  return 2 * std::ranges::min(losses) > std::ranges::max(losses);
}

// A piece that gives its owner more moves is worth more.
std::vector<ValuedPiece> priced(const std::vector<PieceKind>& kinds, const GameTraits& game) {
  const auto price = [](const PieceKind& kind) { return 2 + std::max(kind.moves_lost, 0.0); };
  double captures = 0;
  double total = 0;
  for (const PieceKind& kind : kinds) {
    captures += static_cast<double>(kind.captures);
    total += static_cast<double>(kind.captures) * price(kind);
  }
  const std::vector<Role> players = game.players();
  std::vector<ValuedPiece> pieces;
  for (const PieceKind& kind : kinds) {
    const auto worth = static_cast<int>(usual_capture * price(kind) * captures / total);
    ValuedPiece& piece = pieces.emplace_back(ValuedPiece{kind, std::vector<int>(game.roles.size())});
    for (const Role role : players)
      piece.worths[role] = role == kind.owner ? worth : -worth / static_cast<int>(players.size() - 1);
  }
  return pieces;
}

Material learn_material(const Game& game) {
  constexpr std::size_t games_to_look_at = 16;
  constexpr std::size_t games_to_learn_from = 256;
  constexpr std::size_t states_of_each = 8;
  // About four standard errors, since states of one game are alike.
  constexpr double least_correlation = 0.1;

  const GameTraits& traits = game.traits();
  if (!game.get_ready_for({}) || traits.players().size() < 2 || !traits.setup_facts.empty()) return {};
  Random random(1);
  const std::unique_ptr<StateMachine> machine = game.make_machine();
  if (find_piece_kinds(random_lines(*machine, games_to_look_at, random), traits).empty()) return {};

  const std::vector<Line> lines = random_lines(*machine, games_to_learn_from, random);
  const std::vector<PieceKind> kinds = find_piece_kinds(lines, traits);
  if (!are_even(kinds, traits)) return {};
  std::vector<ValuedPiece> pieces = priced(kinds, traits);
  std::vector<const State*> states;
  double steps = 0;
  for (const Line& line : lines) {
    for (std::size_t count = 0; count < states_of_each; ++count) {
      const std::size_t step = random.below(line.size());
      states.push_back(&line[step].state);
      // A game that outlasted its line may go on for any time.
      steps += static_cast<double>((line.size() < longest_line ? line.size() : limits::match_steps) - step);
    }
  }
  MaterialCounter counter(game, pieces);
  std::vector<double> leads;
  for (const State* state : states) std::ranges::copy(counter.leads_in(*state), std::back_inserter(leads));
  const double fit = fit_to_playouts(*machine, states, leads, affordable_playouts(game, steps), random);
  if (std::abs(fit) < least_correlation) return {};
  // Some games are won by losing pieces.
  for (ValuedPiece& piece : pieces) {
    for (int& worth : piece.worths) worth = fit < 0 ? -worth : worth;
  }
  return {std::move(pieces), fit * fit, fit < 0};
}

}  // namespace

const Material& material_of(const Game& game) {
  static PerGame<Material> learned;
  return learned.get(game, "", [&] { return learn_material(game); });
}

MaterialCounter::MaterialCounter(const Game& game, const std::vector<ValuedPiece>& pieces)
    : sums_(game.role_count()), leads_(game.role_count()) {
  const std::vector<Term>& facts = game.traits().vocabulary->facts().terms();
  for (const ValuedPiece& piece : pieces) {
    for (std::size_t bit = 0; bit < facts.size(); ++bit) {
      if (facts[bit] == no_term || !piece.kind.covers(facts[bit], game.terms())) continue;
      if (masks_.empty() || masks_.back().piece != &piece || masks_.back().word != bit / 64)
        masks_.push_back({&piece, bit / 64, 0});
      masks_.back().bits |= Word{1} << bit % 64;
    }
  }
  add_up(game.initial_state());
  sums_at_the_start_ = sums_;
}

std::span<const float> MaterialCounter::leads_in(const State& state) {
  add_up(state);
  for (Role role = 0; role < leads_.size(); ++role)
    leads_[role] = static_cast<float>((sums_[role] - sums_at_the_start_[role]) / usual_capture);
  return leads_;
}

void MaterialCounter::add_up(const State& state) {
  std::ranges::fill(sums_, 0);
  for (const Mask& mask : masks_) {
    const int count = std::popcount(state.words()[mask.word] & mask.bits);
    for (Role role = 0; role < sums_.size(); ++role) sums_[role] += count * mask.piece->worths[role];
  }
}

}  // namespace ludex::material
