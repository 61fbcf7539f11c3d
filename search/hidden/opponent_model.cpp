#include "search/hidden/opponent_model.h"

#include <cmath>
#include <numeric>

#include "search/eval/rounded_math.h"

namespace ludex::hidden {
namespace {

double effective_size_of(const belief::Particles& particles) {
  double squares = 0;
  for (const belief::Particle& particle : particles) squares += particle.weight * particle.weight;
  return 1 / squares;
}

belief::Particles with_ratios(belief::Particles particles, std::span<const double> log_ratios, double power) {
  const double highest = std::ranges::max(log_ratios);
  double total = 0;
  for (std::size_t index = 0; index < particles.size(); ++index) {
    const double exponent = std::max(power * (log_ratios[index] - highest), -60.0);
    total += particles[index].weight *= rounded_exp(static_cast<float>(exponent));
  }
  for (belief::Particle& particle : particles) particle.weight /= total;
  return particles;
}

}  // namespace

AgentOption OpponentModel::option() {
  return AgentOption::flag("reading", true,
                           "with a network, weigh worlds by how its policy would have played");
}

OpponentModel::OpponentModel(const Seat& seat, std::shared_ptr<const net::Model> model)
    : game_(seat.game),
      observer_(seat.role),
      random_(Random(seat.seed).fork()),
      stepper_(belief::make_stepper(game_, observer_)),
      evaluator_(game_, std::move(model)),
      states_(stepper_->width()),
      choices_(stepper_->width()) {}

belief::Particles OpponentModel::weigh(const belief::Belief& belief) {
  return reweighed(belief.particles(), belief, {});
}

belief::Particles OpponentModel::weigh(const belief::Belief& belief, const Budget& search) {
  constexpr double share_of_the_budget = 0.25;
  constexpr double nanoseconds_for_an_iteration = 4000;
  constexpr double nanoseconds_for_the_policy = 400;  // in a step, on average
  constexpr std::size_t fewest = 256;
  const belief::Particles& all = belief.particles();
  const Budget own = search.share(share_of_the_budget);
  const Clock::time_point start = Clock::now();
  const double allowed = std::min(static_cast<double>(own.iterations) * nanoseconds_for_an_iteration,
                                  1e9 * Seconds(own.deadline.time - start).count() / slowness_);
  const double steps =
      1 + static_cast<double>(all.front().now->moves.size()) / static_cast<double>(game_.role_count());
  const double cost =
      steps * (static_cast<double>(belief::cost_of_a_step(game_)) + nanoseconds_for_the_policy);
  const auto count =
      static_cast<std::size_t>(std::clamp(allowed / cost, 0.0, static_cast<double>(all.size())));
  if (count < std::min(fewest, all.size())) {
    // One stall must not put a stop to it for good.
    slowness_ = std::lerp(slowness_, 1.0, 0.05);
    return all;
  }
  belief::Particles weighed = count == all.size() ? all : resample(all, count, random_);
  try {
    weighed = reweighed(std::move(weighed), belief, search.share(2 * share_of_the_budget).deadline);
  } catch (const Cancelled&) {
    weighed = all;
  }
  if (count >= fewest && own.deadline.time != Clock::time_point::max())
    slowness_ = std::sqrt(slowness_ * 1e9 * Seconds(Clock::now() - start).count() /
                          (cost * static_cast<double>(count)));
  return weighed;
}

// The ratios are tempered until the sample is still worth some particles, so that play which the policy
// cannot explain does not leave it with the one that was least surprised.
belief::Particles OpponentModel::reweighed(belief::Particles particles, const belief::Belief& belief,
                                           const Deadline& deadline) {
  constexpr double enough = 32;
  constexpr double cooling = 0.8;
  std::vector<double> log_ratios(particles.size());
  for (std::size_t first = 0; first < particles.size(); first += stepper_->width()) {
    const std::size_t count = std::min(stepper_->width(), particles.size() - first);
    replay(std::span(particles).subspan(first, count), belief, std::span(log_ratios).subspan(first, count),
           deadline);
  }
  const double least_size = belief.is_exact() ? 0 : std::min(enough, effective_size_of(particles) / 4);
  for (double power = 1;; power *= cooling) {
    belief::Particles weighed = with_ratios(particles, log_ratios, power);
    if (effective_size_of(weighed) >= least_size) return weighed;
  }
}

void OpponentModel::replay(std::span<const belief::Particle> particles, const belief::Belief& belief,
                           std::span<double> log_ratios, const Deadline& deadline) {
  std::vector<const State*> starts;
  for (std::size_t lane = 0; lane < particles.size(); ++lane)
    starts.push_back(&(states_[lane] = belief.start_of(particles[lane])));
  stepper_->load(starts);
  const std::size_t roles = game_.role_count();
  for (std::size_t first = 0; first < particles.front().now->moves.size(); first += roles) {
    deadline.check();
    if (first > 0) {
      stepper_->shows({});
      stepper_->advance(false);
    }
    for (Role role = 0; role < roles; ++role) {
      moves_.clear();
      for (const belief::Particle& particle : particles) moves_.push_back(particle.now->moves[first + role]);
      stepper_->play(role, moves_);
      const auto rests = [](Move move) { return move == no_move; };
      if (role != observer_ && !game_.is_chance(role) && !std::ranges::all_of(moves_, rests))
        judge_moves(role, log_ratios);
    }
  }
}

void OpponentModel::judge_moves(Role role, std::span<double> log_ratios) {
  constexpr float whims = 0.05F;  // the share of moves that are taken to be random
  stepper_->list_choices(role, stepper_->live(), choices_);
  std::vector<std::size_t> lanes;
  std::vector<State*> wanted(moves_.size());
  stepper_->live().for_each([&](std::size_t lane) {
    if (choices_[lane].moves.size() > 1) wanted[lanes.emplace_back(lane)] = &states_[lane];
  });
  if (lanes.empty()) return;
  stepper_->read(wanted);
  std::vector<eval::Decision> decisions;
  for (const std::size_t lane : lanes)
    decisions.push_back({states_[lane].view(), role, choices_[lane].moves, {}});
  std::vector<float> all_odds;
  evaluator_.rate_moves(decisions, all_odds);
  for (std::span<const float> rest = all_odds; const std::size_t lane : lanes) {
    const std::span<const float> odds = rest.first(choices_[lane].moves.size());
    rest = rest.subspan(odds.size());
    const float mean = std::accumulate(odds.begin(), odds.end(), 0.0F) / static_cast<float>(odds.size());
    log_ratios[lane] +=
        rounded_log(whims + (1 - whims) * odds[belief::index_of(moves_[lane], choices_[lane])] / mean);
  }
}

}  // namespace ludex::hidden
