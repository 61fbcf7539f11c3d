#include "search/belief/repairer.h"

#include <cmath>

namespace ludex::belief {

Repairer::Repairer(RoleEvidence& evidence, Population& population, Stepper& stepper, Rejuvenator& rejuvenator,
                   Random& random)
    : evidence_(evidence),
      population_(population),
      stepper_(stepper),
      rejuvenator_(rejuvenator),
      random_(random),
      choices_(stepper.width()),
      moves_(stepper.width()),
      percepts_(stepper.width()) {}

void Repairer::begin() {
  constexpr std::size_t fewest = 32;
  hints_.emplace(evidence_.game().terms(), evidence_.next().seen.percepts);
  rounds_ = first_ = 0;
  is_replaying_ = false;
  population_.even_out(std::max(stepper_.width(), fewest), random_);
  for (std::size_t index = 0; index < population_.size(); ++index)
    population_[index].miss = std::numeric_limits<float>::max();
}

// Nearness may mislead, so the last quarter of each doubling of the rounds ignores it.
double Repairer::greed() const {
  constexpr std::size_t first_pause = 12;
  const bool pauses = rounds_ >= first_pause && (rounds_ & std::bit_floor(rounds_) / 2) != 0;
  return pauses ? 0 : 2;
}

void Repairer::select() {
  double least = std::numeric_limits<double>::max();
  for (const Particle& particle : population_.particles()) least = std::min(least, particle.now->miss);
  std::vector<Population::Heir> candidates;
  for (const Particle& particle : population_.particles())
    candidates.push_back({candidates.size(), std::exp(greed() * (least - particle.now->miss))});
  population_.draw_from(candidates, population_.size(), random_);
}

Repairer::Progress Repairer::work() {
  if (!is_replaying_) is_replaying_ = rejuvenator_.begin(first_, {}, true);
  if (rejuvenator_.work()) return Progress::under_way;
  is_replaying_ = false;
  measure_misses();
  rejuvenator_.finish();
  first_ += rejuvenator_.batch_size();

  std::vector<Population::Heir> fits;
  for (std::size_t index = 0; index < first_; ++index) {
    if (population_[index].miss < 1) fits.push_back({index, 1});
  }
  if (!fits.empty()) {
    population_.replace(fits);
    return Progress::found;
  }
  if (first_ < population_.size()) return Progress::under_way;
  first_ = 0;
  ++rounds_;
  select();
  return Progress::round_ended;
}

// A move that was seen may be barred by others that are compulsory, as following suit is. The fewer moves a
// history has, the nearer it is to being rid of those, so their number breaks ties.
void Repairer::measure_misses() {
  constexpr double share_of_hinted_moves = 0.85;
  constexpr double for_an_illegal_move = 3;
  const RoleEvidence::Step& step = evidence_.next();
  const Lanes lanes = stepper_.live();
  std::array<double, native::lane_count> misses{};
  std::vector<double> odds(stepper_.width(), 1);
  Choices hinted;
  for (Role role = 0; role < evidence_.game().role_count(); ++role) {
    stepper_.list_choices(role, lanes, choices_);
    lanes.for_each([&](std::size_t lane) {
      Choices& choices = choices_[lane];
      moves_[lane] = choices.moves.front();
      evidence_.restrict(step, role, choices);
      if (choices.moves.empty()) {
        misses[lane] += for_an_illegal_move;
        return;
      }
      hints_->narrow(choices, hinted);
      const Choices& among = random_.fraction() < share_of_hinted_moves ? hinted : choices;
      moves_[lane] = among.moves[among.draw(random_)];
      odds[lane] /= static_cast<double>(choices.moves.size());
    });
    stepper_.play(role, moves_);
  }
  stepper_.shows(step.seen.percepts);
  stepper_.list_percepts(percepts_);
  if (step.reliability != Reliability::lost) {
    stepper_.live().for_each(
        [&](std::size_t lane) { misses[lane] += static_cast<double>(hints_->distance_to(percepts_[lane])); });
  }
  stepper_.advance(step.seen.ended);
  (lanes & ~stepper_.live()).for_each([&](std::size_t lane) { ++misses[lane]; });
  lanes.for_each([&](std::size_t lane) {
    Revision& revision = rejuvenator_.revision(lane);
    const double miss = misses[lane] + 0.99 * (1 - odds[lane]);
    revision.log_odds +=
        miss < 1 ? std::numeric_limits<float>::max() : greed() * (revision.draft.miss - miss);
    revision.draft.miss = miss;
  });
}

}  // namespace ludex::belief
