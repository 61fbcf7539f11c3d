#include <fmt/format.h>
#include <gmock/gmock.h>

#include "app/open_game.h"
#include "tests/app/run_command.h"
#include "tests/support/export_twin.h"
#include "tests/support/files.h"
#include "tests/support/game_generator.h"
#include "tests/support/property.h"

namespace ludex::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::UnorderedElementsAre;

// One role switches four lamps on, one at a time, and may stop early. The rules given here decide the goal.
std::string lamps(std::string_view rules) {
  return std::string(
             R"((role me) (lamp a 3) (lamp b -2) (lamp c 3) (lamp d dim) (side left) (side right) (side none)
    (at a left) (at b left) (at c left) (at d right)
    (<= (legal me (light ?l)) (lamp ?l ?w) (not (true (on ?l)))) (legal me stop)
    (<= (next (on ?l)) (does me (light ?l))) (<= (next (on ?l)) (true (on ?l))) (<= (next over) (does me stop))
    (<= (lit ?l ?side ?w) (true (on ?l)) (lamp ?l ?w) (at ?l ?side))
    (<= terminal (true over)) (goal me 100)
  )") + std::string(rules);
}

// Chance tosses once.
std::string toss(std::string_view rules) {
  return std::string(R"((role me) (role random) (legal me wait) (legal random heads) (legal random tails)
    (<= (next (shows ?m)) (does random ?m)) (<= (sees me (saw ?r ?m)) (does ?r ?m))
    (<= terminal (true (shows ?m))) (goal me 100)
  )") + std::string(rules);
}

std::vector<std::string> messages(const Exported& exported) {
  std::vector<std::string> all;
  for (const gdl::Diagnostic& found : exported.diagnostics.all()) all.push_back(found.message);
  return all;
}

std::string refusal(const std::string& rules, const ExportLimits& limits = {}) {
  const auto program = load(rules);
  const Exported exported = export_kif(*program, limits);
  EXPECT_EQ(exported.kif, "");
  return gdl::SourceError(exported.diagnostics, *program->source).what();
}

std::shared_ptr<gdl::Program> bundled_rules(const std::string& name,
                                            std::map<std::string, std::string> parameters = {}) {
  app::CommonOptions options;
  options.parameters = std::move(parameters);
  return gdl::load_rules(app::read_rules(name), app::load_options(options));
}

TEST(Export, TicTacToePlaysTheSameInEveryState) {
  EXPECT_EQ(ExportTwin(bundled_rules("tic_tac_toe")).compare_everywhere(), 5478);
}

TEST(Export, PigPlaysTheSame) {
  EXPECT_GT(ExportTwin(bundled_rules("pig", {{"target", "12"}})).compare_everywhere(), 1000);
  Random random(1);
  EXPECT_GT(ExportTwin(bundled_rules("pig")).compare_random_matches(20, random), 1000);
}

TEST(Export, KuhnPokerPlaysTheSameInEveryState) {
  ExportTwin game(bundled_rules("kuhn_poker"));
  EXPECT_TRUE(game.twin.game->traits().hidden_information);
  // Each of six deals has four states with a decision.
  EXPECT_GT(game.compare_everywhere(), 6 * 4);
}

TEST(Export, BundledRulesetsPlayTheSameWithBaseAndInput) {
  // One has a board without an edge, and three have private set-ups. Chess is too long, and has its own test.
  const std::set<std::string> left_out = {"carcassonne", "chess", "magic", "magic_tricks", "stratego"};
  int compared = 0;
  for (const auto& file : std::filesystem::directory_iterator(app::load_options({}).library.parent_path())) {
    if (!file.is_regular_file() || file.path().extension() == ".safetensors") continue;
    if (left_out.contains(file.path().stem())) continue;
    SCOPED_TRACE(file.path());
    ExportTwin game(bundled_rules(file.path()));
    Random random(1);
    EXPECT_GT(game.compare_random_matches(3, random), 3);
    EXPECT_TRUE(game.exported.has_base_and_input);
    ++compared;
  }
  EXPECT_GT(compared, 15);
}

TEST(Export, GeneratedGamesPlayTheSame) {
  std::map<std::string, int> census;
  for_all(150, [&] {
    const std::string rules = generate_game(GameSize::larger);
    Random random(pick(1000));
    try {
      ExportTwin game(rules);
      game.compare_random_matches(10, random);
      for (const char* part : {"(copy ", "_so_far ", "_beaten ", "(bound ", "(term ", "(acts ", "(base "})
        census[part] += game.exported.kif.find(part) != std::string::npos;
    } catch (const std::runtime_error& error) {
      demand(false, fmt::format("{}\nin the game\n{}", error.what(), rules));
    }
  });
  for (const auto& [part, games] : census) EXPECT_GT(games, 0) << part;
}

