#pragma once

#include "learn/train/design/game_sample.h"
#include "learn/train/example.h"
#include "learn/train/recipe.h"

namespace ludex::train {

// Plays games side by side, a whole turn at a time, and makes an example of every state. Its value is the
// lambda-return of the searched values (Sutton, 1988), with the trace cut as far as the move was an
// exploration (Munos and others, 2016). Its policy is a softmax of the moves' values, or a mix by regret.
class SelfPlay {
 public:
  // It starts no more than `most_games`. The game and the recipe must outlive it.
  SelfPlay(const Game& game, const GameSample& sample, const Recipe& recipe,
           std::shared_ptr<const net::Model> model, std::uint64_t most_games, Random random);

  void set_model(std::shared_ptr<const net::Model> model) { evaluator_.set_model(std::move(model)); }
  // Makes about this many steps, and returns how many. Examples reach the buffer as their games end. Throws
  // Cancelled.
  std::size_t play(std::size_t steps, float lambda, const Deadline& deadline, ReplayBuffer& buffer);

  [[nodiscard]] std::uint64_t games() const { return finished_; }
  [[nodiscard]] std::uint64_t nodes() const { return search_.nodes(); }
  [[nodiscard]] float temperature() const { return temperature_; }

 private:
  using Id = net::TurnTree::Id;

  // A step of a game. Where several players chose, each has one, and all but the last pass the return on.
  struct Link {
    Example example;
    std::vector<float> expected;  // of the state that followed, for each role
    float trace = 0;
    bool is_kept = true;
  };
  struct Line {
    net::TurnTree tree;
    std::vector<Link> links;  // beyond the count, they are kept for their memory
    std::size_t count = 0;
    std::size_t steps = 0;
    std::size_t choices = 0;
  };

  bool start(Line& line);
  // Returns whether the game goes on.
  bool follow_turn(Line& line, float lambda, ReplayBuffer& buffer);
  Id follow_choice(Line& line, Id id);
  Id follow_odds(Line& line, Id id);
  void describe(const net::TurnTree& tree, Id id, Example& example) const;
  void describe_choice(const net::TurnTree& tree, Id id, Example& example);
  Link& add_link(Line& line, Id id);
  void end_step(Line& line, std::size_t first_link, Id id, Id next, float trace);
  void hand_over(Line& line, ReplayBuffer& buffer);

  const Game& game_;
  const Recipe& recipe_;
  Random random_;
  std::unique_ptr<StateMachine> machine_ = game_.make_machine();
  net::NetworkEvaluator evaluator_;
  net::TurnSearch search_{*machine_, evaluator_, random_};
  std::size_t longest_game_;
  std::uint64_t unstarted_;
  std::uint64_t finished_ = 0;
  float temperature_;
  float choices_per_game_;
  std::size_t steps_ = 0;

  std::vector<Line> lines_;
  std::vector<net::TurnSearch::Tip> tips_;
  std::vector<float> odds_;
  Example spare_;
  State next_;
};

}  // namespace ludex::train
