#include "search/book/book.h"

#include <set>

#include "base/assert.h"
#include "base/build.h"
#include "gdl/program.h"
#include "search/book/back_up.h"

namespace ludex::book {
namespace {

// A back-up reads every step of a position. One with many steps waits for this share of as many games, so
// that a game costs the same however large the book is.
constexpr std::size_t steps_per_game = 16;

MoveTexts texts_of(const JointMove& moves, const StateInfo& position, const TermStore& terms) {
  MoveTexts texts;
  for (Role role = 0; role < moves.size(); ++role)
    texts.push_back(position.choices[role].moves.size() > 1 ? terms.text(moves[role]) : "");
  return texts;
}

}  // namespace

std::uint64_t weight_of(const JointMove& moves, const StateInfo& position) {
  for (Role role = 0; role < moves.size(); ++role) {
    const Choices& choices = position.choices[role];
    if (!choices.weights.empty())
      return choices.weights[std::ranges::find(choices.moves, moves[role]) - choices.moves.begin()];
  }
  return 1;
}

// A book spends few games on a poor move, so the search's move is taken for an ordinary one here until its
// own games say more. The lead that is asked for falls with the games behind the advice.
bool Entry::overrules(Role role, const Option& advised, const std::string& searched) const {
  constexpr double points_per_variance = 0.1;
  constexpr double variance_of_one_game = doubt_of_one_game * doubt_of_one_game;
  const auto all_games = static_cast<double>(games);
  double value = static_cast<double>(goal_sums[role]) / all_games;
  const auto tried = std::ranges::find(options[role], searched, &Option::move);
  if (tried != options[role].end()) {
    if (tried->odds > 0) return false;
    const double trust = variance_of_one_game / (variance_of_one_game + games_of_the_mean * tried->variance);
    value += trust * (tried->value - value);
  }
  return advised.value - value >
         points_per_variance * std::max(advised.variance, variance_of_one_game / all_games);
}

Book Book::empty_for(const GameTraits& game) {
  return {game.fingerprint, game.roles.size(), game.chance, gdl::settings_of(*game.program)};
}

const Entry* Book::find(std::uint64_t key) const {
  const auto found = entries.find(key);
  return found != entries.end() ? &found->second : nullptr;
}

void Book::add_game(StateMachine& machine, const std::vector<JointMove>& moves, const std::vector<int>& goals,
                    std::size_t depth) {
  // The rules are asked first, so that a fault in them leaves the book whole.
  LUDEX_ASSERT(goals.size() == roles);
  const TermStore& terms = machine.game().terms();
  State state = machine.game().initial_state();
  std::vector<std::uint64_t> keys = {state.key(terms)};
  std::vector<std::pair<MoveTexts, BookStep>> steps;
  for (const JointMove& made : std::span(moves).first(std::min(depth, moves.size()))) {
    const StateInfo position = machine.inspect(state);
    state = machine.advance(state, made).state;
    keys.push_back(state.key(terms));
    steps.emplace_back(texts_of(made, position, terms), BookStep{keys.back(), 0, weight_of(made, position)});
  }

  ++games;
  ++games_by_build[std::string(program_build())];
  for (const std::uint64_t key : std::set(keys.begin(), keys.end())) {
    Entry& entry = entries[key];
    ++entry.games;
    entry.goal_sums.resize(roles);
    for (Role role = 0; role < roles; ++role) entry.goal_sums[role] += std::max(goals[role], 0);
  }
  if (steps.size() == moves.size()) entries[keys.back()].terminal = true;
  for (std::size_t index = 0; index < steps.size(); ++index)
    ++entries[keys[index]].steps.insert(steps[index]).first->second.games;
  for (auto key = keys.rbegin(); key != keys.rend(); ++key) {
    Entry& entry = entries[*key];
    if (++entry.games_since_back_up * steps_per_game >= entry.steps.size()) back_up_entry(entry, *this);
  }
}

// Children first, without recursion. A position met again on the way down counts as the mean of its games.
void Book::back_up() {
  for (auto& [key, entry] : entries) entry.values.clear();
  std::set<std::uint64_t> met;
  for (auto& [key, first] : entries) {
    if (!met.insert(key).second) continue;
    for (std::vector path{std::pair(&first, first.steps.begin())}; !path.empty();) {
      auto& [entry, step] = path.back();
      if (step == entry->steps.end()) {
        back_up_entry(*entry, *this);
        path.pop_back();
      } else if (const std::uint64_t next = (step++)->second.next; met.insert(next).second) {
        Entry& child = entries.at(next);
        path.emplace_back(&child, child.steps.begin());
      }
    }
  }
}

std::size_t Book::advised_positions() const {
  std::size_t count = 0;
  for (const auto& [key, entry] : entries) {
    bool advised = false;
    for (Role role = 0; role < roles; ++role) advised = advised || entry.advises(role);
    count += advised ? 1 : 0;
  }
  return count;
}

}  // namespace ludex::book
