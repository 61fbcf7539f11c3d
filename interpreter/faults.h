#pragma once

#include <span>
#include <string>

#include "gdl/source.h"
#include "interpreter/game.h"

// What makes a game ill formed in play. Both engines judge and word it here, so that they agree.
namespace ludex::faults {

// "line 5", or "line 5 of cards.gdl" in an included file.
std::string name_of_line(gdl::Span span, const gdl::Source& source);

// What `check` needs in order to show an error at its place. The error's own message has both parts.
struct ErrorPlace {
  gdl::Span span;
  std::string cause;
};

template <class Error>
class Placed : public Error, public ErrorPlace {
 public:
  Placed(gdl::Span at, const std::string& problem, const gdl::Source& source)
      : Error(at.length == 0 ? problem : name_of_line(at, source) + ": " + problem),
        ErrorPlace{at, problem} {}
};

// The span is empty if the limit has no place.
ErrorPlace place_of(const LimitError& limit);
// Throws the limit as a Placed<LimitError>, at `span` unless it has a place already.
[[noreturn]] void throw_at(gdl::Span span, const LimitError& limit, const gdl::Program& program);

RuleFault endless(const Game& game);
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
