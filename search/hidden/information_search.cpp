#include "search/hidden/information_search.h"

#include <absl/container/flat_hash_set.h>

#include "search/eval/rollout_evaluator.h"
#include "search/expander.h"
#include "search/hidden/discount.h"
#include "search/hidden/move_history.h"
#include "search/mcts/batch_size.h"
#include "search/prior/prior.h"

namespace ludex::hidden {
namespace {

// Each descent has a determinization of its own, so a batch goes down the tree side by side, a step at a
// time.
class InformationSearch final : public Sampler {
 public:
  InformationSearch(const Seat& seat, const OptionValues& options, const SearchTask& task, Random random)
      : game_(seat.game),
        machine_(game_.make_machine()),
        role_(seat.role),
        highest_(game_.traits().highest_goal(role_) / 100.0),
        task_(task),
        settings_(seat, options),
        one_observer_(options.text("observers") == "single" || !game_.traits().hidden_information),
        has_fixed_batches_(options.has("leaves")),
        random_(random),
        tree_(settings_, random_),
        expander_(*machine_),
        evaluator_(*machine_, settings_, options, random_),
        discount_(evaluator_, options, role_) {
    evaluator_.plan().lengths = true;
    if (options.flag("history")) history_.emplace(game_.terms());
  }

  Samples search(const State& /*state*/, const Budget& budget) override {
    machine_->set_deadline(budget.deadline);
    tree_.clear();
    own_nodes_.clear();
    evaluator_.age();
    discount_.begin_search();
    samples_ = {};
    outlook_ = {};
    nearness_sums_.clear();
    // Even a first batch may be a full one: its descents share the root's moves, but not a determinization.
    const std::size_t batch = has_fixed_batches_
                                  ? settings_.leaves
                                  : descents_in_batch(settings_.leaves, budget, settings_.leaves, 1);
    try {
      if (discount_.is_undecided() && batch < settings_.leaves) {
        begin_descents(settings_.leaves);
        play_out_leaves();
      }
      for (iterations_ = 0; iterations_ < budget.iterations && !budget.deadline.passed();
           iterations_ += descents_.size())
        run_batch(std::min<std::uint64_t>(batch, budget.iterations - iterations_));
    } catch (const Cancelled&) {
      descents_.clear();
    }
    samples_.moves.resize(task_.legal_moves.size());
    if (const InformationTree::Node* root = tree_.find(key_at_the_root(role_))) score_moves(*root);
    if (outlook_.samples > 0) samples_.report.value = 100 * (outlook_.mean() + discount_.offset());
    samples_.report.nodes = tree_.size();
    return samples_;
  }

 private:
  struct Descent {
    State state;
    StateInfo position;
    std::vector<std::uint64_t> keys;  // for each role, its information set
    std::vector<std::pair<Role, InformationTree::Pick>> picks;
    JointMove moves;
    std::optional<std::size_t> first_arm;  // the searcher's, if it had a choice at the root
    std::size_t depth = 0;
    bool goes_on = true;
    bool faulty = false;
  };

  static constexpr std::uint32_t visits_worth_noting = 8;

  static std::uint64_t key_at_the_root(Role role) { return role + 1; }

  void score_moves(const InformationTree::Node& root) {
    std::vector<double> means;
    for (const InformationTree::Arm& arm : root) means.push_back(arm.mean);
    if (history_) {
      absl::flat_hash_set<const InformationTree::Node*> done = {&root};
      for (const InformationTree::Node* node : own_nodes_) {
        if (done.insert(node).second) history_->learn(*node);
      }
      means = history_->steadied_means(root);
      history_->learn(root);
    }
    const auto best = static_cast<std::size_t>(std::ranges::max_element(means) - means.begin());
    const auto ties = [&](const InformationTree::Arm& arm) {
      return std::abs(arm.mean - root[best].mean) < reward_tolerance;
    };
    const bool some_win_alike = is_a_win(root[best].mean, highest_) && std::ranges::count_if(root, ties) > 1;
    nearness_sums_.resize(root.size());
    for (std::size_t arm = 0; arm < root.size(); ++arm) {
      const auto move = std::ranges::find(task_.legal_moves, root[arm].move);
      if (move == task_.legal_moves.end()) continue;
      const bool wins_alike = some_win_alike && ties(root[arm]);
      MoveScore& score = samples_.moves[move - task_.legal_moves.begin()];
      score.samples = root[arm].visits;
      score.reward_sum = score.samples * (means[wins_alike ? best : arm] + discount_.offset());
      score.nearness_sum = wins_alike ? nearness_sums_[arm] : 0;
    }
  }

  void add_nearness(const Descent& descent, double nearness) {
    if (!descent.first_arm) return;
    nearness_sums_.resize(std::max(nearness_sums_.size(), *descent.first_arm + 1));
    nearness_sums_[*descent.first_arm] += nearness;
  }

  void run_batch(std::size_t count) {
    begin_descents(count);
    for (std::size_t depth = 1; step_down(depth == limits::match_steps); ++depth)
      samples_.report.depth = std::max(samples_.report.depth, depth);
    play_out_leaves();

    std::size_t start = 0;
    std::vector<float> reward(game_.role_count());
    for (const Descent& descent : descents_) {
      if (descent.faulty) {
        std::ranges::fill(reward, eval::Rewards::unknown);
        ++samples_.faults;
      } else if (descent.position.terminal) {
        evaluator_.rewards().of_terminal(descent.position, reward);
        discount_.of_terminal(descent.depth, reward);
        add_nearness(descent, nearness_after(descent.depth));
      } else {
        eval::read_rewards(values_, start, reward);
        discount_.of_playouts(start, descent.depth, reward);
        add_nearness(descent, mean_nearness(evaluator_.results(), evaluator_.plan(), start, descent.depth));
        evaluator_.learn_from(start++);
      }
      for (const auto& [role, pick] : descent.picks) InformationTree::credit(pick, reward[role]);
      outlook_.samples += 1;
      outlook_.reward_sum += reward[role_];
    }
  }

