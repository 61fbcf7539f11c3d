#pragma once

#include "tests/app/run_command.h"
#include "tests/support/files.h"

namespace ludex::test {

// Without its time, so that two can be compared.
inline Json analysis_after(const std::string& game, const std::string& steps, const std::string& agent,
                           int iterations = 4000) {
  TemporaryFolder folder;
  Json found = run({"analyze", game, folder.write("so_far.moves", steps), "--agent", agent, "--iterations",
                    std::to_string(iterations), "--seed", "5", "--json"})
                   .json();
  found.erase("seconds");
  return found;
}

}  // namespace ludex::test
