#include "ui/terminal/move_menu.h"

#include <gmock/gmock.h>

#include "tests/support/games.h"

namespace ludex::test {
namespace {

using terminal::MoveMenu;
using testing::ElementsAre;
using testing::IsEmpty;

struct Menu {
  explicit Menu(const std::string& moves)
      : player(hidden_coin), menu(*player.game, player.parse(moves), label()) {}

  [[nodiscard]] std::function<std::string(Move)> label() const {
    return [this](Move move) {
      const std::string text = player.text({move});
      return text == "(cast c7)" ? "cast Black Knight" : text;
    };
  }

  static std::vector<std::string> texts(const MoveMenu::Entries& entries) {
    std::vector<std::string> found;
    for (const MoveMenu::Entry* entry : entries) found.push_back(entry->text);
    return found;
  }

  [[nodiscard]] std::vector<std::string> named(std::string_view typed) const {
    return texts(menu.named(typed));
  }

  Player player;
  MoveMenu menu;
};

TEST(MoveMenu, AMoveIsNamedByItsNumberTextLabelOrArguments) {
  const Menu moves("(cast c7) (go (at 1 -2)) pass");
  for (const char* typed :
       {"2", "GO(at(1, -2))", "(go (at 1 -2))", "((go (at 1 -2)))", "go at 1,-2", "at 1 -2", "1 -2"})
    EXPECT_THAT(moves.named(typed), ElementsAre("(go (at 1 -2))")) << typed;
  EXPECT_THAT(moves.named("black knight"), ElementsAre("(cast c7)"));
  for (const char* typed : {"0", "4", "go", "()", "at 1 2", "99999999999999999999"})
    EXPECT_THAT(moves.named(typed), IsEmpty()) << typed;
}

TEST(MoveMenu, MovesThatDifferOnlyByANumberHaveThatNumber) {
  const Menu moves("(drop 1) (drop 3) (drop 4) swap");
  EXPECT_THAT(moves.named("3"), ElementsAre("(drop 3)"));
  EXPECT_THAT(moves.named("2"), IsEmpty());
  EXPECT_THAT(moves.named("5"), ElementsAre("swap"));
}

TEST(MoveMenu, BracketsSettleWhatWordsLeaveOpen) {
  const Menu moves("(f a b) (f (a b))");
  EXPECT_EQ(moves.named("f a b").size(), 2);
  EXPECT_THAT(moves.named("(f (a b))"), ElementsAre("(f (a b))"));
}

TEST(MoveMenu, OffersTheNearestMoves) {
  const Menu moves("(move a 2 a 3) (move e 2 e 3) (move e 2 e 4) (move g 1 f 3)");
  EXPECT_EQ(Menu::texts(moves.menu.nearest("mvoe e 2 e 5")).front(), "(move e 2 e 4)");
  EXPECT_EQ(Menu::texts(moves.menu.nearest("g1 f4")).front(), "(move g 1 f 3)");
  EXPECT_THAT(moves.named("E2e4"), ElementsAre("(move e 2 e 4)"));
  EXPECT_THAT(Menu::texts(moves.menu.holding("move e")), ElementsAre("(move e 2 e 3)", "(move e 2 e 4)"));
}

TEST(MoveMenu, FoldsALongListOnlyAsFarAsItMust) {
  const Menu moves(repeat("(put 1 #) ", 100) + "(put 2 1) (put 2 2) (put 2 7) stop");
  EXPECT_EQ(moves.menu.list(moves.menu.all(), 104).size(), 104);
  EXPECT_THAT(moves.menu.list(moves.menu.all(), 3),
              ElementsAre("  1-100 (put 1 0..99)", "101-103 (put 2 {1..2 7})", "    104 stop"));
  EXPECT_THAT(moves.menu.list(moves.menu.all(), 2), ElementsAre("1-103 (put ...)", "  104 stop"));
}

}  // namespace
}  // namespace ludex::test
