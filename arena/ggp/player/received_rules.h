#pragma once

#include <memory>
#include <string>

#include "arena/ggp/player/link.h"
#include "arena/ggp/wording.h"

namespace ludex::ggp {

struct ReceivedRules {
  // It has hidden information exactly if PLAY is expected to hide moves.
  std::shared_ptr<const gdl::Program> program;
  Wording wording;
  // The Dresden manager tells a GDL-II player of a GDL game by percepts (did ROLE MOVE), under any name.
  // Nothing is then hidden. This is that name, or no_term.
  Term did = no_term;
  // They have no `sees`, but a relation that looks like it. One of Dresden's scramblers renames it.
  bool may_have_percepts = false;
};

// Reads the rules of a START, which are KIF and can include no file. Throws InputError.
ReceivedRules read_rules(std::string_view line, Sight sight);

}  // namespace ludex::ggp
