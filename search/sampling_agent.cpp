#include "search/sampling_agent.h"

#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>

#include <cmath>
#include <future>
#include <tuple>

#include "base/assert.h"
#include "search/odds.h"

namespace ludex {
namespace {

// A higher one is better, and so is the same win sooner.
std::pair<std::int64_t, std::int64_t> guarantee_of(const MoveScore& score) {
  return {std::llround(score.lower / reward_tolerance),
          -static_cast<std::int64_t>(score.steps_to_win.value_or(std::numeric_limits<int>::max()))};
}

double nearness_of(const MoveScore& score) {
  return score.samples > 0 ? score.nearness_sum / score.samples : 0;
}

// The nearness that a move must have to be among the nearest. It is 0 if another move is better.
double least_nearness(const std::vector<MoveScore>& scores) {
  constexpr double short_by_rounding = 1 - 1e-9;
  const MoveScore& nearest = *std::ranges::max_element(scores, {}, nearness_of);
  const bool is_among_the_best = std::ranges::all_of(scores, [&](const MoveScore& score) {
    return score.samples == 0 || score.mean() < nearest.mean() + reward_tolerance;
  });
  return is_among_the_best ? nearness_of(nearest) * short_by_rounding : 0;
}

void add_scores(const std::vector<MoveScore>& scores, bool with_proofs, std::vector<MoveScore>& total) {
  LUDEX_ASSERT(scores.size() <= total.size());
  for (std::size_t move = 0; move < scores.size(); ++move) {
    total[move].add_samples(scores[move]);
    if (!with_proofs) continue;
    if (guarantee_of(scores[move]) > guarantee_of(total[move]))
      total[move].steps_to_win = scores[move].steps_to_win;
    total[move].lower = std::max(total[move].lower, scores[move].lower);
    total[move].upper = std::min(total[move].upper, scores[move].upper);
  }
}

bool is_proved(const MoveScore& score) { return score.upper - score.lower < reward_tolerance; }

// Rounded, so that a proved goal of 30 is not shown as 30.000001.
double as_value(double reward) { return std::round(std::clamp(reward, 0.0, 1.0) * 1e6) / 1e4; }

std::optional<double> value_of(const MoveScore& score) {
  if (is_proved(score)) return as_value(score.lower);
  if (score.samples == 0) return std::nullopt;
  return as_value(std::clamp<double>(score.mean(), score.lower, score.upper));
}

class SamplingAgent final : public Agent {
 public:
  SamplingAgent(const Seat& seat, const SamplingPlan& plan,
                const std::function<std::unique_ptr<Sampler>(Random)>& make_sampler)
      : game_(seat.game), role_(seat.role), plan_(plan), threads_(seat.threads), random_(seat.seed) {
    if (votes()) threads_ = std::min(threads_, plan.voters);
    while (samplers_.size() < std::max(threads_, plan.voters))
      samplers_.push_back(make_sampler(random_.fork()));
  }

  void prepare(const Budget& budget) override { ponder(&game_.initial_state(), budget); }

  void ponder(const State* state, const Budget& budget) override {
    if (samplers_.front()->remembers()) search(*state, budget);
  }

  Move choose(const Turn& turn, const Budget& budget) override {
    report_ = {};
    if (turn.legal_moves.size() == 1 && !turn.analyse) return turn.legal_moves.front();
    const std::vector<Samples> parts = search(*turn.state, budget);
    std::vector<MoveScore> scores(turn.legal_moves.size());
    // What a voter proves holds only for its own run of chance.
    const bool with_proofs = !votes() || !game_.traits().chance;
    for (const Samples& part : parts) add_scores(part.moves, with_proofs, scores);
    std::size_t best = votes() ? elect(parts, scores) : pick(scores);
    // Hoping for more than a sure win has led round in a circle, and could again.
    if (!game_.traits().chance && !met_.insert(turn.state->hash()).second) {
      const auto surest = std::ranges::max_element(scores, {}, guarantee_of);
      if (surest->steps_to_win) best = static_cast<std::size_t>(surest - scores.begin());
    }
    write_report(turn, parts, scores, best, with_proofs);
    return turn.legal_moves[best];
  }

  void observe(const Observation& observation) override {
    for (const auto& sampler : samplers_) sampler->follow(observation.all_moves);
  }

 private:
  [[nodiscard]] bool votes() const { return plan_.voters > 1; }

  std::size_t pick(const std::vector<MoveScore>& scores) {
    if (total_mix(scores) > 0) {
      std::vector<double> odds(scores.size());
      std::ranges::transform(scores, odds.begin(), &MoveScore::mix);
      return pick_by_odds(odds, random_.fraction());
    }
    return best_move(scores, plan_.choice, random_.below(scores.size()));
  }

  static double total_mix(const std::vector<MoveScore>& scores) {
    double total = 0;
    for (const MoveScore& score : scores) total += score.mix;
    return total;
  }

  std::size_t elect(const std::vector<Samples>& parts, const std::vector<MoveScore>& scores) {
    std::vector<std::pair<std::size_t, double>> support;
    support.reserve(scores.size());
    for (const MoveScore& score : scores) support.emplace_back(0, score.mean());
    for (const Samples& part : parts) {
      if (!part.moves.empty()) ++support[pick(part.moves)].first;
    }
    return static_cast<std::size_t>(std::ranges::max_element(support) - support.begin());
  }

