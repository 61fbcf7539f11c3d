#include "tests/support/games.h"
#include "tests/tournament/lab.h"

namespace ludex::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Exec : public Lab {
 protected:
  // It keeps all that it hears, and runs `turn` when it must move.
  std::string scribe(const std::string& turn) {
    return "exec:" + write_program("scribe.sh", R"(cd "${0%/*}"
      hear() { read -r line && echo "$line" >> heard.txt; }
      ask() { echo "$1"; hear; }
      while hear; do case $line in start|prepare*) echo ready;; go*) )" +
                                                    turn + ";; esac; done");
  }
};

TEST_F(Exec, AnswersQuestionsAboutTheGame) {
  const std::string agent = scribe(R"(ask 'legal 1 P2'; ask 'goals 1'; ask 'next 1 (name 50) (NAME 100)'
      ask 'facts 2'; ask 'goals 2'; ask 'playouts 2 10'; ask 'odds 1 p1'; ask initial
      ask 'next 1 (name 7) -'; ask 'next 1'; ask 'next 2 - -'; ask 'facts 99'; ask 'legal 1'; ask 'dance'; ask 'facts (1'
      echo '# thinking'; echo; printf 'MOVE\t(Name  50)\r\n')");
  const Outcome outcome =
      run({"match", folder.write("two.kif", naming_game(2)), agent, "flat", "--iterations", "9", "--json"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.json()["agents"][0]["mean_goal"], 50);
  const std::string heard = folder.read("heard.txt");
  EXPECT_THAT(heard, HasSubstr("ludex\t1\nroles\tp1\tp2\nyou\tp1\nhidden\t0\n"));
  EXPECT_THAT(heard,
              HasSubstr("start\ngo\t1\t-\t9\t(name 0)\t(name 50)\t(name 100)\n"
                        "ok\t(name 0)\t(name 50)\t(name 100)\nok\nok\t2\n"
                        "ok\t(named p1 50)\t(named p2 100)\nok\t50\t100\nok\t50\t100\nok\t1\t1\t1\nok\t3\n"
                        "error\t(name 7) is not legal for p1 in that state\n"
                        "error\tnext takes a move for each of the 2 roles\n"
                        "error\tthe game is over in that state\nerror\tthere is no state '99'\n"
                        "error\twrite it as: legal STATE ROLE\nerror\tthere is no request 'dance'\nerror\t"));
  EXPECT_THAT(heard, testing::EndsWith("did\t(name 50)\t(name 100)\nquit\n"));
}

TEST_F(Exec, KeepsAStateForTheNextTurnOnlyOnRequest) {
  const std::string agent = scribe(R"sh(move=$(echo "$line" | cut -f5); ask 'goals 2'; ask 'goals 1'
      ask 'next 1 - -'; ask 'keep 2'; echo "move $move")sh");
  ASSERT_EQ(run({"match", "tic_tac_toe", agent, "random", "--iterations", "1"}).status, 0);
  EXPECT_THAT(folder.read("heard.txt"), HasSubstr("\nok\nerror\tthere is no state '1'\n"));
}

TEST_F(Exec, IsToldNothingOfAHiddenState) {
  const std::string agent = scribe(R"(ask 'facts -'; ask 'facts 0'; ask 'facts 1'; ask initial; ask 'facts 1'
      echo 'move (guess heads)')");
  const std::string rules = folder.write("coin.kif", hidden_coin);
  const Outcome outcome = run({"match", rules, agent, "--games", "8", "--iterations", "1", "--seed", "1"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const std::string heard = folder.read("heard.txt");
  EXPECT_THAT(heard, HasSubstr("saw\twait\tmatched\ngo\t-\t"));
  EXPECT_THAT(heard, HasSubstr("error\tthere is no state '1'\nok\t1\nok\ttossing\n"));
  for (const char* const secret : {"coin", "(toss", "secret", "right"})
    EXPECT_THAT(heard, Not(HasSubstr(secret)));
}

TEST_F(Exec, ForfeitsOnlyItsOwnMatchHoweverItFails) {
  const std::vector<std::array<std::string, 3>> programs = {
      {"exit 3", "crash", "exited with status 3"},
      {"echo ready; kill -SEGV $$", "crash", "was killed by signal 11"},
      {"echo ready; sleep 600", "timeout", "did not say 'move' in time"},
      {"echo ready; echo 'move (mark 9 9)'; cat > /dev/null", "illegal",
       "chose '(mark 9 9)', but the legal moves are"},
      {"echo 'move a'; cat > /dev/null", "illegal", "said 'move a' where 'ready' was due"},
      {"echo ready; head -c 3000000 /dev/zero", "illegal", "wrote a line of more than 1 MiB"}};
  for (const auto& [program, status, detail] : programs) {
    write_program("bad.sh", program);
    const Json result =
        play("games = 'tic_tac_toe'\nagents = ['exec:bad.sh', 'random']\nmatches = 2\niterations = 1\n" +
             std::string(status == "timeout" ? "timeout = '100ms'" : ""));
    EXPECT_EQ(result["played"], 2) << "a changed program is another agent";
    EXPECT_EQ(result["agents"][1]["wins"], 2);
    EXPECT_EQ(result["failures"][0]["status"], status);
    EXPECT_THAT(result["failures"][0]["detail"].get<std::string>(), HasSubstr(detail));
  }
}

TEST_F(Exec, SaysWhyAProgramCannotStart) {
  const auto refusal = [](const std::string& agent) {
    return run({"match", "tic_tac_toe", agent, "random"}).err;
  };
  EXPECT_THAT(refusal("exec"), HasSubstr("it needs a program"));
  EXPECT_THAT(refusal("exec:./absent"), HasSubstr("there is no program absent"));
  EXPECT_THAT(refusal("exec:" + folder.write("plain.py", "")), HasSubstr("is not executable"));
  EXPECT_THAT(refusal("exec:sh 'x"), HasSubstr("a quote is not closed"));
  EXPECT_THAT(refusal("exec:sh,timeout=soon"), HasSubstr("timeout must be a time"));
}

}  // namespace
}  // namespace ludex::test
