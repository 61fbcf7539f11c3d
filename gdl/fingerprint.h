#pragma once

#include <cstdint>

#include "gdl/program.h"

namespace ludex::gdl {

// Identifies a program's rules, parameters and advice, for files that belong to one game. Comments, layout,
// letter case, the names of variables and the order of rules don't change it. It is the same in every run.
std::uint64_t fingerprint(const Program& program);

}  // namespace ludex::gdl
