#pragma once

#include <span>
#include <string>

#include "interpreter/game.h"

// What makes a game ill formed in play. Both engines judge and word it here, so that they agree.
namespace ludex::faults {

RuleFault endless();
// `description` and `line` are the arguments of a fault tuple.
RuleFault broken_rule(const Game& game, Term description, Term line);

// Throws unless the role has a move that can be drawn.
void check_choices(const Game& game, const State& state, Role role, const Choices& choices);
// The role's one goal among the `values` that the rules derive. Throws if there isn't exactly one.
int settle_goal(const Game& game, const State& state, Role role, std::span<Term> values);
// The score, if the `values` that the rules derive are one whole number.
std::optional<std::int32_t> settle_score(std::span<const Term> values);
// Throws unless the term is a valid weight of a chance move.
std::uint32_t weight_value(Term weight, const TermStore& terms);

// The first few terms, in order and separated by spaces.
std::string list_some(std::vector<Term> terms, const TermStore& store);

}  // namespace ludex::faults
