#pragma once

#include <vector>

#include "authoring/explain/atom.h"
#include "match/history.h"

namespace ludex::why {

// One meaning of the fact that was asked about.
struct Question {
  enum class Kind : std::uint8_t { relation, fluent, move };

  Kind kind = Kind::relation;
  explain::Atom atom;  // of `true` for a fluent, and of `legal` with any role for a move
};

// Every meaning that the text has in this game; a name may be both a fluent and a move. Throws SourceError if
// it has none. The history and the legal moves supply names that the rules do not spell out.
std::vector<Question> read_question(const gdl::Source& text, const gdl::Program& program,
                                    const MatchHistory& history, const std::vector<Move>& legal_moves);

// In any letter case. Throws InputError.
Role role_named(const std::string& name, const gdl::Program& program);

}  // namespace ludex::why
