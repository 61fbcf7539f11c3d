#include "ui/terminal/narration.h"

#include <fmt/format.h>

#include <algorithm>

namespace ludex::terminal {
namespace {

using Spelling = std::function<std::string(Term)>;

// Such as noop, where there was nothing else to do.
bool idles(const table::Table& table, std::size_t step, Role role) {
  const std::vector<Move>& moves = table.history().positions[step].choices[role].moves;
  return moves.size() == 1 &&
         (moves.front() == no_move ||
          (!is_integer(moves.front()) && table.game().terms().arguments(moves.front()).empty()));
}

std::vector<std::string> narrate_openly(const table::Table& table, Viewer viewer, std::size_t step,
                                        const Spelling& words) {
  const JointMove& moves = table.history().moves[step];
  std::vector<std::string> active;
  std::vector<std::string> idle;
  for (Role role = 0; role < moves.size(); ++role) {
    if (moves[role] == no_move) continue;
    std::string phrase = table.game().role_name(role) + ": " + words(moves[role]);
    // Only onlookers are told, since it would help a player.
    for (const table::Thought& thought : table.thoughts(step)) {
      if (!viewer && thought.role == role && thought.report.value)
        phrase += fmt::format(" (expects {:.0f})", *thought.report.value);
    }
    (idles(table, step, role) ? idle : active).push_back(std::move(phrase));
  }
  return active.empty() ? idle : active;
}

std::vector<std::string> narrate_percepts(const table::Table& table, Role role, std::size_t step,
                                          bool briefly, const Spelling& words) {
  const Game& game = table.game();
  const TermStore& terms = game.terms();
  const Observation now = table.observation(step, role);
  const std::vector<Term> before =
      step > 0 ? table.observation(step - 1, role).percepts : std::vector<Term>();
  std::vector<std::string> phrases;
  if (!idles(table, step, role)) phrases.push_back(game.role_name(role) + ": " + words(now.own_move));
  std::map<std::string, std::vector<std::string>> deeds;  // by who did them
  std::vector<std::string> sights;
  for (const Term percept : now.percepts) {
    const std::span<const Term> parts = terms.arguments(percept);
    if (parts.size() == 2 && terms.text(terms.functor(percept)) == "did") {
      deeds[terms.text(parts[0])].push_back(words(parts[1]));
    } else if (!briefly || std::ranges::count(before, percept) == 0) {
      sights.push_back("seen: " + words(percept));
    }
  }
  for (const auto& [doer, moves] : deeds) {
    // A hidden move may be seen both whole and in outline.
    for (const std::string& move : moves) {
      const auto says_more = [&](const std::string& other) { return other.starts_with(move + " "); };
      if (std::ranges::none_of(moves, says_more)) phrases.push_back(fmt::format("{}: {}", doer, move));
    }
  }
  phrases.insert(phrases.end(), sights.begin(), sights.end());
  return phrases;
}

}  // namespace

std::vector<std::string> narrate(const table::Table& table, Viewer viewer, std::size_t step, bool briefly,
                                 const Spelling& words) {
  if (viewer && table.game().traits().hidden_information)
    return narrate_percepts(table, *viewer, step, briefly, words);
  return narrate_openly(table, viewer, step, words);
}

}  // namespace ludex::terminal
