#include "search/belief/belief.h"

#include <cmath>
#include <map>
#include <utility>

#include "base/assert.h"
#include "interpreter/native/compiled_rules.h"
#include "search/belief/filter.h"
#include "search/belief/repairer.h"
#include "search/setup_parts.h"

namespace ludex::belief {

std::size_t cost_of_a_step(const Game& game) {
  constexpr std::size_t on_the_relational_engine = 10'000;
  constexpr std::size_t beside_the_gates = 50;
  constexpr std::size_t gates_per_nanosecond = 1000;
  if (game.circuit() == nullptr) return on_the_relational_engine;
  return beside_the_gates + game.circuit()->queries().step_operations / gates_per_nanosecond;
}

// Drawing a list costs as much as hundreds of steps.
std::size_t usual_particles(const Game& game) {
  constexpr std::size_t without_lanes = 128;
  constexpr std::size_t most_batches = 4;
  constexpr std::size_t allowance = 340;
  if (game.circuit() == nullptr) return without_lanes;
  if (!game.traits().setup_facts.empty()) return game.lanes();
  return game.lanes() * std::clamp<std::size_t>(allowance / cost_of_a_step(game), 1, most_batches);
}

class Belief::Tracker {
 public:
  Tracker(const Seat& seat, const BeliefSize& size, const prior::Prior* prior)
      : evidence(seat.game, seat.role),
        size_(size),
        random_(seat.seed),
        setups_(seat, prior, random_),
        stepper_(make_stepper(seat.game, seat.role)) {
    start();
    // This throws if the rules are at fault.
    stepper_->load(std::array{&population[0].state});
    if (!stepper_->live().any()) seat.game.make_machine()->inspect(population[0].state);
  }

  void catch_up(const Budget& budget) {
    constexpr double share_for_rejuvenation = 0.25;
    const Budget on_the_way{budget.share(share_for_rejuvenation).deadline};
    std::uint64_t rounds = 0;
    while (evidence.followed() < evidence.steps.size() && !budget.deadline.passed()) {
      if (task_ == Task::none) {
        // A sample that has grown too alike would soon have no particle that fits.
        rejuvenate(on_the_way, std::sqrt(static_cast<double>(size_.particles)));
        keep_pace(budget.deadline);
        begin_filtering();
      } else if (task_ == Task::filter) {
        const Clock::time_point start = Clock::now();
        if (!filter_.work()) end_filtering();
        filter_time_ += Clock::now() - start;
      } else if (task_ == Task::repair && rounds < budget.iterations) {
        rounds += repair() ? 1 : 0;
      } else {
        return;
      }
    }
  }

  void rejuvenate(const Budget& budget, double wanted_size) {
    if (task_ != Task::none || exact || (evidence.sites.empty() && setups_.is_known())) return;
    for (std::uint64_t revised = 0;
         effective_size_ < wanted_size && revised / size_.particles < budget.iterations;
         revised += rejuvenator_.batch_size()) {
      if (budget.deadline.passed() || !rejuvenate_a_batch(budget.deadline)) return;
    }
  }

  [[nodiscard]] std::vector<Move> legal_moves() {
    LUDEX_ASSERT(task_ == Task::none);
    std::map<Move, double> chances;
    std::vector<Choices> choices(stepper_->width());
    for (std::size_t first = 0; first < population.size(); first += stepper_->width()) {
      std::vector<const State*> states(std::min(stepper_->width(), population.size() - first));
      for (std::size_t lane = 0; lane < states.size(); ++lane) states[lane] = &population[first + lane].state;
      stepper_->load(states);
      stepper_->list_choices(evidence.observer(), stepper_->live(), choices);
      stepper_->live().for_each([&](std::size_t lane) {
        for (const Move move : choices[lane].moves)
          chances[move] += population.particles()[first + lane].weight;
      });
    }
    double most = 0;
    for (const auto& [move, chance] : chances) most = std::max(most, chance);
    // Substitutions that left no trace are too unlikely to hold a move back for.
    const double least = most * (evidence.doubts_moves ? 0.75 : 1 - 1e-9);
    std::vector<Move> moves;
    for (const auto& [move, chance] : chances) {
      if (chance >= least) moves.push_back(move);
    }
    evidence.game().terms().sort(moves);
    return moves;
  }

