#include "search/belief/particle.h"
#include "search/belief/stepper.h"

namespace ludex::belief {
namespace {

class MachineStepper final : public Stepper {
 public:
  MachineStepper(const Game& game, Role observer) : machine_(game.make_machine()), observer_(observer) {
    for (Lane& lane : lanes_) lane.moves.resize(game.role_count());
  }

  [[nodiscard]] std::size_t width() const override { return lanes_.size(); }

  void load(States states) override {
    live_ = {};
    bool goes_on = false;
    for (std::size_t lane = 0; lane < states.size(); ++lane) {
      lanes_[lane].state = *states[lane];
      if (lane > 0 && states[lane] == states[lane - 1]) {
        lanes_[lane].position = lanes_[lane - 1].position;
      } else {
        goes_on = inspect(lanes_[lane], false);
      }
      if (goes_on) live_.add(lane);
    }
  }

  void read(std::span<State* const> states) const override {
    for (std::size_t lane = 0; lane < states.size(); ++lane) {
      if (states[lane] != nullptr) *states[lane] = lanes_[lane].state;
    }
  }

  void list_choices(Role role, const Lanes& lanes, std::span<Choices> choices) const override {
    lanes.for_each([&](std::size_t lane) { choices[lane] = lanes_[lane].position.choices[role]; });
  }

  Lanes play(Role role, std::span<const Move> moves) override {
    Lanes legal;
    live_.for_each([&](std::size_t lane) {
      const Move move = lanes_[lane].moves[role] = moves[moves.size() == 1 ? 0 : lane];
      if (std::ranges::count(lanes_[lane].position.choices[role].moves, move) > 0) legal.add(lane);
    });
    return legal;
  }

  void weigh(Role role, std::span<double> odds) override {
    live_.for_each([&](std::size_t lane) {
      const Choices& choices = lanes_[lane].position.choices[role];
      odds[lane] *= probability_of(choices, index_of(lanes_[lane].moves[role], choices));
    });
  }

  Lanes shows(std::span<const Term> percepts) override {
    Lanes alike;
    Lanes(live_).for_each([&](std::size_t lane) {
      Lane& own = lanes_[lane];
      try {
        machine_->advance_all(std::array{Transition{&own.state, own.moves}}, Percepts::report, own.next);
        if (std::ranges::equal(own.next.front().percepts[observer_], percepts)) alike.add(lane);
      } catch (const RuleFault&) {
        drop(lane);
      }
    });
    return alike;
  }

  void list_percepts(std::span<std::vector<Term>> percepts) const override {
    live_.for_each([&](std::size_t lane) { percepts[lane] = lanes_[lane].next.front().percepts[observer_]; });
  }

  void advance(bool ends) override {
    Lanes(live_).for_each([&](std::size_t lane) {
      std::swap(lanes_[lane].state, lanes_[lane].next.front().state);
      if (!inspect(lanes_[lane], ends)) drop(lane);
    });
  }

 private:
  struct Lane {
    State state;
    StateInfo position;
    JointMove moves;
    std::vector<Successor> next;
  };

  bool inspect(Lane& lane, bool ends) {
    try {
      machine_->inspect_into(lane.state, lane.position);
    } catch (const RuleFault&) {
      return false;
    }
    for (Choices& choices : lane.position.choices) {
      if (choices.weights.empty()) continue;
      std::size_t kept = 0;
      for (std::size_t index = 0; index < choices.moves.size(); ++index) {
        if (choices.weights[index] > 0) choices.moves[kept++] = choices.moves[index];
      }
      choices.moves.resize(kept);
      std::erase(choices.weights, 0U);
    }
    return lane.position.terminal == ends;
  }

  std::unique_ptr<StateMachine> machine_;
  Role observer_;
  // Few, since deadlines are looked at only between steps.
  std::array<Lane, 8> lanes_;
};

}  // namespace

std::unique_ptr<Stepper> make_machine_stepper(const Game& game, Role observer) {
  return std::make_unique<MachineStepper>(game, observer);
}

}  // namespace ludex::belief