  void play_out_leaves() {
    std::vector<const State*> starts;
    for (const Descent& descent : descents_) {
      if (!descent.faulty && !descent.position.terminal) starts.push_back(&descent.state);
    }
    evaluator_.evaluate(starts, values_);
    samples_.faults += evaluator_.results().faults;
    discount_.measure();
    samples_.report.playouts += starts.size() * settings_.playouts;
  }

  void begin_descents(std::size_t count) {
    belief::Particles determinizations = resample(*task_.particles, count, random_);
    // Otherwise a move's place in the batch would go with a determinization's.
    prior::shuffle(determinizations, random_);
    std::vector<const State*> states;
    for (const belief::Particle& particle : determinizations) states.push_back(&particle.now->state);
    machine_->inspect_all(states, positions_);
    descents_.resize(count);
    for (std::size_t index = 0; index < count; ++index) {
      Descent& descent = descents_[index];
      descent.state = *states[index];
      descent.position = positions_[index];
      descent.keys.clear();
      for (Role role = 0; role < game_.role_count(); ++role) descent.keys.push_back(key_at_the_root(role));
      descent.picks.clear();
      descent.first_arm.reset();
      descent.depth = 0;
      descent.goes_on = !descent.position.terminal;
      descent.faulty = false;
    }
  }

  // Returns whether any descent made a step.
  bool step_down(bool is_the_last) {
    std::vector<Descent*> moving;
    expander_.clear();
    for (Descent& descent : descents_) {
      if (!descent.goes_on) continue;
      choose_moves(descent, iterations_ + 1 + static_cast<std::uint64_t>(&descent - descents_.data()));
      moving.push_back(&descent);
      expander_.from(descent.state.view());
      expander_.add(descent.moves);
    }
    if (moving.empty()) return false;
    expander_.advance_and_inspect(Percepts::report);
    for (std::size_t step = 0; step < moving.size(); ++step) {
      Descent& descent = *moving[step];
      const StateInfo* position = expander_.position(step);
      descent.faulty = position == nullptr;
      descent.goes_on &= position != nullptr && !position->terminal && !is_the_last;
      if (position == nullptr) continue;
      descent.state = expander_.state(step);
      descent.position = *position;
      ++descent.depth;
      if (descent.goes_on) extend_keys(descent, step);
    }
    return true;
  }

  void choose_moves(Descent& descent, std::uint64_t iteration) {
    const std::vector<Choices>& choices = descent.position.choices;
    const auto chooses = [&](Role role) { return choices[role].moves.size() > 1 && !game_.is_chance(role); };
    const bool together = std::ranges::count_if(evaluator_.rewards().players(), chooses) > 1;
    descent.moves.clear();
    for (Role role = 0; role < choices.size(); ++role) {
      const bool has_room = !tree_.is_full() || tree_.find(descent.keys[role]) != nullptr;
      if (chooses(role) && has_room) {
        const InformationTree::Pick pick =
            tree_.pick(descent.keys[role], choices[role].moves, together, iteration);
        descent.picks.emplace_back(role, pick);
        descent.moves.push_back(pick.move());
        if (role == role_ && descent.depth == 0) descent.first_arm = pick.arm;
        const InformationTree::Arm& arm = (*pick.node)[pick.arm];
        if (history_ && role == role_ && arm.visits + arm.pending == visits_worth_noting)
          own_nodes_.push_back(pick.node);
        descent.goes_on &= !pick.is_new;
      } else {
        descent.moves.push_back(choices[role].moves[choices[role].draw(random_)]);
        descent.goes_on &= !chooses(role);
      }
    }
  }

  // A single observer's tree branches on its own percepts, and on every player's move as if it were seen.
  void extend_keys(Descent& descent, std::size_t step) {
    for (const Role role : evaluator_.rewards().players()) {
      std::uint64_t& key = descent.keys[role];
      for (Role mover = 0; mover < descent.moves.size(); ++mover) {
        const bool is_public = !game_.is_chance(mover) || !game_.traits().hidden_information;
        if (mover == role || (one_observer_ && is_public)) key = hash_step(key, descent.moves[mover]);
      }
      for (const Term percept : expander_.percepts(step, one_observer_ ? role_ : role))
        key = hash_step(key, percept);
      key = hash_step(key, no_term);
    }
  }

  const Game& game_;
  std::unique_ptr<StateMachine> machine_;
  Role role_;
  double highest_;
  const SearchTask& task_;
  mcts::MctsSettings settings_;
  bool one_observer_;
  bool has_fixed_batches_;
  Random random_;
  InformationTree tree_;
  Expander expander_;
  eval::RolloutEvaluator evaluator_;
  Discount discount_;
  std::optional<MoveHistory> history_;
  std::vector<const InformationTree::Node*> own_nodes_;  // for it to learn from; some come twice

  std::vector<Descent> descents_;
  std::vector<StateInfo> positions_;
  std::vector<double> values_;
  std::uint64_t iterations_ = 0;
  Samples samples_;
  MoveScore outlook_;
  std::vector<double> nearness_sums_;  // for each of the root's arms
};

}  // namespace

std::unique_ptr<Sampler> make_information_search(const Seat& seat, const OptionValues& options,
                                                 const SearchTask& task, Random random) {
  return std::make_unique<InformationSearch>(seat, options, task, random);
}

}  // namespace ludex::hidden
