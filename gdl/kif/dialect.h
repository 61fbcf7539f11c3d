#pragma once

#include <optional>

#include "gdl/diagnostics.h"
#include "gdl/load_options.h"
#include "gdl/program.h"

// GDL, GDL-II and GDL-III have one syntax, and a file does not say which of them it is in.
namespace ludex::gdl {

// Whether the name is that of the parameter by which a user chooses a RandomRole.
bool is_random_parameter(std::string_view name);

// Sets the program's chance and hidden_information. Ludex's own language says what it hides, and standard
// GDL follows GDL-II (Thielscher, AAAI 2010) unless the options say otherwise. Throws UsageError if they set
// the parameter wrongly, or for a game that leaves nothing to choose.
void settle_chance_and_sight(Program& program, const LoadOptions& options, Diagnostics& diagnostics);

// GDL-II says that nothing is hidden by the rule (<= (sees ?p (did ?r ?m)) (role ?p) (does ?r ?m)). If that
// is the only rule for sees, this is the name that it has in place of did.
std::optional<Term> function_showing_every_move(const Program& program);

// Reports an error and returns true if play depends on GDL-III's keyword knows. A game that defines a
// relation of that name is plain GDL.
bool refuse_gdl3(const Program& program, Diagnostics& diagnostics);

}  // namespace ludex::gdl
