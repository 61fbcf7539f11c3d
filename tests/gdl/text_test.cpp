#include <gmock/gmock.h>

#include "gdl/fingerprint.h"
#include "gdl/infix/text/data_table.h"
#include "tests/support/files.h"
#include "tests/support/games.h"

namespace ludex::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::string_view counting_game =
    "role(ann)  var n : 0..3 = 0  phase play by ann { legal(go(1..2))  go(_) :: n += 1 }  terminal :- n = 3  "
    "goal(ann, 100)\n";

// Each as "column: message", for sentences on the line after the game.
std::vector<std::string> complaints_about(const std::string& sentences) {
  const gdl::Checked checked = gdl::check_rules({"game.gdl", std::string(counting_game) + sentences});
  std::vector<std::string> found;
  for (const gdl::Diagnostic& one : checked.diagnostics.all())
    found.push_back(fmt::format("{}: {}", checked.source->locate(one.span).column, one.message));
  return found;
}

TEST(Text, AndTestsChangeNeitherFingerprintNorPlay) {
  // In Stanford's dialect a declaration would make min a function, and so change this move.
  const std::string stanfords =
      "role(ann) init(control(ann)) legal(min(1, 2)) min(A, B) :: over "
      "terminal :- over goal(ann, 100)\n";
  const std::string words = R"(name = "A game"  name(ann) = "Ann"  word(gO) = "go"  prompt = "Move, {ann}."
    result = "Over." :- X in {1, 2}  test "one" { play _  expect ~(X in {1, 2} & X > 2) }
  )";
  for (const std::string& rules : {stanfords, std::string(counting_game)}) {
    const auto plain = gdl::load_rules({"game.gdl", rules});
    const auto worded = gdl::load_rules({"game.gdl", rules + words});
    EXPECT_EQ(gdl::fingerprint(*worded), gdl::fingerprint(*plain));
    EXPECT_EQ(gdl::legacy_fingerprint(*worded), gdl::legacy_fingerprint(*plain));
    const Player before(plain);
    const Player after(worded);
    EXPECT_EQ(after.facts(after.game->initial_state()), before.facts(before.game->initial_state()));
    EXPECT_EQ(after.legal(after.game->initial_state()), before.legal(before.game->initial_state()));
  }
}

TEST(Text, TheNewWordsAreStillNames) {
  const Player game(gdl::load_rules({"game.gdl", R"(
    role(ann)  var result : 0..9 = 4  var log
    name(a) = given  prompt = expect  description(play)  test  test(a)  given :- test
    name(a) = "Text, which leaves the function alone"
    legal(play(name(a), prompt, result)) :- description(play) & test(a) & given & ~log
    terminal :- log  goal(ann, 0))"}));
  EXPECT_EQ(game.legal(game.game->initial_state()), "(play given expect 4)");
}

TEST(Text, PlayMayNotDependOnIt) {
  EXPECT_THAT(complaints_about(R"(legal(say("hi")))"),
              ElementsAre(HasSubstr("7: play depends on this text")));
  EXPECT_THAT(complaints_about(R"(word(1) = "a"  terminal :- word(n, _))"),
              ElementsAre(HasSubstr("11: play depends on this text")));
  EXPECT_THAT(complaints_about(R"(word(1) = "a"  advice { display(counter(word(n), n)) })"), IsEmpty());
}

TEST(Text, MistakesHaveTheirPlace) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"(name = "open)", "13: expected a closing \""},
      {R"(name = "{n")", "11: expected a }"},
      {R"(name = "{}")", "10: expected a term after the {"},
      {R"(name = "{f("a")}")", "12: expected a }"},
      {R"(name = "a\b")", "11: expected one of"},
      {R"(name = "{anne}")", "10: the rules never mention anne; did you mean ann?"},
      {R"(name = "{Who}")", "10: Who is unsafe"},
      {R"(promt = "Go.")", "1: no text uses promt; did you mean prompt?"},
      {R"(result(ann) = "Won.")", "1: result takes no argument"},
      {R"(log(go) = "Goes.")", "5: in the rules go has 1 argument"},
      {R"(prompt = "Go." :- does(go(1)))", "19: this depends on the moves of a step"},
      {"test \"a\" {\n  play go(1)\nother(a)", "1: this { is never closed"},
      {R"(test "a" { plays go(1) })", "12: expected given, play, expect or the } of the test"},
      {R"(test "a" { play go(1) given n = 1 })", "23: given sets up the start"},
      {R"(test "a" { given terminal play _ })", "18: terminal is not part of the state"},
      {R"(test "a" { given n play _ })", "18: given takes var = value"},
      {R"(test "a" { })", "1: this test plays nothing"}};
  for (const auto& [sentence, complaint] : cases)
    EXPECT_THAT(complaints_about(sentence), ElementsAre(testing::StartsWith(complaint))) << sentence;
}

