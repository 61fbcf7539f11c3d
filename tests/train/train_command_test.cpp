#include <gmock/gmock.h>

#include "learn/train/assessment.h"
#include "search/net/network_file.h"
#include "tests/app/run_command.h"
#include "tests/support/files.h"
#include "tests/support/games.h"

namespace ludex::test {
namespace {

using testing::HasSubstr;

class Train : public testing::Test {
 protected:
  Outcome train(const std::string& output, std::vector<std::string> more = {},
                const std::string& games = "300") {
    more.insert(more.begin(),
                {"train", rules, "--games", games, "--seed", "1", "--output", folder.path(output)});
    return run(more);
  }

  void change(const std::string& name, const std::function<void(net::Provenance&)>& edit,
              const std::string& copy) {
    net::Network network = *net::read_network(folder.path(name));
    edit(network.provenance);
    folder.write(copy, net::bytes_of(network));
  }

  std::string note_of(const std::string& agent, std::vector<std::string> more = {}) {
    more.insert(more.begin(), {"analyze", rules, "--agent", agent, "--iterations", "5", "--json"});
    const Outcome outcome = run(more);
    return outcome.status == 0 ? outcome.json()["note"].dump() : outcome.err;
  }

  TemporaryFolder folder;
  std::string rules = folder.write("sticks.gdl", R"(
    param sticks = 13
    role(north)  role(south)  rival(north) = south  rival(south) = north
    var turn : role = north
    var pile : 0..sticks = sticks
    phase play by turn {
      legal(take(N)) :- N in 1..3 & N <= pile
      take(N) :: pile -= N & turn := rival(turn)
    }
    terminal :- pile = 0
    goal(turn) = 0  goal(rival(turn)) = 100)");
};

TEST_F(Train, ASeedAndTheSameThreadsGiveTheSameFile) {
  const Json report = train("a", {"--threads", "2", "--json"}, "2001").json();
  EXPECT_EQ(report["games"], 2001);
  EXPECT_EQ(report["output"], folder.path("a"));
  EXPECT_GT(report["seconds"].get<double>(), 0);
  EXPECT_LT(report["against_auto"]["low"], report["against_auto"]["high"]);
  EXPECT_EQ(report["curve"].front()["games"], 0);
  EXPECT_EQ(report["curve"].back()["games"], 2001);
  EXPECT_THAT(train("b", {"--threads", "2"}, "2001").out, HasSubstr("against auto without it (95% interval"));
  EXPECT_EQ(folder.read("a"), folder.read("b"));
}

TEST_F(Train, ItGoesOnFromANetworkAndResumesACheckpoint) {
  ASSERT_EQ(train("net").status, 0);
  const Outcome further = train("net", {"--json"});
  EXPECT_THAT(further.err, HasSubstr("has learned from 300 games"));
  EXPECT_EQ(further.json()["games"], 300);

  for (const std::string name : {"net.checkpoint", "fresh"}) {
    change(
        "net",
        [](net::Provenance& made) {
          made.progress = 0.75;
          made.games = 1000;
        },
        name);
    const Outcome resumed = train(name == "fresh" ? name : "net", {"--json"});
    EXPECT_THAT(resumed.err, HasSubstr(name + " at 75%"));
    EXPECT_EQ(resumed.json()["games_in_all"], 1075);
  }
  EXPECT_FALSE(std::filesystem::exists(folder.path("net.checkpoint")));
  EXPECT_EQ(net::read_network(folder.path("fresh"))->provenance.progress, 1);
}

TEST_F(Train, AnotherEngineKeepsTheDesignOfANetwork) {
  const std::vector<std::string> board = {"--set", "width=2", "--set", "height=5", "--threads", "1"};
  rules = "breakthrough";
  ASSERT_EQ(train("net", board, "20").status, 0);
  std::vector<std::string> relational = board;
  relational.insert(relational.end(), {"--engine", "relational", "--from", folder.path("net")});
  ASSERT_EQ(train("further", relational, "2").status, 0);
  const net::Interface after = net::read_network(folder.path("further"))->interface;
  EXPECT_EQ(after.orientations.size(), 1U);
  EXPECT_EQ(after.inputs.names, net::read_network(folder.path("net"))->interface.inputs.names);
}

TEST_F(Train, ACheckpointOfAnotherNetworkIsRefused) {
  ASSERT_EQ(train("net").status, 0);
  change(
      "net", [](net::Provenance& made) { made.progress = 0.5; }, "net.checkpoint");
  std::filesystem::last_write_time(
      folder.path("net.checkpoint"),
      std::filesystem::last_write_time(folder.path("net")) - std::chrono::hours(1));
  const std::string bytes = folder.read("net");
  EXPECT_THAT(train("net").err, HasSubstr("came from another network"));
  EXPECT_EQ(folder.read("net"), bytes);
}

TEST_F(Train, APuzzleIsStillSolvedWithANetwork) {
  rules = folder.write("steps.gdl", R"(
    role(me)
    var place : 0..12 = 0
    var steps : 0..4 = 0
    phase play by me {
      legal(go(1..3))
      go(N) :: place += N & steps += 1
    }
    terminal :- steps = 4
    goal(me, 100) :- place = 11
    goal(me, 0) :- place != 11)");
  ASSERT_EQ(train("net", {}, "5").status, 0);
  const Json analysis = run({"analyze", rules, "--agent", "auto:use=bestfirst,net=" + folder.path("net"),
                             "--iterations", "100000", "--json"})
                            .json();
  EXPECT_EQ(analysis["solved"], true);
  EXPECT_EQ(analysis["value"], 100);
}

TEST(Assessment, AFewGamesShowNoGain) {
  EXPECT_FALSE((train::Assessment{"blend", {}, 2, {100, 21, 100}}).shows_a_gain());
  EXPECT_TRUE((train::Assessment{"blend", {}, 12, {100, 60, 100}}).shows_a_gain());
  EXPECT_TRUE((train::Assessment{"blend", {}, 48, {60, 46, 73}}).shows_a_gain());
}

TEST_F(Train, ItReplacesOnlyWhatItStartsFrom) {
  folder.write("notes", "my only copy");
  EXPECT_THAT(train("notes").err, HasSubstr("It is left as it is"));
  EXPECT_EQ(folder.read("notes"), "my only copy");

  ASSERT_EQ(train("net").status, 0);
  const std::string bytes = folder.read("net");
  EXPECT_THAT(train("net", {"--set", "sticks=15"}).err, HasSubstr("other rules"));
  EXPECT_THAT(train("net", {"--from", folder.write("copy", bytes)}).err, HasSubstr("would lose"));
  folder.write("net.checkpoint", "not one");
  EXPECT_EQ(train("net").status, 1);
  EXPECT_EQ(folder.read("net.checkpoint"), "not one");
  EXPECT_EQ(folder.read("net"), bytes);

  const Outcome changed = train("longer", {"--set", "sticks=15", "--from", folder.path("net")});
  EXPECT_EQ(changed.status, 0);
  EXPECT_THAT(changed.err, HasSubstr("which has 22 of the 24 features"));
}

TEST_F(Train, BadRequestsAreRefused) {
  EXPECT_EQ(run({"train", rules, "--games", "5"}).status, 2);
  EXPECT_EQ(train("net", {"--time", "1s"}).status, 2);
  EXPECT_THAT(train("no/such/folder").err, HasSubstr("no/such/folder"));
  EXPECT_THAT(train("net", {"--from", folder.path("absent")}).err, HasSubstr("cannot read"));
  EXPECT_FALSE(std::filesystem::exists(folder.path("net")));
}

TEST_F(Train, AgentsUseANetworkOnlyWhereTheyShould) {
  EXPECT_THAT(note_of("policy"), HasSubstr("it needs a network"));
  ASSERT_EQ(train("net", {}, "6000").status, 0);
  const std::string option = "net=" + folder.path("net");
  for (const std::string agent : {"policy:", "greedy:", "alphabeta:depth=2,", "negascout:reductions=0.5,",
                                  "bestfirst:", "mcts:select=puct,", "rollouts:"}) {
    const Json analysis =
        run({"analyze", rules, "--agent", agent + option, "--iterations", "100", "--json"}).json();
    EXPECT_EQ(analysis["move"], "(take 1)") << agent;
    EXPECT_GT(analysis["value"], 80) << agent;
    EXPECT_THAT(note_of(agent + option, {"--set", "sticks=15"}), HasSubstr("trained on other rules"))
        << agent;
  }

  change(
      "net", [](net::Provenance& made) { made.search = "bestfirst"; }, "sticks.safetensors");
  EXPECT_THAT(note_of("auto"), HasSubstr("bestfirst"));
  for (const std::string search : {"opening", "blend", "puct", "negascout", "rollouts"}) {
    change(
        "net", [&](net::Provenance& made) { made.search = search; }, search);
    EXPECT_THAT(note_of("auto:net=" + folder.path(search)), HasSubstr("net=")) << search;
  }
  EXPECT_THAT(note_of("auto:use=puct"), HasSubstr("select=puct"));
  EXPECT_THAT(note_of("auto:level=easy"), HasSubstr("by mcts"));
  EXPECT_THAT(note_of("negascout:reductions=1"), HasSubstr("they need net=FILE"));
  EXPECT_EQ(run({"analyze", rules, "--agent", "policy"}).status, 0);
  EXPECT_THAT(note_of("auto:net=none"), HasSubstr("by mcts"));
  EXPECT_THAT(note_of("auto", {"--set", "sticks=15"}), HasSubstr("by mcts"));
  EXPECT_THAT(note_of("policy", {"--set", "sticks=15"}), HasSubstr("trained on other rules"));
  EXPECT_THAT(note_of("bestfirst"), HasSubstr("it needs net=FILE"));
  // A file cannot name just any agent.
  for (const std::string search : {"", "random"}) {
    change(
        "net", [&](net::Provenance& made) { made.search = search; }, "distrusted" + search);
    EXPECT_THAT(note_of("auto:net=" + folder.path("distrusted" + search)), HasSubstr("by mcts"));
  }

  const std::string plan = folder.write("plan.toml", R"(pairing = "ladder"
games = ["sticks.gdl"]
agents = ["auto:net=none", "policy:net=net"]
iterations = 10
matches = 2
)");
  const Outcome played = run({"tournament", plan});
  EXPECT_EQ(played.status, 0) << played.err;
}

}  // namespace
}  // namespace ludex::test
