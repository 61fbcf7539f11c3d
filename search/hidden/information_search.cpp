#include "search/hidden/information_search.h"

#include <absl/container/flat_hash_set.h>

#include "search/hidden/information_runner.h"
#include "search/hidden/move_history.h"
#include "search/mcts/batch_size.h"
#include "search/mcts/crew.h"
#include "search/net/net_option.h"

namespace ludex::hidden {
namespace {

class InformationSearch final : public Sampler {
 public:
  InformationSearch(const Seat& seat, const OptionValues& options, const SearchTask& task, Random random)
      : shared_(seat, options, true, net::evaluators_for(seat.game, options)),
        crew_(shared_, random),
        task_(task) {
    if (options.flag("history")) history_.emplace(seat.game.terms());
  }

  Samples search(const State& /*state*/, const Budget& budget) override {
    const mcts::MctsSettings& settings = shared_.settings;
    if (!can_reuse_the_tree(budget)) shared_.tree.clear();
    crew_.begin_search(budget);
    for (InformationRunner& runner : crew_.all())
      runner.set_task(*task_.particles, task_.key, settings.bytes_for_a_tree(budget));
    // Even a first batch may be a full one: its descents share the root's moves, but not a determinization.
    const std::size_t batch = settings.leaves_are_fixed
                                  ? settings.leaves
                                  : descents_in_batch(settings.leaves, budget, settings.leaves, 1);
    crew_.grow(budget, [&](InformationRunner& runner) {
      if (batch < settings.leaves) runner.measure_the_game();
      return batch;
    });
    return summarise(crew_.effort());
  }

  [[nodiscard]] bool uses_all_threads(const Budget& budget) const override {
    return shared_.settings.shares_a_tree(budget);
  }

 private:
  // Rewards that were discounted from another root would not compare. Nodes that the match has passed by are
  // freed only with the whole tree.
  bool can_reuse_the_tree(const Budget& budget) {
    return shared_.settings.reuses && std::exchange(last_key_, task_.key) != task_.key &&
           !crew_.first().discount().is_in_force() && shared_.tree.find({&task_.key, 1}) != nullptr &&
           shared_.tree.bytes() < shared_.settings.bytes_for_a_tree(budget) / 2;
  }

  // Adding it to the searcher's mean rewards makes them estimates of its goal again.
  double discount_offset() {
    MoveScore offset;
    for (const InformationRunner& runner : crew_.all()) {
      for (const MoveScore& own : runner.effort().outlook)
        offset.add_samples({own.samples, own.samples * runner.discount().offset()});
    }
    return offset.samples > 0 ? offset.mean() : 0;
  }

  std::vector<double> means_at(const mcts::RoleArms& root) {
    std::vector<double> means;
    for (const mcts::Arm& arm : root.arms()) means.push_back(arm.mean);
    if (!history_) return means;
    absl::flat_hash_set<const mcts::RoleArms*> done = {&root};
    for (const InformationRunner& runner : crew_.all()) {
      for (const mcts::RoleArms* side : runner.notable_sides()) {
        if (done.insert(side).second) history_->learn(*side);
      }
    }
    means = history_->steadied_means(root);
    history_->learn(root);
    return means;
  }

  void score_moves(const mcts::RoleArms& root, mcts::SearchEffort& effort, std::vector<MoveScore>& scores) {
    const std::span<const mcts::Arm> arms = root.arms();
    const std::vector<double> means = means_at(root);
    const auto best = static_cast<std::size_t>(std::ranges::max_element(means) - means.begin());
    const auto ties = [&](const mcts::Arm& arm) {
      return std::abs(arm.mean - arms[best].mean) < reward_tolerance;
    };
    const double highest = shared_.game.traits().highest_goal(shared_.role) / 100.0;
    const bool some_win_alike = is_a_win(arms[best].mean, highest) && std::ranges::count_if(arms, ties) > 1;
    const double offset = discount_offset();
    for (std::size_t arm = 0; arm < arms.size(); ++arm) {
      const auto move = std::ranges::find(task_.legal_moves, root.moves()[arm]);
      if (move == task_.legal_moves.end()) continue;
      const bool wins_alike = some_win_alike && ties(arms[arm]);
      MoveScore& score = scores[move - task_.legal_moves.begin()];
      score.samples = arms[arm].visits;
      score.reward_sum = score.samples * (means[wins_alike ? best : arm] + offset);
      // Visits that it kept from an earlier search have no nearness of their own.
      const MoveScore& wins = mcts::SearchEffort::at(effort.wins, arm);
      score.nearness_sum =
          wins_alike && wins.samples > 0 ? wins.nearness_sum * (score.samples / wins.samples) : 0;
    }
  }

  Samples summarise(mcts::SearchEffort effort) {
    Samples samples{std::vector<MoveScore>(task_.legal_moves.size()), {}, effort.faults};
    if (const mcts::Node* root = shared_.tree.find({&task_.key, 1}))
      score_moves(root->mover(), effort, samples.moves);
    if (!effort.outlook.empty()) samples.report.value = 100 * (effort.outlook[0].mean() + discount_offset());
    samples.report.nodes = effort.nodes;
    samples.report.playouts = effort.playouts;
    samples.report.depth = effort.depth;
    return samples;
  }

  mcts::SharedSearch shared_;
  mcts::Crew<InformationRunner> crew_;
  const SearchTask& task_;
  Word last_key_ = 0;
  std::optional<MoveHistory> history_;
};

}  // namespace

std::unique_ptr<Sampler> make_information_search(const Seat& seat, const OptionValues& options,
                                                 const SearchTask& task, Random random) {
  return std::make_unique<InformationSearch>(seat, options, task, random);
}

}  // namespace ludex::hidden
