#include "tournament/run/run.h"

#include <fmt/format.h>

#include "base/process/packing.h"
#include "tournament/networks.h"
#include "tournament/run/jobs.h"
#include "tournament/run/schedule.h"

namespace ludex::tournament {
namespace {

// A kill loses at most the matches that ended in this much time, and they are simply played again.
constexpr Seconds commit_interval{0.25};

// A rank's first message. After it, it sends lists of Finished, and is sent a worker's number with a Batch.
struct Greeting {
  std::string error;
  std::uint64_t digest = 0;
  process::Cores cores;

  void serialize(auto& archive) { archive(error, digest, cores); }
};

[[noreturn]] void lose_rank(const std::optional<Cluster::Message>& last) {
  throw InputError(
      fmt::format("{} has stopped. The matches stored so far are safe; run the same command again",
                  last ? fmt::format("rank {}", last->rank) : "MPI"));
}

std::vector<process::Cores> gather_ranks(const Tournament& tournament, Cluster* cluster) {
  std::vector<process::Cores> ranks(cluster != nullptr ? cluster->size() : 1);
  ranks.front() = process::available_cores();
  for (std::size_t heard = 1; heard < ranks.size(); ++heard) {
    const std::optional<Cluster::Message> message = cluster->await();
    if (!message || message->bytes.empty()) lose_rank(message);
    const auto greeting = process::unpack<Greeting>(message->bytes);
    const std::string who = fmt::format("rank {} on {}", message->rank, greeting.cores.host);
    if (!greeting.error.empty()) throw InputError(fmt::format("{} cannot start: {}", who, greeting.error));
    if (greeting.digest != tournament.digest())
      throw InputError(who + " has other rules, agents or options than rank 0, or another build of Ludex");
    ranks[message->rank] = greeting.cores;
  }
  return ranks;
}

class Director {
 public:
  // `take` gets each match as it ends. `store` is where it puts them, if anywhere.
  Director(const Tournament& tournament, Store* store, std::function<void(const MatchResult&)> take,
           const RunOptions& options)
      : plan_(tournament.plan),
        store_(store),
        take_(std::move(take)),
        options_(options),
        schedule_(plan_, store),
        networks_(tournament),
        workers_(tournament) {
    const Demand demand{options.jobs, tournament.threads_per_match(), tournament.is_timed(),
                        tournament.is_serial()};
    const Jobs jobs = share_out(gather_ranks(tournament, options.cluster), demand);
    for (std::size_t rank = 0; rank < jobs.of_rank.size(); ++rank) {
      owed_.emplace_back(jobs.of_rank[rank]);
      for (std::size_t worker = 0; worker < jobs.of_rank[rank]; ++worker) idle_.emplace_back(rank, worker);
    }
    if (jobs.held_back) {
      options.notice(fmt::format("playing only {} at a time, since {}", idle_.size(),
                                 demand.serial ? "a remote agent plays one match at a time"
                                               : "timed matches must not share a core"));
    }
  }

  std::uint64_t run() {
    Clock::time_point next_commit = Clock::now();
    Clock::time_point next_progress = Clock::now();
    for (hand_out(); busy_ > 0 && !only_surplus_is_left();) {
      collect();
      hand_out();
      if (Clock::now() >= next_progress) {
        options_.progress(schedule_.share_done());
        next_progress = Deadline::after(Seconds(0.1)).time;
      }
      if (uncommitted_ && Clock::now() >= next_commit) {
        commit();
        next_commit = Deadline::after(commit_interval).time;
      }
    }
    commit();
    return played_;
  }

 private:
  void commit() {
    if (store_ != nullptr) store_->commit();
    uncommitted_ = false;
  }

  // As when sequential tests have ended while matches were under way.
  [[nodiscard]] bool only_surplus_is_left() const {
    return plan_.sprt && !idle_.empty() && schedule_.matches_left() == 0;
  }

