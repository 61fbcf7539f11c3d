#include "protocols/exec/exec_agent.h"
#include "python/env/observation_layout.h"
#include "python/env/vector_env.h"
#include "python/module/bindings.h"
#include "python/module/calls.h"
#include "search/hidden/fair_reader.h"
#include "search/hidden/kinds.h"
#include "search/mcts/agent.h"
#include "search/mcts/tree_search.h"

namespace ludex::python {
namespace {

// What ludex.agents makes of the name in an agent's options.
SharedObject made_in_python(const char* maker, const OptionValues& options, const GamePointer& game,
                            std::uint64_t seed) {
  SharedObject made;
  run_in_python([&] {
    made = share(py::module_::import("ludex.agents").attr(maker)(options.text("name"), game, seed));
  });
  return made;
}

class PythonAgent final : public hidden::CheatingAgent, public hidden::FairReader {
 public:
  PythonAgent(const Seat& seat, const OptionValues& options)
      : game_(bound_game_for(seat.game)),
        history_{seat.role, seat.setup, {}},
        choose_(made_in_python("make_chooser", options, game_, seat.seed)) {
    // A determinized search tells its agent that nothing is hidden.
    if (seat.game.traits().hidden_information != game_->playable.traits().hidden_information)
      refuse_to_jump();
  }

  [[nodiscard]] bool wants_the_state() const override { return true; }
  void observe(const Observation& observation) override { history_.steps.push_back(observation); }

  Move choose(const Turn& turn, const Budget& budget) override {
    Move move = turn.legal_moves.front();
    if (turn.legal_moves.size() > 1) run_in_python([&] { move = ask(turn, budget); });
    return move;
  }

 private:
  [[noreturn]] static void refuse_to_jump() {
    throw InputError(
        "a Python agent must follow a match from its start, so it cannot search for pimc or cheat, or begin "
        "in a given state");
  }

  Move ask(const Turn& turn, const Budget& budget) {
    if (turn.state == nullptr)
      throw InputError("with hidden information, a Python agent needs Ludex as the referee, and no book");
    BoundView view{game_,
                   history_,
                   turn.state->in(game_->playable.traits().vocabulary.get()),
                   {turn.legal_moves.begin(), turn.legal_moves.end()}};
    std::optional<double> seconds;
    if (budget.deadline.time != Clock::time_point::max())
      seconds = std::max(0.0, Seconds(budget.deadline.time - Clock::now()).count());
    std::optional<BoundState> state = open_state();
    if (state && node_->state != view.state) refuse_to_jump();
    const py::object answer =
        (*choose_)(std::move(view), std::move(state), seconds,
                   budget.iterations == Budget::unlimited ? std::nullopt : std::optional(budget.iterations));
    try {
      return game_->legal_move(answer, turn.legal_moves, history_.role);
    } catch (const env::IllegalMove& error) {
      throw exec::ProgramFailure(exec::ProgramFailure::Cause::illegal, error.what());
    }
  }

  std::optional<BoundState> open_state() {
    if (game_->playable.traits().hidden_information) return std::nullopt;
    StateMachine& machine = *game_->machine;
    if (!node_) node_ = env::first_node(machine, {});
    while (node_->depth < history_.steps.size()) {
      const auto& moves = history_.steps[node_->depth].all_moves;
      // A determinized search announces each new state by a step without moves.
      if (moves.empty()) refuse_to_jump();
      node_ = env::next_node(machine, node_, moves);
    }
    return BoundState{game_, {game_->playable, machine, node_}};
  }

  GamePointer game_;
  scene::ObservationHistory history_;
  SharedObject choose_;
  env::NodePointer node_;
};

// A determinized search tells its agent that nothing is hidden, but a leaf has no history to observe.
GamePointer with_nothing_to_hide(GamePointer game) {
  if (game->playable.traits().hidden_information) {
    throw InputError(
        "python_mcts cannot play a game with hidden information, even within another agent: its function "
        "takes observations, and a leaf has no percepts for them");
  }
  return game;
}

// A Python function that values states and rates their moves in one call. A search asks for the two apart, so
// the ratings wait here until their state is opened.
class PythonNetwork {
 public:
  PythonNetwork(const Seat& seat, const OptionValues& options)
      : game_(with_nothing_to_hide(bound_game_for(seat.game))),
        layout_(game_->playable.layout()),
        evaluate_(made_in_python("make_evaluator", options, game_, seat.seed)) {}

  void evaluate(StateMachine& machine, States states, std::vector<double>& values) {
    const env::Playable& playable = game_->playable;
    std::vector<StateInfo> positions;
    machine.inspect_all(states, positions);
    std::vector<eval::Decision> leaves;
    for (std::size_t index = 0; index < states.size(); ++index) {
      const std::vector<Choices>& choices = positions[index].choices;
      const auto mover =
          std::ranges::find_if(playable.players(), [&](Role role) { return playable.asks(choices[role]); });
      leaves.push_back({states[index]->view(), 0, {}, {}});
      if (mover != playable.players().end())
        leaves.back() = {states[index]->view(), *mover, choices[*mover].moves, {}};
    }
    const Answer answer = ask(leaves);
    const std::size_t roles = playable.game().role_count();
    values.assign(states.size() * roles, 0);
    for (std::size_t index = 0, next = 0; index < states.size(); ++index) {
      for (const Role role : playable.players()) values[index * roles + role] = answer.values[next++];
    }
    const std::scoped_lock lock(keeping_);
    if (priors_kept_ > most_priors) forget();
    for (std::size_t index = 0; index < leaves.size(); ++index) {
      priors_kept_ += leaves[index].moves.size() + 1;
      waiting_[key_of(leaves[index])] = answer.priors[index];
    }
  }

