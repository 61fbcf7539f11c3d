#include "ui/table/table.h"

#include <gmock/gmock.h>

#include <set>

#include "tests/support/agents.h"

namespace ludex::test {
namespace {

using table::Table;
using table::TablePlan;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TablePlan plan_with(const std::map<Role, std::string>& agents, std::uint64_t seed = 1) {
  TablePlan plan;
  for (const auto& [role, agent] : agents) plan.agents.emplace(role, AgentSpec(agent));
  plan.control = {{}, {}, 300, {}};
  plan.seed = seed;
  return plan;
}

// Until a person must choose.
void play_on(Table& table) {
  while (!table.over()) {
    for (const Role role : table.agents_to_move()) table.submit(table.think(role));
    if (!table.people_to_move().empty()) return;
    table.advance();
  }
}

void play_first_moves(Table& table) {
  for (const Role role : table.people_to_move()) table.submit(role, table.legal_moves(role).front());
  play_on(table);
}

TEST(Table, APersonPlaysAnAgentWhoseThoughtsAreKept) {
  const Player player = bundled("tic_tac_toe");
  Table table(*player.game, plan_with({{1, "alphabeta"}}));
  EXPECT_THAT(table.people_to_move(), ElementsAre(0));
  EXPECT_THAT(table.agents_to_move(), IsEmpty());
  while (!table.over()) play_first_moves(table);
  EXPECT_THAT(table.position().goals, ElementsAre(0, 100));
  EXPECT_THAT(table.thoughts(0), IsEmpty());
  ASSERT_EQ(table.thoughts(1).size(), 1);
  EXPECT_EQ(table.thoughts(1)[0].move, table.history().moves[1][1]);
  EXPECT_GT(table.thoughts(1)[0].report.nodes, 0);
}

TEST(Table, RefusesAMoveThatIsIllegalOrOutOfTurn) {
  const Player player = bundled("tic_tac_toe");
  Table table(*player.game, plan_with({}));
  EXPECT_THAT(thrown<InputError>([&] { table.submit(0, player.parse("(mark 9 9)")[0]); }),
              HasSubstr("not a legal move"));
  EXPECT_THAT(thrown<InputError>([&] { table.submit(1, table.legal_moves(0)[0]); }),
              HasSubstr("does not act"));
  EXPECT_THAT(table.people_to_move(), ElementsAre(0));
}

TEST(Table, UndoReturnsToThePersonsLastChoiceAndTheAgentForgets) {
  const Player player = bundled("tic_tac_toe");
  Table table(*player.game, plan_with({{1, "mcts"}}));
  EXPECT_FALSE(table.undo());
  play_first_moves(table);
  const State before = table.state();
  play_first_moves(table);
  ASSERT_TRUE(table.undo());
  EXPECT_EQ(table.length(), 2);
  EXPECT_EQ(table.state(), before);
  ASSERT_TRUE(table.undo());
  table.submit(0, table.legal_moves(0).back());
  play_on(table);

  Table fresh(*player.game, plan_with({{1, "mcts"}}));
  fresh.submit(0, fresh.legal_moves(0).back());
  play_on(fresh);
  EXPECT_EQ(table.save(), fresh.save());
}

TEST(Table, UndoDoesNotRollTheDiceAgain) {
  const Player player(hidden_coin);
  std::set<std::string> tosses;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    Table table(*player.game, plan_with({}, seed));
    play_on(table);
    const State tossed = table.state();
    table.go_to(0);
    play_on(table);
    EXPECT_EQ(table.state(), tossed);
    tosses.insert(table.save());
  }
  EXPECT_EQ(tosses.size(), 4);
}

TEST(Table, ASimultaneousChoiceSurvivesSavingAndCanBeTakenBack) {
  const Player player = bundled("goofspiel");
  Table table(*player.game, plan_with({}));
  play_on(table);
  ASSERT_THAT(table.people_to_move(), ElementsAre(0, 1));
  const Move bid = table.legal_moves(0).back();
  table.submit(0, bid);

  Table resumed(*player.game, plan_with({}), {"saved", table.save()});
  EXPECT_EQ(resumed.chosen(0), bid);
  EXPECT_THAT(resumed.people_to_move(), ElementsAre(1));
  EXPECT_TRUE(resumed.undo());
  EXPECT_EQ(resumed.step(), table.step());
  EXPECT_THAT(resumed.people_to_move(), ElementsAre(0, 1));
}

TEST(Table, GoesToAnyStepOfASavedMatchAndBranchesFromIt) {
  const Player player = bundled("tic_tac_toe");
  Table played(*player.game, plan_with({{0, "random"}, {1, "random"}}));
  play_on(played);
  Table table(*player.game, plan_with({}), {"saved", played.save()});
  EXPECT_TRUE(table.over());
  table.go_to(2);
  EXPECT_EQ(table.state(), played.history().states[2]);
  EXPECT_EQ(table.length(), played.length());
  EXPECT_THAT(thrown<InputError>([&] { table.go_to(10); }), HasSubstr("there is no step 10"));
  play_first_moves(table);
  EXPECT_EQ(table.length(), 3);
}

TEST(Table, AHintDependsOnlyOnWhatTheRoleSaw) {
  const Player player(monty_hall);
  std::vector<std::optional<double>> values;
  for (const std::string car : {"1", "2"}) {
    Table table(*player.game, plan_with({}), {"saved", "((choose 1) (hide " + car + ")) (wait (open 3))"});
    EXPECT_EQ(table.visible_state(), nullptr);
    EXPECT_THAT(table.observation(1, 0).all_moves, IsEmpty());
    const table::Thought hint = table.hint(0);
    EXPECT_EQ(player.text({hint.move}), "(choose 2)");
    EXPECT_EQ(table.hint(0).report.value, hint.report.value);
    values.push_back(hint.report.value);
  }
  EXPECT_EQ(values[0], values[1]);

  TablePlan plan = plan_with({});
  plan.adviser = AgentSpec("cheat");
  Table table(*player.game, plan);
  EXPECT_THAT(thrown<InputError>([&] { return table.hint(0); }), HasSubstr("cheat gives no hints"));
}

TEST(Table, StaysBeforeAStepThatBreaksTheRules) {
  const Player player(R"(
    (role solo) (init start) (<= (legal solo fine) (true start)) (<= (legal solo trap) (true start))
    (<= (next done) (does solo fine)) (<= terminal (true done)) (goal solo 100))");
  Table table(*player.game, plan_with({}));
  table.submit(0, player.parse("trap")[0]);
  EXPECT_THROW(table.advance(), RuleFault);
  EXPECT_EQ(table.length(), 0);
  play_first_moves(table);
  EXPECT_THAT(table.position().goals, ElementsAre(100));
}

TEST(Table, AStopRequestEndsASearchWithALegalMove) {
  const Player player = bundled("connect_four");
  TablePlan plan = plan_with({{0, "auto"}});
  plan.control = {};
  Table table(*player.game, plan);
  const std::stop_source source;
  source.request_stop();
  EXPECT_THAT(player.machine->inspect(table.state()).choices[0].moves,
              testing::Contains(table.think(0, source.get_token()).move));
}

}  // namespace
}  // namespace ludex::test
