#include <gmock/gmock.h>

#include "tests/ui/web/visitor.h"
#include "ui/web/project/writing.h"

namespace ludex::test {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using web::Json;

class WebProject : public testing::Test {
 protected:
  WebProject() {
    fs::create_directory(visitor.folder.path("given/data"));
    visitor.folder.write("given/shop.gdl", R"(include "data/moves.gdl"
include dice
role(me)  var done
terminal :- done  goal(me, 100))");
    visitor.folder.write("given/data/moves.gdl", R"(include "cards.csv"
% What the purse allows.
is_cheap(Card) :- cost(Card, N) & N < 3
legal(buy(Card)) :- is_cheap(Card)
buy(_) :: done
)");
    visitor.folder.write("given/data/cards.csv",
                         "\xEF\xBB\xBF"
                         "card,cost\r\nimp,1\r\nogre,5\r\n");
  }

  static std::vector<std::string> each(const Json& list, const std::string& field) {
    std::vector<std::string> values;
    for (const Json& item : list) values.push_back(item.at(field));
    return values;
  }

  Json shop_with(const std::string& file, const std::string& text) {
    Json rules = visitor.rules("1/shop.gdl");
    rules["edits"][file] = text;
    return rules;
  }

  Json write(const std::string& file, const std::string& text, const std::string& original,
             const Json& over = "") {
    return visitor.ask("write", {{"file", file}, {"text", text}, {"original", original}, {"over", over}});
  }

