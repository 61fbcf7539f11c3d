#include "tournament/run/schedule.h"

namespace ludex::tournament {

Schedule::Schedule(const Plan& plan, const Store* store) {
  for (std::size_t pairing = 0; pairing < plan.pairings.size(); ++pairing) {
    Queue& queue = queues_.emplace_back();
    queue.missing = store != nullptr ? store->missing(pairing)
                                     : std::vector<MatchRange>{{0, plan.pairings[pairing].matches}};
    std::ranges::reverse(queue.missing);
    for (const MatchRange& range : queue.missing) queue.unfinished += range.end - range.first;
    turns_.push_back(pairing);
    if (!plan.sprt || store == nullptr) continue;
    queue.stop.emplace(plan.pairings[pairing], *plan.sprt);
    store->read(pairing, [&](const MatchResult& result) {
      queue.stop->add(result);
      return !queue.stop->decided();
    });
  }
}

std::optional<Batch> Schedule::next() {
  // Long enough to hide the wait between batches, and short enough to end evenly.
  constexpr double batch_seconds = 0.05;
  for (; !turns_.empty(); turns_.pop_front()) {
    const std::size_t pairing = turns_.front();
    Queue& queue = queues_[pairing];
    if (queue.missing.empty() || queue.left() == 0) continue;
    MatchRange& range = queue.missing.back();
    // It grows no faster than what is known of the pairing.
    const double fitting =
        batch_seconds * static_cast<double>(queue.finished) / std::max(queue.seconds, batch_seconds);
    const Batch batch{
        {pairing, range.first},
        std::clamp<std::uint64_t>(static_cast<std::uint64_t>(fitting), 1, range.end - range.first)};
    range.first += batch.count;
    if (range.first == range.end) queue.missing.pop_back();
    turns_.pop_front();
    turns_.push_back(pairing);
    return batch;
  }
  return std::nullopt;
}

void Schedule::record(const MatchResult& result) {
  Queue& queue = queues_[result.id.pairing];
  --queue.unfinished;
  if (queue.stop) queue.stop->add(result);
  ++queue.finished;
  // A match whose process is gone has no time, and may well have hung.
  queue.seconds += result.seconds > 0 ? result.seconds : 1;
}

std::uint64_t Schedule::matches_left() const {
  std::uint64_t left = 0;
  for (const Queue& queue : queues_) left += queue.left();
  return left;
}

double Schedule::share_done() const {
  double spent = 0;
  double to_come = 0;
  double paces = 0;
  double measured = 0;
  double unmeasured_matches = 0;
  for (const Queue& queue : queues_) {
    if (queue.finished == 0) {
      unmeasured_matches += static_cast<double>(queue.left());
      continue;
    }
    const double pace = queue.seconds / static_cast<double>(queue.finished);
    spent += queue.seconds;
    to_come += pace * static_cast<double>(queue.left());
    paces += pace;
    measured += 1;
  }
  return measured == 0 ? 0 : spent / (spent + to_come + unmeasured_matches * paces / measured);
}

}  // namespace ludex::tournament
