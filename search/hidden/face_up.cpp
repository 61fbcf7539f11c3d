#include "search/hidden/face_up.h"

namespace ludex::hidden {
namespace {

GameTraits face_up(GameTraits traits) {
  traits.hidden_information = false;
  return traits;
}

class FaceUpGame final : public Game {
 public:
  explicit FaceUpGame(const Game& game) : Game(face_up(game.traits())), game_(game) {}

  [[nodiscard]] std::string_view engine() const override { return game_.engine(); }
  [[nodiscard]] std::string_view instruction_set() const override { return game_.instruction_set(); }
  [[nodiscard]] std::size_t lanes() const override { return game_.lanes(); }
  [[nodiscard]] std::unique_ptr<StateMachine> make_machine() const override { return game_.make_machine(); }
  void get_ready_to_estimate() const override { game_.get_ready_to_estimate(); }
  std::optional<std::size_t> get_ready_for(const PlayoutPlan& plan) const override {
    return game_.get_ready_for(plan);
  }

 private:
  const Game& game_;
};

}  // namespace

AgentOption FaceUpSearch::option() {
  return AgentOption::text("agent", "mcts", "the search; with options, put it in parentheses");
}

std::optional<std::string> FaceUpSearch::objection(const GameTraits& game, const OptionValues& options) {
  const AgentSpec inner(options.text("agent"));
  if (!inner.kind().takes_a_book || inner.options().has("book"))
    return "its agent must be able to search any state that it is given";
  inner.check_suits(face_up(game));
  return std::nullopt;
}

FaceUpSearch::FaceUpSearch(const Seat& seat, const OptionValues& options)
    : game_(std::make_unique<FaceUpGame>(seat.game)),
      agent_(
          AgentSpec(options.text("agent")).create({*game_, seat.role, seat.seed, seat.threads, seat.setup})) {
}

}  // namespace ludex::hidden
