// Twins are matches that differ, but that one seat cannot tell apart.
#include <gmock/gmock.h>

#include "match/automatic_steps.h"
#include "match/moves_file.h"
#include "tests/ui/scene/scenes.h"
#include "tests/ui/web/visitor.h"
#include "ui/view/review.h"

namespace ludex::test {
namespace {

using web::Json;

// All that a seat gets from one chosen step. The number of automatic steps is no part of it.
struct SeatsShare {
  Move own_move;
  std::vector<Term> percepts;
  std::vector<Move> legal_moves;

  friend bool operator==(const SeatsShare&, const SeatsShare&) = default;
};

class TwinFinder {
 public:
  TwinFinder(const Player& player, Role seat) : player_(player), seat_(seat) {}

  // A random match that stops at the seat's last choice within so many steps.
  MatchHistory first_match(std::size_t most_steps) {
    setup_ = Setups(player_.game->traits().program, {}).first();
    MatchHistory history = start();
    std::size_t length = 0;
    while (!history.position().terminal && steps_.size() < most_steps) {
      JointMove moves;
      for (const Choices& choices : history.position().choices)
        moves.push_back(choices.moves[choices.draw(random_)]);
      steps_.push_back(moves);
      shares_.push_back(add(history, moves));
      if (shares_.back().legal_moves.size() > 1) length = steps_.size();
    }
    steps_.resize(length);
    history.cut_after(state_numbered(history, length));
    return history;
  }

  // Each trial changes one move that the seat did not see.
  std::optional<MatchHistory> twin(int trials) {
    std::optional<MatchHistory> found;
    const std::vector<JointMove> original = steps_;
    std::vector<std::size_t> unseen;
    for (std::size_t step = 0; step < steps_.size(); ++step) {
      if (has_an_unseen_move(step)) unseen.push_back(step);
    }
    for (int trial = 0; trial < trials && !unseen.empty(); ++trial) {
      MatchHistory history = start();
      std::vector<JointMove> steps = steps_;
      const std::size_t changed = unseen[random_.bits() % unseen.size()];
      std::size_t step = 0;
      while (step < steps.size() && follow(history, steps[step], shares_[step], step == changed)) ++step;
      if (step < steps.size() || steps == original) continue;
      steps_ = steps;
      found.emplace(std::move(history));
    }
    return found;
  }

 private:
  [[nodiscard]] MatchHistory start() const {
    MatchHistory history(*player_.machine, setup_);
    settle(history, *player_.machine);
    return history;
  }

  [[nodiscard]] bool has_an_unseen_move(std::size_t step) const {
    const TermStore& terms = player_.game->terms();
    return std::ranges::any_of(steps_[step], [&](Move move) {
      const auto tells_it = [&](Term percept) {
        return std::ranges::count(terms.arguments(percept), move) > 0;
      };
      return move != no_move && move != shares_[step].own_move &&
             std::ranges::none_of(shares_[step].percepts, tells_it);
    });
  }

  SeatsShare add(MatchHistory& history, const JointMove& moves) const {
    const std::size_t step = history.moves.size();
    history.add(*player_.machine, moves);
    settle(history, *player_.machine);
    const StateInfo& now = history.position();
    return {moves[seat_], percepts_around(history, step, seat_),
            now.terminal ? std::vector<Move>() : now.choices[seat_].moves};
  }

  // Makes the step, or one like it that gives the seat the same share.
  bool follow(MatchHistory& history, JointMove& moves, const SeatsShare& share, bool must_differ) {
    constexpr int most_tries = 8;
    if (history.position().terminal) return false;
    const std::vector<Choices> choices = history.position().choices;
    const std::size_t length = history.moves.size();
    for (int tried = 0; tried < most_tries; ++tried) {
      for (Role role = 0; role < moves.size(); ++role) {
        const bool is_legal = std::ranges::count(choices[role].moves, moves[role]) > 0;
        if (!is_legal || (role != seat_ && (must_differ || tried > 0)))
          moves[role] = choices[role].moves[choices[role].draw(random_)];
      }
      if (add(history, moves) == share) return true;
      history.cut_after(length);
    }
    return false;
  }

