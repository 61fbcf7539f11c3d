#include "tournament/report/export.h"

#include <fmt/format.h>

#include "base/build.h"
#include "tests/tournament/lab.h"
#include "tournament/networks.h"
#include "tournament/spec/spec.h"

namespace ludex::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class TournamentExport : public Lab {
 protected:
  // An object for each row.
  std::vector<Json> rows_of(const std::string& name) {
    const tournament::Store store(folder.path("cup.db"), std::nullopt);
    std::vector<Json> rows;
    export_table(report::make_report(store), store, name, [&](const report::ReportTable& part) {
      for (const std::vector<report::Cell>& cells : part.rows) {
        Json& row = rows.emplace_back();
        EXPECT_EQ(cells.size(), part.columns.size());
        for (std::size_t column = 0; column < cells.size(); ++column) {
          Json& field = row[part.columns[column].key];
          if (const auto* text = std::get_if<std::string>(&cells[column])) field = *text;
          if (const auto* number = std::get_if<double>(&cells[column])) field = *number;
        }
      }
      return true;
    });
    return rows;
  }

  std::vector<Json> replayed(const std::string& id) {
    last = run({"replay", folder.path("cup.db"), id, "--json"});
    EXPECT_EQ(last.err, "");
    return last.json_lines();
  }

  void train(const std::string& seed) {
    ASSERT_EQ(run({"train", folder.path("game.gdl"), "--games", "1", "--threads", "1", "--seed", seed,
                   "--output", folder.path("game.safetensors")})
                  .status,
              0);
  }
};

TEST_F(TournamentExport, HasARowForEachMatchWhichReplaysToItsGoals) {
  folder.write("three.kif", naming_game(3));
  play(R"(games = ['three.kif', { game = 'pig', set = { target = 9 } }]
      agents = ['flat', 'random', 'random']
      matches = 3
      iterations = 9)");
  const std::vector<Json> rows = rows_of("outcomes");
  ASSERT_EQ(rows.size(), 12);
  for (const Json& row : rows) {
    const Json end = replayed(row["id"]).back();
    EXPECT_EQ(end["step"], row["steps"]);
    for (const std::string seat : {"1", "2"})
      EXPECT_EQ(end["goals"][row["role_" + seat].get<std::string>()], row["goal_" + seat]);
    EXPECT_EQ(row["agent_3"].is_null(), row["game"] != "three");
    EXPECT_GT(row["seconds"], 0);
    EXPECT_THAT(row["started"].get<std::string>(), testing::MatchesRegex("2...-..-..T..:..:..Z"));
  }
  EXPECT_EQ(rows[0]["round_seed"], rows[2]["round_seed"]);
  EXPECT_EQ(rows[0]["seed"],
            fmt::to_string(static_cast<std::uint64_t>(
                std::stoll(query("SELECT seed FROM matches WHERE pairing = 1 AND number = 0").front()))));
}

TEST_F(TournamentExport, HasARowForEachMoveWhichAgreesWithItsReplay) {
  folder.write("tic_tac_toe.kif", ruleset("tic_tac_toe"));
  play(R"(games = [{ game = 'kuhn_poker', agents = 'random' }, { game = 'tic_tac_toe.kif', opening = 1 }]
      agents = ['mcts', 'random']
      matches = 2
      iterations = 20)");
  std::map<std::string, int> origins;
  double searched = 0;
  for (const Json& row : rows_of("moves")) {
    const std::vector<Json> lines = replayed(row["id"]);
    ASSERT_EQ(lines.size(), 1);
    const Json& legal = lines[0]["legal"][row["role"].get<std::string>()];
    EXPECT_EQ(lines[0]["step"], row["step"]);
    EXPECT_THAT(lines[0]["move"], testing::Contains(row["move"]));
    EXPECT_THAT(legal, testing::Contains(row["move"]));
    EXPECT_EQ(row["choices"], row["origin"] == "chance" ? Json() : Json(legal.size()));
    EXPECT_EQ(row["seconds"].is_number(), row["origin"] == "chosen");
    ++origins[row["origin"]];
    if (row["agent"] == "mcts" && row["origin"] == "chosen") searched += row["playouts"].get<double>();
  }
  EXPECT_EQ(origins["chance"], 4);
  EXPECT_EQ(origins["opening"], 2);
  EXPECT_GE(origins["forced"], 10);
  EXPECT_GT(searched, 0);
  EXPECT_EQ(searched, std::stod(query("SELECT sum(playouts) FROM seats").front()));
}

TEST_F(TournamentExport, FindsTheRulesAfterAMoveAndSaysWhatIsWrongWithAnId) {
  fs::create_directory(folder.path("old"));
  folder.write("old/two.kif", naming_game(2));
  ASSERT_EQ(
      run({"tournament", folder.write("old/cup.toml", "games = 'two.kif'\nagents = 'random'\nmatches = 2")})
          .status,
      0);
  fs::rename(folder.path("old"), folder.path("new"));
  const auto replay = [&](const std::string& id) { return run({"replay", folder.path("new/cup.db"), id}); };
  EXPECT_THAT(replay("P1M1").out, HasSubstr("step 1, game over"));
  EXPECT_THAT(replay("p1m2").err, HasSubstr("has no match p1m2"));
  EXPECT_THAT(replay("p1m1s2").err, HasSubstr("ends at step 1"));
  for (const std::string id : {"1", "p1", "p1m", "p1m1x", "q1m1", ""}) EXPECT_EQ(replay(id).status, 2) << id;
  fs::remove(folder.path("new/two.kif"));
  EXPECT_THAT(replay("p1m1").err, HasSubstr("give their file with --rules"));
}

