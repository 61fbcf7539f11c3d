// The relay between one rank of Ludex and MPI. Its standard input is a channel to that rank, and
// tournament/run/cluster.cpp is the other end.

#include <mpi.h>
#include <unistd.h>

#include <list>
#include <set>

#include "base/process/channel.h"
#include "base/process/packing.h"
#include "tournament/run/cluster.h"

namespace {

using ludex::Seconds;
using ludex::process::Channel;
using Message = ludex::tournament::Cluster::Message;

// An empty message says that its sender is leaving. Messages between two ranks keep their order, so it is the
// last.
class Relay {
 public:
  explicit Relay(Channel& channel) : channel_(channel) {
    int size = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int other = 0; other < size; ++other) {
      if ((other == 0) != (rank_ == 0)) peers_.insert(other);
    }
    staying_ = peers_;
    channel_.send_message(ludex::process::pack(std::pair<std::size_t, std::size_t>(rank_, size)));
  }

  // MPI's own waits would spin, and take a core from the matches.
  void run() {
    constexpr Seconds nap{0.002};
    while (!leaving_ || !staying_.empty() || !sending_.empty()) {
      channel_.exchange(nap);
      pass_outgoing();
      pass_incoming();
      sending_.remove_if([](Sending& sending) {
        int done = 0;
        MPI_Test(&sending.request, &done, MPI_STATUS_IGNORE);
        return done != 0;
      });
    }
  }

 private:
  struct Sending {
    std::string bytes;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  void send(int rank, std::string bytes) {
    Sending& sending = sending_.emplace_back(Sending{std::move(bytes)});
    MPI_Isend(sending.bytes.data(), static_cast<int>(sending.bytes.size()), MPI_BYTE, rank, 0, MPI_COMM_WORLD,
              &sending.request);
  }

  void leave() {
    if (std::exchange(leaving_, true)) return;
    for (const int peer : peers_) send(peer, {});
  }

  void pass_outgoing() {
    while (const std::optional<std::string> message = channel_.take_message()) {
      if (message->empty()) leave();
      if (leaving_) continue;
      auto [rank, bytes] = ludex::process::unpack<Message>(*message);
      send(static_cast<int>(rank), std::move(bytes));
    }
    if (channel_.closed()) leave();
  }

  void pass_incoming() {
    for (;;) {
      int arrived = 0;
      int length = 0;
      MPI_Status status;
      MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &arrived, &status);
      // A probe that finds nothing may fetch something for the next one.
      if (arrived == 0) MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &arrived, &status);
      if (arrived == 0) return;
      MPI_Get_count(&status, MPI_BYTE, &length);
      std::string bytes(static_cast<std::size_t>(length), '\0');
      MPI_Recv(bytes.data(), length, MPI_BYTE, status.MPI_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      if (bytes.empty()) staying_.erase(status.MPI_SOURCE);
      if (bytes.empty() && rank_ != 0) leave();
      if (!leaving_)
        channel_.send_message(
            ludex::process::pack(Message{static_cast<std::size_t>(status.MPI_SOURCE), bytes}));
    }
  }

  Channel& channel_;
  int rank_ = 0;
  std::set<int> peers_;
  std::set<int> staying_;
  std::list<Sending> sending_;
  bool leaving_ = false;
};

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  try {
    Channel channel(STDIN_FILENO);
    Relay(channel).run();
  } catch (const std::exception&) {
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
  return 0;
}
