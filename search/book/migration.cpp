#include "search/book/migration.h"

#include <set>

#include "gdl/fingerprint.h"
#include "interpreter/compile.h"
#include "search/book/book_agent.h"

namespace ludex::book {
namespace {

std::optional<JointMove> joint_move_of(const MoveTexts& texts, const StateInfo& position,
                                       const TermStore& terms) {
  JointMove moves;
  for (Role role = 0; role < texts.size(); ++role) {
    const std::vector<Move>& legal = position.choices[role].moves;
    if (texts[role].empty() != (legal.size() == 1)) return std::nullopt;
    const std::optional<Move> move = texts[role].empty() ? legal.front() : move_of(texts[role], legal, terms);
    if (!move) return std::nullopt;
    moves.push_back(*move);
  }
  return moves;
}

bool ends_alike(const Entry& entry, const StateInfo& position) {
  const auto adds_up = [&](std::uint64_t sum, int goal) { return sum == entry.games * std::max(goal, 0); };
  if (!position.terminal) return !entry.terminal;
  return entry.terminal && entry.steps.empty() &&
         std::ranges::equal(entry.goal_sums, position.goals, adds_up);
}

bool follows_the_rules(const Book& book, const Game& game) {
  const std::unique_ptr<StateMachine> machine = game.make_machine();
  std::set<std::uint64_t> met;
  for (std::vector<State> open = {game.initial_state()}; !open.empty();) {
    const State state = std::move(open.back());
    open.pop_back();
    const Entry* entry = book.find(state.key(game.terms()));
    if (entry == nullptr) return book.entries.empty();
    const StateInfo position = machine->inspect(state);
    if (!ends_alike(*entry, position)) return false;
    for (const auto& [texts, step] : entry->steps) {
      const std::optional<JointMove> moves = joint_move_of(texts, position, game.terms());
      if (!moves || weight_of(*moves, position) != step.weight) return false;
      State next = machine->advance(state, *moves).state;
      if (next.key(game.terms()) != step.next) return false;
      if (met.insert(step.next).second) open.push_back(std::move(next));
    }
  }
  return true;
}

}  // namespace

void migrate_from_format_1(Book& book, const GameTraits& game) {
  if (book.roles != game.roles.size() || book.fingerprint != gdl::legacy_fingerprint(*game.program)) return;
  CompileOptions options;
  options.engine = Engine::relational;
  if (!follows_the_rules(book, *compile(game.program, options).game)) return;
  book.fingerprint = game.fingerprint;
  book.settings = gdl::settings_of(*game.program);
  if (book.games > 0) book.games_by_build["0.1.0"] = book.games;
}

}  // namespace ludex::book
