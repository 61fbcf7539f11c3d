#include "interpreter/native/words/word_rules.h"

namespace ludex::native {

LoadedWords::LoadedWords(circuit::WordProgram program, const Backend& backend)
    : kernel(backend.load_words(program)),
      cost(program.cost()),
      frame_words(program.frame_words),
      lists(std::move(program.lists)),
      rows(std::move(program.rows)) {}

WordRules::WordRules(circuit::GameWords words, const Backend& backend)
    : goals(std::move(words.goals), backend), frame_words(goals.frame_words) {
  for (circuit::CaseWords& built : words.cases) {
    const Case& added = cases.emplace_back(Case{std::move(built.conditions),
                                                {std::move(built.terminal), backend},
                                                {std::move(built.choices), backend},
                                                {std::move(built.advance), backend},
                                                built.only_hints});
    frame_words = std::max(
        {frame_words, added.terminal.frame_words, added.choices.frame_words, added.advance.frame_words});
    step_cost = std::max(step_cost, added.choices.cost + added.advance.cost);
  }
}

}  // namespace ludex::native
