#include <fmt/format.h>
#include <gmock/gmock.h>

#include <future>

#include "interpreter/relational/move_lister.h"
#include "interpreter/relational/relational_game.h"
#include "interpreter/stepwise_playouts.h"
#include "tests/support/game_generator.h"
#include "tests/support/games.h"
#include "tests/support/property.h"

namespace ludex::test {
namespace {

using relational::HotJoins;

std::shared_ptr<const Game> relational_game(const std::shared_ptr<const gdl::Program>& program,
                                            HotJoins hot_joins) {
  return relational::make_relational_game(std::make_shared<const relational::Database>(program), hot_joins);
}

std::vector<std::int64_t> all_that_is_reported(const PlayoutResults& results) {
  std::vector<std::int64_t> figures(results.lengths.begin(), results.lengths.end());
  for (const std::uint64_t count : {results.steps, results.faults, results.finished(0)})
    figures.push_back(static_cast<std::int64_t>(count));
  for (const Ending& ending : results.endings) figures.insert(figures.end(), {ending.goal, ending.points});
  return figures;
}

// Returns the number of playouts that met a fault.
std::uint64_t compare_ways_to_play(const std::shared_ptr<const gdl::Program>& program,
                                   std::uint64_t playouts) {
  const auto assembled = relational_game(program, HotJoins::assembled);
  const auto interpreted = relational_game(program, HotJoins::interpreted);
  PlayoutPlan plan;
  plan.playouts_per_start = playouts;
  plan.tolerant = plan.endings = plan.lengths = true;
  const std::array starts = {&assembled->initial_state()};
  const auto play = [&](const Game& game) {
    Random random(1);
    const auto machine = game.make_machine();
    const PlayoutResults results = machine->play_out(starts, plan, random);
    // The machine must go back from a state that it changed in place.
    const StateInfo start = machine->inspect(game.initial_state());
    return std::tuple(all_that_is_reported(results), start, relational::work_done_by(*machine));
  };
  // Another thread's memory is far from the rules', which takes other instructions.
  const auto in_place = std::async(std::launch::async, play, std::cref(*assembled)).get();
  demand(in_place == play(*interpreted), "machine code and the interpreter differ");

  Random random(1);
  const auto machine = assembled->make_machine();
  const PlayoutResults stepwise = play_out_stepwise(*machine, starts, plan, random);
  demand(std::get<0>(in_place) == all_that_is_reported(stepwise), "playouts in place and stepwise differ");
  demand(std::get<1>(in_place) == machine->inspect(assembled->initial_state()), "the start differs");
  return stepwise.faults;
}

TEST(Relational, PlaysGeneratedGamesAlikeInEveryWay) {
  int with_faults = 0;
  for_all(100, [&] {
    const std::string rules = generate_game(GameSize::larger);
    try {
      with_faults += compare_ways_to_play(load(rules), 120) > 0 ? 1 : 0;
    } catch (const std::exception& error) {
      demand(false, fmt::format("{}\nin the game\n{}", error.what(), rules));
    }
  });
  EXPECT_GE(with_faults, 1);
}

// It counts to 300, so whatever is asked in every step is machine code for most of them.
constexpr std::string_view long_count = R"((role me) (init (at 0)) (<= terminal (true (at 300))) (goal me 0)
  (<= (next (at ?m)) (true (at ?n)) ($add ?n 1 ?m)) (legal me wait))";

TEST(Relational, CalculatesAlikeInEveryWay) {
  const std::string rules = std::string(long_count) + R"(
    (item -7) (item 2) (item 5) (item word) (item (pair 1 1)) (item (pair 1 2))
    (<= (near ?x) (true (at ?n)) (item ?i) ($subtract ?n 150 ?d) ($multiply ?d ?i ?p) ($modulo ?p 9 ?x))
    (<= (near ?x) (true (at ?n)) (item ?x))
    (<= (high ?x) (near ?x) ($less 6 ?x))
    (<= (legal me (sum ?c ?s ?l ?h)) ($count (near ?a) ?c) ($sum ?b (near ?b) ?s) ($min ?d (near ?d) ?l)
        ($max ?e (high ?e) ?h))
    (<= (legal me (range ?x)) (near ?a) ($between ?a 3 ?x) ($between -2 2 ?x) ($at_most 0 ?x))
    (<= (legal me (twin ?a)) (near (pair ?a ?a)))
    (<= (legal me (wide ?a 1 2 3 4 5 6 7 ?q)) (near ?a) ($divide 20 ?a ?q))
    (<= (next (made ?m)) (does me ?m))
    (<= (next (wide ?a ?b ?c ?d ?e ?f ?g ?h ?q)) (does me (wide ?a ?b ?c ?d ?e ?f ?g ?h ?q)))
    (<= (legal me (again ?q)) (true (wide ?a 1 2 3 4 5 6 7 ?q)))
    (<= (fact ?f) (true ?f))
    (<= ($score me ?n) ($count (fact ?f) ?n)))";
  EXPECT_EQ(compare_ways_to_play(load(rules), 120), 0U);
}

