#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "protocols/ggp/player/link.h"
#include "protocols/ggp/wording.h"

namespace ludex::ggp {

// The relation that looks most like `sees`, which one of Dresden's scramblers renames.
struct LikeSees {
  std::string name;
  bool is_read = false;          // by some rule, as ordinary relations are, and `sees` seldom is
  std::set<Term> percepts = {};  // the functions and constants that its rules name
};

struct ReceivedRules {
  // It has hidden information exactly if PLAY is expected to hide moves.
  std::shared_ptr<const gdl::Program> program;
  Wording wording;
  // The Dresden manager tells a GDL-II player of a GDL game by percepts (did ROLE MOVE), under any name.
  // Nothing is then hidden. This is that name, or no_term.
  Term did = no_term;
  // If they have no `sees`, and so might have had it renamed.
  std::optional<LikeSees> like_sees = {};
  // Of Gamemaster's rules, where they may show that Ludex lacks one of Epilog's built-in relations.
  std::vector<std::string> warnings = {};
};

// Reads the rules of a START, which can include no file. Throws InputError.
ReceivedRules read_rules(const Start& start, Sight sight);

}  // namespace ludex::ggp
