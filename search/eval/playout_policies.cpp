#include "search/eval/playout_policies.h"

#include <functional>

#include "base/limits.h"

namespace ludex::eval {
namespace {

// A policy that learns nothing.
class FixedPolicy final : public PlayoutPolicy {
 public:
  explicit FixedPolicy(std::function<void(PlayoutPlan&)> shape) : shape_(std::move(shape)) {}

  void shape(PlayoutPlan& plan, const MoveIds& /*ids*/, const MoveMeans& /*means*/) override { shape_(plan); }

 private:
  std::function<void(PlayoutPlan&)> shape_;
};

std::unique_ptr<PlayoutPolicy> fixed_policy(std::function<void(PlayoutPlan&)> shape) {
  return std::make_unique<FixedPolicy>(std::move(shape));
}

// Teytaud and Teytaud, 2010.
PolicyKind decisive_policy() {
  return {{AgentOption::flag("decisive", false, "playouts take a move that wins at once")},
          [](const GameTraits&, const OptionValues&) {
            return fixed_policy([](PlayoutPlan& plan) { plan.style.decisive = true; });
          }};
}

PolicyKind advice_policy() {
  return {{AgentOption::flag("advice", false,
                             "playouts follow the rule file's replies and preferences, if it has any")},
          [](const GameTraits& game, const OptionValues&) {
            return fixed_policy(
                [given = game.has_playout_advice](PlayoutPlan& plan) { plan.style.advice = given; });
          }};
}

PolicyKind greedy_policy() {
  return {{AgentOption::number(
              "greedy", std::nullopt, 0, 1,
              "how often a playout takes the move after which the rule file's heuristic is best; slow")},
          [](const GameTraits&, const OptionValues& options) {
            return fixed_policy(
                [share = options.number("greedy")](PlayoutPlan& plan) { plan.style.by_heuristic = share; });
          }};
}

PolicyKind cut_off_policy() {
  return {{AgentOption::whole("cutoff", std::nullopt, 0, limits::match_steps,
                              "stop playouts after this many steps, and ask the rule file's heuristic")},
          [](const GameTraits&, const OptionValues& options) {
            return fixed_policy(
                [steps = options.whole("cutoff")](PlayoutPlan& plan) { plan.depth_limit = steps; });
          }};
}

}  // namespace

const std::vector<PolicyKind>& policy_kinds() {
  static const std::vector<PolicyKind> kinds = {mast_policy(), decisive_policy(), advice_policy(),
                                                greedy_policy(), cut_off_policy()};
  return kinds;
}

std::vector<std::unique_ptr<PlayoutPolicy>> create_policies(const GameTraits& game,
                                                            const OptionValues& options) {
  std::vector<std::unique_ptr<PlayoutPolicy>> policies;
  for (const PolicyKind& kind : policy_kinds()) {
    const std::string& switch_name = kind.options.front().name;
    const bool is_off = kind.options.front().kind == AgentOption::Kind::flag ? !options.flag(switch_name)
                                                                             : !options.has(switch_name);
    if (!is_off) policies.push_back(kind.create(game, options));
  }
  return policies;
}

}  // namespace ludex::eval
