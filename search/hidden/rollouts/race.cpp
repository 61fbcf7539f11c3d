#include "search/hidden/rollouts/race.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ludex::hidden {
namespace {

// Where moves differ hugely the temperature is high, though the values are no worse for it.
constexpr double largest_slip = 0.03;

}  // namespace

double MoveRace::Contender::mean() const {
  return std::accumulate(leads.begin(), leads.end(), 0.0) / static_cast<double>(leads.size());
}

MoveRace::MoveRace(std::span<const float> logits, double temperature)
    : slip_(std::min(temperature, largest_slip)) {
  // The policy is surer than it has reason to be.
  constexpr float least_logit = -6;
  for (const float logit : logits) waiting_.push_back({waiting_.size(), logit});
  std::ranges::stable_sort(waiting_, std::greater(), &Contender::logit);
  std::ranges::reverse(waiting_);
  const float highest = waiting_.back().logit;
  for (Contender& contender : waiting_) contender.logit = std::max(contender.logit - highest, least_logit);
  admit();
}

void MoveRace::admit() {
  for (Contender& contender : racing_) contender.leads.clear();
  for (; racing_.size() < most_contenders && !waiting_.empty(); waiting_.pop_back())
    racing_.push_back(waiting_.back());
}

void MoveRace::add_world(std::span<const float> leads) {
  for (std::size_t index = 0; index < racing_.size(); ++index) racing_[index].leads.push_back(leads[index]);
}

// The policy has more say the less the worlds tell, and a little even then, as the values err too.
MoveRace::Edge MoveRace::edge(const Contender& one, const Contender& other) const {
  constexpr double errors_for_a_logit = 0.25;
  constexpr double slips_in_a_surprise = 16;
  const double mean = one.mean() - other.mean();
  double squares = 0;
  double surprise = slips_in_a_surprise * slip_;
  for (std::size_t world = 0; world < worlds(); ++world) {
    const double gap = one.leads[world] - other.leads[world];
    squares += (gap - mean) * (gap - mean);
    surprise = std::max(surprise, std::abs(gap));
  }
  // A few worlds may all agree by luck, so one more is taken to have been a surprise.
  const double error = std::sqrt(squares + surprise * surprise) / static_cast<double>(worlds());
  return {mean + errors_for_a_logit * (error + slip_ / 2) * (one.logit - other.logit), error};
}

const MoveRace::Contender& MoveRace::leader() const {
  const Contender* best = &racing_.front();
  for (const Contender& contender : racing_) {
    if (worlds() > 0 && edge(contender, *best).size > 0) best = &contender;
  }
  return *best;
}

bool MoveRace::drop_the_beaten() {
  constexpr std::size_t fewest_worlds = 16;
  constexpr double errors_to_be_sure = 2;
  const Contender& best = leader();
  std::vector<Contender> left;
  for (const Contender& contender : racing_) {
    const auto may_gain = [&](const Edge& own) {
      return own.size + errors_to_be_sure * own.error > slip_ / 4;
    };
    if (&contender == &best || worlds() < fewest_worlds || may_gain(edge(contender, best)))
      left.push_back(contender);
  }
  racing_ = std::move(left);
  if (racing_.size() == 1) admit();
  return racing_.size() > 1;
}

}  // namespace ludex::hidden
