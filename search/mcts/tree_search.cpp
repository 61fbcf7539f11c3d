#include "search/mcts/tree_search.h"

#include "search/mcts/batch_size.h"
#include "search/mcts/crew.h"
#include "search/mcts/state_runner.h"
#include "search/net/net_option.h"

namespace ludex::mcts {
namespace {

class TreeSearch final : public Sampler {
 public:
  TreeSearch(const Seat& seat, const OptionValues& options, Random random, MakeEvaluator network)
      : shared_(seat, options, false, std::move(network)), crew_(shared_, random) {}

  Samples search(const State& state, const Budget& budget) override {
    crew_.begin_search(budget);
    try {
      // With `ignore`, the search has a game of its own.
      plant_root(state.in(game_.traits().vocabulary.get()), budget);
    } catch (const Cancelled&) {
      return {};
    }
    if (root_->side_count == 0) return {};
    grow(budget);
    return summarise(crew_.effort());
  }

  [[nodiscard]] bool uses_all_threads(const Budget& budget) const override {
    return settings_.shares_a_tree(budget);
  }
  [[nodiscard]] bool remembers() const override { return settings_.reuses; }

  void follow(std::span<const Move> moves) override {
    moved_on_ = true;
    root_ = root_ == nullptr || moves.empty() ? nullptr : child_after(*root_, moves);
  }

 private:
  Node* child_after(const Node& node, std::span<const Move> moves) {
    if (node.is_leaf() || node.side_count == 0) return nullptr;
    std::vector<std::uint32_t> arms;
    for (const RoleArms& side : node.sides()) {
      const std::span<const Move> legal = side.moves();
      arms.push_back(static_cast<std::uint32_t>(std::ranges::find(legal, moves[side.role]) - legal.begin()));
      if (arms.back() == legal.size()) return nullptr;
    }
    return Tree::child(node, arms, crew_.first().arena());
  }

  void plant_root(const State& state, const Budget& budget) {
    constexpr double share_for_collecting = 0.25;
    const bool moved_on = std::exchange(moved_on_, false);
    if (moved_on) std::ranges::for_each(crew_.all(), &BatchRunner::age);
    if (!settings_.reuses || root_ == nullptr || root_->side_count == 0 ||
        !std::ranges::equal(root_->key(), state.words())) {
      root_ = nullptr;
      tree_.clear();
      root_ = &crew_.first().make_root(state);
    } else if (moved_on) {
      collect(budget.share(share_for_collecting));
    }
  }

  // The part that is kept is copied, so it must fit beside the rest.
  void collect(const Budget& budget) {
    root_ = &tree_.collect(*root_, settings_.bytes_for_a_tree(budget) / 4, budget.deadline,
                           crew_.first().arena());
  }

  void grow(const Budget& budget) {
    constexpr Clock::duration longest_silence = std::chrono::milliseconds(20);
    const std::size_t most_bytes = settings_.bytes_for_a_tree(budget) / 4 * 3;
    // Suggestions come ever less often, so that even a short search has made some if it is held up.
    const Clock::time_point began = Clock::now();
    Clock::time_point next_suggestion = began;
    while (!crew_.has_spent(budget) && next_batch(budget) > 0) {
      if (tree_.bytes() > most_bytes) collect(budget);
      for (StateRunner& runner : crew_.all()) runner.set_root(*root_);
      // Even where the collection freed too little, the search goes on.
      const std::size_t too_many_bytes = std::max(most_bytes, tree_.bytes());
      crew_.grow(budget, [&](const StateRunner& runner) {
        if (budget.suggest && &runner == &crew_.first() && Clock::now() >= next_suggestion) {
          next_suggestion = Clock::now() + std::min((Clock::now() - began) / 2, longest_silence);
          if (const std::optional<Move> move = best_so_far()) budget.suggest(*move);
        }
        return tree_.bytes() > too_many_bytes ? 0 : next_batch(budget);
      });
    }
  }

  [[nodiscard]] std::size_t next_batch(const Budget& budget) const {
    constexpr std::uint32_t most_visits = 1U << 31U;
    // A search in 16 batches can score as little as 30% against single descents, and one in 128 about 46%.
    constexpr std::uint64_t fewest_batches = 256;
    const LockHolder holder(tree_.is_shared(), root_->lock);
    const RoleArms& mover = root_->mover();
    if (mover.visits >= most_visits || root_->ends_descents() || root_->has_exact_value()) return 0;
    if (settings_.leaves_are_fixed) return settings_.leaves;
    return descents_in_batch(settings_.leaves, budget, mover.visits, mover.count, fewest_batches);
  }