  const Player& player_;
  Role seat_;
  Random random_{1};
  Setup setup_;
  std::vector<JointMove> steps_;
  std::vector<SeatsShare> shares_;
};

// Everything that the page can ask while the match goes on.
std::vector<Json> replies_to(Role seat, const MatchHistory& history,
                             const std::shared_ptr<const Game>& game) {
  constexpr std::size_t longest_for_beliefs = 6;  // later ones depend on the time that they get
  table::TablePlan plan;
  for (const Role role : game->traits().players()) {
    if (role != seat) plan.agents.emplace(role, AgentSpec("random"));
  }
  plan.control = {.per_move = {}, .per_game = {}, .iterations = 4, .start_clock = {}};
  plan.adviser = AgentSpec("ismcts:worlds=4,leaves=4");
  plan.setups = Setups(game->traits().program, {});
  const std::size_t length = number_of(history, history.moves.size());
  const std::string moves = format_match({history.setup, history.moves, {}}, *game);
  web::Session session(game, {}, plan, web::MatchProgress{moves, length, length, seat, true, true});

  std::vector<Json> replies;
  const auto ask = [&](const auto& request) {
    try {
      replies.push_back(request());
    } catch (const std::runtime_error& refusal) {
      replies.emplace_back(refusal.what());
    }
  };
  for (std::size_t step = length % 3; step <= length; step += 3) {
    session.go_to(step);
    replies.push_back(web::json_of(session.snapshot(), session));
    replies.push_back(web::json_of(session.boards_at(step / 2)));
  }
  const std::string move = session.game().terms().text(session.snapshot().scene.moves.at(0).move);
  ask([&] { return view::as_text(session.why(move, {}), *game->traits().program); });
  ask([&] {
    Json hint = web::json_of(session.hint({}), session);
    hint.erase("seconds");
    return hint;
  });
  ask([&] { return session.save(); });
  for (const Role role : game->traits().players()) {
    if (length <= longest_for_beliefs) ask([&] { return web::json_of(session.beliefs(role, {})); });
  }
  ask([&] {
    return session.undo(web::Session::LaterSteps::keep), web::json_of(session.snapshot(), session);
  });
  return replies;
}

// Only the first choices, since `auto` keeps a large belief.
Json review_for(Role seat, const MatchHistory& history, const std::shared_ptr<const Game>& game) {
  view::Review review(game, history, seat,
                      {.per_move = {}, .per_game = {}, .iterations = 4, .start_clock = {}}, 1);
  while (!review.is_done() && review.judged().size() < 2) review.judge_next({});
  Json told = Json::array({review.choices()});
  for (const view::JudgedMove& move : review.judged()) {
    told.push_back({move.step, web::json_of(move.played, game->terms()),
                    web::json_of(move.best, game->terms()), move.played_value.value_or(-1),
                    move.best_value.value_or(-1)});
  }
  return told;
}

// Returns whether a match of at most that length had a twin.
bool compare_twins(const Player& player, std::size_t most_steps) {
  const Role seat = player.game->traits().players().back();
  TwinFinder finder(player, seat);
  const MatchHistory match = finder.first_match(most_steps);
  const std::optional<MatchHistory> twin = finder.twin(30);
  if (!twin) return false;
  EXPECT_NE(match.states, twin->states);
  EXPECT_EQ(Json::diff(replies_to(seat, match, player.game), replies_to(seat, *twin, player.game)),
            Json::array());
  EXPECT_EQ(review_for(seat, match, player.game), review_for(seat, *twin, player.game));
  return true;
}

TEST(WebTwins, GetTheSameRepliesInEveryBundledGameWithSecrets) {
  std::size_t games = 0;
  for (const auto& file : std::filesystem::directory_iterator(rulesets_folder())) {
    if (file.path().extension() != ".gdl") continue;
    const auto program = load_with_library(bundled_text(file.path().filename()));
    if (!program->defines(gdl::keyword::sees)) continue;
    const Player player(program);
    if (!player.game->traits().hidden_information) continue;
    SCOPED_TRACE(file.path());
    ++games;
    // In a long match, everything may have come to light.
    EXPECT_TRUE(compare_twins(player, 70) || compare_twins(player, 24)) << "no twin was found";
  }
  EXPECT_GE(games, 8);
}

}  // namespace
}  // namespace ludex::test
