#include "authoring/lsp/analysis/language_service.h"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include "match/rulesets.h"
#include "tests/support/files.h"
#include "tests/support/property.h"
#include "ui/scene/vocabulary.h"

namespace ludex::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;

constexpr std::string_view stones = R"(% Stones.
include grid
role(x)  role(o)
rival(x) = o  rival(o) = x
kind({small, large})
% What lies on a square.
var stone(column, row) : kind  % none at first
var turn : role = x
cost(small) = 1  cost(large) = 2
phase put by turn {
  legal(put(X, Y, K)) :- square(X, Y) & K in kind & ~stone(X, Y)
  put(X, Y, K) :: stone(X, Y) := K & turn := rival(turn) & goto(put)
}
terminal :- stone(1, 1, K) & cost(K, _)
goal(P, cost(stone(1, 1))) :- role(P)
log(put(X, _, K)) = "😀 {mover} pays {cost(K)} for cost \{K\} in {X}"
advice { display(grid(8, 8, stone))  display(cost(K, cost(K))) }
test "a stone" { play put(1, 1, small)  expect stone(1, 1) = small }
)";

std::string infix_ruleset(const std::string& name) {
  return std::string(Rulesets(rulesets_folder()).read(name).text());
}

class Editing : public testing::Test {
 protected:
  // Opens the text, and returns the position of its @.
  lsp::TextPosition type(std::string text, const std::string& name = "game.gdl") {
    const std::size_t mark = std::min(text.find('@'), text.size());
    text.erase(mark, 1);
    service.set_text(path = folder.path(name), text);
    return lsp::range_of({static_cast<std::uint32_t>(mark), 0}, {name, text}).start;
  }

  // `marked` is a part of the game of stones, with an @ in it.
  lsp::TextPosition point_at(const std::string& marked) {
    std::string part = marked;
    std::erase(part, '@');
    return type(std::string(stones).replace(stones.find(part), part.size(), marked));
  }

  static std::vector<std::string> named(const std::vector<lsp::FileRange>& places) {
    std::vector<std::string> names;
    for (const auto& [file, range] : places) {
      names.push_back(fmt::format("{}{}:{}", file.stem() == "game" ? "" : file.stem().string() + ' ',
                                  range.start.line + 1, range.start.character));
    }
    return names;
  }

  std::vector<std::string> uses(lsp::TextPosition at) { return named(service.references(path, at, true)); }

  std::vector<std::string> offered(const std::string& text) {
    const lsp::TextPosition at = type(text);
    std::vector<std::string> words;
    for (const lsp::CompletionItem& item : service.completions(path, at).items) words.push_back(item.text);
    return words;
  }

  std::vector<std::string> messages(const std::string& name) {
    std::vector<std::string> found;
    for (const lsp::EditorDiagnostic& each : service.diagnostics(folder.path(name)))
      found.push_back(fmt::format("{}: {}", each.range.start.line + 1, each.message));
    return found;
  }

  std::string refusal(lsp::TextPosition at, const std::string& name) {
    try {
      service.rename(path, at, name);
      return "";
    } catch (const InputError& error) {
      return error.what();
    }
  }

  TemporaryFolder folder;
  std::string path;
  lsp::LanguageService service{Rulesets(rulesets_folder()).load_options({}), scene::written_forms()};
};

TEST(TextPositions, CountUtf16Units) {
  const gdl::Source source("a.gdl", "a\r\né😀b\n");
  EXPECT_EQ(lsp::range_of({8, 1}, source), (lsp::TextRange{{1, 3}, {1, 4}}));
  EXPECT_EQ(lsp::offset_of({1, 3}, source), 8);
  EXPECT_EQ(lsp::offset_of({1, 2}, source), 4);
  EXPECT_EQ(lsp::offset_of({1, 99}, source), 9);
  EXPECT_EQ(lsp::offset_of({99, 99}, source), 10);
}

TEST_F(Editing, ShowsErrorsAndWarnings) {
  type(std::string(stones));
  EXPECT_THAT(messages("game.gdl"), IsEmpty());
  type(std::string(stones) + "p :- ~termnal\nq(X) :- p");
  EXPECT_THAT(messages("game.gdl"), IsSupersetOf({HasSubstr("19: termnal is never defined")}));
  type(std::string(stones) + "p(a,, b)");
  EXPECT_THAT(messages("game.gdl"), ElementsAre("19: expected a term, but found ,"));
}

