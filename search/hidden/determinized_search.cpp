#include "search/hidden/determinized_search.h"

namespace ludex::hidden {
namespace {

GameTraits with_nothing_hidden(GameTraits traits) {
  traits.hidden_information = false;
  return traits;
}

class DeterminizedGame final : public Game {
 public:
  explicit DeterminizedGame(const Game& game) : Game(with_nothing_hidden(game.traits())), game_(game) {}

  [[nodiscard]] std::string_view engine() const override { return game_.engine(); }
  [[nodiscard]] std::string_view instruction_set() const override { return game_.instruction_set(); }
  [[nodiscard]] std::size_t lanes() const override { return game_.lanes(); }
  [[nodiscard]] bool has_cheap_single_steps() const override { return game_.has_cheap_single_steps(); }
  [[nodiscard]] const native::CompiledRules* circuit() const override { return game_.circuit(); }
  [[nodiscard]] std::unique_ptr<StateMachine> make_machine() const override { return game_.make_machine(); }
  void get_ready_to_estimate() const override { game_.get_ready_to_estimate(); }
  std::optional<std::size_t> get_ready_for(const PlayoutPlan& plan) const override {
    return game_.get_ready_for(plan);
  }

 private:
  const Game& game_;
};

}  // namespace

AgentOption DeterminizedSearch::option() {
  return AgentOption::text("agent", "mcts", "the search; with options, put it in parentheses");
}

std::optional<std::string> DeterminizedSearch::objection(const GameTraits& game,
                                                         const OptionValues& options) {
  const AgentSpec inner(options.text("agent"));
  if (!inner.kind().takes_a_book || inner.options().has("book"))
    return "its agent must be able to search any state that it is given";
  inner.check_suits(with_nothing_hidden(game));
  return std::nullopt;
}

DeterminizedSearch::DeterminizedSearch(const Seat& seat, const OptionValues& options)
    : game_(std::make_unique<DeterminizedGame>(seat.game)),
      agent_(
          AgentSpec(options.text("agent")).create({*game_, seat.role, seat.seed, seat.threads, seat.setup})) {
}

}  // namespace ludex::hidden
