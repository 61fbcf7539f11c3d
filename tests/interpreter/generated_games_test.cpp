#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "interpreter/circuit/passes/phases.h"
#include "interpreter/circuit/traversal.h"
#include "interpreter/ground/grounder.h"
#include "interpreter/random_moves.h"
#include "tests/support/game_generator.h"
#include "tests/support/games.h"
#include "tests/support/property.h"

namespace ludex::test {
namespace {

// How many of the generated games had each feature, so that a generator gone trivial fails the test.
using Census = std::map<std::string, int>;

// The players share one program, and so their terms can be compared directly.
struct Subject {
  explicit Subject(std::shared_ptr<const gdl::Program> rules)
      : program(std::move(rules)), reference(program) {
    // Half of the games have every pass, and the rest lose some at random.
    const std::size_t switched_off = one_in(2) ? 0 : pick(std::size_t{1} << pass_names.size());
    for (Runner runner : circuit_runners()) {
      runner.passes.switched_off = switched_off;
      circuits.emplace_back(program, runner);
    }
  }

  std::shared_ptr<const gdl::Program> program;
  Player reference;
  std::vector<Player> circuits;
};

void count_structure(const Subject& subject, Census& census) {
  WorkMeter meter(limits::circuit_work, "too large");
  const relational::Database database(subject.program);
  const circuit::GroundGame ground = relational::ground(database, circuit::GroundAdvice::none, meter);
  const Passes passes;
  const circuit::Optimiser optimiser{passes, meter, ""};
  const circuit::Netlist step = circuit::logic_of_a_step(ground, optimiser);
  census["phases"] += circuit::find_phases(ground, step, database.traits(), optimiser).size() > 1;
  census["loops"] += !circuit::Cone(ground.circuit, ground.next).loops.empty();
}

Census for_all_games(int cases, GameSize size, void (*check)(const Subject&, Random&, Census&)) {
  Census census;
  for_all(cases, [&] {
    const std::string rules = generate_game(size);
    Random random(pick(1000));
    try {
      const Subject subject(load(rules));
      count_structure(subject, census);
      check(subject, random, census);
    } catch (const std::exception& error) {
      demand(false, fmt::format("{}\nin the game\n{}", error.what(), rules));
    }
  });
  return census;
}

// What the relational engine says along some random matches.
struct Trace {
  struct Step {
    std::size_t state;
    JointMove moves;
    Successor successor;
    std::string fault;
  };

  Trace(const Player& player, int matches, Random& random) {
    for (int match = 0; match < matches; ++match) play(player, random);
  }

  void play(const Player& player, Random& random) {
    for (State state = player.game->initial_state();; state = steps.back().successor.state) {
      states.push_back(state);
      positions.push_back(player.machine->inspect(state));
      if (positions.back().terminal) return;
      Step step{states.size() - 1, draw_joint_move(positions.back().choices, random), {}, {}};
      try {
        step.successor = player.machine->advance(state, step.moves, Percepts::report);
      } catch (const RuleFault& fault) {
        step.fault = fault.what();
        return faults.push_back(step);
      }
      steps.push_back(step);
    }
  }