TEST_F(Editing, ChecksAPartWithinItsGame) {
  std::filesystem::create_directory(folder.path("parts"));
  folder.write("parts/more.gdl", "");
  folder.write("game.gdl", std::string(stones) + "include \"parts/more.gdl\"");
  const lsp::TextPosition at = type("full :- @stone(8, 8)", "parts/more.gdl");
  EXPECT_THAT(messages("parts/more.gdl"), IsEmpty());
  EXPECT_THAT(named(service.definitions(path, at)), ElementsAre("7:4"));

  type("\nfull :- stone(8,", "parts/more.gdl");
  EXPECT_THAT(messages("game.gdl"), ElementsAre(HasSubstr("19: more.gdl:2: expected a term")));
  service.close(path);
  EXPECT_THAT(messages("game.gdl"), IsEmpty());
}

TEST_F(Editing, DoesNotWaitForAPipe) {
  ASSERT_EQ(mkfifo(folder.path("pipe.gdl").c_str(), S_IRWXU), 0);
  type(std::string(stones) + "include \"pipe.gdl\"");
  EXPECT_THAT(messages("game.gdl"), ElementsAre(HasSubstr("is not a file")));
}

TEST_F(Editing, ReadsNoFileThatTheOptionsForbid) {
  folder.write("secret.gdl", "password(x)");
  gdl::LoadOptions options = Rulesets(rulesets_folder()).load_options({});
  options.vet_include = [](const std::filesystem::path&) { throw InputError("no"); };
  service = lsp::LanguageService(options, {});
  EXPECT_THAT(offered("include \"secret.gdl\"\np :- @"), Not(Contains("password")));
  EXPECT_THAT(offered("include \"@"), IsEmpty());
}

TEST_F(Editing, HoverShowsTheDefinitionWithItsComments) {
  const auto hover = [&](const std::string& marked) {
    const lsp::TextPosition at = point_at(marked);
    const lsp::HoverText found = service.hover(path, at).value_or(lsp::HoverText{});
    return found.code + '|' + found.remark;
  };
  EXPECT_EQ(
      hover("~sto@ne"),
      "% What lies on a square.\nvar stone(column, row) : kind  % none at first|var in game.gdl, line 7");
  EXPECT_EQ(hover("cost@(K, _)"), "cost(small) = 1\ncost(large) = 2|function in game.gdl, line 9");
  EXPECT_THAT(hover("@square(X"), HasSubstr("relation in grid.gdl"));
  EXPECT_THAT(hover("@goto"), HasSubstr("changes the phase"));
  EXPECT_THAT(hover("put @by"), HasSubstr("Who acts"));
  EXPECT_THAT(hover("display(@cost"), HasSubstr("cost(Look, Text)"));
  EXPECT_EQ(hover("% @Stones"), "|");
}

TEST_F(Editing, FindsDefinitions) {
  const auto definitions = [&](const std::string& marked) {
    const lsp::TextPosition at = point_at(marked);
    return named(service.definitions(path, at));
  };
  EXPECT_THAT(definitions("goto(@put"), ElementsAre("10:6"));
  EXPECT_THAT(definitions("play @put"), ElementsAre("11:8", "12:2"));
  EXPECT_THAT(definitions("= @small }"), ElementsAre("5:6"));
  EXPECT_THAT(definitions(":= @K"), ElementsAre("12:12"));
  EXPECT_THAT(definitions("include @grid"), ElementsAre("grid 1:0"));
}

TEST_F(Editing, ReferencesAreOfOneThingWhateverItsForm) {
  EXPECT_THAT(uses(point_at("var @stone")),
              ElementsAre("7:4", "11:53", "12:18", "14:12", "15:13", "17:28", "18:47"));
  EXPECT_THAT(uses(point_at("@kind({")), ElementsAre("5:0", "7:25", "11:45"));
  // Not the display word, nor the word in the text.
  EXPECT_THAT(uses(point_at("@cost(small)")), ElementsAre("9:0", "9:17", "14:29", "15:8", "16:38", "17:53"));
  EXPECT_THAT(uses(point_at("log(put(X, _, @K")), ElementsAre("16:14", "16:43"));
}