  [[nodiscard]] State start_of(const History& history) const {
    return setups_.is_known() ? known_start_ : setups_.start_with(*history.lists);
  }

  [[nodiscard]] const BeliefSize& size() const { return size_; }
  [[nodiscard]] const SetupSpace& setups() const { return setups_; }

  RoleEvidence evidence;
  Population population;
  bool exact = false;
  std::size_t repairs = 0;
  std::size_t steps_ignored = 0;

 private:
  // Work that a deadline may interrupt.
  enum class Task : std::uint8_t { none, filter, repair, hopeless };

  void start() {
    std::vector<HistoryPoint> starts(setups_.is_known() ? 1 : size_.particles);
    for (HistoryPoint& start : starts) {
      start.lists = setups_.draw();
      start.state = setups_.start_with(*start.lists);
    }
    known_start_ = starts.front().state;
    population.start_from(starts);
    exact = size_.exact > 0 && setups_.is_known();
    effective_size_ = static_cast<double>(size_.particles);
    task_ = Task::none;
  }

  // A sample that is worth few particles regains the most from revising few, so it grows as it recovers.
  [[nodiscard]] std::size_t size_to_revise() const {
    constexpr std::size_t fewest = 32;
    const std::size_t wanted = std::bit_ceil(static_cast<std::size_t>(2 * effective_size_));
    return std::min(std::max({wanted, stepper_->width(), fewest}), size_.particles);
  }

  // The sample's variance is that of its size, and some that its copies share. What a revision leaves of the
  // old deal goes into the latter squared.
  bool rejuvenate_a_batch(const Deadline& deadline) {
    constexpr double least_gain = 0.08;
    if (next_to_revise_ == 0 || next_to_revise_ >= population.size()) {
      population.even_out(size_to_revise(), random_);
      next_to_revise_ = 0;
    }
    if (!rejuvenator_.begin(next_to_revise_, deadline, false)) return false;
    while (rejuvenator_.work()) {
      if (deadline.passed()) return false;
    }
    const double left = 1 - std::max(rejuvenator_.finish(), least_gain) / size_.thoroughness;
    const auto size = static_cast<double>(population.size());
    const double shared = std::max(1 / effective_size_ - 1 / size, 0.0);
    const double revised = static_cast<double>(rejuvenator_.batch_size()) / size;
    effective_size_ = 1 / (1 / size + shared * (1 - revised * (1 - left * left)));
    next_to_revise_ += rejuvenator_.batch_size();
    return true;
  }

  // A small sample in time is worth more than a large one too late, and rejuvenation makes it grow again.
  void keep_pace(const Deadline& deadline) {
    constexpr std::size_t fewest = 128;
    constexpr double share_for_filtering = 0.3;
    const Seconds needed = filter_time_ * static_cast<double>(evidence.steps.size() - evidence.followed());
    const Seconds allowed = share_for_filtering * Seconds(deadline.time - Clock::now());
    if (needed > allowed) size_to_filter_ = std::max(size_to_filter_ / 2, fewest);
    if (2 * needed < allowed) size_to_filter_ *= 2;
    size_to_filter_ = std::min(size_to_filter_, size_.particles);
  }

  void begin_filtering() {
    filter_time_ = {};
    filter_.begin(exact, size_to_filter_);
    next_to_revise_ = 0;
    task_ = Task::filter;
  }

  void end_filtering() {
    const bool was_exact = std::exchange(exact, filter_.is_exact());
    if (filter_.has_found_any()) {
      const double share = filter_.commit();
      if (!was_exact) effective_size_ = std::max(effective_size_ * share, 1.0);
      if (!exact) effective_size_ = std::min(effective_size_, static_cast<double>(size_to_filter_));
      repairs += std::exchange(is_mended_, false) ? 1 : 0;
      task_ = Task::none;
    } else if (exact) {
      if (!relax()) task_ = Task::hopeless;
    } else {
      repairer_.begin();
      effective_size_ = 1;
      task_ = Task::repair;
    }
  }

