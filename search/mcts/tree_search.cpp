#include "search/mcts/tree_search.h"

#include "search/mcts/batch.h"
#include "search/mcts/batch_size.h"

namespace ludex::mcts {
namespace {

class TreeSearch final : public Sampler {
 public:
  TreeSearch(const Seat& seat, const OptionValues& options, Random random)
      : game_(seat.game),
        machine_(game_.make_machine()),
        role_(seat.role),
        settings_(seat, options),
        random_(random),
        tree_(game_, settings_.transpositions),
        runner_(*machine_, role_, settings_, options, tree_, random_) {}

  Samples search(const State& state, const Budget& budget) override {
    machine_->set_deadline(budget.deadline);
    effort_ = {};
    try {
      // With `ignore`, the search has a game of its own.
      plant_root(state.in(game_.traits().vocabulary.get()), budget);
      grow(budget);
    } catch (const Cancelled&) {
      if (root_ == nullptr) return {};
    }
    return root_->sides == nullptr ? Samples{} : summarise();
  }

  [[nodiscard]] bool remembers() const override { return settings_.reuses; }

  void follow(std::span<const Move> moves) override {
    moved_on_ = true;
    if (root_ == nullptr) return;
    if (root_->sides == nullptr || root_->status == Node::Status::leaf || moves.empty()) {
      root_ = nullptr;
      return;
    }
    std::vector<Pick> picks;
    for (Role role = 0; role < moves.size(); ++role) {
      const std::span<const Move> legal = root_->sides[role].moves;
      picks.push_back({static_cast<std::uint32_t>(std::ranges::find(legal, moves[role]) - legal.begin())});
      if (picks.back().arm < legal.size()) continue;
      root_ = nullptr;
      return;
    }
    root_ = tree_.child(*root_, picks);
  }

 private:
  void plant_root(const State& state, const Budget& budget) {
    const bool moved_on = std::exchange(moved_on_, false);
    if (moved_on) runner_.age();
    if (settings_.reuses && root_ != nullptr && root_->sides != nullptr &&
        std::ranges::equal(root_->state, state.words())) {
      constexpr double share_for_collecting = 0.25;
      if (moved_on) collect(budget.share(share_for_collecting).deadline);
    } else {
      start_afresh(state);
    }
    if (root_->sides == nullptr) return;
    effort_.outlook.resize(root_->sides[root_->mover].moves.size());
    effort_.wins.resize(root_->sides[role_].moves.size());
  }

  void start_afresh(const State& state) {
    root_ = nullptr;
    tree_.clear();
    if (settings_.trees > 1) runner_.fix_chance(FixedChance(*machine_, state, random_));
    const StateInfo position = machine_->inspect(state);
    root_ = &runner_.make_node(state, &position);
  }

  // The part that is kept is copied, so it must fit beside the rest.
  void collect(const Deadline& deadline) {
    root_ = &tree_.collect(*root_, settings_.memory_bytes / 4, deadline);
  }

  void grow(const Budget& budget) {
    constexpr std::uint32_t most_visits = 1U << 31U;
    constexpr std::chrono::milliseconds time_between_suggestions(20);
    Clock::time_point suggested = Clock::now();
    while (effort_.iterations < budget.iterations && root_->visits < most_visits && !root_->ends_descents() &&
           !root_->has_exact_value() && !budget.deadline.passed()) {
      if (tree_.bytes() > settings_.memory_bytes / 4 * 3) collect(budget.deadline);
      runner_.run(*root_, next_batch(budget), effort_);
      if (!budget.suggest || root_->status == Node::Status::leaf ||
          Clock::now() < suggested + time_between_suggestions)
        continue;
      suggested = Clock::now();
      budget.suggest(root_->sides[role_].moves[best_arm(*root_, role_)]);
    }
  }

  [[nodiscard]] std::size_t next_batch(const Budget& budget) const {
    // In Connect Four a search in 16 batches scores 30% against single descents, and one in 128 about 46%.
    constexpr std::uint64_t fewest_batches = 256;
    const std::size_t wanted =
        settings_.leaves_are_fixed
            ? settings_.leaves
            : descents_in_batch(settings_.leaves, budget, root_->visits,
                                root_->sides[root_->mover].moves.size(), fewest_batches);
    return std::min<std::uint64_t>(wanted, budget.iterations - effort_.iterations);
  }

