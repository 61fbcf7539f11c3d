#include "search/net/kinds.h"

#include <fmt/format.h>

#include <numeric>

#include "search/hidden/policy_agent.h"
#include "search/net/net_option.h"
#include "search/net/turns/turn_search.h"
#include "search/odds.h"

namespace ludex::net {
namespace {

class PolicyAgent final : public Agent {
 public:
  PolicyAgent(const Seat& seat, std::shared_ptr<const Model> model)
      : role_(seat.role),
        random_(seat.seed),
        machine_(seat.game.make_machine()),
        evaluator_(seat.game, std::move(model)) {}

  Move choose(const Turn& turn, const Budget& /*budget*/) override {
    report_ = {};
    if (turn.legal_moves.size() == 1 && !turn.analyse) return turn.legal_moves.front();
    std::vector<double> values;
    evaluator_.evaluate(std::array{turn.state}, values);
    report_.value = values[role_];
    report_.nodes = 1;
    std::vector<float> odds;
    evaluator_.rate_moves(std::array{eval::Decision{turn.state->view(), role_, turn.legal_moves, {}}}, odds);
    const double total = std::accumulate(odds.begin(), odds.end(), 0.0);
    for (std::size_t move = 0; move < odds.size(); ++move)
      report_.moves.push_back({.move = turn.legal_moves[move], .probability = odds[move] / total});
    return turn.legal_moves[others_choose_too(*turn.state) ? pick_by_odds(odds, random_.fraction())
                                                           : std::ranges::max_element(odds) - odds.begin()];
  }

 private:
  bool others_choose_too(const State& state) {
    const StateInfo position = machine_->inspect(state);
    return std::ranges::any_of(machine_->game().traits().players(), [&](Role role) {
      return role != role_ && position.choices[role].moves.size() > 1;
    });
  }

  Role role_;
  Random random_;
  std::unique_ptr<StateMachine> machine_;
  NetworkEvaluator evaluator_;
};

// Averaging over chance takes the noise out of a value, which each fair move needs more than the best needs
// depth.
float exploration_for(const GameTraits& game, const OptionValues& options) {
  if (options.has("c")) return static_cast<float>(options.number("c"));
  return game.chance ? 3 : 0.6F;
}

class BestFirstAgent final : public Agent {
 public:
  BestFirstAgent(const Seat& seat, std::shared_ptr<const Model> model, const OptionValues& options)
      : game_(seat.game),
        role_(seat.role),
        random_(seat.seed),
        exploration_(exploration_for(game_.traits(), options) * model->provenance.temperature),
        // A vector holds up to three times its size while it grows.
        most_bytes_(std::min<std::size_t>(options.whole("memory"), 1 << 15) * (1 << 20) / 3),
        evaluator_(game_, std::move(model)) {
    limits_.beam = options.whole("beam");
    // Enough to prefer the nearer of two wins.
    limits_.discount = 0.9999F;
    later_limits_ = limits_;
    // A slip in a later turn matters less than depth does. But in the lanes, a narrow beam would save little.
    if (game_.has_cheap_single_steps()) later_limits_.beam = (limits_.beam + 7) / 8;
  }

  Move choose(const Turn& turn, const Budget& budget) override {
    report_ = {};
    if (turn.legal_moves.size() == 1 && !turn.analyse) return turn.legal_moves.front();
    const State state = turn.state->in(game_.traits().vocabulary.get());
    const std::uint64_t earlier_nodes = search_.nodes();
    const bool has_searched = search(state, budget);
    report_.nodes = search_.nodes() - earlier_nodes;
    if (!has_searched) {
      report_.note = "by the policy, for want of time";
      return evaluator_.likeliest_move({state.view(), role_, turn.legal_moves, {}});
    }
    fill_report(turn.legal_moves);
    const std::span<const TurnTree::Option> options = tree_.options(root, role_);
    if (tree_[root].step == TurnTree::Step::choice) return best_so_far();
    std::vector<float> odds;
    for (const TurnTree::Option& option : options) odds.push_back(option.odds);
    return options[pick_by_odds(odds, random_.fraction())].move;
  }

 private:
  static constexpr TurnTree::Id root = TurnTree::root;