  std::optional<Move> best_so_far() {
    const LockHolder holder(tree_.is_shared(), root_->lock);
    const RoleArms* own = root_->side_of(role_);
    if (root_->is_leaf()) return std::nullopt;
    return own == nullptr ? root_->joint_move[role_] : own->moves()[best_arm(*own)];
  }

  std::vector<MoveScore> scores_at(const RoleArms& side) {
    std::vector<MoveScore> scores(side.count);
    const eval::Rewards& rewards = crew_.first().rewards();
    for (std::size_t index = 0; side.count > 1 && index < side.arms().size(); ++index) {
      const Arm& arm = side.first_arm[index];
      const auto visits = static_cast<double>(arm.visits);
      scores[index] = {visits, visits * arm.mean};
      if (game_.is_chance(side.role)) continue;
      const ArmProof proof = side.proof(index);
      scores[index].lower = std::max(proof.lower, rewards.lowest());
      scores[index].upper = std::min(proof.upper, rewards.highest(side.role));
      if (side.role == role_ && is_a_win(proof.lower, rewards.highest(role_)))
        scores[index].steps_to_win = std::size_t{proof.steps};
    }
    return scores;
  }

  std::size_t best_arm(const RoleArms& side) { return best_move(scores_at(side), FinalChoice::most_samples); }

  std::vector<JointMove> main_line() {
    constexpr std::size_t longest = 100;
    std::vector<JointMove> line;
    for (const Node* node = root_;
         node != nullptr && node->side_count > 0 && node->mover().visits > 0 && line.size() < longest;
         node = child_after(*node, line.back())) {
      JointMove& moves = line.emplace_back(node->joint_move, node->joint_move + game_.role_count());
      for (const RoleArms& side : node->sides()) moves[side.role] = side.moves()[best_arm(side)];
    }
    return line;
  }

  // For a role that has no choice here: after the mover's best move, or on average if that is not a player's.
  std::optional<double> outlook(SearchEffort& effort) {
    MoveScore total;
    for (const MoveScore& score : effort.outlook) total.add_samples(score);
    if (!root_->is_simultaneous() && !game_.is_chance(root_->mover().role)) {
      const MoveScore& after_best = SearchEffort::at(effort.outlook, best_arm(root_->mover()));
      if (after_best.samples > 0) total = after_best;
    }
    return total.samples > 0 ? std::optional(100 * total.mean()) : std::nullopt;
  }

  std::vector<MoveScore> own_scores(const SearchEffort& effort) {
    const RoleArms* own = root_->side_of(role_);
    if (own == nullptr) return std::vector<MoveScore>(1);
    std::vector<MoveScore> scores = scores_at(*own);
    // Where every line wins, the nearest win counts, and there is no need to mix.
    if (effort.streak.holds()) {
      for (std::size_t arm = 0; arm < effort.wins.size(); ++arm) {
        const MoveScore& wins = effort.wins[arm];
        if (wins.samples > 0)
          scores[arm].nearness_sum = scores[arm].samples * wins.nearness_sum / wins.samples;
      }
    } else if (own->stakes != nullptr) {
      const std::vector<double> strategy = crew_.first().tree_policy().mean_strategy(*own);
      for (std::size_t arm = 0; arm < strategy.size(); ++arm) scores[arm].mix = strategy[arm];
    }
    return scores;
  }

  Samples summarise(SearchEffort effort) {
    Samples samples{own_scores(effort), {}, effort.faults};
    SearchReport& report = samples.report;
    report.solved = root_->has_exact_value();
    report.value = report.solved ? 100.0 * root_->lower.get() : outlook(effort);
    report.nodes = effort.nodes;
    report.playouts = effort.playouts;
    report.depth = effort.depth;
    report.main_line = main_line();
    return samples;
  }

  SharedSearch shared_;
  const Game& game_ = shared_.game;
  Role role_ = shared_.role;
  const MctsSettings& settings_ = shared_.settings;
  Tree& tree_ = shared_.tree;
  Crew<StateRunner> crew_;
  Node* root_ = nullptr;
  bool moved_on_ = false;
};

}  // namespace

std::unique_ptr<Sampler> make_tree_search(const Seat& seat, const OptionValues& options, Random random,
                                          MakeEvaluator network) {
  if (!network) network = net::evaluators_for(seat.game, options);
  return std::make_unique<TreeSearch>(seat, options, random, std::move(network));
}

}  // namespace ludex::mcts
