#pragma once

#include "learn/train/design/game_sample.h"
#include "learn/train/example.h"
#include "learn/train/recipe.h"

namespace ludex::train {

// Plays games side by side with a network, and makes examples of their states.
class SelfPlay {
 public:
  // The game, the sample and the recipe must outlive it.
  struct Brief {
    const Game& game;
    const GameSample& sample;
    const Recipe& recipe;
    std::shared_ptr<const net::Model> model;
    std::uint64_t most_games;  // to start
    Random random;
  };

  SelfPlay(const SelfPlay&) = delete;
  SelfPlay& operator=(const SelfPlay&) = delete;
  virtual ~SelfPlay() = default;

  void set_model(std::shared_ptr<const net::Model> model) { evaluator_.set_model(model_ = std::move(model)); }
  // Makes about this many examples, and returns how many. They reach the buffer as their games end.
  // `progress` is the share of the run that is done. Throws Cancelled.
  virtual std::size_t play(std::size_t steps, float progress, const Deadline& deadline,
                           ReplayBuffer& buffer) = 0;

  [[nodiscard]] std::uint64_t games() const { return finished_; }
  [[nodiscard]] virtual std::uint64_t nodes() const = 0;
  [[nodiscard]] float temperature() const { return temperature_; }
  // From 1 down to a tenth. The rate, the length of returns and exploration fall with it.
  [[nodiscard]] float unrest() const {
    constexpr float least = 0.1F;
    if (!sample_.has_chance || sample_.has_secrets) return 1;
    const auto learned = static_cast<float>(model_->provenance.games);
    return learned <= recipe_.games_before_calm ? 1 : std::max(recipe_.games_before_calm / learned, least);
  }

 protected:
  // A longer game hands over its examples in parts.
  static constexpr std::size_t most_links = 512;

  explicit SelfPlay(const Brief& brief)
      : game_(brief.game),
        sample_(brief.sample),
        recipe_(brief.recipe),
        random_(brief.random),
        model_(brief.model),
        evaluator_(game_, model_),
        temperature_(brief.model->provenance.temperature),
        unstarted_(brief.most_games),
        choices_per_game_(static_cast<float>(sample_.mean_choices)) {}

  // Nothing is learned from a game until it ends, so few of them may be under way. The relational engine
  // pays for each fact in which one state differs from the last, so it keeps to one game.
  [[nodiscard]] std::size_t games_at_once(std::size_t in_lanes) const {
    return std::min(unstarted_,
                    std::clamp<std::uint64_t>(unstarted_ / 32, 1, game_.lanes() > 1 ? in_lanes : 1));
  }
  // Null once all have been started.
  const GameSample::Visit* next_start() {
    if (unstarted_ == 0) return nullptr;
    --unstarted_;
    return &sample_.draw_start(random_);
  }
  void count_game(std::size_t choices) {
    ++finished_;
    choices_per_game_ += 0.02F * (static_cast<float>(choices) - choices_per_game_);
  }
  [[nodiscard]] float choices_per_game() const { return choices_per_game_; }
  [[nodiscard]] float chance_to_explore() const {
    constexpr float most_often = 0.2F;
    return std::min(most_often, unrest() * recipe_.random_moves / choices_per_game_);
  }
  // Moves the temperature a little towards this one.
  void warm_towards(float wanted) {
    constexpr float coldest = 0.001F;
    temperature_ += 0.0002F * (std::max(wanted, coldest) - temperature_);
  }

  const Game& game_;
  const GameSample& sample_;
  const Recipe& recipe_;
  Random random_;
  std::unique_ptr<StateMachine> machine_ = game_.make_machine();
  std::shared_ptr<const net::Model> model_;
  net::NetworkEvaluator evaluator_;

 private:
  float temperature_;
  std::uint64_t unstarted_;
  std::uint64_t finished_ = 0;
  float choices_per_game_;
};

// Looks a whole turn ahead. A state's value is the lambda-return of the searched values (Sutton, 1988), with
// the trace cut as far as the move was an exploration (Munos and others, 2016). Its policy is a softmax of
// the moves' values, or a mix by regret.
std::unique_ptr<SelfPlay> make_lookahead_play(const SelfPlay::Brief& brief);

// For hidden information, where a player who looked ahead would see too much. The players follow the policy,
// which reads only what they know. The values read the whole state, and are the critic of a policy gradient
// over all the moves (Srinivasan and others, 2018). That alone would go round an equilibrium, so it is
// regularised towards a magnet, which is an earlier policy (Perolat and others, 2021; Sokota and others,
// 2023).
std::unique_ptr<SelfPlay> make_policy_play(const SelfPlay::Brief& brief);

}  // namespace ludex::train
