#include "base/process/cores.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <optional>
#include <thread>

namespace ludex::process {
namespace {

std::optional<std::size_t> quota_in_cores() {
  long long quota = 0;
  long long period = 0;
  if (!(std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period)) {
    std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_quota_us") >> quota;
    std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<std::size_t>(std::max(quota / period, 1LL));
}

}  // namespace

Cores available_cores() {
  Cores cores;
  std::array<char, 256> host{};
  if (::gethostname(host.data(), host.size() - 1) == 0) cores.host = host.data();
  cpu_set_t allowed;
  const bool known = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0;
  const int count = known ? CPU_SETSIZE : static_cast<int>(std::max(std::thread::hardware_concurrency(), 1U));
  for (int core = 0; core < count; ++core) {
    if (!known || CPU_ISSET(core, &allowed)) cores.numbers.push_back(core);
  }
  cores.usable = std::min(cores.numbers.size(), quota_in_cores().value_or(cores.numbers.size()));
  return cores;
}

}  // namespace ludex::process
