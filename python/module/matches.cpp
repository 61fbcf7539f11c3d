#include "match/series.h"
#include "python/env/opponent.h"
#include "python/module/bindings.h"
#include "python/module/calls.h"

namespace ludex::python {
namespace {

// An agent that can be asked about any state. It keeps what it knows while the states follow each other.
class BoundBot {
 public:
  BoundBot(const std::string& agent, std::uint64_t seed, std::optional<double> seconds,
           std::optional<std::uint64_t> iterations)
      : spec_(agent), seeds_(seed), control_(time_control(seconds, iterations)) {}

  std::string choose(const BoundState& state, int player) {
    const SoleUse use(in_use_);
    const Role role = state.game->playable.role_of(player);
    const std::span<const Move> legal_moves = state.path.legal_moves(role);
    if (player == env::Playable::chance || legal_moves.empty())
      throw UsageError("a bot can choose only for a player that is to move");
    // It is put back only if all goes well.
    std::unique_ptr<Follower> follower = std::move(followers_[role]);
    Move move = no_move;
    run_interruptibly([&](const Deadline& deadline) {
      catch_up(follower, state, role);
      move = follower->agent.choose(follower->node->state, legal_moves, control_, deadline.stop);
    });
    followers_[role] = std::move(follower);
    return state.game->text(move);
  }

 private:
  struct Follower {
    GamePointer game;
    env::NodePointer node;  // in which it last chose
    env::Opponent agent;
  };

  void catch_up(std::unique_ptr<Follower>& follower, const BoundState& state, Role role) {
    const Game& game = state.game->playable.game();
    const std::vector<const env::PathNode*> nodes = state.path.node()->from_start();
    std::size_t told = follower ? follower->node->depth : 0;
    if (!follower || told + 1 >= nodes.size() || nodes[told] != follower->node.get()) {
      follower.reset();
      follower = std::make_unique<Follower>(
          Follower{state.game, nullptr, {game, role, spec_, nodes.front()->setup, seeds_.bits()}});
      told = 0;
    }
    for (const env::PathNode* node : std::span(nodes).subspan(told + 1))
      follower->agent.observe(observation_of(game.traits(), role, node->moves, node->percepts));
    follower->node = state.path.node();
  }

  AgentSpec spec_;
  Random seeds_;
  TimeControl control_;
  std::map<Role, std::unique_ptr<Follower>> followers_;
  std::atomic<bool> in_use_ = false;
};

py::list play_matches(const BoundGame& game, const std::vector<std::string>& agents, std::uint64_t games,
                      std::optional<double> seconds, std::optional<std::uint64_t> iterations,
                      std::size_t threads, std::uint64_t seed, const std::optional<std::string>& record) {
  SeriesPlan plan{
      {}, games, time_control(seconds, iterations), threads, seed, record, game.playable.setups()};
  for (const std::string& agent : agents) plan.agents.emplace_back(agent);
  std::vector<Standing> standings;
  run_interruptibly([&](const Deadline& deadline) {
    plan.stop = deadline.stop;
    standings = play_series(game.playable.game(), plan);
  });
  py::list rows;
  for (const Standing& standing : standings) {
    const bool has_score = game.playable.traits().keeps_score;
    rows.append(py::make_tuple(standing.mean_goal(), standing.wins, standing.draws, standing.losses,
                               has_score ? std::optional(standing.mean_score()) : std::nullopt));
  }
  return rows;
}

}  // namespace

void bind_matches(py::module_& module) {
  py::class_<BoundBot>(module, "Bot")
      .def(py::init<const std::string&, std::uint64_t, std::optional<double>, std::optional<std::uint64_t>>())
      .def("choose", &BoundBot::choose);
  module.def("play_matches", &play_matches);
}

}  // namespace ludex::python
