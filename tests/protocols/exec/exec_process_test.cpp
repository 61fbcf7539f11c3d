#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <set>
#include <thread>

#include "base/deadline.h"
#include "tests/app/run_command.h"
#include "tests/support/files.h"

namespace ludex::test {
namespace {

using testing::HasSubstr;

template <class Condition>
bool comes_true(const Condition& condition) {
  const Deadline patience = Deadline::after(Seconds(30));
  while (!condition() && !patience.passed()) std::this_thread::sleep_for(std::chrono::milliseconds(2));
  return condition();
}

class ExecProcess : public testing::Test {
 protected:
  std::string agent_of(const std::string& script) {
    return "exec:sh " + folder.write("agent.sh", "cd \"${0%/*}\"\n" + script);
  }

  // It starts one child in its own process group and one in another session, and then runs `rest`.
  std::string parent_agent(const std::string& rest) {
    folder.write("children", "");
    return agent_of("sleep 100 & first=$!\nsetsid sleep 100 & echo $first $! > children\n" + rest);
  }

  [[nodiscard]] int children_alive() const {
    std::istringstream ids(folder.read("children"));
    int count = 0;
    for (std::string id; ids >> id;) count += std::filesystem::exists("/proc/" + id) ? 1 : 0;
    return count;
  }

  // Those of a series of two games.
  std::vector<std::string> seeds_told(const std::string& game, const std::string& seed) {
    folder.write("seeds", "");
    const std::string agent = agent_of(R"sh(while IFS=$(printf '\t') read -r word one two three move rest; do
        case $word in seed) echo $one >> seeds;; start) echo ready;; go) echo "move $move";; esac; done)sh");
    EXPECT_EQ(run({"match", game, agent, agent, "--games", "2", "--iterations", "1", "--seed", seed}).err,
              "");
    std::istringstream lines(folder.read("seeds"));
    return {std::istream_iterator<std::string>(lines), {}};
  }

  TemporaryFolder folder;
};

TEST_F(ExecProcess, ACrashIsSeenThoughAChildHoldsThePipe) {
  const Outcome outcome = run({"match", "tic_tac_toe", parent_agent("exit 3"), "random"});
  EXPECT_THAT(outcome.err, HasSubstr("exited with status 3"));
  EXPECT_THAT(folder.read("children"), HasSubstr(" "));
  EXPECT_EQ(children_alive(), 0);
}

TEST_F(ExecProcess, ItsChildrenEndHoweverTheCommandIsKilled) {
  for (const int signal : {SIGINT, SIGTERM, SIGKILL}) {
    const std::string agent = parent_agent("wait");
    const pid_t command = fork();
    if (command == 0) {
      std::signal(SIGINT, SIG_DFL);
      _exit(run({"match", "tic_tac_toe", agent, "random"}).status);
    }
    EXPECT_TRUE(comes_true([&] { return children_alive() == 2; }));
    kill(command, signal);
    waitpid(command, nullptr, 0);
    EXPECT_TRUE(comes_true([&] { return children_alive() == 0; })) << signal;
  }
}

TEST_F(ExecProcess, ItsSeedTellsNothingOfTheSeedOfTheDeals) {
  const std::vector<std::string> seeds = seeds_told("kuhn_poker", "1");
  EXPECT_EQ(std::set(seeds.begin(), seeds.end()).size(), 4U);
  EXPECT_EQ(seeds_told("kuhn_poker", "2"), seeds);
}

TEST_F(ExecProcess, ItsSeedFollowsTheCommandsWhereNothingIsDealt) {
  EXPECT_EQ(seeds_told("tic_tac_toe", "1"), seeds_told("tic_tac_toe", "1"));
  EXPECT_NE(seeds_told("tic_tac_toe", "1"), seeds_told("tic_tac_toe", "2"));
}

}  // namespace
}  // namespace ludex::test
