#include <gmock/gmock.h>

#include "learn/train/design/design.h"
#include "tests/app/run_command.h"
#include "tests/support/files.h"

namespace ludex::test {
namespace {

// After a change of a game's rules, `ludex train --from` carries its network over.
TEST(BundledNetworks, AreSmallAndUsedByDefault) {
  std::size_t networks = 0;
  for (const auto& file : std::filesystem::directory_iterator(rulesets_folder())) {
    if (file.path().extension() != ".safetensors") continue;
    ++networks;
    EXPECT_LE(file.file_size(), train::most_file_bytes);
    const std::string game = file.path().stem().string();
    const auto note_of = [&](const std::string& agent) -> std::string {
      return run({"analyze", game, "--agent", agent, "--iterations", "20", "--json"}).json()["note"];
    };
    EXPECT_THAT(note_of("auto"), testing::HasSubstr("net=")) << game;
    EXPECT_THAT(note_of("auto:net=none"), testing::Not(testing::HasSubstr("net="))) << game;
  }
  EXPECT_GT(networks, 0U);
}

}  // namespace
}  // namespace ludex::test
