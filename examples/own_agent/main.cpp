// Adds an agent to Ludex, and plays it against a bundled one.
#include <ludex/agent.h>
#include <ludex/match.h>

#include <iostream>

namespace api = ludex::api;

// Takes the move after which random games go best for it.
class Sampler : public api::Agent {
 public:
  api::Move choose(const api::Turn& turn) override {
    api::Move best = turn.legal_moves.front();
    double best_goal = -1;
    for (const api::Move move : turn.legal_moves) {
      const api::State next = turn.simulator.after(*turn.state, {{turn.role, move}});
      const double goal = turn.simulator.play_out(next, 512)[turn.role];
      if (goal <= best_goal) continue;
      best = move;
      best_goal = goal;
    }
    return best;
  }
};

int main(int argc, char** argv) try {
  api::add_agent({"sampler", [](const api::Seat&) { return std::make_unique<Sampler>(); }});
  const api::Game game(argc > 1 ? argv[1] : "connect_four");
  for (const api::Standing& standing : api::play_matches(game, {"sampler", "random"}, {.games = 20}))
    std::cout << standing.agent << " won " << standing.wins << " of 20\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