  // Returns whether a round has ended.
  bool repair() {
    constexpr std::size_t rounds_before_relaxing = 256;
    const Repairer::Progress progress = repairer_.work();
    if (progress == Repairer::Progress::under_way) return false;
    if (progress == Repairer::Progress::found) {
      is_mended_ = true;
      begin_filtering();
    } else if (repairer_.rounds() == rounds_before_relaxing) {
      relax();
    }
    return true;
  }

  // No history seems to fit, so some observation may be wrong. Returns false if none can be.
  bool relax() {
    const auto is_unconfirmed = [](const RoleEvidence::Step& step) {
      return step.reliability == Reliability::move_unconfirmed;
    };
    Reliability& reliability = evidence.steps[evidence.followed()].reliability;
    if (!evidence.doubts_moves && std::ranges::any_of(evidence.steps, is_unconfirmed)) {
      evidence.doubts_moves = true;
      evidence.rewind();
      start();
      return true;
    }
    if (reliability == Reliability::sure || reliability == Reliability::lost) return false;
    reliability = Reliability::lost;
    ++steps_ignored;
    task_ = Task::none;
    return true;
  }

  BeliefSize size_;
  Random random_;
  SetupSpace setups_;
  State known_start_;  // if the set-ups are known
  std::unique_ptr<Stepper> stepper_;
  Filter filter_{evidence, population, *stepper_, size_, random_};
  Rejuvenator rejuvenator_{evidence, population, *stepper_, setups_, random_};
  Repairer repairer_{evidence, population, *stepper_, rejuvenator_, random_};
  Task task_ = Task::none;
  bool is_mended_ = false;
  // Roughly how many independent particles the sample is worth.
  double effective_size_ = 0;
  std::size_t next_to_revise_ = 0;
  std::size_t size_to_filter_ = size_.particles;
  Seconds filter_time_{0};  // of the last step
};

Belief::Belief(const Seat& seat, const BeliefSize& size, const prior::Prior* prior)
    : tracker_(std::make_unique<Tracker>(seat, size, prior)) {}

Belief::~Belief() = default;

void Belief::observe(Observation observation, Reliability reliability) {
  sort_percepts(observation, tracker_->evidence.game().terms());
  tracker_->evidence.steps.push_back({std::move(observation), reliability});
}

void Belief::conclude() {
  if (steps_behind() > 0) tracker_->evidence.steps.back().seen.ended = true;
}

bool Belief::catch_up(const Budget& budget) {
  tracker_->catch_up(budget);
  return steps_behind() == 0;
}

void Belief::rejuvenate(const Budget& budget) {
  constexpr double enough = 0.75;
  tracker_->rejuvenate(budget, enough * static_cast<double>(tracker_->size().particles));
}

// A consistent particle matters more than the search, so repairs may take nearly all the time.
bool Belief::update(const Budget& search) {
  constexpr double share_for_repairs = 0.9;
  constexpr double share_for_rejuvenation = 0.25;
  constexpr std::uint64_t untimed_repairs = 64;
  const std::uint64_t untimed_rejuvenations = std::clamp<std::uint64_t>(search.iterations / 128, 2, 8);
  const bool timed = search.iterations == Budget::unlimited;
  if (!catch_up({search.share(share_for_repairs).deadline, timed ? Budget::unlimited : untimed_repairs}))
    return false;
  rejuvenate(
      {search.share(share_for_rejuvenation).deadline, timed ? Budget::unlimited : untimed_rejuvenations});
  return true;
}

State Belief::start_of(const Particle& particle) const { return tracker_->start_of(*particle.now); }

std::vector<Term> Belief::setup_of(const Particle& particle) const {
  return setup_in(tracker_->evidence.game(), start_of(particle));
}

const Particles& Belief::particles() const { return tracker_->population.particles(); }
std::vector<Move> Belief::legal_moves() { return tracker_->legal_moves(); }
std::vector<Role> Belief::roles_with_unknown_lists() const { return tracker_->setups().owners(); }
std::size_t Belief::steps_behind() const {
  return tracker_->evidence.steps.size() - tracker_->evidence.followed();
}
bool Belief::is_exact() const { return tracker_->exact; }
std::size_t Belief::repairs() const { return tracker_->repairs; }
std::size_t Belief::steps_ignored() const { return tracker_->steps_ignored; }

}  // namespace ludex::belief
