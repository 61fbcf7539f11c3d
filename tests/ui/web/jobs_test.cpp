#include <gmock/gmock.h>

#include <thread>

#include "app/open_game.h"
#include "tests/ui/web/visitor.h"

namespace ludex::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;
using web::Json;

class WebJobs : public testing::Test {
 protected:
  WebJobs() {
    visitor.settings.program = app::program_folder() / "ludex";
    visitor.settings.store = visitor.folder.path("state/web.db");
    visitor.restart_server();
  }

  Json start(const std::string& command, const Json& rules, Json options = Json::object()) {
    job = {{"game", rules.value("file", "+rules.gdl")}, {"command", command}};
    options.update(job);
    options["rules"] = rules;
    return visitor.ask("run", options);
  }

  Json await(const std::function<bool(const Json&)>& is_awaited = [](const Json&) { return false; }) {
    for (;; std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
      Json now = visitor.ask("job", job);
      if (now.at("stage") != "running" || is_awaited(now)) return now;
    }
  }

  std::string bundled(const std::string& name) { return visitor.rules("0/" + name).at("text"); }

  Json agents_for(const Json& rules) { return visitor.ask("check", {{"rules", rules}}).at("game")["agents"]; }

  Visitor visitor;
  Json job;
};

TEST_F(WebJobs, TestsRunOnTheEditsAndFailAtTheirOwnLine) {
  const std::string text = "include \"checks.gdl\"\n" + bundled("templates/dice.gdl");
  visitor.folder.write("given/-race.gdl", text);
  visitor.folder.write("given/checks.gdl", "");
  Json rules = visitor.rules("1/-race.gdl");
  rules["edits"]["1/checks.gdl"] = "\ntest \"too soon\" {\n  expect place(red) = 9\n}";
  start("test", rules);
  const Json result = await().at("result");
  EXPECT_EQ(result.at("passed"), 2);
  const Json& failed = result["tests"].at(2);
  EXPECT_EQ(failed["file"], "checks.gdl");
  EXPECT_EQ(failed["line"], 3);
  EXPECT_THAT(failed["because"].dump(), HasSubstr("place(red) = 9"));
  EXPECT_EQ(result["tests"][0]["file"], "");
  EXPECT_EQ(visitor.folder.read("given/checks.gdl"), "");
}

TEST_F(WebJobs, TheLabAndACopyFindAnIncludeHoweverItsPathIsSpelled) {
  namespace fs = std::filesystem;
  const std::string checks = visitor.folder.write("given/checks.gdl", "");
  fs::create_directories(visitor.folder.path("given/sub/deep"));
  fs::create_symlink("checks.gdl", visitor.folder.path("given/alias.gdl"));
  fs::create_directory_symlink("sub/deep", visitor.folder.path("given/link"));
  const auto including = [&](const std::string& first, const std::string& second) {
    const std::string text = "include \"" + first + "\" include \"" + second + "\"\n";
    visitor.folder.write("given/race.gdl", text + bundled("templates/dice.gdl"));
    Json rules = visitor.rules("1/race.gdl");
    rules["edits"]["1/checks.gdl"] = "test \"edited\" { expect ~terminal }";
    return rules;
  };
  int copies = 0;
  for (const std::string& path : {std::string("sub/../checks.gdl"), std::string("alias.gdl"),
                                  std::string("../given/checks.gdl"), checks}) {
    const Json rules = including(path, "link/../../checks.gdl");
    start("test", rules);
    EXPECT_EQ(await()["result"]["passed"], 3) << path << await()["notes"];
    const Json copy =
        visitor.ask("new", {{"name", std::to_string(++copies)}, {"folder", 1}, {"rules", rules}});
    start("test", visitor.rules(copy.at("game")));
    EXPECT_EQ(await()["result"]["passed"], 3) << path;
  }
  visitor.folder.write("given/sub/checks.gdl", "");
  EXPECT_THAT(start("test", including("checks.gdl", "link/../checks.gdl")).dump(),
              HasSubstr("through a link"));
}

