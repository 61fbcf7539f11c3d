#include <gmock/gmock.h>

#include <filesystem>
#include <map>

#include "tests/app/run_command.h"
#include "tests/support/files.h"

namespace ludex::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::StartsWith;

// Works on copies, since extending a book rewrites it.
class ReleasedFiles : public testing::Test {
 protected:
  void copy_from(const fs::path& origin) {
    for (const fs::directory_entry& file : fs::directory_iterator(origin)) {
      const fs::path copy = folder.path(file.path().filename());
      fs::copy_file(file, copy);
      fs::permissions(copy, fs::perms::owner_write, fs::perm_options::add);
    }
  }

  Json last_state(const std::string& game, const std::string& moves) {
    const Outcome outcome = run({"replay", game, folder.path(moves), "--engine", "relational", "--json"});
    EXPECT_EQ(outcome.err, "");
    return outcome.status == 0 ? outcome.json_lines().back() : Json();
  }

  Outcome extend(const std::string& rules, const std::string& book, int games,
                 std::vector<std::string> arguments = {}) {
    arguments.insert(arguments.begin(),
                     {"book", folder.path(rules), "--output", folder.path(book), "--games",
                      std::to_string(games), "--agent", "random", "--engine", "relational", "--json"});
    return run(arguments);
  }

  void expect_a_book_of(int games, const std::string& rules, const std::string& book,
                        const std::vector<std::string>& more = {}) {
    const std::string released = folder.read(book);
    const Outcome opened = extend(rules, book, games, more);
    ASSERT_EQ(opened.status, 0) << opened.err;
    EXPECT_EQ(opened.json()["games_added"], 0);
    EXPECT_EQ(folder.read(book), released);
    EXPECT_EQ(extend(rules, book, games + 1, more).json()["games_added"], 1);
    EXPECT_THAT(folder.read(book), StartsWith("ludex book 2\n"));
    const Json migrated = extend(rules, book, games + 1, more).json();
    EXPECT_EQ(migrated["games"], games + 1);
    EXPECT_EQ(migrated["games_by_build"]["0.1.0"], games);
    EXPECT_GE(migrated["positions"], opened.json()["positions"]);
  }

  TemporaryFolder folder;
};

class OwnReleasedFiles : public ReleasedFiles {
  void SetUp() override { copy_from(rulesets_folder().parent_path() / "tests/released/0.1.0"); }
};

class SharedReleasedFiles : public ReleasedFiles {
  void SetUp() override {
    const fs::path origin = shared_folder() / "released/b39eb66";
    if (!fs::exists(origin)) GTEST_SKIP() << origin << " is absent";
    copy_from(origin);
  }
};

TEST_F(OwnReleasedFiles, RecordsReplay) {
  EXPECT_EQ(last_state(folder.path("race.gdl"), "race.moves")["goals"], Json({{"ann", 0}, {"bob", 100}}));
  EXPECT_THAT(last_state(folder.path("bags.gdl"), "bags.moves")["state"],
              testing::Contains("(bag west red 3)"));
}

TEST_F(OwnReleasedFiles, BooksAreExtended) {
  expect_a_book_of(12, "race.gdl", "race.book", {"--set", "length=5"});
  expect_a_book_of(20, "matches.kif", "matches.book");
}

TEST_F(OwnReleasedFiles, ABookIsRefusedForOtherParameters) {
  EXPECT_THAT(extend("race.gdl", "race.book", 13).err, HasSubstr("this book is for another game"));
}

TEST_F(OwnReleasedFiles, ABookIsRefusedAfterAChangeThatItsHashMisses) {
  EXPECT_EQ(extend("claims.gdl", "claims.book", 10).status, 0);
  std::string rules = folder.read("claims.gdl");
  rules.replace(rules.find("(_, ann)"), 8, "(_, bob)");
  rules.replace(rules.rfind("(_, bob)"), 8, "(_, ann)");
  folder.write("claims.gdl", rules);
  EXPECT_THAT(extend("claims.gdl", "claims.book", 10).err, HasSubstr("this book is for another game"));
}

TEST_F(OwnReleasedFiles, ABookOutlivesAnEditIfTheFormerWordingIsKeptAndPlaysAlike) {
  std::string rules = folder.read("race.gdl");
  fs::create_directory(folder.path("0.1.0"));
  folder.write("0.1.0/race.gdl", rules);
  folder.write("race.gdl", std::string(rules).replace(rules.find("weight 2"), 8, "weight 3"));
  EXPECT_EQ(extend("race.gdl", "race.book", 12, {"--set", "length=5"}).status, 1);
  folder.write("race.gdl", "% Each line has moved.\n" + rules);
  EXPECT_EQ(extend("race.gdl", "race.book", 12, {"--set", "length=50"}).status, 1);
  expect_a_book_of(12, "race.gdl", "race.book", {"--set", "length=5"});
}

TEST_F(OwnReleasedFiles, BooksOutliveTheRewordingOfBundledGames) {
  const std::map<std::string, std::string> settings = {{"backgammon", ""},
                                                       {"carcassonne", "tiles_drawn=4"},
                                                       {"goofspiel", "cards=5"},
                                                       {"rock_paper_scissors", "rounds=3"}};
  for (const auto& [game, setting] : settings) {
    std::vector<std::string> arguments = {"book",    game, "--output", folder.path(game + ".book"),
                                          "--games", "2",  "--engine", "relational",
                                          "--json"};
    if (!setting.empty()) arguments.insert(arguments.end(), {"--set", setting});
    const Outcome outcome = run(arguments);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.json()["games_by_build"], Json({{"0.1.0", 2}}));
  }
}

TEST_F(OwnReleasedFiles, APriorGivesItsBeliefs) {
  const Outcome outcome = run({"beliefs", folder.path("bags.gdl"), "--role", "west", "--prior",
                               folder.path("bags.prior"), "--seed", "1", "--json"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_GT(outcome.json()["lists"]["east"]["red"].get<double>(), 2.5);
}

TEST_F(SharedReleasedFiles, RecordsReplay) {
  EXPECT_EQ(last_state("magic", "magic.moves")["goals"], Json({{"north", 0}, {"south", 100}}));
  Json carcassonne = last_state("carcassonne", "carcassonne.moves");
  EXPECT_EQ(carcassonne["step"], 213);
  EXPECT_EQ(carcassonne["scores"], Json({{"red", 11}, {"blue", 41}}));
}

TEST_F(SharedReleasedFiles, BooksAreExtended) {
  expect_a_book_of(30, "connect_four.gdl", "connect_four.book");
  expect_a_book_of(20, "tic_tac_toe.kif", "tic_tac_toe.book");
}

TEST_F(SharedReleasedFiles, ThePriorSuitsMagic) {
  const Outcome outcome = run({"beliefs", "magic", "--role", "north", "--prior", folder.path("magic.prior"),
                               "--worlds", "16", "--engine", "relational", "--seed", "1", "--json"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Json list = outcome.json()["lists"]["south"];
  double cards = 0;
  for (const Json& copies : list) cards += copies.get<double>();
  EXPECT_NEAR(cards, 60, 0.01);
}

}  // namespace
}  // namespace ludex::test
