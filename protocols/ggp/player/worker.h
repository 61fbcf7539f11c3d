#pragma once

#include "protocols/ggp/player/link.h"

namespace ludex::ggp {

// The whole life of a worker process: it takes orders from the socket `link`, and writes reports to it.
[[noreturn]] void run_worker(const Assignment& assignment, int link);

}  // namespace ludex::ggp
