#include "search/mcts/uct.h"

#include <cmath>
#include <tuple>

#include "search/mcts/solver.h"
#include "search/mcts/tree.h"
#include "search/sampling_agent.h"

namespace ludex::mcts {
namespace {

struct Settings {
  float exploration;
  std::size_t leaves;
  std::size_t playouts_per_leaf;
  std::size_t memory_bytes;
  bool solves;
};

// UCB1, after each arm has had one try in random order.
std::size_t select_arm(std::span<const Arm> arms, std::uint32_t visits, float exploration, Random& random) {
  // Rounded to float, so that the last bit of the library's logarithm cannot change a choice.
  const float reach = exploration * std::sqrt(static_cast<float>(std::log(visits + 1.0)));
  std::size_t best = 0;
  float best_bound = -1;
  std::size_t untried = 0;
  for (std::size_t index = 0; index < arms.size(); ++index) {
    if (arms[index].visits == 0) {
      ++untried;
    } else if (untried == 0) {
      const float share = 1 / static_cast<float>(arms[index].visits);
      const float estimate = static_cast<float>(arms[index].reward_sum) * share + reach * std::sqrt(share);
      const float bound = arms[index].proved == unproved ? estimate : arms[index].proved;
      if (bound > best_bound) std::tie(best, best_bound) = std::tie(index, bound);
    }
  }
  if (untried == 0) return best;
  std::size_t index = 0;
  for (std::size_t skip = random.below(untried); arms[index].visits > 0 || skip-- > 0;) ++index;
  return index;
}

// An iteration is one descent of the tree.
class UctSampler final : public Sampler {
 public:
  UctSampler(const Seat& seat, const Settings& settings, Random random)
      : game_(seat.game),
        machine_(game_.make_machine()),
        role_(seat.role),
        settings_(settings),
        random_(random),
        picks_(game_.role_count()) {}

  std::vector<MoveScore> search(const State& state, const Budget& budget) override {
    machine_->set_deadline(budget.deadline);
    try {
      plant_root(state);
      // The count of visits must not overflow.
      constexpr std::uint32_t most_visits = 1U << 31U;
      for (std::uint64_t done = 0; done < budget.iterations && root_->visits < most_visits;
           done += leaves_.size()) {
        if (root_->has_goals() || budget.deadline.passed()) break;
        run_batch(std::min<std::uint64_t>(settings_.leaves, budget.iterations - done));
      }
    } catch (const Cancelled&) {
      if (root_ == nullptr) return {};
      discard_batch();
    }
    std::vector<MoveScore> scores;
    if (root_->status == Node::Status::terminal) return scores;
    for (const Arm& arm : root_->sides[role_].arms)
      scores.push_back({static_cast<double>(arm.visits), arm.reward_sum,
                        arm.proved == unproved ? std::nullopt : std::optional(arm.proved)});
    return scores;
  }

  [[nodiscard]] bool remembers() const override { return true; }

  void follow(std::span<const Move> moves) override {
    if (root_ == nullptr) return;
    for (Role role = 0; role < moves.size(); ++role) {
      const std::span<Arm> arms = root_->sides[role].arms;
      picks_[role] =
          static_cast<std::uint32_t>(std::ranges::find(arms, moves[role], &Arm::move) - arms.begin());
    }
    root_ = root_->child(picks_);
    if (root_ != nullptr && root_->sides.empty()) root_ = nullptr;
  }

 private:
  // The part of the tree above the root is dead, but can only be freed with the rest.
  void plant_root(const State& state) {
    if (root_ != nullptr && std::ranges::equal(root_->facts, state.facts()) &&
        tree_.bytes() < settings_.memory_bytes / 2) {
      return;
    }
    root_ = nullptr;
    tree_.clear();
    const Position position = machine_->inspect(state);
    root_ = &tree_.add_root();
    tree_.expand(*root_, state, position);
  }

  void run_batch(std::size_t descents) {
    leaves_.clear();
    while (leaves_.size() < descents) leaves_.push_back(descend());
    expand_leaves();

    starts_.clear();
    for (const Node* leaf : leaves_) {
      if (!leaf->has_goals()) starts_.push_back(state_of(*leaf));
    }
    PlayoutPlan plan;
    plan.playouts_per_start = settings_.playouts_per_leaf;
    const PlayoutResults results = machine_->play_out(addresses_of(starts_), plan, random_);

    std::size_t start = 0;
    for (const Node* leaf : leaves_) {
      const bool over = leaf->has_goals();
      for (Role role = 0; role < game_.role_count(); ++role) {
        const double reward = (over ? leaf->goals[role] : results.mean_goal(start, role)) / 100;
        for (const Node* node = leaf; node != root_; node = node->parent)
          arm_to(*node, role).reward_sum += reward;
      }
      if (!over) ++start;
    }
    for (const Node* leaf : leaves_) {
      if (leaf->status == Node::Status::terminal && settings_.solves) propagate_proof(*leaf, *root_, game_);
    }
  }

  static Arm& arm_to(const Node& node, Role role) { return node.parent->sides[role].arms[node.picks[role]]; }
  static State state_of(const Node& node) { return State({node.facts.begin(), node.facts.end()}); }

  static std::vector<const State*> addresses_of(const std::vector<State>& states) {
    std::vector<const State*> addresses;
    addresses.reserve(states.size());
    for (const State& state : states) addresses.push_back(&state);
    return addresses;
  }

