#include "search/sampling_agent.h"

#include <future>
#include <tuple>

namespace ludex {
namespace {

class SamplingAgent final : public Agent {
 public:
  SamplingAgent(const Seat& seat, FinalChoice choice,
                const std::function<std::unique_ptr<Sampler>(Random)>& make_sampler)
      : game_(seat.game), choice_(choice), random_(seat.seed) {
    while (samplers_.size() < seat.threads) samplers_.push_back(make_sampler(random_.fork()));
  }

  void prepare(const Budget& budget) override {
    if (samplers_.front()->remembers()) search(game_.initial_state(), budget);
  }

  Move choose(const Turn& turn, const Budget& budget) override {
    if (turn.legal_moves.size() == 1) return turn.legal_moves.front();
    std::vector<MoveScore> scores = search(*turn.state, budget);
    scores.resize(turn.legal_moves.size());
    const bool all_proved =
        std::ranges::all_of(scores, [](const MoveScore& score) { return score.proved.has_value(); });
    const auto rank = [&](std::size_t move) {
      // A proved win or loss outweighs any estimate, but a value in between can only be compared with its
      // like.
      const float proved = scores[move].proved.value_or(0.5F);
      const float certainty = all_proved || proved == 0 || proved == 1 ? proved : 0.5F;
      return std::tuple(certainty, choice_ == FinalChoice::most_samples ? scores[move].samples : 0,
                        scores[move].mean());
    };
    std::size_t best = random_.below(scores.size());
    for (std::size_t move = 0; move < scores.size(); ++move) {
      if (rank(move) > rank(best)) best = move;
    }
    return turn.legal_moves[best];
  }

  void observe(const Observation& observation) override {
    for (const auto& sampler : samplers_) sampler->follow(observation.all_moves);
  }

 private:
  std::vector<MoveScore> search(const State& state, const Budget& budget) {
    std::vector<std::future<std::vector<MoveScore>>> searches;
    for (std::size_t thread = 0; thread < samplers_.size(); ++thread) {
      const bool one_more = thread < budget.iterations % samplers_.size();
      const Budget share{budget.deadline, budget.iterations / samplers_.size() + (one_more ? 1 : 0)};
      searches.push_back(std::async(thread == 0 ? std::launch::deferred : std::launch::async,
                                    [&, thread, share] { return samplers_[thread]->search(state, share); }));
    }
    std::vector<MoveScore> total;
    for (auto& search : searches) {
      const std::vector<MoveScore> scores = search.get();
      total.resize(std::max(total.size(), scores.size()));
      for (std::size_t move = 0; move < scores.size(); ++move) {
        total[move].samples += scores[move].samples;
        total[move].reward_sum += scores[move].reward_sum;
        if (scores[move].proved) total[move].proved = scores[move].proved;
      }
    }
    return total;
  }

  const Game& game_;
  FinalChoice choice_;
  Random random_;
  std::vector<std::unique_ptr<Sampler>> samplers_;
};

}  // namespace

std::unique_ptr<Agent> make_sampling_agent(
    const Seat& seat, FinalChoice choice,
    const std::function<std::unique_ptr<Sampler>(Random)>& make_sampler) {
  return std::make_unique<SamplingAgent>(seat, choice, make_sampler);
}

}  // namespace ludex
