#pragma once

#include <deque>
#include <memory>

#include "base/process/child.h"
#include "base/process/suspension.h"
#include "tournament/run/contestant.h"

namespace ludex::tournament {

// Matches of one pairing, with consecutive numbers.
struct Batch {
  MatchId first;
  std::uint64_t count = 0;

  void serialize(auto& archive) { archive(first, count); }
};

struct Finished {
  std::size_t worker = 0;
  MatchResult result;

  void serialize(auto& archive) { archive(worker, result); }
};

// Processes that play matches on this machine. Each is a copy of this one, so it has the compiled games at no
// cost, and one that crashes or hangs is simply replaced.
class Workers {
 public:
  explicit Workers(const Tournament& tournament) : tournament_(tournament) {}

  // Workers are numbered from 0. This one must have finished its last batch.
  void give(std::size_t worker, const Batch& batch);
  // Waits a short while, or until a worker or `also` has sent something. Every match that was given comes
  // back exactly once, in order for each worker.
  std::vector<Finished> collect(process::Channel* also = nullptr);

 private:
  struct Worker {
    Worker();

    std::shared_ptr<Watch> watch;
    std::optional<process::Child> process;
    Batch left;
    bool killed_before = false;  // from outside, in the same match
    bool was_suspended = false;  // in this batch, so that one timeout does not count
  };

  void send_batch(Worker& worker);
  void make_up_for_suspension();
  void take_results(std::size_t index, std::vector<Finished>& finished);
  void bury(std::size_t index, Clock::time_point now, std::vector<Finished>& finished);

  const Tournament& tournament_;
  std::deque<Worker> workers_;
  process::Suspensions suspensions_;
};

}  // namespace ludex::tournament
