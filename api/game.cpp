#include <fmt/format.h>

#include "api/internals.h"
#include "gdl/load.h"
#include "interpreter/compile.h"
#include "match/automatic_steps.h"
#include "match/rulesets.h"

namespace ludex::api {
namespace {

void check_role(Role role, const StateInfo& position) {
  if (role >= std::max(position.choices.size(), position.goals.size()))
    throw Error(fmt::format("the game has no role number {}", role));
}

const GameNumbers& numbers_of(const Game& game) {
  const auto& parts = Internals::parts(game);
  if (!parts.numbers) throw Error(lack_of_numbers(parts.fallback_reason).what());
  return *parts.numbers;
}

}  // namespace

std::vector<Term> Internals::terms(std::span<const ludex::Term> list, const TermStore& store) {
  std::vector<Term> result;
  for (const ludex::Term each : list) {
    if (each != no_move) result.push_back(term(each, store));
  }
  return result;
}

ludex::Move Internals::legal_move(Move move, std::span<const ludex::Move> legal, const ludex::Game& game,
                                  Role role) {
  const ludex::Move inner{move.number_};
  if (move.store_ == &game.terms() && std::ranges::count(legal, inner) > 0) return inner;
  throw Error(fmt::format("{} is not a legal move for {} here", move.text(), game.role_name(role)));
}

std::size_t Internals::number(Term term, const TermStore& store, const Numbering& list,
                              std::string_view kind) {
  const std::uint32_t number = list.find(ludex::Term{term.number_});
  if (term.store_ == &store && number != Numbering::absent) return number;
  throw Error(fmt::format("{} is not one of this game's {}", term.text(), kind));
}

State Internals::state(StateMachine& machine, ludex::State state) {
  std::vector<Successor> states = {{std::move(state), {}}};
  std::vector<StateInfo> positions;
  settle_all(machine, states, positions);
  return State(std::make_shared<State::Parts>(
      State::Parts{machine.game().terms(), std::move(states.front().state), std::move(positions.front())}));
}

Simulator Internals::simulator(const ludex::Game& game, std::uint64_t seed) {
  return Simulator(
      std::make_unique<Simulator::Parts>(Simulator::Parts{nullptr, game.make_machine(), Random(seed), {}}));
}

const State::Parts& Internals::parts(const State& state, const ludex::Game& game) {
  if (&state.parts_->terms != &game.terms()) throw Error("this state is of another game");
  return *state.parts_;
}

std::string Term::text() const { return static_cast<const TermStore*>(store_)->text(ludex::Term{number_}); }

bool State::is_terminal() const { return parts_->position.terminal; }

std::vector<Move> State::legal_moves(Role role) const {
  check_role(role, parts_->position);
  if (is_terminal()) return {};
  return Internals::terms(parts_->position.choices[role].moves, parts_->terms);
}

int State::goal(Role role) const {
  check_role(role, parts_->position);
  if (!is_terminal()) throw Error("there are no goals until the game is over");
  if (parts_->position.goals[role] == no_goal) throw Error("random has no goal");
  return parts_->position.goals[role];
}

std::vector<Term> State::facts() const {
  std::vector<ludex::Term> facts = parts_->state.facts();
  parts_->terms.sort(facts);
  return Internals::terms(facts, parts_->terms);
}

std::uint64_t State::key() const { return parts_->state.key(parts_->terms); }

Game::Game(const std::string& rules, const GameOptions& options) {
  parts_ = with_public_errors([&] {
    const Rulesets rulesets(options.rulesets);
    const auto program = gdl::load_rules(rulesets.read(rules), rulesets.load_options(options.parameters));
    Setups setups(program, options.setups);
    const Compiled compiled = compile(program);
    return std::make_shared<Parts>(
        Parts{compiled.game, std::move(setups), GameNumbers::of(*compiled.game), compiled.fallback_reason});
  });
}

std::vector<std::string> Game::roles() const {
  std::vector<std::string> names;
  for (Role role = 0; role < parts_->game->role_count(); ++role)
    names.push_back(parts_->game->role_name(role));
  return names;
}

std::optional<Role> Game::chance() const { return parts_->game->traits().chance; }

bool Game::has_hidden_information() const { return parts_->game->traits().hidden_information; }

std::vector<std::string> Game::notices() const {
  return {parts_->setups.notices().begin(), parts_->setups.notices().end()};
}

bool Game::is_numbered() const { return parts_->numbers.has_value(); }

std::vector<Move> Game::actions() const {
  return Internals::terms(numbers_of(*this).actions.terms(), parts_->game->terms());
}

std::vector<Term> Game::facts() const {
  return Internals::terms(numbers_of(*this).facts.terms(), parts_->game->terms());
}

std::size_t Game::action_number(Move move) const {
  return Internals::number(move, parts_->game->terms(), numbers_of(*this).actions, "actions");
}

std::size_t Game::fact_number(Term fact) const {
  return Internals::number(fact, parts_->game->terms(), numbers_of(*this).facts, "facts");
}

Simulator::Simulator(const Game& game, std::uint64_t seed)
    : Simulator(Internals::simulator(*Internals::parts(game).game, seed)) {
  parts_->owner = Internals::parts(game).game;
  parts_->setups = Internals::parts(game).setups;
}

Simulator::Simulator(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Simulator::Simulator(Simulator&&) noexcept = default;
Simulator& Simulator::operator=(Simulator&&) noexcept = default;
Simulator::~Simulator() = default;

State Simulator::initial_state() {
  const ludex::Game& game = parts_->machine->game();
  if (!parts_->setups && !game.traits().setup_facts.empty())
    throw Error("an agent is not told the initial state of a game with private set-ups");
  return with_public_errors([&] {
    const Setup setup = parts_->setups ? parts_->setups->first() : Setup();
    return Internals::state(*parts_->machine, with_setup(game.initial_state(), setup));
  });
}

State Simulator::after(const State& state, const std::map<Role, Move>& moves) {
  StateMachine& machine = *parts_->machine;
  const auto& from = Internals::parts(state, machine.game());
  if (from.position.terminal) throw Error("the game is over");
  if (!moves.empty()) check_role(moves.rbegin()->first, from.position);
  JointMove step;
  for (Role role = 0; role < from.position.choices.size(); ++role) {
    const Choices& choices = from.position.choices[role];
    step.push_back(moves.contains(role)
                       ? Internals::legal_move(moves.at(role), choices.moves, machine.game(), role)
                       : choices.moves[choices.draw(parts_->random)]);
  }
  return with_public_errors(
      [&] { return Internals::state(machine, machine.advance(from.state, step).state); });
}

std::vector<double> Simulator::play_out(const State& state, std::uint64_t games) {
  if (games == 0) throw Error("there is no mean of no games");
  StateMachine& machine = *parts_->machine;
  const PlayoutResults results = with_public_errors([&] {
    return machine.play_out_from(Internals::parts(state, machine.game()).state, games, parts_->random);
  });
  std::vector<double> means;
  for (Role role = 0; role < machine.game().role_count(); ++role) means.push_back(results.mean_goal(0, role));
  return means;
}

}  // namespace ludex::api
