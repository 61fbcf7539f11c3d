#include "search/belief/belief.h"

#include <utility>

#include "base/assert.h"
#include "search/belief/rejuvenator.h"
#include "search/belief/repairer.h"

namespace ludex::belief {

class Belief::Tracker {
 public:
  Tracker(const Seat& seat, const BeliefSize& size, const prior::Prior* prior)
      : size_(size),
        random_(seat.seed),
        machine_(seat.game.make_machine()),
        stepper_(*machine_, seat.role),
        setups_(seat, prior, random_),
        all_seen_(std::make_shared<Hints>(seat.game.terms())) {
    exact = size.exact > 0 && setups_.is_known();
    for (std::size_t count = setups_.is_known() ? 1 : size.particles; count > 0; --count) {
      const ListsPointer lists = setups_.draw();
      if (HistoryPointer start = stepper_.start(setups_.start_with(*lists), lists))
        particles.push_back({std::move(start)});
    }
    // This throws the fault.
    if (particles.empty()) machine_->inspect(setups_.start_with(*setups_.draw()));
    tidy(particles);
    for (const prior::ListSampler& sampler : setups_.samplers())
      unknown_roles.push_back(sampler.space().role());
  }

  void observe(Observation observation) {
    sort_percepts(observation, stepper_.game().terms());
    seen.push_back(std::move(observation));
  }

  void catch_up(const Budget& budget) {
    machine_->set_deadline(budget.deadline);
    for (std::uint64_t rounds = 0; step < seen.size();) {
      if (stepper_.is_up_to_chance(*particles.front().now) && !is_repairing_) resample_lists_if_stale();
      if (advance()) {
        const bool is_thin = 4 * particles.size() < 3 * size_.particles;
        for (std::size_t round = 0; is_thin && round < size_.rejuvenations; ++round) rejuvenate();
      } else if (!can_revise() || rounds++ == budget.iterations) {
        return;
      } else {
        repair();
      }
    }
  }

  void rejuvenate(const Budget& budget) {
    machine_->set_deadline(budget.deadline);
    for (std::uint64_t round = 0; round < budget.iterations && can_revise() && !budget.deadline.passed();
         ++round)
      rejuvenate();
  }

  [[nodiscard]] std::vector<Term> setup_of(const Particle& particle) const {
    const State start = setups_.start_with(*particle.now->lists);
    std::vector<Term> setup;
    std::ranges::set_intersection(start.facts(), stepper_.game().traits().setup_facts,
                                  std::back_inserter(setup));
    return setup;
  }

  std::vector<Observation> seen;
  std::size_t step = 0;
  Particles particles;
  bool exact = false;
  std::size_t repairs = 0;
  std::vector<Role> unknown_roles;

 private:
  [[nodiscard]] std::span<const Observation> past() const { return std::span(seen).first(step); }
  [[nodiscard]] bool can_revise() const { return !exact && (!hidden_steps_.empty() || !setups_.is_known()); }
  [[nodiscard]] bool revises_setups() const { return !setups_.is_known() && !list_resampler_.suffices(); }

  // A sample keeps every history, since revisions of one would not stand for those of the rest.
  void tidy(Particles& some) { merge(some, exact ? Alike::in_state : Alike::in_history, random_); }

  void resample_lists_if_stale() {
    if (!list_resampler_.works() || !are_lists_stale_) return;
    revise(size_.particles, [&] { list_resampler_.resample(particles, past()); });
    are_lists_stale_ = false;
  }

  void rejuvenate() {
    if (!can_revise()) return;
    resample_lists_if_stale();
    revise(size_.particles,
           [&] { rejuvenator_.rejuvenate(particles, past(), hidden_steps_, revises_setups()); });
    are_lists_stale_ = true;
  }

  // Few particles take part, since one may need several revisions in a row.
  void repair() {
    constexpr std::size_t fewest = 32;
    is_repairing_ = true;
    if (Particles closest = filter_.near_misses(); !closest.empty()) particles = std::move(closest);
    revise(std::max(size_.particles / 4, std::min(size_.particles, fewest)), [&] {
      Hints hints(stepper_.game().terms());
      hints.add(seen[step]);
      list_resampler_.resample(particles, past(), &hints);
      repairer_.repair(particles, past(), std::span(seen).subspan(step), hidden_steps_, revises_setups());
    });
  }

