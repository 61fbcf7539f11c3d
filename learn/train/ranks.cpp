#include "learn/train/ranks.h"

#include <fmt/format.h>

#include <numeric>

#include "base/process/packing.h"
#include "search/net/network_file.h"
#include "tournament/run/jobs.h"

namespace ludex::train {
namespace {

struct Enrolment {
  process::Cores cores;
  std::uint64_t fingerprint = 0;

  void serialize(auto& archive) { archive(cores, fingerprint); }
};

// The file has the weights only roughly, so they come again.
struct Briefing {
  std::string network;
  std::vector<float> weights;
  Trainer::Crew crew;

  void serialize(auto& archive) { archive(network, weights, crew); }
};

struct RoundOrder {
  double progress = 0;
  std::optional<Seconds> time;

  void serialize(auto& archive) { archive(progress, time); }
};

template <class Value>
std::optional<Value> from_rank_zero(tournament::Cluster& cluster) {
  std::optional<tournament::Cluster::Message> message = cluster.await();
  if (!message || message->bytes.empty()) return std::nullopt;
  return process::unpack<Value>(std::move(message->bytes));
}

}  // namespace

Ranks::Ranks(std::unique_ptr<tournament::Cluster> cluster, const GameTraits& game,
             std::optional<std::size_t> threads)
    : cluster_(std::move(cluster)) {
  std::vector<process::Cores> cores = {process::available_cores()};
  for (std::string& bytes : answers()) {
    const auto greeting = process::unpack<Enrolment>(std::move(bytes));
    if (greeting.fingerprint != game.fingerprint)
      throw InputError(
          fmt::format("rank {} on {} has other rules than rank 0", cores.size(), greeting.cores.host));
    cores.push_back(greeting.cores);
  }
  threads_ = tournament::share_out(cores, {threads}).of_rank;
}

std::size_t Ranks::all_threads() const {
  return std::accumulate(threads_.begin(), threads_.end(), std::size_t{0});
}

std::vector<std::string> Ranks::answers() {
  std::vector<std::string> all(cluster_ ? cluster_->size() - 1 : 0);
  for (std::size_t count = 0; count < all.size(); ++count) {
    std::optional<tournament::Cluster::Message> message = cluster_->await();
    if (!message || message->bytes.empty())
      throw InputError("a rank has left. The same command goes on from the last checkpoint");
    all[message->rank - 1] = std::move(message->bytes);
  }
  return all;
}

Trainer::Crew Ranks::brief(const net::Network& start, std::uint64_t seed, std::uint64_t most_games) {
  const Trainer::Crew own{all_threads(), seed, most_games, 0, own_threads()};
  Trainer::Crew crew = own;
  for (std::size_t rank = 1; rank < threads_.size(); ++rank) {
    crew.first_own += std::exchange(crew.own, threads_[rank]);
    cluster_->send(rank, process::pack(Briefing{net::bytes_of(start), start.weights.flat(), crew}));
  }
  return own;
}

void Ranks::run_round(Trainer& trainer, double progress, const Deadline& deadline) {
  const auto tell_all = [&](const auto& value) {
    if (!cluster_) return;
    const std::string bytes = process::pack(value);
    for (std::size_t rank = 1; rank < threads_.size(); ++rank) cluster_->send(rank, bytes);
    cluster_->channel().flush();
  };
  RoundOrder order{progress, std::nullopt};
  if (deadline.time != Clock::time_point::max()) order.time = deadline.time - Clock::now();
  tell_all(order);
  Trainer::Share whole = trainer.play_round(progress, deadline);
  for (std::string& bytes : answers()) whole.add(process::unpack<Trainer::Share>(std::move(bytes)));
  tell_all(whole);
  trainer.adopt(whole);
}

void assist_in_training(tournament::Cluster& cluster, const Game& game, const Setups& setups) {
  cluster.send(0, process::pack(Enrolment{process::available_cores(), game.traits().fingerprint}));
  cluster.channel().flush();
  const GameSample sample(*game.make_machine(), setups);
  const std::optional<Briefing> briefing = from_rank_zero<Briefing>(cluster);
  if (!briefing) return;
  net::Network start = net::parse_network(briefing->network);
  start.weights.assign(briefing->weights);
  const auto encoding = std::make_shared<const net::Encoding>(game, start.interface);
  Trainer trainer(game, sample, encoding, std::move(start), Recipe(), briefing->crew);
  while (const std::optional<RoundOrder> order = from_rank_zero<RoundOrder>(cluster)) {
    cluster.send(0, process::pack(trainer.play_round(
                        order->progress, order->time ? Deadline::after(*order->time) : Deadline{})));
    const std::optional<Trainer::Share> whole = from_rank_zero<Trainer::Share>(cluster);
    if (!whole) return;
    trainer.adopt(*whole);
  }
}

}  // namespace ludex::train
