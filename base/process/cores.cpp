#include "base/process/cores.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <limits>
#include <thread>

namespace ludex::process {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t no_quota = std::numeric_limits<std::size_t>::max();

// In the files of version 2 of cgroups, or else of version 1.
std::size_t own_quota_of(const fs::path& group) {
  long long quota = 0;
  long long period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? static_cast<std::size_t>(std::max(quota / period, 1LL)) : no_quota;
}

}  // namespace

std::size_t quota_in_cores(const fs::path& membership, const fs::path& mounts) {
  std::size_t least = no_quota;
  std::ifstream lines(membership);
  for (std::string id, controllers, path;
       std::getline(lines, id, ':') && std::getline(lines, controllers, ':') && std::getline(lines, path);) {
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
    // A container may have its own group mounted as the root, and then the folders below don't exist.
    fs::path group = controllers.empty() ? mounts : mounts / "cpu";
    least = std::min(least, own_quota_of(group));
    for (const fs::path& name : fs::path(path).relative_path())
      least = std::min(least, own_quota_of(group /= name));
  }
  return least;
}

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
  cores.usable = std::min(cores.numbers.size(), quota_in_cores("/proc/self/cgroup", "/sys/fs/cgroup"));
  return cores;
}

}  // namespace ludex::process