  // What was done before a cancellation is kept.
  template <class Change>
  void revise(std::size_t count, const Change& change) {
    particles = resample(particles, count, random_);
    try {
      change();
    } catch (const Cancelled&) {
      tidy(particles);
      throw;
    }
    tidy(particles);
  }

  // Returns false, and changes nothing, if no particle fits the next observation.
  bool advance() {
    constexpr double ways_per_exact_state = 16;
    constexpr double most_ways_to_try = 1e6;
    const Observation& observation = seen[step];
    const double ways = filter_.ways_on(particles, observation);
    const bool lists_all = exact ? ways <= static_cast<double>(size_.exact) * ways_per_exact_state
                                 : size_.exact > 0 && ways <= static_cast<double>(size_.particles);
    filter_.forget_misses();
    Particles next = lists_all ? filter_.by_enumeration(particles, observation)
                               : filter_.by_sampling(particles, observation, size_.particles);
    const double worth_trying =
        exact ? most_ways_to_try : static_cast<double>(size_.particles) * ways_per_exact_state;
    const bool tries_all = next.empty() && !lists_all && ways <= worth_trying;
    if (tries_all) next = filter_.by_enumeration(particles, observation);
    if (next.empty()) {
      exact &= lists_all || tries_all;
      return false;
    }

    ++step;
    const auto differs = [&](const Particle& particle) {
      return particle.now->moves != next.front().now->moves;
    };
    if (std::ranges::any_of(next, differs)) hidden_steps_.push_back(step);
    all_seen_->add(observation);
    repairs += std::exchange(is_repairing_, false) ? 1 : 0;
    exact &= (lists_all || tries_all) && count_states(next) <= size_.exact;
    tidy(next);
    if (!exact && next.size() > 2 * size_.particles) {
      next = resample(next, size_.particles, random_);
      tidy(next);
    }
    particles = std::move(next);
    LUDEX_SLOW_ASSERT(path_to(particles.front().now.get()).size() == step + 1);
    are_lists_stale_ |= 4 * particles.size() < 3 * size_.particles;
    return true;
  }

  BeliefSize size_;
  Random random_;
  std::unique_ptr<StateMachine> machine_;
  Stepper stepper_;
  SetupSpace setups_;
  std::shared_ptr<Hints> all_seen_;
  Filter filter_{stepper_, random_};
  ListResampler list_resampler_{stepper_, setups_, random_};
  Replayer replayer_{stepper_, setups_, list_resampler_, random_};
  Rejuvenator rejuvenator_{stepper_, replayer_, all_seen_, random_};
  Repairer repairer_{stepper_, filter_, replayer_, all_seen_, random_};
  std::vector<std::size_t> hidden_steps_;  // in which the role could not tell what was done, counted from 1
  bool are_lists_stale_ = true;
  bool is_repairing_ = false;
};

Belief::Belief(const Seat& seat, const BeliefSize& size, const prior::Prior* prior)
    : tracker_(std::make_unique<Tracker>(seat, size, prior)) {}

Belief::~Belief() = default;

void Belief::observe(Observation observation) { tracker_->observe(std::move(observation)); }

void Belief::conclude() {
  if (steps_behind() > 0) tracker_->seen.back().ended = true;
}

bool Belief::catch_up(const Budget& budget) {
  try {
    tracker_->catch_up(budget);
  } catch (const Cancelled&) {
    return steps_behind() == 0;
  }
  return steps_behind() == 0;
}

void Belief::rejuvenate(const Budget& budget) {
  try {
    tracker_->rejuvenate(budget);
  } catch (const Cancelled&) {
    return;
  }
}

const Particles& Belief::particles() const { return tracker_->particles; }
std::vector<Term> Belief::setup_of(const Particle& particle) const { return tracker_->setup_of(particle); }
std::vector<Role> Belief::roles_with_unknown_lists() const { return tracker_->unknown_roles; }
std::size_t Belief::steps_behind() const { return tracker_->seen.size() - tracker_->step; }
bool Belief::is_exact() const { return tracker_->exact; }
std::size_t Belief::repairs() const { return tracker_->repairs; }

}  // namespace ludex::belief
