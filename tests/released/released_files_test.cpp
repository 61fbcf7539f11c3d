#include <gmock/gmock.h>

#include <filesystem>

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
