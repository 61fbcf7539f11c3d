#pragma once

#include "interpreter/export/draft.h"
#include "interpreter/export/possibilities.h"

// The steps of an export, in the order that they are taken. Any may throw an Obstacle.
namespace ludex::exporting {

// Refuses set-ups, and notes the rules that will be lost.
void report_losses(Draft& draft);

// Removes the rules that `roots` do not need, and those that can never hold. Leaves the draft analysed.
void prune(Draft& draft, const std::vector<RelationId>& roots);

// A fixed relation that the front end works out by recursion, as the keys of a hash are, becomes its facts.
void list_worked_out_relations(Draft& draft);

// Arithmetic, comparisons and aggregates. The draft must be as it was when `possible` was made.
void expand_numbers(Draft& draft, Possibilities& possible);

// Unequal odds become several equally likely moves.
void expand_weights(Draft& draft, Possibilities& possible);
void give_chance_a_goal(Draft& draft, Possibilities& possible);
// A role that does not act gets a move that no rule notices.
void add_idle_moves(Draft& draft);

// Leaves no test of equality, and distinct only between constants and variables.
void simplify_comparisons(Draft& draft);
// Moves keywords out of the places where validators refuse them.
void place_keywords(Draft& draft);

// Meets the recursion restriction in its strictest reading, which compares whole arguments.
void restrict_recursion(Draft& draft, Possibilities& possible);
// Adds base and input, or else a note, and says which.
bool declare_fluents_and_moves(Draft& draft, Possibilities& possible);

}  // namespace ludex::exporting
