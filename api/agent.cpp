#include <fmt/format.h>
#include <ludex/agent.h>

#include "api/internals.h"
#include "search/agent_spec.h"

namespace ludex::api {
namespace {

// Seats a caller's agent among the bundled ones.
class Adapter final : public ludex::Agent {
 public:
  Adapter(const AgentKind& kind, const ludex::Seat& seat)
      : game_(seat.game),
        role_(seat.role),
        simulator_(Internals::simulator(game_, Random(seat.seed).bits())),
        agent_(kind.create({role_, seat.seed, Internals::terms(seat.setup, game_.terms())})) {
    if (!agent_) throw Error(fmt::format("no agent was created for {}", kind.name));
  }

  ludex::Move choose(const ludex::Turn& turn, const Budget& budget) override {
    std::optional<State> state;
    if (turn.state != nullptr) state = Internals::state(simulator_, *turn.state);
    const Move move = agent_->choose({role_, Internals::terms(turn.legal_moves, game_.terms()),
                                      std::move(state), simulator_, budget.deadline.time, budget.iterations});
    return Internals::legal_move(move, turn.legal_moves, game_, role_);
  }

  void observe(const ludex::Observation& seen) override {
    const TermStore& terms = game_.terms();
    Observation observation{{}, Internals::terms(seen.percepts, terms), {}};
    if (seen.own_move != no_move) observation.own_move = Internals::term(seen.own_move, terms);
    for (Role role = 0; role < seen.all_moves.size(); ++role) {
      if (seen.all_moves[role] != no_move)
        observation.moves.emplace(role, Internals::term(seen.all_moves[role], terms));
    }
    agent_->observe(observation);
  }

 private:
  const ludex::Game& game_;
  Role role_;
  Simulator simulator_;
  std::unique_ptr<api::Agent> agent_;
};

}  // namespace

void add_agent(AgentKind kind) {
  if (kind.name.empty() ||
      kind.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos)
    throw Error(
        fmt::format("an agent's name is made of small letters, digits and _, unlike '{}'", kind.name));
  if (std::ranges::count(agent_kinds(), kind.name, &ludex::AgentKind::name) > 0)
    throw Error(fmt::format("there is already an agent named {}", kind.name));
  if (!kind.create) throw Error(fmt::format("the agent {} has no function to create it", kind.name));
  ludex::AgentKind added{kind.name, "an agent of this program's own", "", {}, {}, kind.needs_the_state};
  added.create = [kind = std::move(kind)](const ludex::Seat& seat, const OptionValues& /*options*/) {
    return std::make_unique<Adapter>(kind, seat);
  };
  register_agent_kind(std::move(added));
}

}  // namespace ludex::api
