#include <gmock/gmock.h>

#include "interpreter/circuit/traversal.h"
#include "interpreter/ground/grounder.h"
#include "tests/support/files.h"
#include "tests/support/games.h"

namespace ludex::test {
namespace {

using testing::HasSubstr;

std::shared_ptr<gdl::Program> load_infix(const std::string& rules) {
  return gdl::load_rules(gdl::Source("game.gdl", rules), gdl::Notation::infix);
}

// Two players add to their counters in turn.
std::string with_counters(const std::string& rules) {
  return R"(role(ann) role(bob) rival(ann) = bob rival(bob) = ann
    var turn : role = ann
    var pile(role, 1..4) : 0..30 = 0
    var steps : 0..6 = 0
    var bank : 0..50 = 0
    phase play by turn { legal(put(1..4, 1..9)) }
    put(K, N) :: pile(turn, K) += N & turn := rival(turn) & steps += 1
    worth(P) = 100 * pile(P, 1) + sum{K * pile(P, K) : K in 1..4} :- role(P)
    terminal :- steps = 6
  )" + rules;
}

circuit::GroundGame ground_quickly(const std::string& rules) {
  WorkMeter meter(limits::circuit_work / 100, "it takes too much work");
  return relational::ground(relational::Database(load_infix(with_counters(rules))),
                            circuit::GroundAdvice::none, meter);
}

// Each of these has thousands of values on both sides, and so millions of pairs.
TEST(Numbers, GoalsFromLargeSumsTakeFewGates) {
  for (const char* goals :
       {"goal(P, 100) :- role(P) & ~(worth(_) > worth(P))", "goal(P, 50) :- worth(P) = worth(rival(P))",
        "goal(P, max(0, min(100, 50 + (worth(P) - worth(rival(P))) / 10)))",
        "goal(P, 100 * worth(P) / max{worth(Q) : role(Q)})",
        "goal(P, 100) :- abs(worth(P) - worth(rival(P))) > pile(P, 2) * pile(P, 3)"}) {
    const circuit::GroundGame game = ground_quickly(goals);
    EXPECT_LT(circuit::Cone(game.circuit, game.roles[0].goals.signals).operations, 8000U) << goals;
  }
}

// A heuristic that was decoded, or summed once for each role, would have gates of its own.
TEST(Numbers, BothRolesReadTheBundledHeuristicsFromOneSum) {
  for (const std::string name : {"connect_four", "reversi", "breakthrough"}) {
    const gdl::LoadOptions options{gdl::Notation::automatic, {}, rulesets_folder() / "library", true};
    const relational::Database database(
        gdl::load_rules(gdl::Source::read(rulesets_folder() / (name + ".gdl")), options));
    WorkMeter meter(limits::circuit_work, "");
    const circuit::GroundGame game = relational::ground(database, circuit::GroundAdvice::heuristic, meter);
    circuit::Signals inverted = game.roles[1].heuristics.bits;
    for (circuit::Signal& bit : inverted) bit = !bit;
    EXPECT_GE(inverted.size(), 8U) << name;
    EXPECT_EQ(game.roles[0].heuristics.bits, inverted) << name;
  }
}

TEST(Numbers, AComparisonStillBoundsTheMovesAndFacts) {
  const circuit::GroundGame game = ground_quickly(R"(goal(P, 0) :- role(P)
    var free : any = 0
    put(_, _) :: N = free & N < steps + 3 ==> free := N + 1
    legal(take(N)) :- N in 1..1000 & N <= steps + count{pile(ann, _) > 0})");
  // put, take and no move
  EXPECT_LE(game.roles[0].legal.terms.size(), 36U + 10U + 1U);
  EXPECT_EQ(game.fluents.size(), 2U + 8U * 31U + 7U + 1U + 1U + 10U);
}

TEST(Numbers, FaultsNameTheValueOnEveryEngine) {
  for (const Runner& runner : both_engines()) {
    const auto fault_after = [&](const std::string& rules, const std::vector<std::string>& steps) {
      const Player player(load_infix(with_counters("goal(bob, 0) " + rules)), runner);
      return thrown<RuleFault>([&] { return player.machine->inspect(player.after(steps)); });
    };
    const std::vector<std::string> steps = {"(put 1 2) -", "- (put 2 1)", "(put 3 1) -",
                                            "- (put 2 1)", "(put 3 1) -", "- (put 2 1)"};
    EXPECT_THAT(fault_after("goal(ann, worth(ann))", steps), HasSubstr("the goal 208,"));
    EXPECT_THAT(fault_after("goal(ann, worth(_) / 3)", steps), HasSubstr("more than one goal (2 69)"));
    EXPECT_THAT(fault_after("goal(ann, 0) put(_, _) :: bank += worth(ann)", steps),
                HasSubstr("makes (bank 202),"));
    EXPECT_THAT(fault_after("goal(ann, 0) put(_, _) :: bank := worth(_) / 9", steps),
                HasSubstr("two different values"));
  }
}

TEST(Numbers, WeightsAddUpUnlessTheyExcludeEachOther) {
  const std::string rules = R"(role(a) goal(a, 0) terminal :- bag = 1
    var bag : 0..9 = 6
    phase play by random {
      legal(take) weight bag
      legal(wait) weight 3
      take :: bag -= 1
  )";
  for (const Runner& runner : both_engines()) {
    const auto weights = [&](const std::string& more) {
      const Player player(load_infix(rules + more + "}"), runner);
      return player.machine->inspect(player.after({"- take"})).choices[1].weights;
    };
    EXPECT_THAT(weights(""), testing::ElementsAre(5, 3));
    EXPECT_THAT(weights("legal(take) weight bag + 2"), testing::ElementsAre(12, 3));
  }
}

TEST(Numbers, OverflowIsLeftToTheRelationalEngine) {
  const Compiled compiled = compile(load_infix(with_counters(R"(goal(P, 0) :- role(P)
    terminal :- worth(ann) * 2000000 < worth(bob) - 1)")));
  EXPECT_THAT(
      compiled.fallback_reason,
      testing::ContainsRegex("line 11: by the ranges of its numbers, a calculation might pass the limit"));
  const Player player(compiled.game->traits().program);
  EXPECT_FALSE(player.machine->inspect(player.after({"(put 1 5) -"})).terminal);
  EXPECT_THAT(thrown<LimitError>([&] { return player.machine->inspect(player.after({"(put 1 6) -"})); }),
              HasSubstr("the rules compute 1212000000"));
}

TEST(Numbers, ACircuitThatIsMostlyOneWideVarIsPassedOver) {
  const auto with_range = [](int most) {
    return load_infix(fmt::format(R"(role(p)
      var cash : 0..{} = 1
      var t : 0..10 = 0
      legal(work) legal(invest) work :: cash += 20 & t += 1  invest :: cash += cash / 10 & t += 1
      terminal :- t = 10  goal(p, min(100, cash / 5)))",
                                  most));
  };
  EXPECT_EQ(compile(with_range(500)).game->engine(), "circuit");
  const Compiled wide = compile(with_range(6000));
  EXPECT_EQ(wide.game->engine(), "relational");
  EXPECT_THAT(wide.fallback_reason, testing::ContainsRegex("would be the slower.*game.gdl:2: var cash"));
}

TEST(Numbers, ACounterWithNoRangeIsRefusedAtOnce) {
  for (const char* effect : {"free += 1", "free := free - N", "K2 in 1..K ==> free += worth(turn)"}) {
    const std::string rules = std::string("goal(P, 0) :- role(P) var free : any = 0 put(K, N) :: ") + effect;
    EXPECT_THAT(thrown<LimitError>([&] { return ground_quickly(rules); }),
                HasSubstr("line 10: free is added to with no bound"));
  }
  EXPECT_NO_THROW(ground_quickly("goal(P, 0) :- role(P) var free : any = 0 put(_, _) :: free := steps + 1"));
}

TEST(Numbers, AGameThatIsTooLargeNamesItsCostliestRules) {
  CompileOptions options;
  options.circuit_work = 1'000'000;
  const auto program = load_infix(with_counters(R"(goal(P, 0) :- role(P)
    terminal :- piles(30, _, _, _)
    piles(pile(ann, 1), pile(ann, 2), pile(ann, 3), pile(ann, 4)))"));
  EXPECT_THAT(compile(program, options).fallback_reason,
              testing::ContainsRegex("these take the most work:\n +[0-9]+% game.gdl:12: piles\\(pile"));
}

}  // namespace
}  // namespace ludex::test
