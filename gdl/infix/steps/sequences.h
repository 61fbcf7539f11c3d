#pragma once

#include <set>

#include "gdl/infix/lists/collections.h"

namespace ludex::gdl::infix {

// A `when`, or a part of a sentence that applies in a later step than the sentence began in.
struct AutomaticStep {
  // The name of the fact which says that this part is still to come. A `when` has none.
  std::string fact;
  Span span;
  std::size_t rank = 0;  // of the steps that could come next, the lowest does
  bool has_mover = false;
  // The chance phases that the part before it may go to. It waits while the game is in one of them.
  std::set<std::string> waits_in = {};
  // How many of its first conditions can be judged before chance has drawn from a list.
  std::size_t early_conditions = 0;
  bool is_implied = false;  // no `then` stands before it, but it looks at a shuffled list
  bool counts = false;      // it or a later part may add to a var or move an item, so twice is not once
};

// Cuts each sentence at its `then`s, and before it looks at a shuffled list, into plain operations. A `when`
// becomes one too. A node of Kind::step, whose text is an index into the result, is then the head of the
// operation for that step, and an effect of the part before it. There its items name what is to be kept.
std::vector<AutomaticStep> cut_sequences(std::vector<Syntax>& sentences, const Collections& collections,
                                         Diagnostics& diagnostics);

// Of a term or condition, but for blanks.
std::set<std::string> variable_names_in(const Syntax& syntax);
bool mentions_mover(const Syntax& syntax);

}  // namespace ludex::gdl::infix