  std::vector<float> priors_of(const eval::Decision& decision) {
    {
      const std::scoped_lock lock(keeping_);
      const auto found = waiting_.find(key_of(decision));
      if (found != waiting_.end() && found->second.size() == decision.moves.size()) return found->second;
    }
    return ask({&decision, 1}).priors.front();
  }

 private:
  static constexpr std::size_t most_priors = 1 << 22;

  struct Answer {
    std::vector<float> values;               // for each leaf and player
    std::vector<std::vector<float>> priors;  // for each leaf and legal move
  };

  static std::uint64_t key_of(const eval::Decision& decision) {
    return decision.state.hash() + decision.role;
  }

  void forget() {
    waiting_.clear();
    priors_kept_ = 0;
  }

  // A leaf without moves is one where no player is to move.
  Answer ask(std::span<const eval::Decision> leaves) const {
    const env::Playable& playable = game_->playable;
    const Numbering& actions = playable.numbers().actions;
    const std::size_t width = actions.terms().size();
    std::vector<std::uint8_t> observations(leaves.size() * layout_.size());
    std::vector<std::uint8_t> masks(leaves.size() * width);
    std::vector<int> players;
    for (std::size_t index = 0; const eval::Decision& leaf : leaves) {
      players.push_back(leaf.moves.empty() ? env::Playable::chance : playable.player_of(leaf.role));
      layout_.write(players.back(), leaf.state, nullptr,
                    std::span(observations).subspan(index * layout_.size(), layout_.size()));
      env::write_mask(playable.numbers(), leaf.moves, std::span(masks).subspan(index++ * width, width));
    }
    Answer answer;
    run_in_python([&] {
      const auto copy_of = [](const std::vector<std::uint8_t>& bytes) {
        return py::bytearray(reinterpret_cast<const char*>(bytes.data()), bytes.size());
      };
      const py::tuple given = (*evaluate_)(copy_of(observations), copy_of(masks), players);
      const std::span<float> values = items_of<float>(given[0], leaves.size() * playable.players().size());
      const std::span<float> policy = items_of<float>(given[1], leaves.size() * width);
      answer.values.assign(values.begin(), values.end());
      for (std::size_t index = 0; index < leaves.size(); ++index) {
        std::vector<float>& priors = answer.priors.emplace_back();
        for (const Move move : leaves[index].moves) priors.push_back(policy[index * width + actions[move]]);
      }
    });
    return answer;
  }

  GamePointer game_;
  const env::ObservationLayout& layout_;
  SharedObject evaluate_;
  std::mutex keeping_;
  std::unordered_map<std::uint64_t, std::vector<float>> waiting_;
  std::size_t priors_kept_ = 0;
};

class PythonEvaluator final : public eval::Evaluator {
 public:
  PythonEvaluator(const Game& game, std::shared_ptr<PythonNetwork> network)
      : machine_(game.make_machine()), network_(std::move(network)) {}

  void evaluate(States states, std::vector<double>& values) override {
    values.clear();
    if (!states.empty()) network_->evaluate(*machine_, states, values);
  }

  void rate_moves(std::span<const eval::Decision> decisions, std::vector<float>& priors) override {
    priors.clear();
    for (const eval::Decision& decision : decisions)
      std::ranges::copy(network_->priors_of(decision), std::back_inserter(priors));
  }

 private:
  std::unique_ptr<StateMachine> machine_;
  std::shared_ptr<PythonNetwork> network_;
};

std::vector<AgentOption> naming_options() {
  return {
      AgentOption::text("name", "", "what it was given to Ludex as, or else MODULE.NAME"),
      AgentOption::text("version", std::nullopt, "a tournament plays its matches anew when this changes")};
}

AgentKind python_agent_kind() {
  const auto create = [](const Seat& seat, const OptionValues& options) {
    return std::make_unique<PythonAgent>(seat, options);
  };
  return {"python", "an agent written in Python", "any game", naming_options(), create, false, {}, "name"};
}

AgentKind python_mcts_kind() {
  AgentKind kind = mcts::mcts_agent_kind();
  kind.name = "python_mcts";
  kind.summary = "Monte Carlo tree search, whose leaves a Python function values";
  kind.main_option = "name";
  std::erase_if(kind.options,
                [](const AgentOption& option) { return option.name == "net" || option.name == "ignore"; });
  std::ranges::copy(naming_options(), std::back_inserter(kind.options));
  kind.objection = [usual = kind.objection](const GameTraits& game,
                                            const OptionValues& options) -> std::optional<std::string> {
    if (options.text("reward") != "goal" || options.has("material") || options.has("mobility"))
      return "the function gives goals, so it needs reward=goal, and no material or mobility";
    return usual(game, options);
  };
  kind.create = [](const Seat& seat, const OptionValues& options) {
    const auto network = std::make_shared<PythonNetwork>(seat, options);
    const auto make_evaluator = [&game = seat.game, network] {
      return std::make_unique<PythonEvaluator>(game, network);
    };
    return make_sampling_agent(seat, mcts::sampling_plan_for(options), [&](Random random) {
      return mcts::make_tree_search(seat, options, random, make_evaluator);
    });
  };
  return kind;
}

}  // namespace

void register_python_agents() {
  register_agent_kind(python_agent_kind());
  register_agent_kind(python_mcts_kind());
}

}  // namespace ludex::python