  std::vector<State> states;
  std::vector<StateInfo> positions;
  std::vector<Step> steps;
  std::vector<Step> faults;
};

State packed_by(const Player& player, const State& state) {
  return state.in(player.game->traits().vocabulary.get());
}

// One state at a time, which takes the code for words where the game has it.
void hold_singly_to_trace(const Player& player, const Trace& trace) {
  for (std::size_t index = 0; index < trace.states.size(); ++index) {
    const State state = packed_by(player, trace.states[index]);
    demand(player.machine->inspect(state) == trace.positions[index] &&
               player.machine->is_terminal(state) == trace.positions[index].terminal,
           "a single position differs in " + player.facts(state));
  }
  for (const Trace::Step& step : trace.steps) {
    demand(player.machine->advance(packed_by(player, trace.states[step.state]), step.moves).state ==
               step.successor.state,
           "a single successor differs after " + player.text(step.moves));
  }
}

void hold_to_trace(const Player& player, const Trace& trace) {
  hold_singly_to_trace(player, trace);
  const auto differs = [&](const char* what, std::size_t state, const JointMove& moves) {
    demand(false,
           fmt::format("{} differs on {} in {{{}}} with the moves {}", what, player.game->instruction_set(),
                       player.facts(trace.states[state]), player.text(moves)));
  };
  std::vector<StateInfo> positions;
  player.machine->inspect_all(addresses_of(trace.states), positions);
  for (std::size_t state = 0; state < trace.states.size(); ++state) {
    if (positions.at(state) != trace.positions[state]) differs("the position", state, {});
  }

  std::vector<Transition> transitions;
  for (const Trace::Step& step : trace.steps) transitions.push_back({&trace.states[step.state], step.moves});
  std::vector<Successor> successors;
  player.machine->advance_all(transitions, Percepts::report, successors);
  for (std::size_t index = 0; index < trace.steps.size(); ++index) {
    const Trace::Step& step = trace.steps[index];
    if (successors.at(index).state != step.successor.state) differs("the successor", step.state, step.moves);
    if (successors[index].percepts != step.successor.percepts) differs("a percept", step.state, step.moves);
  }

  for (const Trace::Step& step : trace.faults) {
    const auto advance = [&] {
      return player.machine->advance(packed_by(player, trace.states[step.state]), step.moves);
    };
    if (thrown<RuleFault>(advance) != step.fault) differs("the fault", step.state, step.moves);
  }
}

void count_play(const Trace& trace, Census& census) {
  std::set<std::string> seen;
  std::set<std::vector<Term>> states;
  std::set<std::vector<int>> outcomes;
  for (const State& state : trace.states) states.insert(state.facts());
  for (const StateInfo& position : trace.positions) {
    if (position.terminal) outcomes.insert(position.goals);
    int deciding = 0;
    for (const Choices& choices : position.choices) {
      deciding += choices.moves.size() > 1;
      if (choices.moves.front() == no_move) seen.insert("resting");
      if (std::set(choices.weights.begin(), choices.weights.end()).size() > 1) seen.insert("weights");
    }
    if (deciding > 1) seen.insert("simultaneous");
  }
  for (const Trace::Step& step : trace.steps) {
    if (!step.successor.percepts.front().empty()) seen.insert("percepts");
  }
  for (const std::string& feature : seen) ++census[feature];
  census["faults"] += !trace.faults.empty();
  census["many states"] += states.size() >= 20;
  census["several outcomes"] += outcomes.size() > 1;
}

void expect_at_least(const Census& census, const Census& least) {
  for (const auto& [feature, count] : least) {
    EXPECT_GE(census.contains(feature) ? census.at(feature) : 0, count) << "games with " << feature;
  }
}

TEST(GeneratedGames, EnginesAgreeAlongRandomMatches) {
  const Census census =
      for_all_games(200, GameSize::larger, [](const Subject& subject, Random& random, Census& seen) {
        const Trace trace(subject.reference, 12, random);
        for (const Player& player : subject.circuits) hold_to_trace(player, trace);
        count_play(trace, seen);
        seen["words"] += subject.circuits.front().game->has_cheap_single_steps();
      });
  expect_at_least(census, {{"phases", 60},
                           {"loops", 40},
                           {"words", 60},
                           {"many states", 160},
                           {"several outcomes", 120},
                           {"simultaneous", 20},
                           {"resting", 15},
                           {"weights", 8},
                           {"percepts", 60},
                           {"faults", 5}});
}

void hold_to_estimates(const Player& player, const Player& reference, const std::vector<State>& states) {
  std::vector<std::int32_t> expected;
  std::vector<std::int32_t> found;
  reference.machine->estimate_all(addresses_of(states), expected);
  player.machine->estimate_all(addresses_of(states), found);
  demand(found == expected, "the heuristic differs");
  for (const State& listed : states) {
    const State state = packed_by(player, listed);
    reference.machine->estimate_all(std::array{&listed}, expected);
    player.machine->estimate_all(std::array{&state}, found);
    demand(found == expected, "a single heuristic differs");
  }
}

TEST(GeneratedGames, EnginesAgreeOnArithmetic) {
  Census census;
  for_all(40, [&] {
    const std::string rules = generate_number_game();
    Random random(pick(1000));
    try {
      const auto program = gdl::load_rules(gdl::Source("game.gdl", rules), gdl::Notation::infix);
      const Player reference(program);
      const Player player(program, both_engines().back());
      const Trace trace(reference, 20, random);
      hold_to_trace(player, trace);
      hold_to_estimates(player, reference, trace.states);
      count_play(trace, census);
    } catch (const LimitError&) {
      ++census["numbers that may overflow"];
    } catch (const std::exception& error) {
      demand(false, fmt::format("{}\nin the game\n{}", error.what(), rules));
    }
  });
  expect_at_least(census, {{"many states", 30}, {"several outcomes", 15}, {"percepts", 30}, {"faults", 12}});
}

// The first two moments of a quantity over random play.
struct Moments {
  double mean = 0;
  double square = 0;

