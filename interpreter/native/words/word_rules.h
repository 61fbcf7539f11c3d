#pragma once

#include <memory>
#include <vector>

#include "interpreter/circuit/words/word_circuits.h"
#include "interpreter/native/code/backend.h"

namespace ludex::native {

// A WordProgram with its code.
struct LoadedWords {
  LoadedWords(circuit::WordProgram program, const Backend& backend);

  std::unique_ptr<WordKernel> kernel;
  std::size_t cost;
  std::uint32_t frame_words;
  std::vector<circuit::ScatteredList> lists;
  std::vector<circuit::MoveRows> rows;
};

// A game's code for one state at a time. Threads may share it.
struct WordRules {
  struct Case {
    std::vector<circuit::CaseWords::Condition> conditions;
    LoadedWords terminal, choices, advance;
    bool only_hints = false;
  };

  WordRules(circuit::GameWords words, const Backend& backend);

  // Null if the state fits none.
  [[nodiscard]] const Case* case_of(const Word* state) const {
    for (const Case& candidate : cases) {
      Word misfit = 0;
      for (const auto& [word, mask, value] : candidate.conditions) misfit |= (state[word] & mask) ^ value;
      if (misfit == 0) return &candidate;
    }
    return nullptr;
  }

  std::vector<Case> cases;
  LoadedWords goals;
  std::uint32_t frame_words;
  std::size_t step_cost = 0;  // of listing the moves and making one, in the costliest case
};

}  // namespace ludex::native