std::string table_facts(std::string_view csv) {
  const std::string text = gdl::infix::facts_of_table({"cards.csv", csv});
  const std::size_t first = text.find_first_not_of('\n');
  return text.substr(first, text.find_last_not_of('\n') + 1 - first);
}

TEST(DataTable, GivesAFunctionForEachColumnHoweverItWasSaved) {
  const std::string facts =
      "card(kings_court)  cost(kings_court) = 7  card_type(kings_court) = big_action  "
      "description(kings_court) = \"Thrice, \\{or\\} \\\"so\\\"\"  name(kings_court) = \"King's Court\"\n"
      "card(curse)  cost(curse) = -1";
  for (const char* csv :
       {"Card,Cost,Card type,Description\nKing's Court,7,Big Action,\"Thrice, {or} \"\"so\"\"\"\ncurse,-1,,",
        "\xEF\xBB\xBFsep=;\r\nMy cards;;;\r\n;;;\r\n CARD ;cost;card_type;description;\r\n"
        "King's Court;7,0;big action;\"Thrice, {or} \"\"so\"\"\";\r\ncurse;−1;;;\r\n;;;\r\n",
        "\tCard\tCost\tCard-Type\tDescription\n\tKing's Court\t+7.00\tBIG ACTION\tThrice, {or} "
        "\"so\"\n\tcurse\t-1\n"})
    EXPECT_EQ(table_facts(csv), facts) << csv;
}

TEST(DataTable, RefusesWhatItWouldMisreadWithTheRowAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"card,cost\na,1\nb,2.5", "cards.csv, row 3: cost is '2.5', but must be a whole number"},
      {"card;cost\na;1,000", "row 2: cost is '1,000'"},
      {"card,cost\na,1\nb,2\nc,n/a", "row 4: the column cost holds numbers, but here it has 'n/a'"},
      {"card,cost\nWood Elf,1\n\nwood-elf,2", "row 4: wood_elf is already in row 2"},
      {"card,cost\na,1 gold\nb,2 gold", "row 2: '1 gold' has a unit"},
      {"card,gift\na,1 coin\nb,-1 coin\nc,none", "row 3: '-1 coin' would lose its sign"},
      {"card,cost\n,1", "row 2: the first column, card, must say"},
      {"card,cost\na,1,extra", "row 2: 'extra' is in column 3, which has no heading"},
      {"card,cost,Cost\na,1,2", "row 1: two columns are named cost"},
      {"a,1\nb,2", "row 1: this row must name the columns"},
      {"card,cost\na,1\nTotal,1", "row 3: a row of totals"},
      {"card,cost\ncaf\xE9,1", "row 2: this is not UTF-8"},
      {"card,cost\n\"a,1", "never closed"},
      {"card,cost\n", "row 1: there are no rows"},
      {"\n,,\n", "cards.csv is empty"}};
  for (const auto& [csv, complaint] : cases)
    EXPECT_THAT(thrown<InputError>([&text = csv] { return table_facts(text); }), HasSubstr(complaint));
}

TEST(DataTable, ACellMayNotNameWhatHasAValue) {
  TemporaryFolder folder;
  folder.write("cards.csv", "Card,Type\nElf,Folk\nRound,Event");
  for (const char* clash : {"var round : 0..9 = 0", "param round = 1", "event = 3"}) {
    const auto load = [&] {
      return gdl::load_rules(
          {folder.path("game.gdl"), fmt::format("include \"cards.csv\"\n{}{}", counting_game, clash)},
          {gdl::Notation::automatic, {}, {}, true});
    };
    EXPECT_THAT(thrown<InputError>(load),
                testing::AllOf(HasSubstr("cards.csv:3"), HasSubstr("in this row is also the name of a")));
  }
}

TEST(DataTable, ItsNumbersAreRulesAndItsTextIsNot) {
  TemporaryFolder folder;
  const auto load_with = [&](const std::string& rows) {
    folder.write("cards.csv", "Card,Cost,Description\n" + rows);
    return gdl::load_rules({folder.path("game.gdl"),
                            "include \"cards.csv\"  role(ann)  var over  legal(buy(C, cost(C))) :- card(C)  "
                            "buy(_, _) :: over  terminal :- over  goal(ann, 0)"},
                           {gdl::Notation::automatic, {}, {}, true});
  };
  const auto program = load_with("Wood Elf,1,\"Two\nlines\"\nBear,3,");
  const Player game(program);
  EXPECT_EQ(game.legal(game.game->initial_state()), "(buy bear 3) (buy wood_elf 1)");
  EXPECT_EQ(gdl::fingerprint(*load_with("bear,3,Big\nWOOD ELF,1,Small")), gdl::fingerprint(*program));
  EXPECT_NE(gdl::fingerprint(*load_with("Wood Elf,2,\nBear,3,")), gdl::fingerprint(*program));
  const gdl::Span bear{static_cast<std::uint32_t>(program->source->text().find("card(bear)")), 1};
  EXPECT_EQ(program->source->line_number(bear), 4);
}

}  // namespace
}  // namespace ludex::test
