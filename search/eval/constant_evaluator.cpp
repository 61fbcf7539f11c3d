#include "search/eval/evaluators.h"
#include "search/eval/goal_range.h"

namespace ludex::eval {
namespace {

class ConstantEvaluator final : public Evaluator {
 public:
  explicit ConstantEvaluator(const Game& game) : ranges_(goal_ranges(game.traits())) {}

  void evaluate(States states, std::vector<double>& values) override {
    values.clear();
    for (std::size_t state = 0; state < states.size(); ++state) {
      // A real win must beat it, even if it is low among the role's goals.
      for (const GoalRange& range : ranges_) values.push_back(std::min(range.estimate(0), 50.0));
    }
  }

 private:
  std::vector<GoalRange> ranges_;
};

}  // namespace

std::unique_ptr<Evaluator> constant_evaluator(const Game& game) {
  return std::make_unique<ConstantEvaluator>(game);
}

}  // namespace ludex::eval
