#pragma once

#include <optional>
#include <vector>

#include "base/process/cores.h"

namespace ludex::tournament {

struct Demand {
  std::optional<std::size_t> jobs;  // for each rank, if the user chose
  std::size_t threads = 1;          // of one match
  bool timed = false;
  bool serial = false;
};

struct Jobs {
  std::vector<std::size_t> of_rank;
  bool held_back = false;  // fewer than asked for
};

// How many matches each rank plays at a time: by default as many as fit its cores if it has its host to
// itself, and otherwise one. Timed matches never get more than a host's cores can run. Throws InputError if
// those cannot run one.
Jobs share_out(const std::vector<process::Cores>& ranks, const Demand& demand);

}  // namespace ludex::tournament
