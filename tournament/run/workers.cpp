#include "tournament/run/workers.h"

#include <sys/mman.h>

#include <new>
#include <utility>

#include "base/assert.h"
#include "base/process/packing.h"
#include "tournament/run/play.h"

namespace ludex::tournament {
namespace {

constexpr Seconds watch_interval{0.05};
constexpr Seconds longest_gap{2};

static_assert(std::atomic<Clock::time_point>::is_always_lock_free, "a lock would not work between processes");

void work(const Tournament& tournament, Watch& watch, process::Channel& channel) {
  std::vector<std::unique_ptr<StateMachine>> machines(tournament.games.size());
  while (const std::optional<std::string> message = channel.await_message()) {
    const auto batch = process::unpack<Batch>(*message);
    const std::size_t game = tournament.plan.pairings[batch.first.pairing].game;
    if (!machines[game]) machines[game] = tournament.games[game].game->make_machine();
    for (MatchId id = batch.first; id.number < batch.first.number + batch.count; ++id.number) {
      const MatchResult result = play(tournament, id, *machines[game], watch);
      channel.send_message(process::pack(result));
      channel.flush();
      // What went wrong may have left this process unfit, so a fresh one goes on.
      if (result.status != MatchStatus::played) return;
    }
  }
}

}  // namespace

Workers::Worker::Worker() {
  void* const memory =
      ::mmap(nullptr, sizeof(Watch), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  watch.reset(new (memory) Watch, [](Watch* shared) { ::munmap(shared, sizeof(Watch)); });
}

void Workers::give(std::size_t worker, const Batch& batch) {
  while (workers_.size() <= worker) workers_.emplace_back();
  workers_[worker].left = batch;
  workers_[worker].was_suspended = false;
  send_batch(workers_[worker]);
}

void Workers::send_batch(Worker& worker) {
  if (worker.left.count == 0) return;
  if (!worker.process) {
    worker.watch->seat = Watch::nobody;
    worker.watch->due = Clock::time_point::max();
    worker.process.emplace([&](process::Channel& channel) { work(tournament_, *worker.watch, channel); });
  }
  worker.process->channel().send_message(process::pack(worker.left));
}

std::vector<Finished> Workers::collect(process::Channel* also) {
  std::vector<process::Channel*> channels;
  if (also != nullptr) channels.push_back(also);
  for (Worker& worker : workers_) {
    if (worker.process) channels.push_back(&worker.process->channel());
  }
  const Clock::time_point before = Clock::now();
  process::Channel::exchange(channels, watch_interval);
  const Clock::time_point now = Clock::now();
  // A paused container gets no signal, but its wait is far too long.
  if (suspensions_.any_new() || now - before > longest_gap) make_up_for_suspension();

  std::vector<Finished> finished;
  for (std::size_t index = 0; index < workers_.size(); ++index) {
    Worker& worker = workers_[index];
    if (!worker.process) continue;
    take_results(index, finished);
    if (worker.process && (worker.process->channel().closed() || worker.watch->due.load() < now))
      bury(index, now, finished);
    if (!worker.process) send_batch(worker);
  }
  return finished;
}

// A timed match starts again, since one side lost its thinking time or gained some. Any other goes on, as
// does a match that a remote player holds.
void Workers::make_up_for_suspension() {
  for (Worker& worker : workers_) {
    if (worker.left.count == 0) continue;
    const Pairing& pairing = tournament_.plan.pairings[worker.left.first.pairing];
    if (tournament_.is_timed(pairing) && !tournament_.is_serial()) {
      worker.process.reset();
      send_batch(worker);
    } else {
      worker.was_suspended = true;
    }
  }
}

void Workers::take_results(std::size_t index, std::vector<Finished>& finished) {
  Worker& worker = workers_[index];
  while (const std::optional<std::string> message = worker.process->channel().take_message()) {
    auto result = process::unpack<MatchResult>(*message);
    LUDEX_ASSERT(worker.left.count > 0 && result.id.number == worker.left.first.number);
    if (result.status == MatchStatus::timeout && std::exchange(worker.was_suspended, false))
      return worker.process.reset();
    finished.push_back({index, std::move(result)});
    ++worker.left.first.number;
    --worker.left.count;
    worker.killed_before = false;
    if (finished.back().result.status != MatchStatus::played) return worker.process.reset();
  }
}

void Workers::bury(std::size_t index, Clock::time_point now, std::vector<Finished>& finished) {
  Worker& worker = workers_[index];
  const bool died = worker.process->channel().closed();
  const process::Exit exit = worker.process->stop(Seconds(died ? 5 : 0));
  for (std::size_t before = -1; before != worker.process->channel().bytes_received();) {
    before = worker.process->channel().bytes_received();
    worker.process->channel().exchange({});
  }
  take_results(index, finished);
  if (!worker.process) return;
  worker.process.reset();

  // Only now is the watch still. The agent may have answered just before it was killed.
  if (worker.left.count == 0) return;
  if (!died && (worker.watch->due.load() >= now || std::exchange(worker.was_suspended, false))) return;
  // Nor is it to blame if someone killed the process, unless that happens again, as it does for want of
  // memory.
  if (died && exit.was_killed() && !std::exchange(worker.killed_before, true)) return;
  const int seat = worker.watch->seat;
  finished.push_back(
      {index,
       broken_off(tournament_.plan, worker.left.first, died ? MatchStatus::crash : MatchStatus::timeout,
                  seat == Watch::nobody ? std::nullopt : std::optional<std::size_t>(seat),
                  died ? "its process " + exit.describe() : "it did not answer in time")});
  ++worker.left.first.number;
  --worker.left.count;
  worker.killed_before = false;
}

}  // namespace ludex::tournament
