#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <map>

#include "base/process/cores.h"
#include "tests/support/files.h"
#include "tournament/run/cluster.h"

namespace ludex::test {
namespace {

std::size_t ranks_with(const std::map<std::string, std::string>& variables) {
  for (const auto& [name, value] : variables) setenv(name.c_str(), value.c_str(), 1);
  const std::size_t ranks = tournament::launched_ranks();
  for (const auto& [name, value] : variables) unsetenv(name.c_str());
  return ranks;
}

TEST(Launch, TellsAnMpiJobFromAShellThatSrunStarted) {
  using Variables = std::map<std::string, std::string>;
  const Variables step = {{"SLURM_STEP_NUM_TASKS", "4"}, {"SLURM_TASK_PID", std::to_string(getppid())}};
  const std::pair<std::string, std::string> terminal{"SLURM_PTY_PORT", "40000"};
  const std::vector<std::pair<Variables, std::size_t>> cases = {
      {{}, 0},
      {{terminal}, 0},
      {{terminal, {"PMI_SIZE", "4"}}, 0},
      {{terminal, {"PMIX_RANK", "0"}}, 0},
      {{terminal, {"OMPI_COMM_WORLD_SIZE", "3"}}, 3},
      {{terminal, {"PMI_SIZE", "3"}, {"MPI_LOCALNRANKS", "3"}}, 3},
      {{terminal, {"SLURM_TASK_PID", std::to_string(getpid())}}, 4},
      {{{"PMIX_RANK", "1"}}, 4},
      {{{"PMI_SIZE", "4"}}, 4}};
  for (auto [variables, ranks] : cases) {
    variables.insert(step.begin(), step.end());
    EXPECT_EQ(ranks_with(variables), ranks) << testing::PrintToString(variables);
  }
}

TEST(Launch, KeepsToTheTightestQuotaOfItsCgroups) {
  TemporaryFolder folder;
  for (const char* const group : {"users/ann/job", "cpu/batch", "cpu/idle"})
    std::filesystem::create_directories(folder.path(group));
  const auto quota = [&](const std::string& membership) {
    return process::quota_in_cores(folder.write("cgroup", membership), folder.path(""));
  };
  folder.write("users/ann/job/cpu.max", "max 100000\n");
  EXPECT_GT(quota("0::/users/ann/job\n"), 1000);
  folder.write("users/cpu.max", "350000 100000\n");
  EXPECT_EQ(quota("0::/users/ann/job\n"), 3);
  folder.write("users/ann/job/cpu.max", "50000 100000\n");
  EXPECT_EQ(quota("0::/users/ann/job\n"), 1);

  for (const auto& [group, time] :
       {std::pair<std::string, std::string>("batch", "200000"), {"idle", "100000"}}) {
    folder.write("cpu/" + group + "/cpu.cfs_quota_us", time);
    folder.write("cpu/" + group + "/cpu.cfs_period_us", "100000");
  }
  EXPECT_EQ(quota("3:cpuset:/idle\n2:cpu,cpuacct:/batch\n0::/\n"), 2);
  folder.write("cpu.max", "600000 100000\n");
  EXPECT_EQ(quota("0::/seen/only/by/the/host\n"), 6);
}

}  // namespace
}  // namespace ludex::test