TEST_F(Editing, KnowsListsAndPositions) {
  const std::string rules = R"(gem({ruby, opal})  supply(G) = 2 :- gem(G)
var mine(role) : list(4) of gem = shuffled(supply)
var cart : bag(4) of gem = [ruby]
position_includes(mine)
when mine(P, 1, ruby) :: pop(mine(P)) then mine(P, 1) := opal
init(cart_size(1)))";
  const auto at = [&](const std::string& part) {
    return type(std::string(rules).insert(rules.find(part), "@"));
  };
  EXPECT_THAT(uses(at("mine")), ElementsAre("2:4", "4:18", "5:5", "5:29", "5:43"));
  EXPECT_THAT(uses(at("gem")), ElementsAre("1:0", "1:36", "2:28", "3:21"));
  EXPECT_THAT(uses(at("supply")), ElementsAre("1:19", "2:43"));
  EXPECT_THAT(refusal(at("cart"), "sack"), HasSubstr("cart_size takes its name from it"));
  for (const char* word : {"when", "then", "of", "list", "bag", "pop", "position_includes"})
    EXPECT_TRUE(service.hover(path, at(word))) << word;
}

TEST_F(Editing, KnowsKif) {
  const std::string rules =
      "(role x) (init (at 1))\n(<= (Near ?A) (true (at ?a)))\n(<= terminal (near 1) near)";
  const auto at = [&](const std::string& part) {
    return type(std::string(rules).insert(rules.find(part), "@"));
  };
  EXPECT_THAT(uses(at("near 1")), ElementsAre("2:5", "3:14"));
  EXPECT_THAT(uses(at("?a")), ElementsAre("2:10", "2:24"));
  EXPECT_THAT(named(service.definitions(path, at("at ?a"))), ElementsAre("1:16"));
  EXPECT_THAT(offered("(<= (p ?one) (q ?@\n" + rules), ElementsAre("?one"));
  EXPECT_THAT(offered("(<= (p ?one) (@\n" + rules), IsSupersetOf({"Near", "at", "distinct"}));
}

TEST_F(Editing, CompletesInHalfTypedSentences) {
  const std::string before = "var pot\nwon(Player) :- ";
  const std::string after = "\nlost(Other) :- pot\nphase throw by random { }";
  EXPECT_THAT(offered(before + "pot & @" + after), IsSupersetOf({"Player", "pot", "lost", "mover", "count"}));
  EXPECT_THAT(offered(before + "lost(P@" + after), ElementsAre("Player"));
  EXPECT_THAT(offered(before + "lo@" + after), testing::AllOf(Contains("lost"), Not(Contains("lo"))));
  EXPECT_THAT(offered("go :: goto(@" + after), ElementsAre("throw"));
  EXPECT_THAT(offered("advice { display(@"), IsSupersetOf({"grid", "counter"}));
  EXPECT_THAT(offered("log(go(Far)) = \"to {F@"), ElementsAre("Far"));
  EXPECT_THAT(offered(before + "pot % @" + after), IsEmpty());
  EXPECT_THAT(offered("name(a) = \"po@t\"" + after), IsEmpty());
  folder.write("cards.gdl", "");
  EXPECT_THAT(offered("include g@"), Contains("grid"));
  EXPECT_THAT(offered("include \"@"), ElementsAre("cards.gdl"));
}

TEST_F(Editing, ABrokenDeclarationStillDeclares) {
  const lsp::TextPosition at =
      type("var pot :\nphase play by {\n  take(N) :: po@t += N\n  give :: take(1)\n}");
  EXPECT_THAT(named(service.definitions(path, at)), ElementsAre("1:4"));
  EXPECT_THAT(named(service.definitions(path, {3, 11})), ElementsAre("3:2"));
}

