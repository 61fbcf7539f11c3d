#include <fmt/format.h>
#include <gmock/gmock.h>

#include "match/moves_file.h"
#include "match/series.h"
#include "tests/support/files.h"
#include "tests/support/games.h"

namespace ludex::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

// Plays its first move, and writes down all that it is told.
class Witness final : public Agent {
 public:
  Witness(const Player& player, std::vector<std::string>& log) : player_(player), log_(log) {}

  Move choose(const Turn& turn, const Budget& budget) override {
    log_.push_back(fmt::format("choose from [{}] in [{}] with {}", text(turn.legal_moves),
                               turn.state != nullptr ? player_.facts(*turn.state) : "hidden",
                               budget.iterations));
    return turn.legal_moves.front();
  }

  void observe(const Observation& seen) override {
    log_.push_back(fmt::format("did {}, saw [{}], moves [{}]", player_.text({seen.own_move}),
                               text(seen.percepts), text(seen.all_moves)));
  }

 private:
  [[nodiscard]] std::string text(std::span<const Term> terms) const {
    return player_.text({terms.begin(), terms.end()});
  }

  const Player& player_;
  std::vector<std::string>& log_;
};

// The witness has the first role, and chance the second.
std::vector<std::string> witness(const Player& player, std::uint64_t seed, MatchRecord& record) {
  std::vector<std::string> log;
  const std::array<std::unique_ptr<Agent>, 2> agents = {std::make_unique<Witness>(player, log), nullptr};
  TimeControl control;
  control.iterations = 9;
  Random chance(seed);
  play_match(*player.machine, agents, control, chance, record);
  return log;
}

TEST(Referee, ShowsOnlyPerceptsInAGameWithSees) {
  for (const Runner& runner : both_engines()) {
    const Player player(hidden_coin, runner);
    std::set<Move> tosses;
    for (std::uint64_t seed = 0; seed < 30; ++seed) {
      MatchRecord record;
      const std::vector<std::string> log = witness(player, seed, record);
      tosses.insert(record.moves[0][1]);
      const std::span<const Term> coins = player.game->terms().arguments(record.moves[0][1]);
      EXPECT_THAT(
          log, ElementsAre("choose from [wait] in [hidden] with 9",
                           fmt::format("did wait, saw [{}], moves []", coins[0] == coins[1] ? "matched" : ""),
                           "choose from [(guess heads) (guess tails)] in [hidden] with 9",
                           "did (guess heads), saw [], moves []"));
      EXPECT_THAT(record.goals, ElementsAre(player.text({coins[0]}) == "heads" ? 100 : 0, no_goal));
    }
    EXPECT_EQ(tosses.size(), 4U);
  }
}

// The roles act one after the other.
constexpr std::string_view relay = R"(
  (role me) (role random) (init (turn random)) (<= ($acts ?r) (true (turn ?r)))
  (legal random deal) (legal me (take 1)) (legal me (take 2))
  (<= (next (turn me)) (does random deal)) (<= (next over) (does me ?m))
  (<= terminal (true over)) (goal me 70))";

TEST(Referee, ShowsAllInAGameWithoutSeesAndAsksOnlyThoseWhoAct) {
  MatchRecord record;
  EXPECT_THAT(
      witness(Player(relay), 1, record),
      ElementsAre("did -, saw [], moves [- deal]", "choose from [(take 1) (take 2)] in [(turn me)] with 9",
                  "did (take 1), saw [], moves [(take 1) -]"));
}

SeriesPlan series_of(const std::vector<std::string>& agents, std::uint64_t games) {
  SeriesPlan plan;
  for (const std::string& agent : agents) plan.agents.emplace_back(agent);
  plan.games = games;
  plan.control.iterations = 50;
  return plan;
}

testing::Matcher<Standing> stands_at(int wins, int draws, int losses, int goal_sum) {
  using testing::Field;
  return testing::AllOf(Field("wins", &Standing::wins, wins), Field("draws", &Standing::draws, draws),
                        Field("losses", &Standing::losses, losses),
                        Field("goal_sum", &Standing::goal_sum, goal_sum));
}

std::string fixed_outcome(const std::string& roles_and_goals) {
  return roles_and_goals + " (<= (legal ?r go) (role ?r)) (next over) (<= terminal (true over))";
}

TEST(Series, RotatesTheSeatsPastChance) {
  const Player player(
      fixed_outcome("(role a) (role random) (role b) (role c) (goal a 100) (goal b 10) (goal c 1)"));
  // Each has had every seat, and then its first again.
  EXPECT_THAT(play_series(*player.game, series_of({"random", "flat", "mcts"}, 4)),
              ElementsAre(stands_at(2, 0, 2, 211), stands_at(1, 0, 3, 121), stands_at(1, 0, 3, 112)));
}