  void hand_out() {
    for (; !idle_.empty(); idle_.pop_front(), ++busy_) {
      const std::optional<Batch> batch = schedule_.next();
      if (!batch) return;
      const auto [rank, worker] = idle_.front();
      owed_[rank][worker] = batch->count;
      if (rank == 0) {
        workers_.give(worker, *batch);
      } else {
        options_.cluster->send(rank, process::pack(std::pair(worker, *batch)));
      }
    }
  }

  void collect() {
    Cluster* const cluster = options_.cluster;
    accept(0, workers_.collect(cluster != nullptr ? &cluster->channel() : nullptr));
    if (cluster == nullptr) return;
    std::optional<Cluster::Message> message;
    while ((message = cluster->take()) && !message->bytes.empty())
      accept(message->rank, process::unpack<std::vector<Finished>>(message->bytes));
    if (!message && !cluster->channel().closed()) return;
    commit();
    lose_rank(message);
  }

  void accept(std::size_t rank, const std::vector<Finished>& results) {
    networks_.check();
    for (const auto& [worker, result] : results) {
      take_(result);
      schedule_.record(result);
      uncommitted_ = true;
      ++played_;
      if (result.status != MatchStatus::played) mention_failure(result);
      if (--owed_[rank][worker] > 0) continue;
      idle_.emplace_back(rank, worker);
      --busy_;
    }
  }

  // The first few, so that a broken agent shows before a long run is wasted on it.
  void mention_failure(const MatchResult& result) {
    constexpr std::uint64_t most_mentioned = 3;
    if (++failures_ > most_mentioned) return;
    const std::string& game = plan_.games[plan_.pairings[result.id.pairing].game].name;
    options_.notice(result.forfeit ? fmt::format("{} forfeits a match of {}: {}",
                                                 plan_.agents[result.seats[*result.forfeit].agent].name, game,
                                                 result.detail)
                                   : fmt::format("a match of {} is void: {}", game, result.detail));
  }

  const Plan& plan_;
  Store* store_;
  std::function<void(const MatchResult&)> take_;
  const RunOptions& options_;
  Schedule schedule_;
  NetworkGuard networks_;
  Workers workers_;
  std::vector<std::vector<std::uint64_t>> owed_;  // matches, by rank and worker
  std::deque<std::pair<std::size_t, std::size_t>> idle_;
  std::size_t busy_ = 0;
  std::uint64_t played_ = 0;
  std::uint64_t failures_ = 0;
  bool uncommitted_ = false;
};

}  // namespace

std::uint64_t run(const Tournament& tournament, Store& store, const RunOptions& options) {
  return Director(
             tournament, &store, [&](const MatchResult& match) { store.add(match); }, options)
      .run();
}

void run(const Tournament& tournament, const std::function<void(const MatchResult&)>& take,
         const RunOptions& options) {
  std::vector<std::uint64_t> due(tournament.plan.pairings.size());
  std::map<std::pair<std::size_t, std::uint64_t>, MatchResult> early;
  const auto take_in_order = [&](const MatchResult& match) {
    const std::size_t pairing = match.id.pairing;
    early[{pairing, match.id.number}] = match;
    for (; const auto next = early.extract({pairing, due[pairing]}); ++due[pairing]) take(next.mapped());
  };
  Director(tournament, nullptr, take_in_order, options).run();
}

void assist(Cluster& cluster, const std::function<Tournament()>& get_ready) {
  Greeting greeting{{}, 0, process::available_cores()};
  std::optional<Tournament> tournament;
  try {
    tournament = get_ready();
    greeting.digest = tournament->digest();
  } catch (const std::exception& error) {
    greeting.error = error.what();
  }
  cluster.send(0, process::pack(greeting));
  if (!tournament) return static_cast<void>(cluster.await());

  Workers workers(*tournament);
  while (!cluster.channel().closed()) {
    const std::vector<Finished> finished = workers.collect(&cluster.channel());
    if (!finished.empty()) cluster.send(0, process::pack(finished));
    while (const std::optional<Cluster::Message> message = cluster.take()) {
      const auto [worker, batch] = process::unpack<std::pair<std::size_t, Batch>>(message->bytes);
      workers.give(worker, batch);
    }
  }
}

}  // namespace ludex::tournament
