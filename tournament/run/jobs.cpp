#include "tournament/run/jobs.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <set>

#include "base/errors.h"

namespace ludex::tournament {

Jobs share_out(const std::vector<process::Cores>& ranks, const Demand& demand) {
  struct Host {
    std::size_t ranks = 0;
    std::set<int> free_cores;
    std::size_t quota = std::numeric_limits<std::size_t>::max();
  };
  std::map<std::string, Host> hosts;
  for (const process::Cores& cores : ranks) {
    Host& host = hosts[cores.host];
    ++host.ranks;
    host.free_cores.insert(cores.numbers.begin(), cores.numbers.end());
    if (cores.usable < cores.numbers.size()) host.quota = std::min(host.quota, cores.usable);
  }

  Jobs jobs;
  std::size_t total = 0;
  for (const process::Cores& cores : ranks) {
    Host& host = hosts[cores.host];
    const std::size_t wanted =
        demand.jobs.value_or(host.ranks == 1 ? std::max<std::size_t>(cores.usable / demand.threads, 1) : 1);
    std::size_t granted = wanted;
    if (demand.serial) granted = total == 0 ? 1 : 0;
    if (demand.timed) {
      std::vector<int> free;
      std::ranges::copy_if(cores.numbers, std::back_inserter(free),
                           [&](int core) { return host.free_cores.contains(core); });
      granted = std::min(granted, std::min(free.size(), host.quota) / demand.threads);
      for (std::size_t taken = 0; taken < granted * demand.threads; ++taken)
        host.free_cores.erase(free[taken]);
      host.quota -= granted * demand.threads;
    }
    jobs.of_rank.push_back(granted);
    jobs.held_back = jobs.held_back || (granted < wanted && (demand.jobs || ranks.size() > 1));
    total += granted;
  }
  if (total > 0) return jobs;
  throw InputError(
      fmt::format("a timed match with {} threads needs as many cores, but this process may use only {}",
                  demand.threads, ranks.front().usable));
}

}  // namespace ludex::tournament
