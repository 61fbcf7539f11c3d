#include <cmath>

#include "search/eval/evaluators.h"
#include "search/material/material.h"

namespace ludex::eval {
namespace {

class MaterialEvaluator final : public Evaluator {
 public:
  explicit MaterialEvaluator(const Game& game) : counter_(game, material::material_of(game).pieces) {}

  void evaluate(States states, std::vector<double>& values) override {
    constexpr float captures_half_way_to_a_win = 2;
    values.clear();
    for (const State* state : states) {
      for (const float lead : counter_.leads_in(*state))
        values.push_back(100.0 * (0.5F + 0.5F * lead / (std::abs(lead) + captures_half_way_to_a_win)));
    }
  }

 private:
  material::MaterialCounter counter_;
};

}  // namespace

std::unique_ptr<Evaluator> material_evaluator(const Game& game) {
  if (material::material_of(game).pieces.empty()) return nullptr;
  return std::make_unique<MaterialEvaluator>(game);
}

}  // namespace ludex::eval
