#pragma once

#include <span>
#include <vector>

namespace ludex::hidden {

// Finds the best move from their leads in the same worlds, with the policy's logits as a prior. A move drops
// out once it is clearly no better than the leader (Maron and Moore, 1993). Moves enter in groups, by their
// logits, and each group races against the winner of the last.
class MoveRace {
 public:
  static constexpr std::size_t most_contenders = 16;

  struct Contender {
    std::size_t move = 0;  // its place among the logits
    float logit = 0;
    std::vector<float> leads = {};  // in each world

    [[nodiscard]] double mean() const;
  };

  // `temperature` is the network's.
  MoveRace(std::span<const float> logits, double temperature);

  [[nodiscard]] std::span<const Contender> contenders() const { return racing_; }
  [[nodiscard]] std::size_t worlds() const { return racing_.front().leads.size(); }
  [[nodiscard]] std::size_t best_move() const { return leader().move; }

  // A lead for each contender.
  void add_world(std::span<const float> leads);
  // Returns whether there is still a choice to make.
  bool drop_the_beaten();

 private:
  struct Edge {
    double size = 0;
    double error = 0;
  };

  [[nodiscard]] Edge edge(const Contender& one, const Contender& other) const;
  [[nodiscard]] const Contender& leader() const;
  void admit();

  double slip_;                     // a gap between two leads that the network's values may well get wrong
  std::vector<Contender> racing_;   // the policy's favourite first
  std::vector<Contender> waiting_;  // and here last
};

}  // namespace ludex::hidden