TEST(Export, AggregatesHaveTheSameResultsInEveryState) {
  for (const char* operation : {"$count", "$several", "$sum ?w", "$min ?w", "$max ?w"}) {
    SCOPED_TRACE(operation);
    ExportTwin game(lamps(fmt::format(R"(
      (<= (sees me (whole ?n)) ({0} (lit ?l ?s ?w) ?n))
      (<= (sees me (by_side ?s ?n)) (side ?s) ({0} (lit ?l ?s ?w) ?n))
      (<= (sees me (by_value ?w ?n)) (lamp ?any ?w) ({0} (lit ?l ?s ?w) ?n))
      (<= (sees me just_one) ({0} (lit ?l left ?w) 1))
      (<= (sees me (fixed ?n)) ({0} (lamp ?l ?w) ?n)))",
                                      operation)));
    EXPECT_EQ(game.compare_everywhere(), 32);
  }
}

TEST(Export, ATotalThatIsOnlyDividedKeepsOnlyItsRemainders) {
  const std::string rules = lamps(R"(
    (<= (sees me odd) ($count (true (on ?l)) ?n) ($modulo ?n 2 1))
    (<= (sees me (left ?s ?r)) (side ?s) ($sum ?w (lit ?l ?s ?w) ?n) ($modulo ?n 4 ?r))
    (<= (sees me (both ?n ?r)) ($count (true (on ?l)) ?n) ($modulo ?n 2 ?r)))");
  EXPECT_EQ(ExportTwin(rules).compare_everywhere(), 32);
  const std::string parity = lamps("(<= (sees me odd) ($count (true (on ?l)) ?n) ($modulo ?n 2 1))");
  EXPECT_EQ(ExportTwin(load(parity), {.running_totals = 7}).compare_everywhere(), 32);
}

TEST(Export, ALibraryIsNeverBlamedWithoutTheAuthorsLine) {
  const auto refusal_of = [](const std::string& rules, const ExportLimits& limits) {
    const auto program = gdl::load_rules(gdl::Source("game.gdl", rules), app::load_options({}));
    const Exported exported = export_kif(*program, limits);
    return std::string(gdl::SourceError(exported.diagnostics, *program->source).what());
  };
  const std::string walker = R"(include grid  role(me)  var at(column, row)  init(at(1, 1))
    terminal :- at(8, 8)  goal(me, 100)  go(X, Y) :: ~at(_, _) & at(X, Y)
    legal(go(A, B)) :- at(X, Y) & step(X, Y, _, A, B))";
  EXPECT_THAT(refusal_of(walker, {.table_facts = 5}),
              AllOf(testing::StartsWith("game.gdl:1:25:"), HasSubstr("of grid.gdl")));
  const std::string drawer = R"(include drawing  role(me)  card({a})  var over  terminal :- over  goal(me, 0)
    var pile(role) : list(2) of card  var discard(role) : bag(2) of card  var hand(role) : bag(2) of card
    legal(go)  go :: over & draw(me, 2))";
  const auto program = gdl::load_rules(gdl::Source("game.gdl", drawer), app::load_options({}));
  const Exported exported = export_kif(*program);
  EXPECT_THAT(messages(exported), testing::Contains(HasSubstr("every role plays noop (by way of")));
  for (const gdl::Diagnostic& note : exported.diagnostics.all()) {
    EXPECT_FALSE(program->source->in_library(note.span)) << note.message;
    if (note.message.ends_with("drawing.gdl)")) {
      EXPECT_EQ(program->source->line_number(note.span), 3) << note.message;
    }
  }
}

TEST(Export, TablesHoldOnlyTheValuesThatCanOccur) {
  ExportTwin game(lamps("(<= (sees me (twice ?n)) (lit ?l ?s ?w) ($multiply ?w 2 ?n))"));
  EXPECT_EQ(game.compare_everywhere(), 32);
  EXPECT_THAT(game.exported.kif, HasSubstr("\n(times -2 2 -4) (times 3 2 6)\n"));
}

TEST(Export, NoRuleNoticesTheIdleMove) {
  ExportTwin game(R"((role ann) (role bob) (init (turn ann))
    (<= ($acts ?r) (true (turn ?r))) (<= (legal ?r noop) (role ?r)) (legal ann go)
    (<= (next (turn bob)) (true (turn ann))) (<= (next over) (true (turn bob)))
    (<= (next (did ?r ?m)) (does ?r ?m)) (<= (next (could ?r ?m)) (legal ?r ?m))
    (<= (next (skipped ?r ?m)) (legal ?r ?m) (not (does ?r ?m)))
    (<= (next (moves ?n)) ($count (does ?r ?m) ?n))
    (<= terminal (true over)) (<= (goal ?r 50) (role ?r)))");
  EXPECT_EQ(game.compare_everywhere(), 4);
  EXPECT_EQ(game.exported.idle_move, "noop_2");
}

