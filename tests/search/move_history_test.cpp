#include "search/hidden/move_history.h"

#include <gtest/gtest.h>

namespace ludex::test {
namespace {

// Earlier searches found that playing a land leads passing by 4 points.
class MoveHistories : public testing::Test {
 protected:
  MoveHistories() {
    for (int search = 0; search < 20; ++search) history.learn(node_with("red", 0.52F, 0.48F));
  }

  mcts::RoleArms node_with(const char* land, float playing, float passing) {
    const Term name = terms.symbol(land);
    moves = {terms.compound(terms.symbol("play"), {&name, 1}), terms.symbol("pass")};
    arms = {{{200, 0, playing, 0.125F}, {200, 0, passing, 0.125F}}};
    return {.count = 2, .first_arm = arms.data(), .first_move = moves.data()};
  }

  std::array<Move, 2> moves{};
  std::array<mcts::Arm, 2> arms;
  TermStore terms;
  hidden::MoveHistory history{terms};
};

TEST_F(MoveHistories, OutweighNoiseEvenForANewMoveOfAKnownKind) {
  const std::vector<double> means = history.steadied_means(node_with("blue", 0.495F, 0.505F));
  EXPECT_GT(means[0], means[1]);
}

TEST_F(MoveHistories, GiveWayToAClearDifference) {
  const std::vector<double> means = history.steadied_means(node_with("red", 0.3F, 0.7F));
  EXPECT_NEAR(means[0], 0.3, 0.01);
  EXPECT_NEAR(means[1], 0.7, 0.01);
}

}  // namespace
}  // namespace ludex::test