TEST_F(Editing, RenamesInEveryGameThatSharesAFile) {
  folder.write("part.gdl", "full :- stone(8, 8)");
  folder.write("other.gdl", std::string(stones) + "include \"part.gdl\"\nterminal :- full");
  folder.write("apart.gdl", std::string(stones) + "full\nterminal :- full");
  const lsp::TextPosition at = type(std::string(stones) + "include \"part.gdl\"\nterminal :- fu@ll");
  EXPECT_THAT(named(service.rename(path, at, "done")), ElementsAre("20:12", "other 20:12", "part 1:0"));
}

TEST_F(Editing, RefusesARenamingThatWouldChangeTheGame) {
  EXPECT_THAT(refusal(point_at("@rival(x)"), "cost"), HasSubstr("cost is already used in game.gdl, line 9"));
  EXPECT_THAT(refusal(point_at("@rival(x)"), "Other"), HasSubstr("starts with a small letter"));
  EXPECT_THAT(refusal(point_at("@rival(x)"), "a b"), HasSubstr("one word"));
  EXPECT_THAT(refusal(point_at("@rival(x)"), "score"), HasSubstr("would mean something else"));
  EXPECT_THAT(refusal(point_at("@terminal"), "over"), HasSubstr("a word of the language"));
  EXPECT_THAT(refusal(point_at("@log("), "tell"), HasSubstr("a word of the language"));
  EXPECT_THAT(refusal(point_at("@square(X"), "cell"), HasSubstr("the library's grid.gdl uses it"));
  EXPECT_THAT(refusal(point_at("@phase put"), "stage"), HasSubstr("only the game's own names"));
  EXPECT_THAT(refusal(point_at(":= @K"), "X"), HasSubstr("already has a variable X"));
}

TEST_F(Editing, LeadsIntoATableAndDoesNotEditIt) {
  folder.write("cards.csv", "card,price\nGold,6\nSilver,3\n");
  const lsp::TextPosition at =
      type(std::string(stones) + "include \"cards.csv\"\nterminal :- price(@silver) = 1");
  EXPECT_THAT(named(service.definitions(path, at)), ElementsAre("cards 3:0"));
  EXPECT_THAT(refusal(at, "tin"), HasSubstr("the table cards.csv"));
}

// The front end vets each renaming, so a use that the index missed would show as a refusal.
TEST_F(Editing, RenamesEveryNameOfAGame) {
  for (const std::string& text : {std::string(stones), infix_ruleset("backgammon"), ruleset("tic_tac_toe")}) {
    type(text);
    std::size_t renamed = 0;
    for (const lsp::OutlineEntry& entry : service.outline(path)) {
      const std::string cause = refusal(entry.range.start, "fresh_name");
      EXPECT_THAT(cause, Not(HasSubstr("would mean")));
      renamed += cause.empty() ? 1 : 0;
    }
    EXPECT_GE(renamed, 7);
  }
}

TEST_F(Editing, AnswersWhateverIsTyped) {
  const std::vector<std::string> texts = {std::string(stones), infix_ruleset("pig"), ruleset("tic_tac_toe")};
  const std::vector<std::string> keys = {
      "",   "(",  ")",    "{",    "}", "\"", "\"{",      "%",        ";", "\n",
      ":-", "::", "var ", "(<= ", "😀", "?",  "include ", "display(", "-", "."};
  for_all(400, [&] {
    std::string text = pick_from(texts);
    std::size_t at = 0;
    for (std::size_t edits = 1 + pick(3); edits > 0; --edits) {
      at = pick(text.size() + 1);
      text.replace(at, one_in(4) ? text.size() : pick(30), pick_from(keys));
    }
    if (one_in(4)) text.erase(0, std::exchange(at, 0));
    const lsp::TextPosition position = type(text.insert(std::min(at + pick(2), text.size()), "@"));
    service.diagnostics(path);
    service.outline(path);
    service.formatted(path);
    refusal(position, "other");
    const lsp::TextRange replaced = service.completions(path, position).replaced;
    demand(replaced.start.line == position.line, "a completion reaches beyond its line in " + text);
    const std::optional<lsp::HoverText> hover = service.hover(path, position);
    demand(!hover || hover->range.start.line == position.line, "a hover is for another line in " + text);
    const std::size_t definitions = service.definitions(path, position).size();
    demand(definitions <= std::max<std::size_t>(uses(position).size(), 1),
           "a definition is no use in " + text);
  });
}

}  // namespace
}  // namespace ludex::test