TEST(Export, FixedWeightsAreReduced) {
  ExportTwin game(toss("($weight random heads 100) ($weight random heads 500) ($weight random tails 400)"));
  EXPECT_EQ(game.compare_everywhere(), 3);
  EXPECT_EQ(game.twin.machine->inspect({}).choices[1].moves.size(), 5);

  const ExportTwin even(toss("($weight random heads 7) ($weight random tails 7)"));
  EXPECT_EQ(even.twin.legal({}, 1), "heads tails");
}

TEST(Export, AMoveOfWeightZeroIsNotLegal) {
  ExportTwin game(toss("($weight random heads 0)"));
  EXPECT_EQ(game.compare_everywhere(), 2);
  EXPECT_EQ(game.twin.legal({}, 1), "tails");
}

TEST(Export, WeightsThatDependOnTheStateStayExactAndHidden) {
  ExportTwin game(R"((role me) (role random) (init (left red 4)) (init (left blue 2)) ($acts random)
    (<= (legal random (draw ?c)) (true (left ?c ?n))) (legal random burn)
    (<= ($weight random (draw ?c) ?n) (true (left ?c ?n)))
    (<= ($weight random (draw blue) 2) (true (left red 2)))
    (<= (next (left ?c ?m)) (does random (draw ?c)) (true (left ?c ?n)) ($less 0 ?n) ($subtract ?n 1 ?m))
    (<= (next (left ?c ?n)) (true (left ?c ?n)) (not (does random (draw ?c))))
    (<= (sees me ?m) (does ?r ?m))
    (<= terminal (true (left red 0))) (goal me 100))");
  EXPECT_GE(game.compare_everywhere(), 15);
}

TEST(Export, ChanceKeepsTheGoalsThatItHas) {
  ExportTwin game(toss("(<= (goal random 70) (true (shows heads)))"));
  EXPECT_EQ(game.compare_everywhere(), 3);
  EXPECT_THAT(game.twin.machine->inspect(game.twin.after({"wait tails"})).goals, ElementsAre(100, 0));
}

TEST(Export, AGameStaysHiddenWhenItsPerceptsCanNeverHold) {
  const ExportTwin game(lamps("(<= (sees me ghost) undefined)"));
  EXPECT_TRUE(game.twin.game->traits().hidden_information);
}

TEST(Export, StraightensBentKif) {
  ExportTwin game(R"((role me) (role me) (init (at 1)) (init (at 1 1)) (init (goal far)) (init (odd#name))
    (link 1 2) (link 2 3) (link 3) (legal stranger wave)
    (<= (path ?a ?b) (link ?a ?b)) (<= (path ?a ?c) (path ?a ?b) (path ?b ?c))
    (<= (at ?p) (true (at ?p)))
    (<= (legal ?r (go ?b)) (not (link ?b ?a)) (at ?a) (path ?a ?b) (distinct (go ?b) (go ?a)))
    (<= (next (at ?b)) (does me ?m) (path ?a ?b) (not (distinct ?m (go ?b))))
    (<= (next (was ?f)) (init ?f) (next (at 2)))
    (<= terminal (at ?p) (link ?p) (not missing))
    (<= (goal me 100) (true (was ?f))) (<= (goal me 0) (not (goal me 100))))");
  EXPECT_EQ(game.compare_everywhere(), 3);
  EXPECT_THAT(messages(game.exported),
              ElementsAre(HasSubstr("at is written at_2"), HasSubstr("goal is written goal_2"),
                          HasSubstr("odd#name is written odd_name")));
}

