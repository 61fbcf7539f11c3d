#include "search/hidden/believing_agent.h"
#include "search/hidden/discount.h"
#include "search/hidden/information_runner.h"
#include "search/hidden/information_search.h"
#include "search/hidden/kinds.h"
#include "search/hidden/opponent_model.h"
#include "search/mcts/agent.h"
#include "search/net/net_option.h"

namespace ludex::hidden {
namespace {

// The rest need a node to be one state.
std::vector<AgentOption> options_from_mcts() {
  const std::vector<std::string> left_out = {"simultaneous", "amaf",           "amaf_weight", "amaf_bias",
                                             "amaf_ref",     "bias",           "widening",    "solver",
                                             "wins_in_one",  "transpositions", "trees",       "ignore"};
  std::vector<AgentOption> options = mcts::mcts_agent_kind().options;
  std::erase_if(options,
                [&](const AgentOption& option) { return std::ranges::count(left_out, option.name) > 0; });
  for (AgentOption& option : options) {
    std::erase(option.choices, "heuristic");
    // Twice the descents of mcts in a batch, since each brings a determinization of its own.
    if (option.name == "playouts") option.fallback = std::to_string(4);
    if (option.name == "final") option.fallback = "mean";
    if (option.name == "memory") option.help = "MiB for the trees; when it is full, they stop growing";
  }
  return options;
}

OptionValues with_the_rest_of_mcts(const OptionValues& values) {
  OptionValues all = AgentSpec("mcts:solver=0").options();
  for (const auto& [name, value] : values.all()) all.set(name, value);
  return all;
}

class Ismcts final : public BelievingAgent {
 public:
  Ismcts(const Seat& seat, const OptionValues& options)
      : BelievingAgent(seat, options),
        role_(seat.role),
        terms_(seat.game.terms()),
        searcher_(make_sampling_agent(seat, mcts::sampling_plan_for(options), [&](Random random) {
          return make_information_search(seat, options, task_, random);
        })) {
    const std::optional<std::filesystem::path> file = net::named_network(options);
    if (!file) return;
    const std::shared_ptr<const net::Model> model = net::model_for(seat.game, *file);
    policy_.emplace(seat.game, model);
    if (belief() != nullptr && options.flag("reading")) opponents_.emplace(seat, model);
  }

 private:
  Move search(const belief::Particles& particles, const Turn& turn, const Budget& budget) override {
    const bool is_behind = belief() != nullptr && belief()->steps_behind() > 0;
    if (policy_ && is_behind) return by_the_policy(particles, turn);
    const belief::Particles weighed = opponents_ ? opponents_->weigh(*belief(), budget) : particles;
    // A tree that grew from the states of an earlier step must not be found again.
    task_ = {&weighed, turn.legal_moves, is_behind ? key_after(key_, {}, {}) : key_};
    const Move move =
        searcher_->choose({turn.legal_moves, &particles.front().now->state, turn.analyse}, budget);
    report_ = searcher_->report();
    const auto was_tried = [](const SearchReport::OfMove& own) { return own.visits > 0; };
    return policy_ && std::ranges::none_of(report_.moves, was_tried) ? by_the_policy(particles, turn) : move;
  }

  Move by_the_policy(const belief::Particles& particles, const Turn& turn) {
    report_.note = "by the policy, for want of time";
    return policy_->likeliest_move({particles.front().now->state.view(), role_, turn.legal_moves, {}});
  }

  void note(const Observation& observation) override {
    Observation sorted = observation;
    sort_percepts(sorted, terms_);
    const JointMove own = {sorted.own_move};
    key_ = key_after(key_, belief() != nullptr ? own : sorted.all_moves, sorted.percepts);
  }

  Role role_;
  const TermStore& terms_;
  Word key_ = SearchTask().key;
  std::optional<net::NetworkEvaluator> policy_;
  std::optional<OpponentModel> opponents_;
  SearchTask task_;
  std::unique_ptr<Agent> searcher_;
};

}  // namespace

AgentKind ismcts_agent_kind() {
  std::vector<AgentOption> options = BelievingAgent::options();
  options.push_back(AgentOption::choice("observers", {"multiple", "single"},
                                        "a tree for each player, by what it sees, or one for all"));
  options.push_back(
      AgentOption::flag("history", true, "steady noisy means by how such moves did earlier in the match"));
  options.push_back(Discount::option());
  options.push_back(AgentOption::choice("opponents", {"policy", "search"},
                                        "with a network, the others follow its policy, or have trees too"));
  options.push_back(OpponentModel::option());
  std::ranges::move(options_from_mcts(), std::back_inserter(options));
  return {"ismcts",
          "information-set Monte Carlo tree search, with a world drawn from its belief for each descent",
          "any game",
          options,
          [](const Seat& seat, const OptionValues& values) {
            return std::make_unique<Ismcts>(seat, with_the_rest_of_mcts(values));
          },
          false,
          [](const GameTraits& game, const OptionValues& values) {
            if (auto reason = BelievingAgent::objection(game, values)) return reason;
            if (auto reason = Discount::objection(values)) return reason;
            if (values.text("select") == "puct" && !net::named_network(values))
              return std::optional<std::string>("select=puct needs the priors of net=FILE");
            return mcts::mcts_agent_kind().objection(game, values);
          }};
}

}  // namespace ludex::hidden
