#pragma once

#include "search/eval/evaluator.h"
#include "search/eval/goal_range.h"
#include "search/net/inputs/encoder.h"
#include "search/net/model.h"

namespace ludex::net {

// A network's values, and its policy as priors. The first layer is kept from one state to the next, and only
// the rows that differ are added or taken out, so neighbours in a tree are best asked for together.
class NetworkEvaluator final : public eval::Evaluator {
 public:
  NetworkEvaluator(const Game& game, std::shared_ptr<const Model> model);

  void evaluate(States states, std::vector<double>& values) override;
  // In proportion to the policy's probabilities.
  void rate_moves(std::span<const eval::Decision> decisions, std::vector<float>& priors) override;

  // For each state and then each role, as eval::GoalRange measures a lead. Chance has 0.
  void predict(States states, std::vector<float>& leads);
  // For each decision and then each of its moves. The policy is their softmax.
  void find_logits(std::span<const eval::Decision> decisions, std::vector<float>& logits);
  Move likeliest_move(const eval::Decision& decision);
  // A move for each decision, by the policy.
  std::vector<Move> draw_moves(std::span<const eval::Decision> decisions, Random& random);

  [[nodiscard]] const Model& model() const { return *model_; }
  // It must have the same encoding and width.
  void set_model(std::shared_ptr<const Model> model);

 private:
  struct Accumulator {
    std::vector<Word> bits;
    FixedPoints sums;
  };

  void run_first_layer(std::size_t state, std::size_t viewer);
  void update(Accumulator& accumulator, std::span<const Word> bits, const std::uint32_t* row_of);

  const Kernels& kernels_ = fastest_kernels();
  std::shared_ptr<const Model> model_;
  const Encoding& encoding_;
  std::vector<eval::GoalRange> ranges_;
  Encoder encoder_;
  Activations activations_;
  std::vector<Accumulator> accumulators_;  // for each shift and orientation

  std::vector<std::uint32_t> added_, removed_;
  std::vector<ScaledRow> rows_;
  PolicyRows policy_rows_{encoding_.moves().size()};
  std::vector<float> numbers_;
  std::vector<State> decided_;
  std::vector<const State*> addresses_;
};

}  // namespace ludex::net