  Visitor visitor;
};

TEST_F(WebProject, IncludedFilesArePartsOfTheirGameAndNoGamesThemselves) {
  visitor.folder.write("given/variant.gdl", "include \"shop.gdl\"\nname = \"Shop deluxe\"");
  std::map<std::string, Json> listed;
  const Json catalogue = visitor.ask("files", Json::object());
  for (const Json& file : catalogue.at("files")) listed[file["id"]] = file;
  EXPECT_EQ(listed.at("1/data/moves.gdl")["partOf"], "1/shop.gdl");
  EXPECT_EQ(listed.at("1/shop.gdl")["partOf"], nullptr);
  EXPECT_EQ(listed.at("1/variant.gdl")["name"], "Shop deluxe");
  EXPECT_FALSE(listed.contains("1/data/cards.csv"));
  EXPECT_THAT(each(visitor.ask("parts", {{"rules", visitor.rules("1/shop.gdl")}}).at("parts"), "name"),
              ElementsAre("data/moves.gdl", "dice", "data/cards.csv"));
}

TEST_F(WebProject, AnEditedTableIsPlayedAndOutlastsTheServer) {
  const std::string table = "card,cost\nimp,1\nogre,2\n";
  const Json rules = shop_with("1/data/cards.csv", table);
  visitor.opened = visitor.ask("start", {{"rules", rules}, {"seats", {"human"}}});
  EXPECT_EQ(visitor.opened.at("snapshot")["scene"]["moves"].size(), 2);
  EXPECT_EQ(visitor.opened["version"], visitor.ask("parts", {{"rules", rules}})["version"]);

  visitor.settings.store = visitor.folder.path("web.db");
  visitor.restart_server();
  EXPECT_LT(visitor.start("1/shop.gdl", {"human"}).at("scene")["moves"].size(), 2);
  EXPECT_NE(visitor.opened["version"], visitor.ask("parts", {{"rules", rules}})["version"]);
  visitor.ask("keep", {{"game", "1/data/cards.csv"}, {"draft", {{"text", table}, {"original", ""}}}});
  visitor.restart_server();
  EXPECT_EQ(visitor.start("1/shop.gdl", {"human"})["scene"]["moves"].size(), 2);
}

TEST_F(WebProject, ProblemsAndReasonsLeadToTheirOwnFileAndLine) {
  const auto first_problem = [&](const std::string& file, const std::string& text) {
    const Json problem = visitor.ask("check", {{"rules", shop_with(file, text)}}).at("diagnostics").at(0);
    return std::pair<std::string, int>(problem.at("file"), problem.at("line"));
  };
  using Place = std::pair<std::string, int>;
  EXPECT_EQ(first_problem("1/data/moves.gdl", "\n\nlegal(go) :- ((\n").first, "data/moves.gdl");
  EXPECT_EQ(first_problem("1/data/cards.csv", "card,cost\nimp,1\nimp,2\n"), Place("data/cards.csv", 3));

  visitor.start("1/shop.gdl", {"human"});
  const Json rule = visitor.act("why", {{"question", "buy(ogre)"}}).at(0).at("because").at(0);
  EXPECT_EQ(Place(rule["file"], rule["line"]), Place("data/moves.gdl", 4));
}

TEST_F(WebProject, AMissingIncludeCanBeMadeButOnlyInsideTheFolder) {
  const Json rules = {{"file", "1/a.gdl"}, {"text", R"(include "more/new.gdl" include "../outside.gdl")"}};
  const Json parts = visitor.ask("parts", {{"rules", rules}}).at("parts");
  ASSERT_THAT(each(parts, "id"), ElementsAre("1/more/new.gdl"));
  EXPECT_EQ(parts[0]["isMissing"], true);
  visitor.ask("create", {{"file", "1/more/new.gdl"}, {"text", "a"}});
  EXPECT_EQ(visitor.ask("create", {{"file", "1/more/new.gdl"}, {"text", "b"}})["status"], 409);
  EXPECT_EQ(visitor.folder.read("given/more/new.gdl"), "a");
}

TEST_F(WebProject, SavingKeepsATablesMarkAndLineEnds) {
  const std::string original = visitor.ask("read", {{"file", "1/data/cards.csv"}}).at("text");
  EXPECT_EQ(write("1/data/cards.csv", "card,cost\nelf,2\n", original), nullptr);
  EXPECT_EQ(web::bytes_in(visitor.folder.path("given/data/cards.csv")),
            "\xEF\xBB\xBF"
            "card,cost\r\nelf,2\r\n");
}

TEST_F(WebProject, AFileThatChangedOnDiskIsOverwrittenOnlyAsAgreed) {
  visitor.folder.write("given/a.gdl", "theirs");
  const Json conflict = write("1/a.gdl", "mine", "old");
  EXPECT_THAT(conflict.at("question").get<std::string>(), HasSubstr("a.gdl has changed on disk"));
  visitor.folder.write("given/a.gdl", "theirs again");
  const Json another = write("1/a.gdl", "mine", "old", conflict["version"]);
  EXPECT_EQ(visitor.folder.read("given/a.gdl"), "theirs again");
  EXPECT_EQ(write("1/a.gdl", "mine", "old", another.at("version")), nullptr);
  EXPECT_EQ(visitor.folder.read("given/a.gdl"), "mine");

  fs::remove(visitor.folder.path("given/a.gdl"));
  const Json gone = write("1/a.gdl", "again", "mine");
  EXPECT_FALSE(fs::exists(visitor.folder.path("given/a.gdl")));
  write("1/a.gdl", "again", "mine", gone.at("version"));
  EXPECT_EQ(visitor.folder.read("given/a.gdl"), "again");
}

TEST_F(WebProject, LettersThatThePageCouldNotShowAreNotLostUnasked) {
  visitor.folder.write("given/a.gdl", "% caf\xE9");
  const std::string shown = visitor.ask("read", {{"file", "1/a.gdl"}}).at("text");
  EXPECT_THAT(write("1/a.gdl", shown + "!", shown).dump(), HasSubstr("is not UTF-8"));
  EXPECT_EQ(visitor.folder.read("given/a.gdl"), "% caf\xE9");
}

TEST_F(WebProject, NothingIsWrittenOutsideTheGivenFolders) {
  TemporaryFolder& folder = visitor.folder;
  // A stand-in for the bundled rulesets, so that a failure here spoils nothing.
  for (const char* name : {"bundled", "elsewhere"}) fs::create_directory(folder.path(name));
  visitor.settings.folders.front() = folder.path("bundled");
  visitor.restart_server();
  for (const char* name : {"outside.gdl", "bundled/pig.gdl", "given/notes.txt"}) folder.write(name, "old");
  fs::create_symlink(folder.path("outside.gdl"), folder.path("given/link.gdl"));
  fs::create_symlink(folder.path("absent.gdl"), folder.path("given/dangling.gdl"));
  fs::create_directory_symlink(folder.path("elsewhere"), folder.path("given/door"));
  for (const std::string& id :
       std::vector<std::string>{"0/pig.gdl", "0/new.gdl", "1/../outside.gdl", "1/../bundled/pig.gdl",
                                "1/link.gdl", "1/dangling.gdl", "1/door/new.gdl", "1/none/../door/new.gdl",
                                "1/notes.txt", "1/run.sh", "1/a.moves", "1/" + folder.path("outside.gdl")}) {
    EXPECT_EQ(write(id, "new", "old", "gone")["status"], 403) << id;
    EXPECT_EQ(visitor.ask("create", {{"file", id}, {"text", "new"}})["status"], 403) << id;
  }
  EXPECT_EQ(folder.read("outside.gdl"), "old");
  EXPECT_TRUE(fs::is_empty(folder.path("elsewhere")));
}

TEST_F(WebProject, ANewGamePlaysUnderItsNameAndReplacesNothing) {
  const auto make = [&](const std::string& name, const Json& folder, const std::string& kind = "dice") {
    return visitor.ask("new", {{"name", name}, {"kind", kind}, {"folder", folder}});
  };
  EXPECT_EQ(make(" Dragon's \"Hoard\" {2}/.. ", 1)["game"], "1/dragons_hoard_2.gdl");
  EXPECT_EQ(visitor.start("1/dragons_hoard_2.gdl", {"human", "random"})["caption"]["name"],
            "Dragon's \"Hoard\" {2}/..");
  EXPECT_EQ(make("Shop", 1)["status"], 409);
  visitor.ask("keep", {{"game", "1/gone.gdl"}, {"draft", {{"text", "edits"}, {"original", ""}}}});
  EXPECT_THAT(make("Gone", 1).dump(), HasSubstr("keeps a gone.gdl"));
  EXPECT_EQ(make("..", 1)["status"], 400);
  EXPECT_EQ(make("Mine", 1, "../pig")["status"], 400);
  EXPECT_EQ(make("Mine", nullptr)["game"], "+mine.gdl");
  EXPECT_EQ(make("Mine", nullptr, "card")["status"], 409);
  EXPECT_THAT(visitor.ask("recall", {{"game", "+mine.gdl"}}).dump(), HasSubstr("A dice game"));
}

TEST_F(WebProject, ACopyHasTheGamesFilesWithTheirEdits) {
  const Json copy = {{"name", "Market"},
                     {"folder", 1},
                     {"rules", shop_with("1/data/cards.csv", "card,cost\na,1\nb,2\nc,2\n")}};
  EXPECT_EQ(visitor.ask("new", copy)["game"], "1/market/market.gdl");
  EXPECT_EQ(visitor.start("1/market/market.gdl", {"human"})["scene"]["moves"].size(), 3);
  EXPECT_EQ(visitor.ask("new", copy)["status"], 409);

  visitor.ask("new", {{"name", "Big pig"}, {"folder", 1}, {"rules", visitor.rules("0/pig.gdl")}});
  EXPECT_EQ(visitor.start("1/big_pig.gdl", {"human", "random"})["caption"]["name"], "Big pig");
}

TEST_F(WebProject, ParametersHaveTheRangesThatTheirSettingsGive) {
  Json rules = visitor.rules("0/templates/card.gdl");
  rules["parameters"] = {{"CARDS", "20"}, {"lost", "1"}};
  Json found = visitor.ask("parameters", {{"rules", rules}});
  EXPECT_EQ(found.at("settings"), Json({{"cards", "20"}}));
  EXPECT_THAT(each(found["parameters"], "value"), ElementsAre("20", "3"));
  EXPECT_EQ(found["parameters"][1]["lowest"], 1);
  EXPECT_EQ(found["parameters"][1]["highest"], 10);
  rules["parameters"] = {{"cards", "99"}};
  EXPECT_EQ(visitor.ask("parameters", {{"rules", rules}})["problem"], "cards must be in 2..40, not 99");

  rules = shop_with("1/data/cards.csv", "card,cost\nimp,1\n");
  rules["text"] =
      "param mode : {short, long} = long  % how far\nparam low : -5..5 = -1  param twice = 2 * low\n" +
      rules["text"].get<std::string>();
  found = visitor.ask("parameters", {{"rules", rules}}).at("parameters");
  EXPECT_THAT(each(found, "name"), ElementsAre("mode", "low", "twice", "faces"));
  EXPECT_EQ(found[0]["choices"], Json({"short", "long"}));
  EXPECT_EQ(found[0]["remark"], "how far");
  EXPECT_EQ(found[1]["lowest"], -5);
  for (const int index : {0, 1, 2, 3}) EXPECT_EQ(found[index]["isMinor"], index > 1) << index;
}

TEST_F(WebProject, TheEditorIsHelpedAcrossTheGamesFiles) {
  Json asked = {{"rules", visitor.rules("1/shop.gdl")}, {"file", ""}, {"line", 0}, {"character", 12}};
  asked["rules"]["text"] = "rich :- is_cheap(imp)\n" + asked["rules"]["text"].get<std::string>();
  const Json completions = visitor.ask("complete", asked);
  EXPECT_EQ(completions.at("from"), 8);
  EXPECT_THAT(each(completions["items"], "text"), testing::IsSupersetOf({"is_cheap", "cost", "face"}));
  EXPECT_THAT(visitor.ask("hover", asked).at("code").get<std::string>(), HasSubstr("What the purse allows"));
  EXPECT_EQ(visitor.ask("define", asked), Json({{"file", "data/moves.gdl"}, {"line", 3}}));

  asked.update({{"file", "data/moves.gdl"}, {"line", 4}, {"character", 11}});
  EXPECT_EQ(visitor.ask("define", asked), Json({{"file", ""}, {"line", 4}}));
}

TEST_F(WebProject, TheEditorsHelpReadsNothingOutsideTheFolders) {
  visitor.folder.write("outside.gdl", "password(sesame)");
  Json asked = {{"rules", {{"file", "1/a.gdl"}, {"text", "include \"../outside.gdl\"\nmine :- pas"}}},
                {"file", ""},
                {"line", 1},
                {"character", 11}};
  EXPECT_THAT(each(visitor.ask("complete", asked).at("items"), "text"),
              testing::AllOf(Contains("mine"), Not(Contains("password"))));
  asked["file"] = "../outside.gdl";
  EXPECT_EQ(visitor.ask("hover", asked)["status"], 400);
}

}  // namespace
}  // namespace ludex::test
