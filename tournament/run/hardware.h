#pragma once

#include <string>

namespace ludex::tournament {

// What plays matches in this process, as MatchResult::machine holds it. It leaves out the host's name, since
// reports get published.
const std::string& this_machine();

}  // namespace ludex::tournament
