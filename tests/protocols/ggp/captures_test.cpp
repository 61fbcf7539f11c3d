#include <gmock/gmock.h>

#include <fstream>
#include <map>

#include "tests/support/ggp_server.h"

namespace ludex::test {
namespace {

// Each is the line "#request N" and N bytes. Replies are stored in the same way.
std::vector<std::string> requests_in(const std::filesystem::path& capture) {
  std::ifstream file(capture, std::ios::binary);
  std::vector<std::string> requests;
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with("#re")) continue;
    std::string bytes(std::stoul(line.substr(line.find(' '))), ' ');
    file.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    if (line.starts_with("#request")) requests.push_back(bytes);
  }
  return requests;
}

// As regular expressions, with every legal move.
std::map<std::string, std::vector<std::string>> right_replies() {
  const std::string available = ".*\\(status available\\).*";
  const std::string busy = ".*\\(status busy\\).*";
  const std::vector<std::string> coins = {"ready", "\\(TAKECOINS [12]\\)", "WAIT", "\\(TAKECOINS 1\\)",
                                          "done"};
  const std::vector<std::string> peek = {"ready", "WAIT", "PEEK", "\\(CALL (HEADS|TAILS)\\)", "done"};
  const std::string either = "\\(takeCoins [12]\\)";
  const std::string one = "\\(takeCoins 1\\)";
  return {{"dresden-2011-gdl1", coins},
          {"dresden-2011-gdl2", peek},
          {"dresden-2011-gdl2-scrambled", {"ready", "WUP", "WOP", "\\(WOB (WOG|WUD)\\)", "done"}},
          {"dresden-2013-gdl1-to-gdl2-player", coins},
          {"dresden-2013-gdl2", peek},
          {"dresden-2013-gdl2-late-illegal", peek},
          {"ggp-base-abort", {"ready", either, "aborted"}},
          {"ggp-base-late-illegal", {"ready", either, "wait", one, "done"}},
          {"ggp-base-match", {available, "ready", "ready", either, "wait", one, "done"}},
          {"ggp-base-scrambled", {"ready", "\\(complement [12]\\)", "reassembling", "done"}},
          {"ggp-base-player-replies",
           {available, available, "", "ready", "ready", "busy", "ready", busy, "busy", "busy", "wait", "wait",
            "aborted", "ready", "done"}}};
}

TEST(GgpCaptures, GetRightReplies) {
  const std::filesystem::path folder = shared_folder() / "reference" / "wire";
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << folder << " is absent";
  const GgpServer server;
  for (const auto& [name, expected] : right_replies()) {
    const std::vector<std::string> requests = requests_in(folder / (name + ".txt"));
    ASSERT_EQ(requests.size(), expected.size()) << name;
    for (std::size_t index = 0; index < requests.size(); ++index) {
      const std::string reply = server.exchange(requests[index]);
      EXPECT_THAT(reply, testing::StartsWith("HTTP/1.0 200 OK\r\n")) << name << ' ' << index;
      EXPECT_THAT(body_of(reply), testing::MatchesRegex(expected[index])) << name << ' ' << index;
    }
  }
}

}  // namespace
}  // namespace ludex::test
