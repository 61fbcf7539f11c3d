#include "interpreter/stepwise_playouts.h"

#include "interpreter/faults.h"
#include "interpreter/playout_chooser.h"

namespace ludex {
namespace {

// Plays a batch of games side by side.
class StepwisePlayouts {
 public:
  StepwisePlayouts(StateMachine& machine, States starts, const PlayoutPlan& plan, Random& random)
      : machine_(machine),
        game_(machine.game()),
        starts_(starts),
        plan_(plan),
        chooser_(machine, plan.style, plan.tolerant, random),
        results_(starts.size(), game_.role_count(), plan),
        reported_(game_.role_count()) {}

  PlayoutResults run() {
    const std::uint64_t total = starts_.size() * plan_.playouts_per_start;
    for (std::uint64_t begun = 0; begun < total || !running_.empty();) {
      for (; begun < total && running_.size() < game_.lanes(); ++begun) {
        const std::size_t start = begun / plan_.playouts_per_start;
        running_.push_back({{start, {}, *starts_[start], {}},
                            begun,
                            plan_.chance_made.empty() ? 0 : plan_.chance_made[start]});
      }
      tolerating_faults(&StepwisePlayouts::choose_moves);
      tolerating_faults(&StepwisePlayouts::make_moves);
    }
    estimate_endings(machine_, cut_off_states_, cut_off_playouts_, results_);
    results_.sort_played(game_.terms());
    return std::move(results_);
  }

 private:
  struct Playout {
    PlayoutRecord record;
    std::uint64_t number;
    std::size_t chance_made;
    std::size_t depth = 0;
    JointMove move = {};
    bool over = false;
  };
  using Playouts = std::span<Playout>;

  // A stage changes nothing if it meets a fault, so it can be run again on each playout to find which has
  // one.
  void tolerating_faults(void (StepwisePlayouts::*stage)(Playouts)) {
    try {
      (this->*stage)(running_);
    } catch (const RuleFault&) {
      if (!plan_.tolerant) throw;
      for (Playout& playout : running_) {
        try {
          (this->*stage)({&playout, 1});
        } catch (const RuleFault&) {
          playout.over = true;
          ++results_.faults;
        }
      }
    }
    std::erase_if(running_, [](const Playout& playout) { return playout.over; });
  }

  void choose_moves(Playouts playouts) {
    states_.clear();
    for (const Playout& playout : playouts) states_.push_back(&playout.record.last);
    machine_.inspect_all(states_, positions_);
    const auto goes_on = [&](std::size_t index) {
      return !positions_[index].terminal && playouts[index].depth != plan_.depth_limit;
    };
    for (std::size_t index = 0; index < playouts.size(); ++index) {
      if (goes_on(index)) choose(playouts[index], positions_[index]);
    }
    for (std::size_t index = 0; index < playouts.size(); ++index) {
      if (playouts[index].number == plan_.traced) results_.trace.push_back(playouts[index].record.last);
      if (goes_on(index)) {
        note_choice(playouts[index], positions_[index]);
      } else {
        finish(playouts[index], positions_[index]);
      }
    }
  }

  void make_moves(Playouts playouts) {
    transitions_.clear();
    for (const Playout& playout : playouts) transitions_.push_back({&playout.record.last, playout.move});
    machine_.advance_all(transitions_, Percepts::skip, successors_);
    for (std::size_t index = 0; index < playouts.size(); ++index)
      std::swap(playouts[index].record.last, successors_[index].state);
    results_.steps += playouts.size();
  }

  void finish(Playout& playout, const StateInfo& position) {
    playout.over = true;
    PlayoutRecord& record = playout.record;
    if (position.terminal) results_.add_ending(record.start, playout.number, playout.depth, position);
    if (!position.terminal && plan_.endings && game_.traits().has_heuristic) {
      cut_off_states_.push_back(record.last);
      cut_off_playouts_.push_back(playout.number);
    }
    if (!plan_.record) return;
    record.goals = position.goals;
    results_.records.push_back(std::move(record));
  }

  void choose(Playout& playout, const StateInfo& position) {
    if (playout.depth == limits::match_steps) throw faults::endless(game_);
    playout.move.clear();
    for (Role role = 0; role < position.choices.size(); ++role) {
      const Move forced = forced_move(playout, role);
      const bool obeys = forced != no_move && std::ranges::count(position.choices[role].moves, forced) > 0;
      playout.move.push_back(obeys ? forced : chooser_.choose(playout.record.last, position, role));
    }
  }

  [[nodiscard]] Move forced_move(const Playout& playout, Role role) const {
    const std::size_t start = playout.record.start;
    if (!plan_.forced.empty() && playout.depth < plan_.forced[start].size()) {
      if (const Move move = plan_.forced[start][playout.depth][role]; move != no_move) return move;
    }
    const bool in_sequence = game_.is_chance(role) && playout.chance_made < plan_.chance_sequence.size();
    return in_sequence ? plan_.chance_sequence[playout.chance_made] : no_move;
  }

  void note_choice(Playout& playout, const StateInfo& position) {
    ++playout.depth;
    if (plan_.record) playout.record.moves.push_back(playout.move);
    for (Role role = 0; role < playout.move.size(); ++role) {
      const Move move = playout.move[role];
      if (game_.is_chance(role)) {
        if (position.choices[role].moves.size() > 1) ++playout.chance_made;
      } else if (plan_.moves_played && move != no_move) {
        const auto [place, fresh] = reported_[role].try_emplace(move);
        if (fresh) place->second = results_.add_played(role, move);
        results_.played_in[place->second + playout.number / 64] |= std::uint64_t{1} << playout.number % 64;
      }
    }
  }

  StateMachine& machine_;
  const Game& game_;
  States starts_;
  const PlayoutPlan& plan_;
  PlayoutChooser chooser_;
  PlayoutResults results_;
  std::vector<std::unordered_map<Move, std::size_t>> reported_;  // for each role, the place in the results
  std::vector<State> cut_off_states_;
  std::vector<std::uint64_t> cut_off_playouts_;

  std::vector<Playout> running_;
  std::vector<const State*> states_;
  std::vector<StateInfo> positions_;
  std::vector<Transition> transitions_;
  std::vector<Successor> successors_;
};

}  // namespace

PlayoutResults play_out_stepwise(StateMachine& machine, States starts, const PlayoutPlan& plan,
                                 Random& random) {
  return StepwisePlayouts(machine, starts, plan, random).run();
}

void estimate_endings(StateMachine& machine, const std::vector<State>& states,
                      const std::vector<std::uint64_t>& playouts, PlayoutResults& results) {
  if (states.empty()) return;
  std::vector<std::int32_t> values;
  machine.estimate_all(addresses_of(states), values);
  const std::size_t roles = machine.game().role_count();
  for (std::size_t index = 0; index < values.size(); ++index)
    results.ending(playouts[index / roles], index % roles).points = values[index];
}

}  // namespace ludex