TEST_F(TournamentExport, RerunsAMatchFromItsSeeds) {
  const std::string spec = "games = 'connect_four'\nagents = ['mcts', 'flat']\nmatches = 4\niterations = 20";
  play(spec);
  const Json again = play(spec, {"--rerun", "p1m3"});
  EXPECT_EQ(again["same"], true);
  EXPECT_EQ(again["moves"], query("SELECT moves FROM matches WHERE number = 3").front());
  EXPECT_THAT(attempt(spec, {"--rerun", "p1m3", "--seed", "2"}).err, HasSubstr("are not those of this"));
  query("UPDATE matches SET moves = (SELECT moves FROM matches WHERE number = 0)");
  EXPECT_EQ(play(spec, {"--rerun", "p1m3"})["same"], false);
}

TEST_F(TournamentExport, SaysWhatRan) {
  const Json ran = play(R"(games = [{ game = 'pig', set = { target = 9 } }]
      agents = [{ agent = 'mcts:c=0.5', iterations = 7 }, 'random']
      matches = 2
      iterations = 3
      seed = 77)")["provenance"];
  const Json& mcts = ran["agents"][0];
  EXPECT_EQ(mcts["kind"], "mcts");
  EXPECT_EQ(mcts["budget"], "iterations=7");
  EXPECT_EQ(mcts["options"]["c"], "0.5");
  EXPECT_EQ(mcts["options"]["select"], "ucb1");
  EXPECT_TRUE(mcts["options"].at("leaves").is_null());
  EXPECT_EQ(mcts["options"].size(), AgentSpec("mcts").kind().options.size());
  EXPECT_EQ(ran["agents"][1]["budget"], "iterations=3");
  EXPECT_EQ(ran["rules"][0]["file"], "pig");
  EXPECT_EQ(ran["rules"][0]["seed"], "77");
  ASSERT_EQ(ran["machines"].size(), 1);
  EXPECT_EQ(ran["machines"][0]["build"], program_build());
  EXPECT_EQ(ran["machines"][0]["matches"], 2);
  for (const char* const format : {"text", "html", "latex"}) {
    EXPECT_THAT(
        report({"--format", format}),
        testing::AllOf(HasSubstr("select=ucb1"), HasSubstr(ran["rules"][0]["rules_hash"].get<std::string>()),
                       HasSubstr(ran["machines"][0]["memory"].get<std::string>())));
  }
}

TEST_F(TournamentExport, SetsAsideOnlyTheMatchesThatAGamesOwnNetworkPlayed) {
  fs::copy_file(rulesets_folder() / "tic_tac_toe.gdl", folder.path("game.gdl"));
  const std::string spec =
      "games = 'game.gdl'\nagents = ['auto', 'auto:net=none', 'random']\nmatches = 2\niterations = 4";
  EXPECT_TRUE(play(spec)["provenance"]["rules"][0]["network"].is_null());
  train("1");
  const Json trained = play(spec);
  const std::string hash = trained["provenance"]["rules"][0]["network"];
  EXPECT_THAT(last.err, HasSubstr("the network that agents find for game has changed (none -> " + hash));
  EXPECT_EQ(trained["played"], 4);
  EXPECT_EQ(trained["set_aside"], 4);
  EXPECT_EQ(play(spec)["played"], 0);
  fs::remove(folder.path("game.safetensors"));
  EXPECT_EQ(play(spec)["played"], 0);

  // This agent puts a network in place while the matches are under way.
  train("2");
  fs::rename(folder.path("game.safetensors"), folder.path("next"));
  write_program("swap.sh", "mv next game.safetensors");
  EXPECT_THAT(
      attempt("games = 'game.gdl'\nagents = ['auto', 'exec:./swap.sh']\nmatches = 2\niterations = 4").err,
      HasSubstr("game.safetensors changed while agents were playing"));
  EXPECT_EQ(Json::parse(report({"--json"}))["matches"], 0);
}

TEST(Experiments, UseNoNetworkUnlessTheyNameOne) {
  int agents = 0;
  for (const char* const name : {"experiments", "benchmarks"}) {
    for (const fs::directory_entry& file : fs::directory_iterator(rulesets_folder().parent_path() / name)) {
      if (file.path().extension() != ".toml") continue;
      for (const tournament::AgentEntry& agent : tournament::read_spec(gdl::Source::read(file)).agents) {
        EXPECT_FALSE(tournament::looks_for_a_network(agent.spec)) << file << ": " << agent.name;
        ++agents;
      }
    }
  }
  EXPECT_GT(agents, 50);
  EXPECT_TRUE(tournament::looks_for_a_network(AgentSpec("pimc:agent=auto")));
}

}  // namespace
}  // namespace ludex::test
