#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "base/process/child.h"

namespace ludex::tournament {

// How many of this process mpirun or srun started, or 0 if it was started in another way.
std::size_t launched_ranks();

// This process's place among the ranks of an MPI job. All MPI calls are made by a small relay program that it
// starts, so Ludex itself needs no MPI library, and may fork.
class Cluster {
 public:
  struct Message {
    std::size_t rank = 0;
    std::string bytes;  // empty if that rank has left

    void serialize(auto& archive) { archive(rank, bytes); }
  };

  // Null unless mpirun or srun started several of this process. Throws InputError if the relay does not work.
  static std::unique_ptr<Cluster> join(const std::filesystem::path& relay);
  Cluster(const std::filesystem::path& relay, std::size_t expected_size);
  // When rank 0 leaves, the others find their channel closed.
  ~Cluster();

  [[nodiscard]] std::size_t rank() const { return rank_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  // To wait on.
  [[nodiscard]] process::Channel& channel() { return relay_.channel(); }

  // Only between rank 0 and another.
  void send(std::size_t rank, const std::string& bytes);
  // What has arrived.
  std::optional<Message> take();
  // Nothing if the channel has closed.
  std::optional<Message> await();

 private:
  process::Child relay_;
  std::size_t rank_ = 0;
  std::size_t size_ = 0;
};

}  // namespace ludex::tournament
