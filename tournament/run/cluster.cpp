#include "tournament/run/cluster.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <tuple>

#include "base/errors.h"
#include "base/process/packing.h"

namespace ludex::tournament {
namespace {

std::size_t number_in_environment(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? std::strtoull(value, nullptr, 10) : 0;
}

std::optional<Cluster::Message> unpacked(const std::optional<std::string>& bytes) {
  if (!bytes) return std::nullopt;
  return process::unpack<Cluster::Message>(*bytes);
}

}  // namespace

// Variables are inherited, so a shell that srun started passes on those of its own step.
std::size_t launched_ranks() {
  if (const std::size_t ranks = number_in_environment("OMPI_COMM_WORLD_SIZE"); ranks > 0) return ranks;
  const std::size_t by_pmi = number_in_environment("PMI_SIZE");
  const std::size_t by_slurm = number_in_environment("SLURM_STEP_NUM_TASKS");
  if (number_in_environment("SLURM_TASK_PID") == static_cast<std::size_t>(::getpid())) return by_slurm;
  const bool by_mpich = number_in_environment("MPI_LOCALNRANKS") > 0;
  if (number_in_environment("SLURM_PTY_PORT") > 0 && !by_mpich) return 0;
  // A script may stand between the launcher and this process.
  return by_pmi > 0 || std::getenv("PMIX_RANK") == nullptr ? by_pmi : by_slurm;
}

std::unique_ptr<Cluster> Cluster::join(const std::filesystem::path& relay) {
  const std::size_t ranks = launched_ranks();
  if (ranks < 2) return nullptr;
  std::error_code ignored;
  if (!std::filesystem::exists(relay, ignored)) {
    throw InputError(fmt::format(
        "this Ludex was built without MPI, so there is no {}. Install MPI's development files (on Debian, "
        "libopenmpi-dev) and build again",
        relay.string()));
  }
  return std::make_unique<Cluster>(relay, ranks);
}

Cluster::Cluster(const std::filesystem::path& relay, std::size_t expected_size)
    : relay_(process::Child::Program{{relay.string()}, {}, false}) {
  const std::optional<std::string> greeting = channel().await_message();
  if (!greeting)
    throw InputError(
        fmt::format("cannot start MPI: {} {}", relay.string(), relay_.stop(Seconds(1)).describe()));
  std::tie(rank_, size_) = process::unpack<std::pair<std::size_t, std::size_t>>(*greeting);
  if (size_ == expected_size) return;
  throw InputError(fmt::format(
      "{} processes were started, but MPI sees {}. Use the mpirun of the MPI that Ludex was built with, "
      "or srun --mpi=pmix",
      expected_size, size_));
}

Cluster::~Cluster() {
  channel().send_message({});
  // MPI ends only when every rank does, and one may still be compiling.
  const Deadline end = Deadline::after(Seconds(120));
  while (!channel().closed() && !end.passed()) channel().exchange(Seconds(1));
  relay_.stop(end.time - Clock::now());
}

void Cluster::send(std::size_t rank, const std::string& bytes) {
  channel().send_message(process::pack(Message{rank, bytes}));
}

std::optional<Cluster::Message> Cluster::take() { return unpacked(channel().take_message()); }

std::optional<Cluster::Message> Cluster::await() { return unpacked(channel().await_message()); }

}  // namespace ludex::tournament