TEST(Series, CountsASharedTopAsADrawAndJudgesAPuzzleByItsGoal) {
  const Player shared(fixed_outcome("(role a) (role b) (role c) (goal a 60) (goal b 60) (goal c 5)"));
  EXPECT_THAT(play_series(*shared.game, series_of({"random", "random", "random"}, 1)),
              ElementsAre(stands_at(0, 1, 0, 60), stands_at(0, 1, 0, 60), stands_at(0, 0, 1, 5)));
  for (const int goal : {0, 50, 100}) {
    const Player alone(fixed_outcome(fmt::format("(role a) (goal a {})", goal)));
    EXPECT_THAT(play_series(*alone.game, series_of({"random"}, 1)),
                ElementsAre(stands_at(goal == 100, goal == 50, goal == 0, goal)));
  }
}

TEST(Series, RefusesAWrongLineUp) {
  const Player player(hidden_coin);
  EXPECT_EQ(thrown<UsageError>([&] {
              return play_series(*player.game, series_of({"random", "random"}, 1));
            }),
            "this game needs 1 agent, for guesser, but got 2");
  EXPECT_THAT(thrown<InputError>([&] { return play_series(*player.game, series_of({"mcts"}, 1)); }),
              HasSubstr("which this game hides"));
}

TEST(Series, SaysWhereTheRulesFailed) {
  const auto fault = [](const std::string& rules) {
    return thrown<RuleFault>([&] { return play_series(*Player(rules).game, series_of({"random"}, 1)); });
  };
  EXPECT_EQ(fault(fixed_outcome("(role a) (<= (goal a 0) (true won))")),
            "game 1, step 1: a has no goal in the terminal state {over}");
  EXPECT_THAT(fault("(role a) (legal a go) (goal a 0) (<= terminal (true over))"),
              StartsWith("game 1, step 20000: the game has not ended"));
}

std::vector<std::string> replayed(const Player& player, const std::string& moves) {
  std::vector<std::string> states;
  replay(*player.machine, {"m", moves},
         [&](const ReplayStep& step) { states.push_back(player.facts(step.state)); });
  return states;
}

TEST(MovesFile, ListsOnlyTheRolesThatAct) {
  const Player player(relay);
  EXPECT_THAT(replayed(player, "; a note\r\n(DEAL)\r\n\r\n((take 2))"),
              ElementsAre("(turn random)", "(turn me)", "over"));
  EXPECT_THAT(replayed(player, ""), ElementsAre("(turn random)"));
  EXPECT_EQ(format_step(player.parse("(take 2) -"), player.game->terms()), "((take 2))");
}

TEST(MovesFile, ErrorsHaveTheirPlace) {
  const Player player(relay);
  const auto error = [&](const std::string& moves) {
    return thrown<gdl::SourceError>([&] { return replayed(player, moves); });
  };
  EXPECT_THAT(
      error("(deal)\n( (take 3))"),
      StartsWith(
          "m:2:3: error: (take 3) is not a legal move for me here; the legal moves are (take 1) (take 2)"));
  EXPECT_THAT(error("(deal)\n(take 1)"),
              StartsWith("m:2:1: error: a step is a list in parentheses of 1 move, for me"));
  EXPECT_THAT(error(" deal"), StartsWith("m:1:2: error: a step is a list"));
  EXPECT_THAT(error("(deal)\n((take 1))\n(deal)"), StartsWith("m:3:1: error: the game is already over"));
  EXPECT_THAT(error("(deal)\n((take ?n))"), StartsWith("m:2:8: error: expected a name"));
  EXPECT_THAT(error("(deal)\n((take 1"), StartsWith("m:2:1: error: this ( is never closed"));
  EXPECT_THAT(error("(deal)\x02"), StartsWith("m:1:7: error: this is not a text file"));
  EXPECT_THAT(error("; ludex moves 99\n(deal)"), StartsWith("m:1:1: error: this file has format 99"));
}

TEST(MovesFile, RecordsReplayToTheSameGoalsAndAreNeverOverwritten) {
  TemporaryFolder folder;
  folder.write("match-0001.moves", "mine");
  const Player player(ruleset("connect_four"), circuit_runners().front());
  SeriesPlan plan = series_of({"flat", "random"}, 2);
  plan.record_folder = folder.path("");
  const std::vector<Standing> standings = play_series(*player.game, plan);
  EXPECT_EQ(folder.read("match-0001.moves"), "mine");

  const Player other_engine(ruleset("connect_four"));
  std::uint64_t goal_sum = 0;
  for (Role role = 0; role < 2; ++role) {
    const std::string text = folder.read(fmt::format("match-000{}.moves", role + 2));
    std::vector<int> goals;
    replay(*other_engine.machine, {"m", text}, [&](const ReplayStep& step) { goals = step.position.goals; });
    ASSERT_EQ(goals.size(), 2U);
    EXPECT_THAT(text,
                HasSubstr(fmt::format("; {}: flat, goal {}\n", player.game->role_name(role), goals[role])));
    goal_sum += goals[role];
  }
  EXPECT_EQ(standings[0].goal_sum, goal_sum);
}

}  // namespace
}  // namespace ludex::test
