#include "search/book/book.h"

#include <set>

#include "search/book/back_up.h"

namespace ludex::book {
namespace {

BookStep describe_step(const Game& game, const StateInfo& position, const JointMove& moves) {
  BookStep step;
  for (Role role = 0; role < moves.size(); ++role) {
    const Choices& choices = position.choices[role];
    step.moves.push_back(choices.moves.size() > 1 ? game.terms().text(moves[role]) : "");
    if (!choices.weights.empty())
      step.weight = choices.weights[std::ranges::find(choices.moves, moves[role]) - choices.moves.begin()];
  }
  return step;
}

}  // namespace

const Entry* Book::find(std::uint64_t key) const {
  const auto found = entries.find(key);
  return found != entries.end() ? &found->second : nullptr;
}

void Book::add_game(StateMachine& machine, const std::vector<JointMove>& moves, const std::vector<int>& goals,
                    std::size_t depth) {
  // The rules are asked first, so that a fault in them leaves the book whole.
  State state = machine.game().initial_state();
  std::vector<std::uint64_t> keys = {state.key(machine.game().terms())};
  std::vector<BookStep> steps;
  for (const JointMove& made : std::span(moves).first(std::min(depth, moves.size()))) {
    steps.push_back(describe_step(machine.game(), machine.inspect(state), made));
    state = machine.advance(state, made).state;
    steps.back().next = keys.emplace_back(state.key(machine.game().terms()));
  }

  ++games;
  for (const std::uint64_t key : std::set(keys.begin(), keys.end())) {
    Entry& entry = entries[key];
    ++entry.games;
    entry.goal_sums.resize(roles);
    for (Role role = 0; role < roles; ++role) entry.goal_sums[role] += std::max(goals[role], 0);
  }
  if (steps.size() == moves.size()) entries[keys.back()].terminal = true;
  for (std::size_t index = 0; index < steps.size(); ++index) {
    std::vector<BookStep>& known = entries[keys[index]].steps;
    const auto same = std::ranges::find(known, steps[index].moves, &BookStep::moves);
    ++(same != known.end() ? *same : known.emplace_back(steps[index])).games;
  }
  for (auto key = keys.rbegin(); key != keys.rend(); ++key) back_up_entry(entries[*key], *this);
}

// Children first, without recursion. A position met again on the way down counts as the mean of its games.
void Book::back_up() {
  for (auto& [key, entry] : entries) entry.values.clear();
  std::set<std::uint64_t> met;
  for (auto& [key, first] : entries) {
    if (!met.insert(key).second) continue;
    for (std::vector<std::pair<Entry*, std::size_t>> path = {{&first, 0}}; !path.empty();) {
      auto& [entry, steps_done] = path.back();
      if (steps_done == entry->steps.size()) {
        back_up_entry(*entry, *this);
        path.pop_back();
      } else if (const std::uint64_t next = entry->steps[steps_done++].next; met.insert(next).second) {
        path.emplace_back(&entries.at(next), 0);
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