TEST(Export, RecursiveArgumentsAreWholeArgumentsOfOtherConditions) {
  ExportTwin game(lamps(R"((<= (reach ?l) (true (on ?l))) (<= (next (wire a b)) (does me (light a)))
    (<= (reach ?to) (true (wire ?from ?to)) (reach ?from)) (<= (sees me ?l) (reach ?l)))"));
  EXPECT_GT(game.compare_everywhere(), 32);
  EXPECT_THAT(game.exported.kif,
              HasSubstr("(<= (reach ?to) (true (wire ?from ?to)) (bound ?from) (reach ?from))"));
}

TEST(Export, NotesWhatIsLost) {
  const ExportTwin game(lamps(R"((<= ($fault dark) (does me stop)) ($score me 3) ($heuristic me 1)
    ($preference me stop 2) ($display grid) (spare 1))"));
  EXPECT_THAT(messages(game.exported),
              UnorderedElementsAre(HasSubstr("faults"), HasSubstr("score"), HasSubstr("heuristic"),
                                   HasSubstr("playout"), HasSubstr("display"), HasSubstr("does not use")));
  EXPECT_THAT(game.exported.kif, Not(HasSubstr("dark")));
}

TEST(Export, AGameThatCannotBeGroundedLacksOnlyBaseAndInput) {
  const std::string rules = R"((role me) (init (heap end)) (legal me add) (goal me 100)
    (<= (next (heap (on ?h))) (true (heap ?h))) (<= terminal (true (heap (on (on end)))))
    (<= (sees me ?n) ($between 1 3 ?n)))";
  ExportTwin game(load(rules), {.work = 100'000});
  EXPECT_EQ(game.compare_everywhere(), 3);
  EXPECT_THAT(messages(game.exported), ElementsAre(HasSubstr("no base or input")));
}

TEST(Export, RefusalsGiveThePlaceAndTheCause) {
  EXPECT_THAT(refusal(lamps("\n($setup (deck me ace 1))")),
              AllOf(HasSubstr("game.kif:8:1:"), HasSubstr("private set-up")));
  EXPECT_THAT(
      refusal(lamps("(init (n 0))\n(<= (next (n ?b)) (true (n ?a)) ($add ?a 1 ?b))"), {.work = 100'000}),
      AllOf(HasSubstr("game.kif:8:33:"), HasSubstr("cannot be listed")));
  EXPECT_THAT(refusal(lamps("\n(<= (sees me ?n) ($between 1 101 ?n))"), {.table_facts = 100}),
              AllOf(HasSubstr("game.kif:8:18:"), HasSubstr("limit of 100 facts")));
  EXPECT_THAT(refusal(lamps("\n(<= (sees me ?n) ($count (true (on ?l)) ?n))"), {.running_totals = 5}),
              AllOf(HasSubstr("game.kif:8:18:"), HasSubstr("limit of 5 running totals")));
  EXPECT_THAT(refusal(toss("($weight random heads 999999)")), HasSubstr("limit of 250000 facts"));
  EXPECT_THAT(refusal(toss("($weight random heads -1)")), HasSubstr("the weight -1 of heads"));
  EXPECT_THAT(refusal(lamps("(<= (goal me 101) (true never))")), HasSubstr("from 0 to 100"));
  EXPECT_THAT(refusal("(role me) (legal me go) (goal me 0) (<= terminal never)"),
              HasSubstr("no rule for terminal"));
}

TEST(Export, BentFilesOfTheCorpusPlayTheSame) {
  if (!std::filesystem::exists(shared_folder())) GTEST_SKIP() << shared_folder() << " is absent";
  Random random(1);
  for (const char* name :
       {"gdl/futoshiki5", "gdl/hex", "gdl/test_clean_not_distinct", "gdl/queens06ug", "gdl2/ii_montyhall",
        "gdl2/kuhnPoker", "gdl2/mastermind448", "gdl2/Mastermind448_2", "gdl2/meier"}) {
    SCOPED_TRACE(name);
    ExportTwin game(
        gdl::load_rules(gdl::Source::read(shared_folder() / "corpus" / (name + std::string(".kif")))));
    EXPECT_GT(game.compare_random_matches(3, random), 3);
  }
}

TEST(ExportCommand, WritesToStandardOutputOrAFile) {
  const TemporaryFolder folder;
  const Outcome printed = run({"export", "connect_four"});
  EXPECT_EQ(printed.status, 0);
  EXPECT_EQ(run({"export", "connect_four", "--output", folder.path("out.kif")}).out, "");
  EXPECT_EQ(folder.read("out.kif"), printed.out);
  EXPECT_EQ(run({"perft", folder.path("out.kif"), "4", "--json"}).json()["nodes"], 7 * 7 * 7 * 7);

  const Json report = run({"export", "connect_four", "--json"}).json();
  EXPECT_EQ(report["kif"], printed.out);
  EXPECT_EQ(report["language"], "GDL");
  EXPECT_EQ(report["base_and_input"], true);
}

TEST(ExportCommand, AFailureWritesNothing) {
  TemporaryFolder folder;
  const std::string game = folder.write("game.kif", "(role me) (legal me go) terminal\n(goal me 200)");
  const Outcome refused = run({"export", game, "--output", folder.path("out.kif")});
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, HasSubstr("game.kif:2:1: error: cannot export"));
  EXPECT_FALSE(std::filesystem::exists(folder.path("out.kif")));
  EXPECT_EQ(run({"export", game, "--json"}).json()["diagnostics"][0]["line"], 2);

  const std::string sound = folder.write("sound.kif", "(role me) (legal me go) terminal (goal me 0)");
  EXPECT_EQ(run({"export", sound, "--output", sound}).status, 2);
  EXPECT_THAT(run({"export", sound, "--output", folder.path("no/such.kif")}).err, HasSubstr("cannot write"));
}

}  // namespace
}  // namespace ludex::test