  bool search(const State& state, const Budget& budget) {
    constexpr std::uint64_t between_suggestions = 256;
    tree_.reset(state.view(), game_.role_count(), game_.traits().chance);
    const std::uint64_t earlier_nodes = search_.nodes();
    std::uint64_t done = 0;
    try {
      do {
        search_.deepen(tree_, exploration_, done == 0 ? limits_ : later_limits_, budget.deadline);
        if (budget.suggest && done % between_suggestions == 0 && tree_[root].cells > 0)
          budget.suggest(best_so_far());
        ++done;
      } while (search_.nodes() - earlier_nodes < budget.iterations && !tree_[root].is_settled &&
               tree_.bytes() < most_bytes_);
    } catch (const Cancelled&) {
      return done > 0;
    }
    return tree_[root].cells > 0;
  }

  [[nodiscard]] Move best_so_far() const {
    JointMove moves(game_.role_count());
    tree_.moves_of(root, tree_[root].best, moves);
    return moves[role_];
  }

  void fill_report(std::span<const Move> legal_moves) {
    const eval::GoalRange range(game_.traits(), role_);
    report_.value = range.estimate(tree_.values(root)[role_]);
    const std::span<const TurnTree::Option> options = tree_.options(root, role_);
    const bool chooses = tree_[root].step == TurnTree::Step::choice && tree_[root].mover == role_;
    for (const Move move : legal_moves) {
      SearchReport::OfMove& entry = report_.moves.emplace_back(SearchReport::OfMove{move});
      const auto option = std::ranges::find(options, move, &TurnTree::Option::move);
      if (option == options.end()) continue;
      if (!chooses) {
        entry.probability = option->odds;
        continue;
      }
      const TurnTree::Id child = tree_.child(root, option - options.begin());
      entry.value = range.estimate(tree_.values(child)[role_]);
      entry.visits = tree_[child].visits;
    }
    // A search that was cancelled may have left a node with cells but no children.
    for (TurnTree::Id id = root;
         tree_[id].step == TurnTree::Step::choice && tree_.child(id, tree_[id].best) > id;
         id = tree_.child(id, tree_[id].best))
      tree_.moves_of(id, tree_[id].best, report_.main_line.emplace_back(game_.role_count()));
    report_.depth = report_.main_line.size();
  }

  const Game& game_;
  Role role_;
  Random random_;
  float exploration_;
  std::size_t most_bytes_;
  TurnLimits limits_, later_limits_;  // for the first turn, and the rest
  std::unique_ptr<StateMachine> machine_ = game_.make_machine();
  NetworkEvaluator evaluator_;
  TurnSearch search_{*machine_, evaluator_, random_};
  TurnTree tree_;
};

std::optional<std::string> lack_of_a_network(const GameTraits& game, const OptionValues& options) {
  check_network(game, options);
  if (named_or_own_network(game, options)) return std::nullopt;
  const std::filesystem::path own = own_network_path(game);
  // This throws if the rules have changed since it was trained, and says what to do.
  if (std::error_code ignored; !options.has("net") && exists(own, ignored)) network_for(game, own);
  return fmt::format("it needs a network from `ludex train`, as net=FILE or in {}", own.string());
}

std::shared_ptr<const Model> model_of(const Seat& seat, const OptionValues& options) {
  return model_for(seat.game, named_or_own_network(seat.game.traits(), options).value());
}

}  // namespace

AgentKind policy_agent_kind() {
  return {"policy",
          "the move that a network likes best, with no search",
          "any game",
          {net_option("a network from `ludex train`; by default the one beside the rule file")},
          [](const Seat& seat, const OptionValues& options) -> std::unique_ptr<Agent> {
            if (seat.game.traits().hidden_information)
              return hidden::make_believing_policy(seat, model_of(seat, options));
            return std::make_unique<PolicyAgent>(seat, model_of(seat, options));
          },
          false,
          lack_of_a_network};
}

AgentKind bestfirst_agent_kind() {
  return {
      "bestfirst",
      "best-first minimax over whole turns, by a network's values",
      "any game without hidden information",
      {net_option("a network from `ludex train`"),
       AgentOption::number("c", std::nullopt, 0, 1000,
                           "how much it favours the moves that it has searched least; 0.6, or 3 with chance"),
       AgentOption::whole("beam", 16, 1, 1e4, "states to follow up at each step within the first turn"),
       AgentOption::whole("memory", 1024, 1, 1 << 20, "MiB for the tree")},
      [](const Seat& seat, const OptionValues& options) -> std::unique_ptr<Agent> {
        return std::make_unique<BestFirstAgent>(seat, model_of(seat, options), options);
      },
      true,
      lack_of_a_named_network};
}

}  // namespace ludex::net
