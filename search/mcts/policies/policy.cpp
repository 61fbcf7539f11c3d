#include "search/mcts/policies/policy.h"

namespace ludex::mcts {
namespace {

class FixedPolicy final : public PlayoutPolicy {
 public:
  explicit FixedPolicy(std::function<void(PlayoutPlan&)> shape) : shape_(std::move(shape)) {}

  void shape(PlayoutPlan& plan, const MoveIds& /*ids*/) override { shape_(plan); }

 private:
  std::function<void(PlayoutPlan&)> shape_;
};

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

std::unique_ptr<PlayoutPolicy> fixed_policy(std::function<void(PlayoutPlan&)> shape) {
  return std::make_unique<FixedPolicy>(std::move(shape));
}

}  // namespace ludex::mcts