  void write_report(const Turn& turn, const std::vector<Samples>& parts, const std::vector<MoveScore>& scores,
                    std::size_t best, bool with_proofs) {
    const bool proves_goals = with_proofs && plan_.rewards_are_goals;
    report_ =
        std::ranges::max(parts, {}, [&](const Samples& part) {
          const std::vector<JointMove>& line = part.report.main_line;
          return std::pair(part.report.solved, !line.empty() && line[0][role_] == turn.legal_moves[best]);
        }).report;
    report_.solved &= proves_goals;
    if (report_.value) report_.value = as_value(*report_.value / 100);
    if (!report_.solved && scores.size() > 1) report_.value = value_of(scores[best]);
    if (!report_.main_line.empty() && report_.main_line[0][role_] != turn.legal_moves[best])
      report_.main_line.clear();

    report_.nodes = report_.playouts = 0;
    std::uint64_t faults = 0;
    for (const Samples& part : parts) {
      report_.nodes += part.report.nodes;
      report_.playouts += part.report.playouts;
      report_.depth = std::max(report_.depth, part.report.depth);
      faults += part.faults;
    }
    if (faults > 0) report_.note = note_on_faults(faults);
    const double mix = total_mix(scores);
    for (std::size_t move = 0; move < scores.size(); ++move) {
      const MoveScore& score = scores[move];
      report_.moves.push_back({turn.legal_moves[move], scores.size() == 1 ? report_.value : value_of(score),
                               static_cast<std::uint64_t>(score.samples), proves_goals && is_proved(score),
                               mix > 0 ? std::optional(score.mix / mix) : std::nullopt});
    }
  }

  // The samplers that one thread runs, one after another.
  void run_samplers(std::size_t thread, const State& state, const Budget& budget,
                    std::vector<Samples>& parts) {
    for (std::size_t index = thread; index < samplers_.size(); index += threads_) {
      const std::size_t still_to_run = (samplers_.size() - index + threads_ - 1) / threads_;
      Budget share = budget.share(1 / static_cast<double>(still_to_run));
      const bool one_more = index < budget.iterations % samplers_.size();
      share.iterations = budget.iterations / samplers_.size() + (one_more ? 1 : 0);
      if (index > 0) share.suggest = nullptr;
      parts[index] = samplers_[index]->search(state, share);
    }
  }

  std::vector<Samples> search(const State& state, Budget budget) {
    if (samplers_.front()->uses_all_threads(budget)) return {samplers_.front()->search(state, budget)};
    // A proof ends the other threads' work, unless that would make a repeatable search depend on their speed.
    std::stop_source enough;
    const std::stop_callback pass_on(budget.deadline.stop, [&] { enough.request_stop(); });
    budget.deadline.stop = enough.get_token();
    std::vector<Samples> parts(samplers_.size());
    std::vector<std::future<void>> runs;
    for (std::size_t thread = 0; thread < threads_; ++thread) {
      runs.push_back(std::async(thread == 0 ? std::launch::deferred : std::launch::async, [&, thread] {
        run_samplers(thread, state, budget, parts);
        if (!votes() && parts[thread].report.solved && budget.iterations == Budget::unlimited)
          enough.request_stop();
      }));
    }
    try {
      for (std::future<void>& run : runs) run.get();
    } catch (...) {
      enough.request_stop();
      throw;
    }
    return parts;
  }

  const Game& game_;
  Role role_;
  SamplingPlan plan_;
  std::size_t threads_;
  Random random_;
  std::vector<std::unique_ptr<Sampler>> samplers_;
  absl::flat_hash_set<std::uint64_t> met_;  // the states in which it has chosen
};

}  // namespace

std::size_t best_move(const std::vector<MoveScore>& scores, FinalChoice choice, std::size_t favourite) {
  const auto best_by = [&](const auto& rank) {
    std::size_t best = favourite;
    for (std::size_t move = 0; move < scores.size(); ++move) {
      if (rank(scores[move]) > rank(scores[best])) best = move;
    }
    return best;
  };
  const double near_enough = least_nearness(scores);
  const auto merit = [&](const MoveScore& score) {
    return std::tuple(nearness_of(score) >= near_enough,
                      choice == FinalChoice::most_samples ? score.samples : 0, score.mean());
  };
  const std::size_t safest =
      best_by([&](const MoveScore& score) { return std::pair(guarantee_of(score), merit(score)); });
  const float guaranteed = scores[safest].lower;
  const auto may_beat_it = [&](const MoveScore& score) {
    return score.upper > guaranteed + reward_tolerance;
  };
  const std::size_t likeliest =
      best_by([&](const MoveScore& score) { return std::pair(may_beat_it(score), merit(score)); });
  const MoveScore& hope = scores[likeliest];
  // A move that risks nothing may still put off a win for ever.
  const bool worth_the_risk = hope.mean() > guaranteed + reward_tolerance ||
                              (hope.lower >= guaranteed && !scores[safest].steps_to_win);
  return may_beat_it(hope) && worth_the_risk ? likeliest : safest;
}

std::string note_on_faults(std::uint64_t lines) {
  return lines > 0 ? fmt::format("{} lines met a fault of the rules; `ludex check` looks for it", lines) : "";
}

std::unique_ptr<Agent> make_sampling_agent(
    const Seat& seat, const SamplingPlan& plan,
    const std::function<std::unique_ptr<Sampler>(Random)>& make_sampler) {
  return std::make_unique<SamplingAgent>(seat, plan, make_sampler);
}

}  // namespace ludex