  [[nodiscard]] std::vector<MoveScore> scores_at(const Node& node, Role role) const {
    const RoleArms& side = node.sides[role];
    std::vector<MoveScore> scores(side.moves.size());
    if (scores.size() == 1) return scores;
    const eval::Rewards& rewards = runner_.rewards();
    for (std::size_t index = 0; index < side.arms().size(); ++index) {
      const Arm& arm = side.first_arm[index];
      const auto visits = static_cast<double>(arm.visits);
      scores[index] = {visits, visits * arm.mean};
      if (game_.is_chance(role)) continue;
      scores[index].lower = std::max(arm.lower, rewards.lowest());
      scores[index].upper = std::min(arm.upper, rewards.highest(role));
      if (role != role_) continue;
      if (is_a_win(arm.lower, rewards.highest(role))) scores[index].steps_to_win = std::size_t{arm.steps};
      const MoveScore* wins = &node == root_ && effort_.streak.holds() ? &effort_.wins[index] : nullptr;
      if (wins != nullptr && wins->samples > 0)
        scores[index].nearness_sum = visits * wins->nearness_sum / wins->samples;
    }
    return scores;
  }

  [[nodiscard]] std::uint32_t best_arm(const Node& node, Role role) const {
    return static_cast<std::uint32_t>(best_move(scores_at(node, role), FinalChoice::most_samples));
  }

  std::vector<JointMove> main_line() {
    constexpr std::size_t longest = 100;
    std::vector<JointMove> line;
    const Node* node = root_;
    while (node != nullptr && node->visits > 0 && line.size() < longest) {
      std::vector<Pick> picks;
      JointMove& moves = line.emplace_back();
      for (Role role = 0; role < game_.role_count(); ++role) {
        picks.push_back({best_arm(*node, role)});
        moves.push_back(node->sides[role].moves[picks.back().arm]);
      }
      node = tree_.child(*node, picks);
    }
    return line;
  }

  // For a role that has no choice here: after the mover's best move, or on average if that is not a player's.
  [[nodiscard]] std::optional<double> outlook() const {
    MoveScore total;
    for (const MoveScore& score : effort_.outlook) {
      total.samples += score.samples;
      total.reward_sum += score.reward_sum;
    }
    if (!root_->simultaneous && !game_.is_chance(root_->mover)) {
      const MoveScore& after_best = effort_.outlook[best_arm(*root_, root_->mover)];
      if (after_best.samples > 0) total = after_best;
    }
    return total.samples > 0 ? std::optional(100 * total.mean()) : std::nullopt;
  }

  Samples summarise() {
    Samples samples{scores_at(*root_, role_), {}, effort_.faults};
    // Where every line wins, there is no need to mix.
    if (const RoleArms& side = root_->sides[role_]; side.stakes != nullptr && !effort_.streak.holds()) {
      const std::vector<double> strategy = runner_.tree_policy().mean_strategy(side);
      for (std::size_t arm = 0; arm < strategy.size(); ++arm) samples.moves[arm].mix = strategy[arm];
    }
    SearchReport& report = samples.report;
    report.solved = root_->has_exact_value();
    report.value = report.solved ? 100.0 * root_->lower : outlook();
    report.nodes = effort_.nodes;
    report.playouts = effort_.playouts;
    report.depth = effort_.depth;
    report.main_line = main_line();
    return samples;
  }

  const Game& game_;
  std::unique_ptr<StateMachine> machine_;
  Role role_;
  MctsSettings settings_;
  Random random_;
  Tree tree_;
  BatchRunner runner_;
  Node* root_ = nullptr;
  bool moved_on_ = false;
  SearchEffort effort_;
};

}  // namespace

std::unique_ptr<Sampler> make_tree_search(const Seat& seat, const OptionValues& options, Random random) {
  return std::make_unique<TreeSearch>(seat, options, random);
}

}  // namespace ludex::mcts