TEST(Relational, NamesTheLineOfALimitThatMachineCodeReaches) {
  const Player player(std::string(long_count) + R"(
    (<= (legal me leap) (huge ?x) ($less ?x 0))
    (<= (huge ?x) (true (at ?n)) ($multiply ?n 4000000 ?x)))");
  for (int attempt = 0; attempt < 2; ++attempt) {
    Random random(1);
    EXPECT_EQ(thrown<LimitError>([&] { return player.machine->play_out_from(player.after({}), 1, random); }),
              "line 4: the rules compute 1076000000, beyond the limit of +-1073741823");
  }
  EXPECT_EQ(player.legal(player.after({})), "wait");
}

TEST(Relational, BoundsTheWorkOfMachineCode) {
  const Player player(std::string(long_count) + R"(
    (<= (reach 0) (true (at ?n))) (<= (reach 1000000000) (true (at 250)))
    (<= (legal me leap) (reach ?r) ($between 0 ?r ?x) ($less ?x 0)))");
  Random random(1);
  const auto play = [&] { return player.machine->play_out_from(player.after({}), 1, random); };
  EXPECT_EQ(thrown<LimitError>(play),
            "line 4: evaluating one state takes more than the limit of 200000000 steps of reasoning");
  player.machine->set_deadline(Deadline::after(Seconds(0.005)));
  EXPECT_THROW(play(), Cancelled);
}

TEST(Relational, ShowsTheStateOfAFaultInAPlayout) {
  const Player player(R"((role me) (init (at 0)) (init unread) (<= terminal (true over)) (goal me 0)
    (<= (next (at ?m)) (true (at ?n)) ($add ?n 1 ?m)) (<= (next (last ?n)) (true (at ?n)))
    (<= (legal me wait) (true (at ?n)) ($less ?n 200)))");
  Random random(1);
  EXPECT_EQ(thrown<RuleFault>([&] { return player.machine->play_out_from(player.after({}), 1, random); }),
            "me has no legal move, but the game is not over, in the state {(at 200) (last 199)}");
}

TEST(Relational, OrdersMovesAsTheStoreDoes) {
  TermStore terms;
  relational::MoveSorter order(terms);
  Random random(1);
  const std::array names = {terms.symbol("put"), terms.symbol("drop"), integer_term(3), integer_term(-1)};
  for (std::size_t round = 0; round < 2000; ++round) {
    std::vector<Term> moves(random.below(30));
    for (Term& move : moves) {
      const std::array arguments = {names[random.below(4)],
                                    integer_term(static_cast<int>(random.below(1 + round / 40)))};
      move = random.below(200) == 0 ? arguments[0] : terms.compound(names[random.below(2)], arguments);
    }
    std::vector<Term> expected = moves;
    terms.sort(expected);
    expected.erase(std::unique(expected.begin(), expected.end()), expected.end());
    order.sort(moves);
    ASSERT_EQ(moves, expected);
  }
}

}  // namespace
}  // namespace ludex::test