  void add(double probability, const Moments& outcome, double shift) {
    mean += probability * (outcome.mean + shift);
    square += probability * (outcome.square + 2 * shift * outcome.mean + shift * shift);
  }
  [[nodiscard]] double variance() const { return std::max(square - mean * mean, 0.0); }
};

struct Expectation {
  std::vector<Moments> goals;
  Moments length;
  double fault = 0;  // its probability
};

// Goes through every continuation of a state on the relational engine.
class Enumeration {
 public:
  explicit Enumeration(const Player& player) : machine_(*player.machine) {}

  const Expectation& of(const State& state) {
    if (const auto found = known_.find(state.facts()); found != known_.end()) return found->second;
    const StateInfo position = machine_.inspect(state);
    Expectation result{std::vector<Moments>(machine_.game().role_count()), {}, 0};
    for (Role role = 0; role < position.goals.size(); ++role) {
      result.goals[role].add(1, {}, std::max(position.goals[role], 0));
    }
    JointMove moves;
    if (!position.terminal) branch(state, position, moves, 1, result);
    return known_[state.facts()] = result;
  }

 private:
  void branch(const State& state, const StateInfo& position, JointMove& moves, double probability,
              Expectation& result) {
    if (moves.size() == position.choices.size()) return follow(state, moves, probability, result);
    const Choices& choices = position.choices[moves.size()];
    std::vector<double> weights(choices.weights.begin(), choices.weights.end());
    weights.resize(choices.moves.size(), 1);
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (std::size_t index = 0; index < weights.size(); ++index) {
      moves.push_back(choices.moves[index]);
      if (weights[index] > 0) branch(state, position, moves, probability * weights[index] / total, result);
      moves.pop_back();
    }
  }

  void follow(const State& state, const JointMove& moves, double probability, Expectation& result) {
    State next;
    try {
      next = machine_.advance(state, moves).state;
    } catch (const RuleFault&) {
      result.fault += probability;
      return;
    }
    const Expectation& rest = of(next);
    for (Role role = 0; role < rest.goals.size(); ++role)
      result.goals[role].add(probability, rest.goals[role], 0);
    result.length.add(probability, rest.length, 1);
    result.fault += probability * rest.fault;
  }

