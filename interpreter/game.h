#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/deadline.h"
#include "base/errors.h"
#include "interpreter/playout.h"
#include "interpreter/state.h"

// The state-machine interface: all that agents and the referee know of a game.
namespace ludex {

namespace gdl {
struct Program;
}
namespace native {
class CompiledRules;
}

// The rules are not well formed: play reached a role with no move or no goal, or did not end.
class RuleFault : public InputError {
 public:
  // Which rules to look at.
  enum class Topic : std::uint8_t { moves, goals, ending, other };

  explicit RuleFault(const std::string& message, Topic about = Topic::other)
      : InputError(message), topic(about) {}

  Topic topic;
};

// What holds of a game throughout its matches.
struct GameTraits {
  std::shared_ptr<const gdl::Program> program;
  // Of that program, with and without its advice; see gdl/fingerprint.h.
  std::uint64_t fingerprint = 0;
  std::uint64_t rules_fingerprint = 0;
  std::shared_ptr<TermStore> terms;
  std::vector<Term> roles;
  std::optional<Role> chance;       // the role named random
  bool hidden_information = false;  // the rules have `sees`
  bool keeps_score = false;
  bool has_heuristic = false;
  bool has_playout_advice = false;
  std::shared_ptr<const Vocabulary> vocabulary;  // null on the relational engine, whose facts have no bound
  State initial_state;
  // The facts that private set-ups might add to the initial state, sorted by value.
  std::vector<Term> setup_facts;

  // Every role but chance.
  [[nodiscard]] std::vector<Role> players() const;
  // From the lowest. They are all from 0 to 100 if a rule computes the goal.
  [[nodiscard]] std::vector<int> possible_goals(Role role) const;
  [[nodiscard]] int highest_goal(Role role) const;
};

class StateMachine;

// Compiled rules. It is immutable, so threads share it; each makes a StateMachine of its own.
class Game {
 public:
  explicit Game(GameTraits traits) : traits_(std::move(traits)) {}
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;
  virtual ~Game() = default;

  [[nodiscard]] const GameTraits& traits() const { return traits_; }
  [[nodiscard]] TermStore& terms() const { return *traits_.terms; }
  [[nodiscard]] std::size_t role_count() const { return traits_.roles.size(); }
  [[nodiscard]] std::string role_name(Role role) const { return terms().text(traits_.roles[role]); }
  [[nodiscard]] bool is_chance(Role role) const { return traits_.chance == role; }
  [[nodiscard]] const State& initial_state() const { return traits_.initial_state; }

  [[nodiscard]] virtual std::string_view engine() const = 0;
  [[nodiscard]] virtual std::string_view instruction_set() const = 0;
  // How many games a call handles for the price of one.
  [[nodiscard]] virtual std::size_t lanes() const = 0;
  // Whether one state costs so much less than a pass of the lanes that a search should ask for just those it
  // needs.
  [[nodiscard]] virtual bool has_cheap_single_steps() const { return true; }
  // For what only a circuit can do. Null on the relational engine.
  [[nodiscard]] virtual const native::CompiledRules* circuit() const { return nullptr; }
  // The machine must not outlive the game.
  [[nodiscard]] virtual std::unique_ptr<StateMachine> make_machine() const = 0;

  // Code for heuristics and for plans that are not plain is built at its first use, which can take seconds.
  // An agent calls these when it is made, to keep that out of its moves.
  virtual void get_ready_to_estimate() const {}
  // Returns the gates in a mean step of such playouts, or nothing if they would not stay in the lanes.
  virtual std::optional<std::size_t> get_ready_for(const PlayoutPlan& /*plan*/) const { return std::nullopt; }

  // What the goals of the two players add up to at every end of the game, if the rules prove that constant.
  // The first call does the proof, so an agent makes it when it is made.
  [[nodiscard]] std::optional<int> constant_sum() const;

 private:
  [[nodiscard]] virtual std::optional<int> prove_constant_sum() const { return std::nullopt; }

  GameTraits traits_;
  mutable std::once_flag sum_is_known_;
  mutable std::optional<int> constant_sum_;
};

// A state, and a legal move for each role.
struct Transition {
  const State* state;
  std::span<const Move> moves;
};

enum class Percepts : bool { skip, report };

using States = std::span<const State* const>;

std::vector<const State*> addresses_of(std::span<const State> states);
std::vector<const State*> addresses_of(std::span<const Successor> successors);

// One thread's workspace for a Game. Batches may have any size, and states must be ones that play can reach.
// Every call may throw RuleFault, LimitError or Cancelled.
class StateMachine {
 public:
  explicit StateMachine(const Game& game) : game_(game) {}
  StateMachine(const StateMachine&) = delete;
  StateMachine& operator=(const StateMachine&) = delete;
  virtual ~StateMachine() = default;

  [[nodiscard]] const Game& game() const { return game_; }
  virtual void set_deadline(const Deadline& deadline) = 0;

  // The outputs are resized to fit. Passing the same vector again reuses its memory.
  virtual void inspect_all(States states, std::vector<StateInfo>& positions) = 0;
  virtual void advance_all(std::span<const Transition> transitions, Percepts percepts,
                           std::vector<Successor>& successors) = 0;
  // The rule file's heuristic, for each state and then each role; 0 where it does not give one whole number.
  virtual void estimate_all(States states, std::vector<std::int32_t>& values) = 0;
  // For each of these legal moves, its odds in a playout by the rule file's advice. They are never all zero.
  virtual std::vector<std::uint32_t> advised_odds(const State& state, Role role,
                                                  std::span<const Move> moves) = 0;
  // Every playout that starts is finished, since dropping the slow ones would favour short games.
  virtual PlayoutResults play_out(States starts, const PlayoutPlan& plan, Random& random);

  // One state at a time, as a depth-first search goes. `next` is not `state`.
  virtual void inspect_into(const State& state, StateInfo& position);
  virtual void advance_into(const State& state, std::span<const Move> moves, State& next);
  virtual bool is_terminal(const State& state);

  StateInfo inspect(const State& state);
  Successor advance(const State& state, std::span<const Move> moves, Percepts percepts = Percepts::skip);
  PlayoutResults play_out_from(const State& start, std::uint64_t playouts, Random& random);

 private:
  const Game& game_;
  std::vector<StateInfo> one_position_{1};
  std::vector<Successor> one_successor_{1};
  StateInfo probed_;
};

}  // namespace ludex
