#include "tournament/store/store.h"

#include <fmt/format.h>
#include <unistd.h>

#include "base/build.h"
#include "gdl/source.h"
#include "tests/tournament/lab.h"

namespace ludex::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

// Root may write anywhere, so it becomes nobody for a while.
class AsOrdinaryUser {
 public:
  AsOrdinaryUser() { EXPECT_TRUE(user_ != 0 || seteuid(65534) == 0); }
  AsOrdinaryUser(const AsOrdinaryUser&) = delete;
  AsOrdinaryUser& operator=(const AsOrdinaryUser&) = delete;
  ~AsOrdinaryUser() { EXPECT_EQ(seteuid(user_), 0); }

 private:
  uid_t user_ = geteuid();
};

class TournamentDatabase : public Lab {
 protected:
  static constexpr const char* sample_build = "c7ffec24e1c0c16b";
  static constexpr const char* sample_spec =
      "games = ['tic_tac_toe', 'kuhn_poker']\nagents = [{ agent = 'random', iterations = [1, 2] }]\nmatches "
      "= 2";

  void TearDown() override { fs::permissions(folder.path(""), fs::perms::owner_all); }

  void write_version(int version) {
    const gdl::Source sql = gdl::Source::read(
        rulesets_folder().parent_path() / fmt::format("tests/tournament/samples/version_{}.sql", version));
    SQLite::Database(folder.path("cup.db"), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE)
        .exec(std::string(sql.text()));
  }

  // As if another build had played all that is there.
  void relabel(const std::string& build) {
    for (const std::string table : {"tournament", "runs", "games", "agents"})
      query(fmt::format("UPDATE {} SET build = '{}'", table, build));
  }

  void set_modes(int of_files, int of_folder) {
    for (const fs::directory_entry& file : fs::directory_iterator(folder.path("")))
      fs::permissions(file, static_cast<fs::perms>(of_files));
    fs::permissions(folder.path(""), static_cast<fs::perms>(of_folder));
  }

  static void expect_the_sample(const Json& result) {
    EXPECT_EQ(result["matches"], 4);
    EXPECT_EQ(result["builds"], Json::array({{{"build", sample_build}, {"matches", 4}}}));
    EXPECT_EQ(result["agents"][0]["wins"], 3);
    EXPECT_EQ(result["agents"][0]["grid"]["iterations"], "1");
    EXPECT_EQ(result["games"][0]["rules_hash"], "4ac5f26a7e15f3f3");
    EXPECT_EQ(result["games"][0]["conditions"], "iterations=1 or iterations=2, opening=0, engine=circuit");
    EXPECT_EQ(result["games"][1]["agents"][0]["mean_score"], 1.5);
  }
};

TEST_F(TournamentDatabase, ReportsOnVersion1WithoutChangingIt) {
  write_version(1);
  const auto written = fs::last_write_time(folder.path("cup.db"));
  const Json result = Json::parse(report({"--json"}));
  expect_the_sample(result);
  EXPECT_EQ(result["set_aside"], 4);
  EXPECT_EQ(fs::last_write_time(folder.path("cup.db")), written);

  set_modes(0444, 0555);
  const AsOrdinaryUser user;
  EXPECT_EQ(Json::parse(report({"--json"})), result);
}

TEST_F(TournamentDatabase, MigratesVersion1AndKeepsEveryMatch) {
  write_version(1);
  const std::string old_rows =
      "SELECT format('%d %d %s %d %d %d', pairing, number, matches.moves, seat, agent, goal) FROM matches "
      "JOIN seats USING (pairing, number) WHERE run <= 2 ORDER BY 1";
  const std::vector<std::string> before = query(old_rows);
  const Json result = play(sample_spec);
  EXPECT_THAT(last.err, HasSubstr("were played by another build"));
  EXPECT_EQ(result["played"], 4);
  EXPECT_EQ(result["matches"], 4);
  EXPECT_EQ(result["set_aside"], 8);
  EXPECT_EQ(query(old_rows), before);
  EXPECT_THAT(query("SELECT count(*) FROM all_results GROUP BY counts"), ElementsAre("16", "8"));
  expect_the_sample(Json::parse(report({"--json", "--build", sample_build})));

  play(sample_spec, {"--db", folder.path("fresh.db")});
  const std::string schema = "SELECT sql FROM sqlite_schema ORDER BY name";
  EXPECT_EQ(query(schema), query(schema, "fresh.db"));
  EXPECT_EQ(everything(), everything("fresh.db"));
}

TEST_F(TournamentDatabase, MigratesVersion2AndKeepsEveryMatch) {
  write_version(2);
  const std::vector<std::string> rows = everything();
  const Json before = Json::parse(report({"--json"}));
  EXPECT_EQ(before["agents"][1]["wins"], 4);
  EXPECT_TRUE(before["provenance"]["machines"][0]["processor"].is_null());
  const std::string moves = report({"--table", "moves"});

  play(sample_spec);
  EXPECT_THAT(query("PRAGMA user_version"), ElementsAre("3"));
  const std::string build = before["builds"][0]["build"];
  EXPECT_EQ(Json::parse(report({"--json", "--build", build}))["games"], before["games"]);
  EXPECT_EQ(report({"--table", "moves", "--build", build}), moves);
  EXPECT_EQ(query("SELECT count(*) FROM all_results WHERE NOT counts").front(), std::to_string(rows.size()));
  EXPECT_EQ(run({"replay", folder.path("cup.db"), "p2m1", "--json"}).json_lines().back()["terminal"], true);
}

