#include <gmock/gmock.h>

#include "tests/ui/web/visitor.h"

namespace ludex::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using web::Json;

class WebStore : public testing::Test {
 protected:
  WebStore() {
    visitor.settings.store = visitor.folder.path("state/web.db");
    visitor.restart_server();
  }

  Json play_first_moves(int count) {
    Json now = visitor.go_on();
    for (int move = 0; move < count; ++move) {
      visitor.play(now["scene"]["moves"][0]["move"]);
      now = visitor.go_on();
    }
    now.erase("thoughts");
    return now;
  }

  // What the page would show on coming back to the game.
  Json come_back_to(const std::string& game) {
    const Json kept = visitor.ask("recall", {{"game", game}});
    if (kept.at("resumes") == false) return "a new match";
    visitor.match = kept["match"];
    visitor.opened = visitor.act("resume");
    Json now = visitor.opened.value("snapshot", visitor.opened);
    now.erase("thoughts");
    return now;
  }

  Json keep(const std::string& game, const std::string& text, const std::string& expected) {
    const Json draft = {{"text", text}, {"original", "old"}};
    return visitor.ask("keep", {{"game", game}, {"draft", draft}, {"expected", expected}}).at("kept");
  }

  Visitor visitor;
};

TEST_F(WebStore, AMatchOutlastsManyOthers) {
  visitor.start("0/tic_tac_toe.gdl", {"human", "human"});
  const Json before = play_first_moves(3);
  for (int other = 0; other < 10; ++other) visitor.start("0/pig.gdl", {"human", "random"});
  EXPECT_EQ(come_back_to("0/tic_tac_toe.gdl"), before);
}

