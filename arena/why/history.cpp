#include "arena/why/history.h"

#include "arena/moves_file.h"
#include "interpreter/faults.h"

namespace ludex::why {
namespace {

// Notes each state and step before the engine has the chance to refuse it.
class Recorder final : public StateMachine {
 public:
  Recorder(const Game& game, History& history)
      : StateMachine(game), machine_(game.make_machine()), history_(history) {}

  void set_deadline(const Deadline& deadline) override { machine_->set_deadline(deadline); }

  void inspect_all(States states, std::vector<Position>& positions) override {
    if (history_.states.size() == history_.steps.size()) history_.states.push_back(*states.front());
    noting_faults([&] { machine_->inspect_all(states, positions); });
  }

  void estimate_all(States states, std::vector<std::int32_t>& values) override {
    machine_->estimate_all(states, values);
  }

  std::vector<std::uint32_t> advised_odds(const State& state, Role role,
                                          std::span<const Move> moves) override {
    return machine_->advised_odds(state, role, moves);
  }

  void advance_all(std::span<const Transition> transitions, Percepts percepts,
                   std::vector<Successor>& successors) override {
    history_.steps.emplace_back(transitions.front().moves.begin(), transitions.front().moves.end());
    noting_faults([&] { machine_->advance_all(transitions, percepts, successors); });
  }

 private:
  template <class Call>
  void noting_faults(const Call& call) {
    try {
      call();
    } catch (const RuleFault& fault) {
      history_.fault = fault.what();
      throw;
    }
  }

  std::unique_ptr<StateMachine> machine_;
  History& history_;
};

}  // namespace

History read_history(const Game& game, const gdl::Source& moves, const Setups& setups) {
  History history;
  Recorder recorder(game, history);
  try {
    replay(
        recorder, moves, [](const ReplayStep&) {}, setups);
  } catch (const InputError&) {
    if (history.fault.empty() && history.steps.size() < limits::match_steps) throw;
    if (history.fault.empty()) history.fault = faults::endless().what();
  }
  return history;
}

}  // namespace ludex::why
