#include "tests/support/line_games.h"

#include <fmt/format.h>

#include "tests/support/property.h"

namespace ludex::test {
namespace {

std::string board_rules(int width, int height) {
  std::string rules;
  const auto is_inside = [&](int x, int y) { return x >= 0 && x < width && y >= 0 && y < height; };
  const std::size_t directions = 2 + pick(3);
  constexpr std::array<std::pair<int, int>, 4> steps = {{{1, 0}, {0, 1}, {1, 1}, {1, -1}}};
  for (int cell = 0; cell < width * height; ++cell) {
    const int x = cell % width;
    const int y = cell / width;
    rules += fmt::format("(cell {})", cell);
    if (y > 0) rules += fmt::format("(on {} {})", cell, cell - width);
    for (const auto& [dx, dy] : std::span(steps).first(directions)) {
      if (is_inside(x + 2 * dx, y + 2 * dy))
        rules += fmt::format("(line {} {} {})", cell, cell + dx + dy * width, cell + 2 * (dx + dy * width));
    }
  }
  return rules + '\n';
}

std::string goal_rules() {
  // The winner's, the loser's and that of a draw.
  const auto [won, lost, drawn] =
      pick_from<std::array<int, 3>>({{100, 0, 50}, {100, 0, 50}, {0, 100, 50}, {90, 40, 10}});
  return fmt::format(R"((<= (goal ?r {}) (won ?r))
    (<= (goal ?r {}) (won ?s) (rival ?r ?s)) (<= (goal ?r {}) (rival ?r ?s) (not (won ?r)) (not (won ?s))))",
                     won, lost, drawn);
}

}  // namespace

std::string generate_line_game() {
  const bool drops = one_in(2);
  std::string rules = board_rules(drops ? 3 + static_cast<int>(pick(2)) : 3, 3) + goal_rules() + R"(
    (role a) (role b) (rival a b) (rival b a) (init (turn a))
    (<= (used ?c) (true (mark ?c ?r))) (<= (used ?c) (true (hole ?c)))
    (<= (free ?c) (cell ?c) (not (used ?c)) (not (floats ?c)))
    (<= (legal ?r (put ?c)) (true (turn ?r)) (free ?c) (not (barred ?r ?c)))
    (<= (can_put ?r) (role ?r) (free ?c) (not (barred ?r ?c)))
    (<= (legal ?r wait) (rival ?r ?s) (true (turn ?s)))
    (<= (next (mark ?c ?r)) (does ?r (put ?c)))
    (<= (next (mark ?c ?r)) (true (mark ?c ?r)) (not (burnt ?c)))
    (<= (next (hole ?c)) (or (true (hole ?c)) (burnt ?c)))
    (<= (next (turn ?s)) (true (turn ?r)) (rival ?r ?s) (not again)) (<= (next (turn ?r)) (true (turn ?r)) again)
    (<= (won ?r) (line ?c ?d ?e) (true (mark ?c ?r)) (true (mark ?d ?r)) (true (mark ?e ?r)))
    (<= terminal (won ?r)) (<= terminal (true (turn ?r)) (not (can_put ?r)))
  )";
  const auto twist = [&](std::string_view rule) {
    if (one_in(4)) rules += fmt::format(fmt::runtime(rule), pick(9));
  };
  if (drops) rules += "(<= (floats ?c) (on ?c ?d) (not (used ?d)))";
  twist("(barred b {})");
  twist("(<= again (does ?r (put {})))");
  // A piece that goes may be part of the line that its taker seems to complete.
  twist("(<= (burnt ?d) (does ?r (put ?c)) (on ?c ?d) (true (mark ?d ?r)) (distinct ?c {}))");
  twist("(<= (won a) (true (mark {} a)) (true (mark 8 a)))");
  return rules;
}

}  // namespace ludex::test