TEST_F(TournamentDatabase, StaysAtVersion1IfItsMigrationFails) {
  write_version(1);
  // The migration makes this view last.
  query("CREATE TABLE all_results (mine)");
  EXPECT_EQ(attempt(sample_spec).status, 1);
  EXPECT_THAT(query("PRAGMA user_version"), ElementsAre("1"));
  query("DROP TABLE all_results");
  expect_the_sample(Json::parse(report({"--json"})));
}

TEST_F(TournamentDatabase, OpensTheReleasedOne) {
  const fs::path released = shared_folder() / "released/b39eb66";
  if (!fs::exists(released)) GTEST_SKIP() << "there is no " << released;
  fs::copy_file(released / "tournament.db", folder.path("cup.db"));
  fs::permissions(folder.path("cup.db"), fs::perms::owner_write, fs::perm_options::add);
  const Json before = Json::parse(report({"--json"}));
  EXPECT_EQ(before["matches"], 12);
  EXPECT_EQ(before["agents"][0]["name"], "mcts");
  EXPECT_EQ(before["agents"][0]["wins"], 9);
  EXPECT_EQ(before["agents"][0]["losses"], 3);
  const std::string moves = report({"--table", "moves"});
  EXPECT_THAT(moves, HasSubstr("p3m3s4"));
  const Outcome replayed =
      run({"replay", folder.path("cup.db"), "p3m3", "--rules", released / "tic_tac_toe.kif", "--json"});
  EXPECT_EQ(replayed.json_lines().back()["terminal"], true);

  last = run({"tournament", released / "tournament.toml", "--db", folder.path("cup.db"), "--json"});
  ASSERT_EQ(last.status, 0) << last.err;
  EXPECT_EQ(last.json()["other_builds"], before["builds"]);
  EXPECT_EQ(Json::parse(report({"--json", "--build", before["builds"][0]["build"]}))["games"],
            before["games"]);
}

TEST_F(TournamentDatabase, KeepsTheMatchesOfEachBuildApart) {
  play(sample_spec);
  relabel("older");
  const Json result = play(sample_spec);
  EXPECT_EQ(result["played"], 4);
  EXPECT_EQ(result["builds"], Json::array({{{"build", program_build()}, {"matches", 4}}}));
  EXPECT_EQ(result["other_builds"], Json::array({{{"build", "older"}, {"matches", 4}}}));
  EXPECT_THAT(report(), HasSubstr("`ludex report --build older` shows them"));
  EXPECT_THAT(query("SELECT DISTINCT build FROM results"), ElementsAre(program_build()));
  EXPECT_EQ(play(sample_spec)["played"], 0);
  EXPECT_EQ(last.err, "");
  EXPECT_THAT(run({"report", folder.path("cup.db"), "--build", "oldest"}).err, HasSubstr("it has older, "));
}

TEST_F(TournamentDatabase, PoolsBuildsOnlyOnRequestAndSaysSoInEveryFormat) {
  play(sample_spec);
  relabel("older");
  EXPECT_THAT(attempt(sample_spec, {"--build", "older", "--seed", "3"}).err, HasSubstr("(seed: 1 -> 3)"));
  const Json result = play(sample_spec, {"--build", "older", "--matches", "4"});
  EXPECT_EQ(result["played"], 4);
  EXPECT_EQ(result["matches"], 8);
  EXPECT_EQ(result["builds"].size(), 2);
  for (const char* const format : {"text", "html", "json"})
    EXPECT_THAT(report({"--format", format}), HasSubstr("by 2 different builds"));
  EXPECT_THAT(report({"--format", "latex"}), HasSubstr("pooling the builds"));
  for (const char* const table : {"standings", "pairs", "games", "roles", "matches"})
    EXPECT_THAT(report({"--table", table}), testing::AllOf(HasSubstr("older"), HasSubstr(program_build())));
}

TEST_F(TournamentDatabase, IsNotLockedWhileAReaderWaits) {
  play("games = 'tic_tac_toe'\nagents = 'random'\nmatches = 300");
  const tournament::Store store(folder.path("cup.db"), std::nullopt);
  std::uint64_t seen = 0;
  store.read(0, [&](const tournament::MatchResult& match) {
    EXPECT_EQ(match.id.number, seen++);
    if (seen > 1) return true;
    // This would fail at once on a lock, where a tournament would wait.
    SQLite::Database(folder.path("cup.db"), SQLite::OPEN_READWRITE).exec("BEGIN EXCLUSIVE; COMMIT");
    EXPECT_EQ(play("games = 'tic_tac_toe'\nagents = 'random'\nmatches = 310")["played"], 10);
    return true;
  });
  EXPECT_EQ(seen, 300);
}

TEST_F(TournamentDatabase, SaysWhenItMayNotBeWritten) {
  folder.write("two.kif", naming_game(2));
  play("games = 'two.kif'\nagents = 'random'\nmatches = 2");
  const auto refusal = [&](const std::string& database) {
    const AsOrdinaryUser user;
    return run({"tournament", folder.path("cup.toml"), "--db", folder.path(database)}).err;
  };
  set_modes(0444, 0555);
  EXPECT_THAT(refusal("new.db"), HasSubstr("new.db: Permission denied"));
  EXPECT_THAT(refusal("cup.db"), HasSubstr("cup.db: Permission denied"));
  set_modes(0666, 0555);
  EXPECT_THAT(refusal("cup.db"), HasSubstr("in its folder: Permission denied"));
}

}  // namespace
}  // namespace ludex::test