  StateMachine& machine_;
  std::map<std::vector<Term>, Expectation> known_;
};

// By Bernstein's inequality a right sum fails this once in 10^8 times, however skewed its terms are.
void demand_near(const char* what, std::uint64_t sum, double mean, double variance, double range) {
  constexpr double log_odds = 20;
  const double allowed =
      variance < 1e-6 ? 0.01 : std::sqrt(2 * variance * log_odds) + range * log_odds * 2 / 3;
  demand(std::abs(static_cast<double>(sum) - mean) <= allowed,
         fmt::format("{} sum to {}, not {} +- {}", what, sum, mean, allowed));
}

std::vector<std::uint64_t> figures_of(const PlayoutResults& results, std::size_t starts, std::size_t roles) {
  std::vector<std::uint64_t> figures = {results.steps};
  for (std::size_t start = 0; start < starts; ++start) {
    figures.push_back(results.finished(start));
    for (Role role = 0; role < roles; ++role) figures.push_back(results.goal_sum(start, role));
  }
  return figures;
}

PlayoutResults play_out(const Player& player, const std::vector<State>& starts, std::uint64_t playouts,
                        Random random) {
  PlayoutPlan plan;
  plan.playouts_per_start = playouts;
  return player.machine->play_out(addresses_of(starts), plan, random);
}

void hold_to_expectations(const Subject& subject, Random& random, Census& census) {
  constexpr std::uint64_t playouts = 10'000;
  // The states of one match are in different phases, and the last is terminal.
  std::vector<State> starts = Trace(subject.reference, 1, random).states;
  shuffle(starts);
  Enumeration exact(subject.reference);
  const Player& player = subject.circuits.front();
  if (std::ranges::any_of(starts, [&](const State& start) { return exact.of(start).fault > 0.01; })) {
    demand(thrown<RuleFault>([&] {
             return play_out(player, starts, playouts, random);
           }).find("reports a fault") != std::string::npos,
           "the playouts miss a fault");
    ++census["faults"];
  }
  std::erase_if(starts, [&](const State& start) { return exact.of(start).fault > 0; });

  const PlayoutResults results = play_out(player, starts, playouts, random);
  double steps = 0;
  double steps_variance = 0;
  double goal_variance = 0;
  for (std::size_t start = 0; start < starts.size(); ++start) {
    const Expectation& expected = exact.of(starts[start]);
    demand(results.finished(start) == playouts, "a start has the wrong number of playouts");
    for (Role role = 0; role < expected.goals.size(); ++role) {
      const Moments& goal = expected.goals[role];
      demand_near("goals", results.goal_sum(start, role), playouts * goal.mean, playouts * goal.variance(),
                  100);
      goal_variance += goal.variance();
    }
    steps += playouts * expected.length.mean;
    steps_variance += playouts * expected.length.variance();
  }
  demand_near("steps", results.steps, steps, steps_variance, 4);
  census["uncertain goals"] += goal_variance > 1;
  census["uncertain length"] += steps_variance > 1;
}

TEST(GeneratedGames, LanePlayoutsMatchExactExpectations) {
  expect_at_least(
      for_all_games(120, GameSize::enumerable, hold_to_expectations),
      {{"phases", 40}, {"loops", 20}, {"uncertain goals", 80}, {"uncertain length", 15}, {"faults", 3}});
}

TEST(GeneratedGames, LanePlayoutsAreTheSameOnEveryBackend) {
  const Census census =
      for_all_games(100, GameSize::larger, [](const Subject& subject, Random& random, Census& seen) {
        const std::vector<State> starts =
            Trace(subject.reference, 1 + static_cast<int>(pick(3)), random).states;
        const std::uint64_t playouts = 1 + pick(200);
        std::set<std::vector<std::uint64_t>> figures;
        std::set<std::string> faults;
        for (const Player& player : subject.circuits) {
          faults.insert(thrown<RuleFault>([&] {
            figures.insert(figures_of(play_out(player, starts, playouts, random), starts.size(),
                                      player.game->role_count()));
          }));
        }
        demand(faults.size() == 1 && figures.size() <= 1, "the backends differ");
        seen["results"] += !figures.empty();
      });
  expect_at_least(census, {{"results", 75}, {"phases", 30}});
}

}  // namespace
}  // namespace ludex::test
