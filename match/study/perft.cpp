#include "match/study/perft.h"

#include <vector>

#include "match/automatic_steps.h"

namespace ludex {
namespace {

// A batch of states at one depth, and how far their joint moves have been gone through.
class Level {
 public:
  void load(StateMachine& machine, std::vector<Successor>& successors) {
    std::swap(states_, successors);
    settle_all(machine, states_, positions_);
    picks_.assign(machine.game().role_count(), 0);
    state_ = 0;
    taken_ = 0;
  }

  // Adds the number of joint moves of all the states to `count`.
  void count_moves(std::uint64_t& count) const {
    for (const StateInfo& position : positions_) {
      std::uint64_t product = position.terminal ? 0 : 1;
      bool overflow = false;
      for (const Choices& choices : position.choices)
        overflow |= __builtin_mul_overflow(product, choices.moves.size(), &product);
      if (overflow || __builtin_add_overflow(count, product, &count))
        throw LimitError("the count passes 2^64");
    }
  }

  [[nodiscard]] std::uint64_t taken() const { return taken_; }

  // The next transitions, at most `most`. They point into `moves`.
  std::vector<Transition> take(std::size_t most, JointMove& moves) {
    moves.resize(most * picks_.size());
    std::vector<Transition> transitions;
    while (state_ < positions_.size() && transitions.size() < most) {
      const StateInfo& position = positions_[state_];
      if (!position.terminal) {
        const std::span<Move> joint =
            std::span(moves).subspan(transitions.size() * picks_.size(), picks_.size());
        for (Role role = 0; role < picks_.size(); ++role)
          joint[role] = position.choices[role].moves[picks_[role]];
        transitions.push_back({&states_[state_].state, joint});
      }
      if (position.terminal || !advance_picks(position)) ++state_;
    }
    taken_ += transitions.size();
    return transitions;
  }

 private:
  bool advance_picks(const StateInfo& position) {
    for (Role role = 0; role < picks_.size(); ++role) {
      if (++picks_[role] < position.choices[role].moves.size()) return true;
      picks_[role] = 0;
    }
    return false;
  }

  std::vector<Successor> states_;
  std::vector<StateInfo> positions_;
  std::size_t state_ = 0;
  std::vector<std::size_t> picks_;
  std::uint64_t taken_ = 0;
};

// The part of the whole tree that one batch stands for, taking all subtrees to be the same size.
struct SubtreeShare {
  double start = 0;
  double size = 1;
};

}  // namespace

std::uint64_t perft(const Game& game, std::size_t depth, const Progress& progress, const Setup& setup) {
  if (depth == 0) return 1;
  const std::unique_ptr<StateMachine> machine = game.make_machine();
  std::vector<Successor> successors = {{with_setup(game.initial_state(), setup), {}}};
  std::vector<Level> levels(depth);
  std::vector<SubtreeShare> shares(depth);
  levels[0].load(*machine, successors);

  std::uint64_t count = 0;
  JointMove moves;
  for (std::size_t open = 1; open > 0;) {
    Level& level = levels[open - 1];
    if (open == depth) level.count_moves(count);
    const auto taken_before = static_cast<double>(level.taken());
    const std::vector<Transition> transitions = level.take(open == depth ? 0 : game.lanes(), moves);
    if (transitions.empty()) {
      --open;
      continue;
    }
    std::uint64_t level_moves = 0;
    level.count_moves(level_moves);
    const double each = shares[open - 1].size / static_cast<double>(level_moves);
    shares[open] = {shares[open - 1].start + each * taken_before,
                    each * static_cast<double>(transitions.size())};
    progress(shares[open].start);

    machine->advance_all(transitions, Percepts::skip, successors);
    levels[open++].load(*machine, successors);
  }
  return count;
}

}  // namespace ludex
