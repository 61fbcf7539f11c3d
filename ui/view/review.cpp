#include "ui/view/review.h"

#include <algorithm>

#include "match/automatic_steps.h"

namespace ludex::view {
namespace {

SearchReport::OfMove report_on(Move move, const SearchReport& report) {
  const auto found = std::ranges::find(report.moves, move, &SearchReport::OfMove::move);
  return found != report.moves.end() ? *found : SearchReport::OfMove{move};
}

}  // namespace

Review::Analyst::Analyst(const Review& review)
    : machine(review.game_->make_machine()),
      match(*machine, review.history_),
      agent(
          match.seat(AgentSpec("auto"), {*review.game_, review.role_, 0, review.threads_}, review.control_)),
      painter(*review.game_) {}

Review::Review(std::shared_ptr<const Game> game, MatchHistory history, Role role, const TimeControl& control,
               std::size_t threads)
    : game_(std::move(game)),
      history_(std::move(history)),
      role_(role),
      control_(control),
      threads_(threads) {
  for (std::size_t state = 0; state < history_.moves.size(); ++state) {
    if (history_.positions[state].choices[role].moves.size() > 1) states_.push_back(state);
  }
}

bool Review::is_of(const Game& game, const MatchHistory& history) const {
  return &game == game_.get() && history.moves == history_.moves;
}

// A role may move twice in a row, and asking an agent about one state again would make it start afresh.
Thought Review::think(std::size_t state, const std::stop_token& stop) {
  auto& latest = analyst_->latest;
  if (!latest || latest->first != state) {
    Thought thought = analyst_->agent.think(state, {}, true, stop);
    if (stop.stop_requested()) throw Cancelled();
    latest.emplace(state, std::move(thought));
  }
  return latest->second;
}

// If so, the state after its move tells the role nothing that it could not have foreseen.
bool Review::alone_decides(std::size_t state) const {
  const auto has_a_choice = [](const Choices& choices) { return choices.moves.size() > 1; };
  return !game_->traits().hidden_information &&
         std::ranges::count_if(history_.positions[state].choices, has_a_choice) == 1;
}

void Review::describe(std::size_t state, Move played, Move best, JudgedMove& judged) {
  const std::vector<Move>& legal = history_.positions[state].choices[role_].moves;
  scene::Painter& painter = analyst_->painter;
  const scene::Scene scene = game_->traits().hidden_information
                                 ? painter.paint(scene::observations_of(history_, role_, state), legal)
                                 : painter.paint({history_.states[state]}, role_, legal);
  for (const scene::SceneMove& move : scene.moves) {
    if (move.move == played) judged.played = move;
    if (move.move == best) judged.best = move;
  }
}

void Review::judge_next(const std::stop_token& stop) try {
  if (is_done()) return;
  if (!analyst_) analyst_.emplace(*this);
  const std::size_t state = states_[judged_.size()];
  const Move played = history_.moves[state][role_];
  const Thought thought = think(state, stop);
  const SearchReport::OfMove of_best = report_on(thought.move, thought.report);
  const SearchReport::OfMove of_played = report_on(played, thought.report);

  JudgedMove judged;
  judged.step = number_of(history_, state);
  judged.best_value = of_best.value ? of_best.value : thought.report.value;
  judged.played_value = played == thought.move ? judged.best_value : of_played.value;
  bool is_played_proved = of_played.proved;
  // A search spends little on a move that it does not favour, and alpha-beta gives it no value at all.
  if (played != thought.move && !of_played.proved && alone_decides(state)) {
    const std::size_t after = state_numbered(history_, judged.step + 1);
    if (history_.positions[after].terminal) {
      judged.played_value = history_.positions[after].goals[role_];
      is_played_proved = true;
    } else if (const SearchReport report = think(after, stop).report; report.value) {
      judged.played_value = report.value;
      is_played_proved = report.solved;
    }
  }
  judged.proved = (of_best.proved || thought.report.solved) && (is_played_proved || played == thought.move);
  describe(state, played, thought.move, judged);
  judged_.push_back(std::move(judged));
  if (is_done()) analyst_.reset();
} catch (const Cancelled&) {
  return;
}

}  // namespace ludex::view
