#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace ludex::process {

// What this process may run on.
struct Cores {
  std::string host;
  std::vector<int> numbers;  // those that its affinity allows
  std::size_t usable = 1;    // fewer than those if a cgroup's quota says so

  void serialize(auto& archive) { archive(host, numbers, usable); }
};

Cores available_cores();

// The tightest CPU quota of a process's cgroups and their ancestors: at least 1, and huge if there is none.
// `membership` is a file such as /proc/self/cgroup, and `mounts` a folder such as /sys/fs/cgroup.
std::size_t quota_in_cores(const std::filesystem::path& membership, const std::filesystem::path& mounts);

}  // namespace ludex::process