TEST_F(WebJobs, BalanceTakesTheParametersAndWritesItsPage) {
  const Json rules = {{"text", bundled("templates/dice.gdl")},
                      {"parameters", {{"length", "3"}, {"setback", "1"}}}};
  start("balance", rules, {{"games", 2}, {"vary", "setback=0,1"}});
  const Json done = await();
  ASSERT_EQ(done["stage"], "done") << done["notes"];
  EXPECT_EQ(done["result"]["variants"][1]["parameters"]["length"], "3");
  EXPECT_EQ(done["result"]["variants"][1]["parameters"]["setback"], "1");
  EXPECT_THAT(done["page"].get<std::string>(), HasSubstr("<html"));

  start("balance", rules, {{"vary", "setback=0"}});
  EXPECT_THAT(await().dump(), testing::AllOf(HasSubstr("failed"), HasSubstr("at least two values")));
  EXPECT_EQ(await()["earlier"]["result"], done["result"]);

  visitor.restart_server();
  for (const char* field : {"stage", "result", "page", "version", "parameters"})
    EXPECT_EQ(await()[field], done[field]);
  visitor.ask("forget", job);
  EXPECT_EQ(visitor.ask("job", job), nullptr);
}

TEST_F(WebJobs, ATrainedNetworkIsASeatForThoseRulesAloneAndOutlastsTheServer) {
  visitor.folder.write("given/four.gdl", bundled("connect_four.gdl"));
  Json rules = visitor.rules("1/four.gdl");
  rules["parameters"] = {{"width", "3"}, {"height", "2"}, {"line_length", "2"}};
  EXPECT_THAT(agents_for(rules), Not(Contains("auto:net=trained")));
  start("train", rules, {{"seconds", 0.3}});
  ASSERT_EQ(await()["stage"], "done") << await()["notes"];
  start("train", rules, {{"seconds", 3600}});
  await([](const Json& now) { return !now["task"].get<std::string>().empty(); });
  visitor.ask("cancel", job);
  EXPECT_EQ(await()["earlier"]["stage"], "done");
  visitor.restart_server();
  EXPECT_EQ(await()["stage"], "done");
  EXPECT_THAT(agents_for(rules), Contains("auto:net=trained"));
  const Json seats = {"policy:net=trained", "auto:net=trained"};
  visitor.match = visitor.ask("start", {{"rules", rules}, {"seats", seats}}).at("match");
  EXPECT_EQ(visitor.go_on()["over"], true);

  visitor.folder.write("given/four.safetensors", "an older one");
  const Json conflict = visitor.ask("writeNetwork", {{"rules", rules}});
  EXPECT_EQ(visitor.folder.read("given/four.safetensors"), "an older one");
  EXPECT_EQ(visitor.ask("writeNetwork", {{"rules", rules}, {"over", conflict.at("version")}}), nullptr);
  EXPECT_THAT(agents_for(rules), Contains("policy"));

  rules["parameters"]["width"] = "4";
  EXPECT_EQ(visitor.ask("start", {{"rules", rules}, {"seats", seats}})["status"], 403);
}

TEST_F(WebJobs, ALongJobTellsItsProgressAndIsCancelled) {
  const Json rules = visitor.rules("0/tic_tac_toe.gdl");
  start("train", rules, {{"seconds", 3600}});
  EXPECT_EQ(await([](const Json& now) { return !now["task"].get<std::string>().empty(); })["task"],
            "training");
  EXPECT_EQ(start("train", rules, {{"seconds", 1}})["status"], 409);
  const Json copy = {
      {"game", "+copy.gdl"}, {"command", "train"}, {"seconds", 1}, {"rules", {{"text", rules["text"]}}}};
  EXPECT_THAT(visitor.ask("run", copy).dump(), HasSubstr("another game with the same rules"));
  visitor.ask("cancel", job);
  EXPECT_EQ(await()["stage"], "cancelled");
  EXPECT_THAT(agents_for(rules), Not(Contains("auto:net=trained")));
}

TEST_F(WebJobs, OtherCommandsAndFilesOutsideTheFoldersAreRefused) {
  Json rules = visitor.rules("0/pig.gdl");
  EXPECT_EQ(start("fmt", rules)["status"], 403);
  rules["text"] = "include \"" + visitor.folder.write("outside.gdl", "") + "\"\n" + bundled("pig.gdl");
  EXPECT_THAT(start("test", rules).dump(), HasSubstr("no such rule file in the folders"));
  EXPECT_EQ(visitor.ask("job", job), nullptr);
}

}  // namespace
}  // namespace ludex::test
