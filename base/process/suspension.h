#pragma once

#include <cstdint>

// Ctrl-Z or a job scheduler stops a process, but not the clocks that it holds agents to.
namespace ludex::process {

// Handles SIGCONT from now on. A program calls it once; until then no suspension is seen.
void watch_for_suspensions();

class Suspensions {
 public:
  Suspensions();

  // Whether this process was stopped and continued since the last call, or else since this was made.
  bool any_new();

 private:
  std::uint32_t seen_;
};

}  // namespace ludex::process