TEST_F(WebStore, AHiddenMatchOutlastsTheServerWithItsSecretsAndItsDeals) {
  const Json lists = {{"setups", {{"red", "raiders"}}}};
  visitor.start("0/stratego.gdl", {"human", "random"}, lists);
  const Json stratego = play_first_moves(2);
  visitor.start("0/leduc_poker.gdl", {"human", "random"});
  const Json poker = play_first_moves(1);
  visitor.settings.seed = 77;
  visitor.restart_server();

  EXPECT_EQ(come_back_to("0/stratego.gdl"), stratego);
  EXPECT_EQ(visitor.opened["seating"]["setups"], lists["setups"]);
  EXPECT_EQ(visitor.act("save")["status"], 403);
  EXPECT_EQ(come_back_to("0/leduc_poker.gdl"), poker);
  visitor.act("go", {{"step", 0}});
  EXPECT_EQ(fs::status(visitor.settings.store).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(WebStore, AMatchKeepsItsRulesWhenTheirFilesChangeAndTheFoldersDiffer) {
  visitor.folder.write("given/size.gdl", "param size = 3");
  visitor.folder.write("given/count.gdl", R"(include "size.gdl"
    role(me)  var n : 0..9 = 0  legal(add(1..size))  add(N) :: n += N  terminal :- n > 5  goal(me, 100))");
  visitor.start("1/count.gdl", {"human"});
  const Json before = play_first_moves(1);
  visitor.folder.write("given/size.gdl", "param size = 2");
  // By this the page tells that the rules have changed.
  const Json version = visitor.opened.at("version");
  EXPECT_EQ(visitor.act("resume")["version"], version);
  EXPECT_NE(visitor.ask("parts", {{"rules", visitor.rules("1/count.gdl")}}).at("version"), version);
  fs::create_directory(visitor.folder.path("other"));
  visitor.settings.folders.insert(visitor.settings.folders.begin() + 1, visitor.folder.path("other"));
  visitor.restart_server();
  EXPECT_EQ(come_back_to("2/count.gdl"), before);
  EXPECT_EQ(visitor.opened["version"], version);
}

TEST_F(WebStore, ANewMatchDropsTheLastOnlyIfNobodyMovedInIt) {
  const auto restart = [&] {
    visitor.start("0/tic_tac_toe.gdl", {"human", "human"}, {{"replaces", visitor.match}});
  };
  restart();
  const std::string untouched = visitor.match;
  restart();
  const Json before = play_first_moves(2);
  restart();
  ASSERT_EQ(visitor.opened["others"].size(), 1);
  visitor.match = visitor.opened["others"][0]["match"];
  visitor.act("resume");
  EXPECT_EQ(come_back_to("0/tic_tac_toe.gdl"), before);
  EXPECT_EQ(visitor.ask("show", {{"match", untouched}})["status"], 404);
}

TEST_F(WebStore, OtherParametersOnTheCommandLineStartANewMatch) {
  visitor.settings.game = fs::canonical(rulesets_folder() / "hex.gdl");
  visitor.settings.parameters = {{"size", "3"}};
  visitor.restart_server();
  Json rules = visitor.rules("0/hex.gdl");
  rules["parameters"] = visitor.settings.parameters;
  visitor.match = visitor.ask("start", {{"rules", rules}, {"seats", {"human", "human"}}})["match"];
  const Json before = play_first_moves(1);
  visitor.restart_server();
  EXPECT_EQ(come_back_to("0/hex.gdl"), before);
  visitor.settings.parameters = {{"size", "4"}};
  visitor.restart_server();
  EXPECT_EQ(come_back_to("0/hex.gdl"), "a new match");
}

TEST_F(WebStore, TwoServersPlayOneMatch) {
  visitor.start("0/tic_tac_toe.gdl", {"human", "human"});
  visitor.play("(mark 1 1)");
  Visitor other;
  other.settings = visitor.settings;
  other.restart_server();
  other.match = visitor.match;
  other.play("(mark 2 2)");
  EXPECT_EQ(visitor.play("(mark 3 3)")["length"], 3);
}

TEST_F(WebStore, AnUnplayedMatchGoesOnThoughAnotherServerReplacedIt) {
  visitor.start("0/tic_tac_toe.gdl", {"human", "human"});
  Visitor other;
  other.settings = visitor.settings;
  other.restart_server();
  other.start("0/tic_tac_toe.gdl", {"human", "human"}, {{"replaces", visitor.match}});
  const Json before = play_first_moves(2);
  visitor.restart_server();
  EXPECT_EQ(come_back_to("0/tic_tac_toe.gdl"), before);
}

TEST_F(WebStore, ASlowServerDoesNotOverwriteTheMovesMadeOnAnother) {
  visitor.start("0/tic_tac_toe.gdl", {"human", "human"});
  web::WorkStore slow(visitor.settings.store);
  const web::MatchProgress read = slow.match(visitor.match).value().progress;
  const Json before = play_first_moves(2);
  slow.put_progress(visitor.match, read, read.moves);
  EXPECT_EQ(come_back_to("0/tic_tac_toe.gdl"), before);
}

TEST_F(WebStore, AStoreThatCannotTakeAJournalIsRefusedAtTheStart) {
  // Unlike a read-only folder, this stops root too.
  fs::create_symlink("absent/journal", visitor.settings.store.string() + "-journal");
  EXPECT_THAT([&] { visitor.restart_server(); }, testing::ThrowsMessage<InputError>(HasSubstr("--store")));
}

TEST_F(WebStore, EditsOutlastTheServerAndTheirFileAndAreNotOverwrittenUnseen) {
  const std::string file = fs::canonical(visitor.folder.write("given/a.gdl", "old"));
  EXPECT_EQ(keep("1/a.gdl", "first tab", "old"), true);
  EXPECT_EQ(keep("1/a.gdl", "second tab", "old"), false);
  EXPECT_EQ(keep("+b.gdl", "opened", "old"), true);
  visitor.restart_server();
  EXPECT_EQ(visitor.ask("recall", {{"game", "1/a.gdl"}})["draft"]["text"], "first tab");
  fs::remove(file);
  EXPECT_EQ(visitor.ask("files", Json::object())["loose"], Json::array({"+" + file, "+b.gdl"}));
  EXPECT_EQ(visitor.ask("recall", {{"game", "+" + file}})["draft"]["text"], "first tab");
  visitor.ask("forget", {{"game", "+b.gdl"}});
  EXPECT_EQ(visitor.ask("recall", {{"game", "+b.gdl"}})["draft"], nullptr);
}

TEST_F(WebStore, AFileOfAnotherKindIsRefusedAndLeftAlone) {
  const std::string text(200, 'x');
  visitor.settings.store = visitor.folder.write("notes.txt", text);
  EXPECT_THAT([&] { visitor.restart_server(); }, testing::ThrowsMessage<InputError>(HasSubstr("notes.txt")));
  EXPECT_EQ(visitor.folder.read("notes.txt"), text);
}

}  // namespace
}  // namespace ludex::test
