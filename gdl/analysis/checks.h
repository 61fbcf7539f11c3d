#pragma once

#include "gdl/diagnostics.h"
#include "gdl/program.h"

// The validity rules of GDL. Each expects analysed dependencies, and leaves them so.
namespace ludex::gdl {

// Runs all of these on a program as it was lowered. It is not `whole` if a sentence had to be left out.
void check_all(Program& program, bool whole, Diagnostics& diagnostics);

// Fills Program::roles, and checks where each keyword stands and what it depends on.
void check_keywords(Program& program, Diagnostics& diagnostics);

// What the file lacks: a required keyword, or a rule for a relation that it uses.
void check_definitions(const Program& program, Diagnostics& diagnostics);

// Every variable must be bound. It binds a free role to the roles, and drops unsafe rules.
void check_safety(Program& program, Diagnostics& diagnostics);

// Recursion must not build ever larger terms.
void check_recursion(const Program& program, Diagnostics& diagnostics);

}  // namespace ludex::gdl
