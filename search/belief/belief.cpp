#include "search/belief/belief.h"

#include <utility>

#include "search/belief/filter.h"
#include "search/belief/reviser.h"

namespace ludex::belief {

Sighting sighting_of(const Observation& observation, const TermStore& terms) {
  std::vector<Term> percepts(observation.percepts.begin(), observation.percepts.end());
  terms.sort(percepts);
  percepts.erase(std::unique(percepts.begin(), percepts.end()), percepts.end());
  return {observation.own_move, std::move(percepts)};
}

class Belief::Tracker {
 public:
  Tracker(const Seat& seat, const BeliefSize& size)
      : size_(size),
        random_(seat.seed),
        machine_(seat.game.make_machine()),
        stepper_(*machine_, seat.role),
        setups_(seat.game, seat.role, seat.setup, random_),
        filter_(stepper_, random_),
        reviser_(stepper_, setups_, random_) {
    exact = size.exact > 0 && setups_.is_known();
    for (std::size_t count = setups_.is_known() ? 1 : size.worlds; count > 0; --count) {
      if (MomentPointer start = stepper_.start(setups_.draw())) worlds.push_back({std::move(start)});
    }
    // This throws the fault.
    if (worlds.empty()) machine_->inspect(setups_.draw());
    tidy(worlds);
  }

  void catch_up(const Budget& budget) {
    machine_->set_deadline(budget.deadline);
    for (std::uint64_t rounds = 0; step < seen.size();) {
      if (advance()) {
        const bool is_thin = 4 * worlds.size() < 3 * size_.worlds;
        for (std::size_t round = 0; is_thin && round < size_.mixings; ++round) mix();
      } else if (exact || !reviser_.has_anything_to_change() || rounds++ == budget.iterations) {
        return;
      } else {
        is_repairing_ = true;
        if (Worlds closest = filter_.near_misses(); !closest.empty()) worlds = std::move(closest);
        revise([&](Worlds& copies) { reviser_.steer_towards(seen[step], copies, past()); });
      }
    }
  }

  void mix(const Budget& budget) {
    machine_->set_deadline(budget.deadline);
    for (std::uint64_t round = 0; round < budget.iterations && can_mix() && !budget.deadline.passed();
         ++round)
      mix();
  }

  std::vector<Sighting> seen;
  std::size_t step = 0;
  Worlds worlds;
  bool exact = false;
  std::size_t repairs = 0;

 private:
  [[nodiscard]] std::span<const Sighting> past() const { return std::span(seen).first(step); }
  [[nodiscard]] bool can_mix() const { return !exact && reviser_.has_anything_to_change(); }

  // A sample keeps every history, since revisions of one would not stand for those of the rest.
  void tidy(Worlds& some) { merge(some, exact ? Alike::in_state : Alike::in_history, random_); }

  void mix() {
    if (can_mix()) revise([&](Worlds& copies) { reviser_.mix(copies, past()); });
  }

  // What was done before a cancellation is kept.
  template <class Change>
  void revise(const Change& change) {
    worlds = resample(worlds, size_.worlds, random_);
    try {
      change(worlds);
    } catch (const Cancelled&) {
      tidy(worlds);
      throw;
    }
    tidy(worlds);
  }

  // Returns false, and changes nothing, if no world fits the next sighting.
  bool advance() {
    constexpr double ways_per_exact_state = 16;
    constexpr double most_ways_to_try = 1e6;
    const Sighting& sighting = seen[step];
    const double ways = filter_.ways_on(worlds, sighting);
    const bool lists_all = exact ? ways <= static_cast<double>(size_.exact) * ways_per_exact_state
                                 : size_.exact > 0 && ways <= static_cast<double>(size_.worlds);
    filter_.forget_misses();
    Worlds next = lists_all ? filter_.by_enumeration(worlds, sighting)
                            : filter_.by_sampling(worlds, sighting, size_.worlds);
    const double worth_trying =
        exact ? most_ways_to_try : static_cast<double>(size_.worlds) * ways_per_exact_state;
    const bool tries_all = next.empty() && !lists_all && ways <= worth_trying;
    if (tries_all) next = filter_.by_enumeration(worlds, sighting);
    if (next.empty()) {
      exact &= lists_all || tries_all;
      return false;
    }

    ++step;
    const auto differs = [&](const World& world) { return world.now->moves != next.front().now->moves; };
    reviser_.note_step(sighting, std::ranges::any_of(next, differs));
    repairs += std::exchange(is_repairing_, false) ? 1 : 0;
    exact &= (lists_all || tries_all) && count_states(next) <= size_.exact;
    tidy(next);
    if (!exact && next.size() > 2 * size_.worlds) {
      next = resample(next, size_.worlds, random_);
      tidy(next);
    }
    worlds = std::move(next);
    return true;
  }

  BeliefSize size_;
  Random random_;
  std::unique_ptr<StateMachine> machine_;
  Stepper stepper_;
  SetupSpace setups_;
  Filter filter_;
  Reviser reviser_;
  bool is_repairing_ = false;
};

Belief::Belief(const Seat& seat, const BeliefSize& size) : tracker_(std::make_unique<Tracker>(seat, size)) {}

Belief::~Belief() = default;

void Belief::observe(Sighting sighting) { tracker_->seen.push_back(std::move(sighting)); }

bool Belief::catch_up(const Budget& budget) {
  try {
    tracker_->catch_up(budget);
  } catch (const Cancelled&) {
    return steps_behind() == 0;
  }
  return steps_behind() == 0;
}

void Belief::mix(const Budget& budget) {
  try {
    tracker_->mix(budget);
  } catch (const Cancelled&) {
    return;
  }
}

const Worlds& Belief::worlds() const { return tracker_->worlds; }
std::size_t Belief::steps_behind() const { return tracker_->seen.size() - tracker_->step; }
bool Belief::is_exact() const { return tracker_->exact; }
std::size_t Belief::repairs() const { return tracker_->repairs; }

}  // namespace ludex::belief
