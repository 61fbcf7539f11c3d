// Symmetries, tactics and threads, against plain search.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <future>

#include "interpreter/random_moves.h"
#include "search/memory/bucket_table.h"
#include "tests/support/agents.h"
#include "tests/support/line_games.h"
#include "tests/support/property.h"
#include "tests/support/tree_games.h"

namespace ludex::test {
namespace {

constexpr std::string_view every_aid = "symmetries=1,decisive=1,fewest_replies=1";

StateInfo end_of_line(const Player& player, State state, const std::vector<JointMove>& line) {
  for (const JointMove& moves : line) state = player.machine->advance(state, moves).state;
  return player.machine->inspect(state);
}

// One agent follows a random game, so that it meets what its tables kept.
void check_every_move(const Player& player, const std::string& spec, std::size_t threads, BruteForce& truth) {
  constexpr std::size_t all_steps = 20;
  const Role role = pick(2);
  const std::unique_ptr<Agent> agent = AgentSpec(spec).create({*player.game, role, 1, threads});
  Random random(pick(1000));
  for (State state = player.game->initial_state();;) {
    const StateInfo position = player.machine->inspect(state);
    if (position.terminal) return;
    const Verdict verdict = ask(*agent, player, state, role);
    const std::string where = fmt::format(" for role {} by {} in {}", role, spec, player.facts(state));
    demand(verdict.value == truth.paranoid(state, role, all_steps), "the value is wrong" + where);
    JointMove moves = draw_joint_move(position.choices, random);
    const State next = player.machine->advance(state, moves).state;
    for (const SearchReport::OfMove& move : verdict.moves) {
      if (verdict.moves.size() == 1 || (!move.proved && move.move != verdict.chosen)) continue;
      moves[role] = move.move;
      demand(truth.paranoid(player.machine->advance(state, moves).state, role, all_steps) ==
                 (move.move == verdict.chosen ? verdict.value : move.value),
             "the value of " + player.text({move.move}) + " is wrong" + where);
    }
    state = next;
  }
}

TEST(SearchAids, LeaveEveryValueAsItIs) {
  for_all(10, [] {
    const std::string rules = generate_line_game();
    const Player player(rules, circuit_runners().front());
    BruteForce truth(*player.machine);
    try {
      const auto kind =
          pick_from<std::string>({"alphabeta:", "alphabeta:every_move,", "negascout:", "mtdf:"});
      check_every_move(player, fmt::format("{}leaves=none,{}", kind, every_aid), 1 + pick(3), truth);
    } catch (const std::runtime_error& failure) {
      throw std::runtime_error(failure.what() + ("\n" + rules));
    }
  });
}

TEST(SearchAids, SaveNodesAndKeepTheMainLine) {
  const Player player = bundled("connect_four", {{"width", "5"}, {"height", "4"}, {"line_length", "3"}});
  const Verdict plain = ask("alphabeta:leaves=none", player);
  for (const char* aid : {"symmetries", "decisive", "fewest_replies"}) {
    const Verdict aided = ask(fmt::format("alphabeta:leaves=none,{}=1", aid), player);
    EXPECT_LT(aided.nodes, plain.nodes) << aid;
    EXPECT_EQ(aided.value, 100) << aid;
    EXPECT_EQ(end_of_line(player, player.game->initial_state(), aided.main_line).goals, (std::vector{100, 0}))
        << aid;
  }
}

TEST(SearchAids, MergeImagesWhereRolesMoveTogether) {
  const Player player = bundled("tron", {{"width", "4"}, {"height", "4"}});
  const Verdict plain = ask("alphabeta:leaves=none", player);
  const Verdict aided = ask("alphabeta:leaves=none,symmetries=1", player);
  ASSERT_TRUE(aided.solved);
  EXPECT_NEAR(aided.value.value_or(-1), plain.value.value_or(0), 1e-3);
  EXPECT_LT(aided.nodes, plain.nodes);
}

TEST(SearchThreads, ProveWhatOneThreadDoes) {
  const Player player = bundled("connect_four", {{"width", "5"}, {"height", "4"}});
  for (const char* options : {"", ",proof_numbers=1"}) {
    const auto agent = AgentSpec(fmt::format("alphabeta:leaves=none,{}{}", every_aid, options))
                           .create({*player.game, 0, 1, 3});
    const Verdict verdict = ask(*agent, player, player.game->initial_state(), 0);
    EXPECT_TRUE(verdict.solved) << options;
    EXPECT_EQ(verdict.value, 50) << options;
  }
}

TEST(SearchThreads, LeaveAMatchOfIterationsRepeatable) {
  const Player player = bundled("connect_four");
  EXPECT_EQ(match_text(player, "alphabeta", 2000, 1, 3), match_text(player, "alphabeta", 2000, 1, 1));
}

TEST(SearchThreads, NeverReadHalfOfAnEntry) {
  using Entry = std::array<std::uint64_t, 3>;
  BucketTable<Entry> table(std::size_t{1} << 20U);
  const auto hammer = [&](std::uint64_t seed) {
    Random random(seed);
    std::array<std::size_t, 2> whole_and_torn = {};
    for (int round = 0; round < 50'000; ++round) {
      // Threads meet on a few keys, while the rest make the table grow.
      const std::uint64_t key = (1 + random.below(round % 8 == 0 ? 100'000 : 4)) * 0x9E37'79B9'7F4A'7C15ULL;
      if (const std::optional<Entry> entry = table.find(key))
        ++whole_and_torn[(*entry)[0] == ((*entry)[1] ^ key) && (*entry)[1] == (*entry)[2] ? 0 : 1];
      const std::uint64_t value = random.bits();
      table.update(
          key,
          [&](auto /*earlier*/) {
            return Entry{value ^ key, value, value};
          },
          [](const Entry&) { return 0; });
    }
    return whole_and_torn;
  };
  std::future<std::array<std::size_t, 2>> other = std::async(std::launch::async, hammer, 1);
  for (const auto [whole, torn] : {hammer(2), other.get()}) {
    EXPECT_GT(whole, 10'000U);
    EXPECT_EQ(torn, 0U);
  }
  EXPECT_GT(table.bytes(), BlockSource::block_bytes);
}

}  // namespace
}  // namespace ludex::test
