#include <gtest/gtest.h>

#include "interpreter/random_moves.h"
#include "interpreter/tactics/scout.h"
#include "tests/support/agents.h"
#include "tests/support/game_generator.h"
#include "tests/support/line_games.h"
#include "tests/support/property.h"

namespace ludex::test {
namespace {

struct WinsInOne {
  std::size_t seen = 0;
  std::size_t missed = 0;
};

void check_outlook(const Player& player, Scout& scout, const State& state, const StateInfo& position,
                   WinsInOne& wins) {
  Outlook outlook;
  scout.look_at(state, outlook);
  demand(outlook.ending != nullptr ? *outlook.ending == position : !position.terminal,
         "the scout is wrong about the end");
  if (position.terminal) return;
  const auto has_choice = [](const Choices& choices) { return choices.moves.size() > 1; };
  demand(outlook.choosers == std::ranges::count_if(position.choices, has_choice), "the choosers differ");
  if (outlook.choosers > 1) return;
  std::vector<Move> moves;
  JointMove joint;
  scout.list_moves(state, outlook, false, moves, joint);
  demand(moves.size() == outlook.moves &&
             std::ranges::is_permutation(moves, position.choices[outlook.mover].moves),
         "the moves differ");
  bool can_win = false;
  for (const Move move : moves) {
    joint[outlook.mover] = move;
    State next;
    scout.advance(state, outlook, joint, next);
    demand(next == player.machine->advance(state, joint).state, "the next states differ");
    const std::vector<int> goals = player.machine->inspect(next).goals;
    can_win |=
        outlook.win != nullptr ? goals == outlook.win->goals : !goals.empty() && goals[outlook.mover] == 100;
  }
  demand(can_win || outlook.win == nullptr, "no move gives the win that was seen in " + player.facts(state));
  if (can_win && outlook.choosers == 1) ++(outlook.win != nullptr ? wins.seen : wins.missed);
}

WinsInOne scout_random_games(const Player& player, const Tactics& tactics, int games) {
  Scout scout(*player.machine, tactics);
  Random random(1);
  WinsInOne wins;
  for (int game = 0; game < games; ++game) {
    for (State state = player.game->initial_state();;) {
      const StateInfo position = player.machine->inspect(state);
      check_outlook(player, scout, state, position, wins);
      if (position.terminal) break;
      state = player.machine->advance(state, draw_joint_move(position.choices, random)).state;
    }
  }
  return wins;
}

TEST(Tactics, SeeEveryWinInOneInGamesOfLines) {
  for (const char* name : {"tic_tac_toe", "connect_four"}) {
    const Player player = bundled(name);
    const WinsInOne wins = scout_random_games(player, Tactics(*player.game), 20);
    EXPECT_GT(wins.seen, 10U) << name;
    EXPECT_EQ(wins.missed, 0U) << name;
  }
}

TEST(Tactics, SeeAPieceAboutToReachItsGoal) {
  const Player player = bundled("breakthrough");
  EXPECT_GT(scout_random_games(player, Tactics(*player.game), 3).seen, 0U);
}

TEST(Tactics, CountThreatsThatAreNotYetRipe) {
  const Player player = bundled("connect_four");
  const Tactics tactics(*player.game);
  // Red holds the second row in columns 2 to 4. Only column 1 is filled below it.
  const State state = player.after(
      {"(drop 2) -", "- (drop 3)", "(drop 2) -", "- (drop 4)", "(drop 3) -", "- (drop 1)", "(drop 4) -"});
  Outlook outlook;
  Scout(*player.machine, tactics).look_at(state, outlook);
  EXPECT_EQ(outlook.rival_threats, 2U);
  EXPECT_EQ(outlook.ripe_rival_threats, 1U);
  EXPECT_EQ(outlook.own_threats, 0U);
}

TEST(Tactics, StepByTheCodeOfEachMove) {
  const Player player = bundled("reversi", {{"size", "6"}});
  const Tactics tactics(*player.game);
  std::size_t built = 0;
  for (const Tactics::Case& own : tactics.cases) {
    for (std::uint32_t move = 0; own.steps && move < own.steps->moves(); ++move) {
      own.steps->build(move);
      built += own.steps->find(move) != nullptr ? 1 : 0;
    }
  }
  EXPECT_GT(built, 60U);
  scout_random_games(player, tactics, 10);
}

TEST(Tactics, AreRightInGeneratedGamesOnEveryBackend) {
  std::size_t seen = 0;
  for_all(40, [&] {
    const Player player(generate_line_game(), pick_from(every_runner()));
    seen += scout_random_games(player, Tactics(*player.game), 10).seen;
  });
  EXPECT_GT(seen, 50U);
  for_all(30, [&] {
    const Player player(generate_game(GameSize::enumerable), circuit_runners().front());
    try {
      scout_random_games(player, Tactics(*player.game), 5);
    } catch (const RuleFault&) {
      return;
    }
  });
}

}  // namespace
}  // namespace ludex::test
