#pragma once

#include <cstdint>
#include <vector>

#include "gdl/diagnostics.h"
#include "gdl/kif_parser.h"
#include "gdl/program.h"

namespace ludex::gdl {

enum class Notation : std::uint8_t {
  kif,
  // KIF in which names such as $add and $count spell what the rule program has beyond GDL.
  core,
};

// Adds the sentences to the program as rules. Returns false if a malformed one had to be left out.
bool lower_kif(const std::vector<Expression>& sentences, Notation notation, Program& program,
               Diagnostics& diagnostics);

}  // namespace ludex::gdl
