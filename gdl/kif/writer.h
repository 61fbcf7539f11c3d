#pragma once

#include <map>
#include <string>

#include "gdl/kif/names.h"
#include "gdl/program.h"

namespace ludex::gdl {

// Comments to set above those rules of a relation that come from no place in the source.
using Remarks = std::map<RelationId, std::string>;

// The program may hold only relations, their negations and distinct. Roles come first, then the rules in the
// order of the source, then those that have no source.
std::string write_kif(const Program& program, const KifNames& names, const Remarks& remarks);

}  // namespace ludex::gdl