  Node* descend() {
    Node* node = root_;
    while (node->status == Node::Status::inner) {
      for (Role role = 0; role < picks_.size(); ++role)
        picks_[role] = static_cast<std::uint32_t>(pick(*node, role));
      Node* child = node->child(picks_);
      // Once the memory is used up, the tree stops growing but its statistics go on.
      if (child == nullptr && node != root_ && tree_.bytes() >= settings_.memory_bytes) break;
      ++node->visits;
      node = child != nullptr ? child : &tree_.add_child(*node, picks_);
      for (Role role = 0; role < picks_.size(); ++role) ++arm_to(*node, role).visits;
    }
    return node;
  }

  std::size_t pick(const Node& node, Role role) {
    const Side& side = node.sides[role];
    if (game_.is_chance(role)) {
      return side.weights.empty() ? random_.below(side.arms.size()) : random_.weighted(side.weights);
    }
    if (side.arms.size() == 1) return 0;
    // UCB1 is deterministic, so roles that choose together can fall into step and never try some joint moves.
    constexpr std::uint64_t picks_per_random_one = 10;
    if (another_role_decides(node, role) && random_.below(picks_per_random_one) == 0) {
      return random_.below(side.arms.size());
    }
    return select_arm(side.arms, node.visits, settings_.exploration, random_);
  }

  [[nodiscard]] bool another_role_decides(const Node& node, Role role) const {
    for (Role other = 0; other < node.sides.size(); ++other) {
      if (other != role && node.sides[other].arms.size() > 1 && !game_.is_chance(other)) return true;
    }
    return false;
  }

  void expand_leaves() {
    std::vector<Node*> fresh;
    JointMove moves;
    starts_.clear();
    for (Node* leaf : leaves_) {
      if (leaf->status != Node::Status::unexpanded) continue;
      leaf->status = Node::Status::expanding;
      fresh.push_back(leaf);
      starts_.push_back(state_of(*leaf->parent));
      for (Role role = 0; role < picks_.size(); ++role) moves.push_back(arm_to(*leaf, role).move);
    }
    std::vector<Transition> transitions;
    for (std::size_t index = 0; index < fresh.size(); ++index) {
      transitions.push_back(
          {&starts_[index], std::span(moves).subspan(index * picks_.size(), picks_.size())});
    }
    machine_->advance_all(transitions, Percepts::skip, successors_);
    for (std::size_t index = 0; index < fresh.size(); ++index)
      starts_[index] = std::move(successors_[index].state);
    machine_->inspect_all(addresses_of(starts_), positions_);
    for (std::size_t index = 0; index < fresh.size(); ++index)
      tree_.expand(*fresh[index], starts_[index], positions_[index]);
  }

  // Takes back the virtual losses of a batch whose playouts did not finish.
  void discard_batch() {
    for (Node* leaf : leaves_) {
      if (leaf->status == Node::Status::expanding) leaf->status = Node::Status::unexpanded;
      for (Node* node = leaf; node != root_; node = node->parent) {
        --node->parent->visits;
        for (Role role = 0; role < picks_.size(); ++role) --arm_to(*node, role).visits;
      }
    }
  }

  const Game& game_;
  std::unique_ptr<StateMachine> machine_;
  Role role_;
  Settings settings_;
  Random random_;
  Tree tree_;
  Node* root_ = nullptr;

  std::vector<std::uint32_t> picks_;
  std::vector<Node*> leaves_;
  std::vector<State> starts_;
  std::vector<Successor> successors_;
  std::vector<Position> positions_;
};

Settings settings_for(const Seat& seat, const OptionValues& options) {
  const std::size_t lanes = std::min(static_cast<std::size_t>(options.number("lanes")), seat.game.lanes());
  const std::size_t playouts = std::min(static_cast<std::size_t>(options.number("playouts")), lanes);
  const auto memory_bytes = static_cast<std::size_t>(options.number("memory")) << 20U;
  // A mean of several playouts is less noisy than one, so it needs less exploring.
  const double exploration =
      options.has("c") ? options.number("c") : 0.6 / std::sqrt(static_cast<double>(playouts));
  return {static_cast<float>(exploration), lanes / playouts, playouts, memory_bytes / seat.threads,
          options.number("solver") != 0};
}

}  // namespace

AgentKind uct_agent_kind() {
  return {
      "mcts",
      "UCT, with a tree batched over the lanes",
      "any game without hidden information",
      {AgentOption::number("c", std::nullopt, 0, 1000,
                           "exploration, for rewards from 0 to 1; by default 0.6/sqrt(playouts)"),
       AgentOption::whole("lanes", 512, 1, 512, "playouts in a batch; with solver=0, 1 gives textbook UCT"),
       AgentOption::whole("playouts", 8, 1, 512, "playouts for each leaf"),
       AgentOption::whole("solver", 1, 0, 1, "whether to prove wins and losses"),
       AgentOption::whole("memory", 1024, 1, 1 << 20, "MiB for the tree")},
      [](const Seat& seat, const OptionValues& options) {
        return make_sampling_agent(seat, FinalChoice::most_samples, [&](Random random) {
          return std::make_unique<UctSampler>(seat, settings_for(seat, options), random);
        });
      }};
}

}  // namespace ludex::mcts
