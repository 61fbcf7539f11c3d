#pragma once

#include <atomic>
#include <deque>
#include <future>

#include "search/mcts/batch.h"

namespace ludex::mcts {

// The runners of one tree, one for each thread. The first works on the caller's.
template <class Runner>
class Crew {
 public:
  Crew(SharedSearch& search, Random random) : search_(search), random_(random) {
    runners_.emplace_back(search_, random_.fork());
  }

  [[nodiscard]] Runner& first() { return runners_.front(); }
  [[nodiscard]] std::deque<Runner>& all() { return runners_; }

  void begin_search(const Budget& budget) {
    threads_ = search_.settings.shares_a_tree(budget) ? search_.settings.threads : 1;
    while (runners_.size() < threads_) runners_.emplace_back(search_, random_.fork());
    for (Runner& runner : runners_) runner.begin_search(budget.deadline);
    search_.tree.set_shared(threads_ > 1);
    iterations_ = 0;
  }

  [[nodiscard]] bool has_spent(const Budget& budget) const {
    return iterations_ >= budget.iterations || budget.deadline.passed();
  }

  // Each thread runs batches of next_batch(runner) descents, until that is 0 or the budget is spent.
  template <class NextBatch>
  void grow(const Budget& budget, const NextBatch& next_batch) {
    std::atomic<bool> has_failed = false;
    const auto work = [&](Runner& runner) {
      try {
        while (!has_failed && !has_spent(budget) && run_batch(runner, next_batch(runner), budget)) {
        }
      } catch (const Cancelled&) {
        return;
      } catch (...) {
        has_failed = true;
        throw;
      }
    };
    std::vector<std::future<void>> others;
    for (std::size_t thread = 1; thread < threads_; ++thread)
      others.push_back(std::async(std::launch::async, work, std::ref(runners_[thread])));
    work(first());
    for (std::future<void>& other : others) other.get();
  }

  [[nodiscard]] SearchEffort effort() const {
    SearchEffort total;
    for (const Runner& runner : runners_) total.add(runner.effort(), runner.rewards().highest(search_.role));
    return total;
  }

 private:
  bool run_batch(Runner& runner, std::size_t wanted, const Budget& budget) {
    const std::uint64_t so_far = iterations_.fetch_add(wanted);
    if (wanted == 0 || so_far >= budget.iterations) return false;
    runner.run(std::min<std::uint64_t>(wanted, budget.iterations - so_far), so_far);
    return true;
  }

  SharedSearch& search_;
  Random random_;
  std::deque<Runner> runners_;
  std::size_t threads_ = 1;
  std::atomic<std::uint64_t> iterations_ = 0;
};

}  // namespace ludex::mcts
