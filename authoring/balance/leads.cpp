#include "authoring/balance/leads.h"

#include <cmath>

#include "base/statistics/comparisons.h"
#include "base/statistics/samples.h"

namespace ludex::balance {
namespace {

template <class Value>
std::optional<std::size_t> sole_best(const std::vector<Value>& values) {
  const auto best = std::ranges::max_element(values);
  if (std::ranges::count(values, *best) > 1) return std::nullopt;
  return best - values.begin();
}

double changes_among(const std::vector<std::optional<std::size_t>>& leaders) {
  double changes = 0;
  for (std::size_t index = 1; index < leaders.size(); ++index)
    changes += leaders[index - 1] && leaders[index] != leaders[index - 1] ? 1 : 0;
  return changes;
}

// The playouts from one state.
struct Prospects {
  const PlayoutResults& results;
  std::size_t first = 0;
  std::size_t count = 0;

  // By so many standard errors that the noise of playouts seldom passes for a change of lead.
  [[nodiscard]] bool clearly_favour(Role role, Role other) const {
    constexpr double errors = 3;
    double sum = 0;
    double squares = 0;
    for (std::size_t playout = first; playout < first + count; ++playout) {
      const double lead = results.ending(playout, role).goal - results.ending(playout, other).goal;
      sum += lead;
      squares += lead * lead;
    }
    return sum > errors * std::sqrt(std::max(squares - sum * sum / static_cast<double>(count), 0.0));
  }
};

}  // namespace

LeadTracker::LeadTracker(StateMachine& machine, std::uint64_t seed)
    : machine_(machine), seats_(machine.game().traits().players()), random_(seed) {
  if (machine.game().traits().keeps_score) scores_.emplace(machine.game().traits().program);
}

LeadTracker::Leaders LeadTracker::leaders_by_chances(States states, const std::vector<int>& goals) {
  PlayoutPlan plan;
  plan.playouts_per_start = machine_.game().lanes() > 1 ? 256 : 32;
  plan.tolerant = plan.endings = true;
  const PlayoutResults results = machine_.play_out(states.first(states.size() - 1), plan, random_);
  Leaders leaders;
  std::optional<std::size_t> leader;
  for (std::size_t start = 0; start + 1 < states.size(); ++start) {
    std::vector<std::uint64_t> sums;
    for (const Role role : seats_) sums.push_back(results.goal_sum(start, role));
    const Prospects prospects{results, start * plan.playouts_per_start, plan.playouts_per_start};
    if (const std::optional<std::size_t> best = sole_best(sums)) {
      const auto is_ahead_of = [&](Role role) {
        return role == seats_[*best] || prospects.clearly_favour(seats_[*best], role);
      };
      if (leader ? is_ahead_of(seats_[*leader]) : std::ranges::all_of(seats_, is_ahead_of)) leader = best;
    }
    leaders.push_back(leader);
  }
  leaders.push_back(sole_best(goals) ? sole_best(goals) : leader);
  return leaders;
}

LeadTracker::Leaders LeadTracker::leaders_by_score(States states) {
  Leaders leaders;
  std::optional<std::size_t> leader;
  for (const State* state : states) {
    scores_during_play_ = scores_during_play_ || leader.has_value();
    scores_->set_state(*state);
    std::vector<std::int32_t> points;
    for (const Role role : seats_) {
      const RuleQueries::Tuples values =
          scores_->ask(gdl::keyword::score, {machine_.game().traits().roles[role]});
      if (values.size() == 1 && is_integer(values[0][0])) points.push_back(integer_value(values[0][0]));
    }
    if (points.size() == seats_.size() && sole_best(points)) leader = sole_best(points);
    leaders.push_back(leader);
  }
  return leaders;
}

void LeadTracker::add(const std::vector<State>& turns, const std::vector<int>& goals) {
  constexpr std::size_t most_matches = 400;
  if (seats_.size() < 2 || changes_.size() == most_matches) return;
  const std::size_t gaps = std::min<std::size_t>(turns.size() - 1, machine_.game().lanes() > 1 ? 60 : 20);
  std::vector<const State*> states = {&turns.front()};
  for (std::size_t gap = 1; gap <= gaps; ++gap) states.push_back(&turns[gap * (turns.size() - 1) / gaps]);

  const Leaders leaders = leaders_by_chances(states, goals);
  changes_.push_back(changes_among(leaders));
  for (std::size_t stage = 0; stage < Leads::stages && gaps > 0; ++stage) {
    if (const std::optional<std::size_t> leader = leaders[stage * gaps / Leads::stages])
      leader_wins_[stage].add_round(statistics::share_of_win(goals, *leader), 1);
  }
  if (const std::optional<std::size_t> winner = sole_best(goals)) {
    const auto is_another = [&](const std::optional<std::size_t>& leader) {
      return leader && leader != winner;
    };
    comebacks_.add_round(std::ranges::any_of(std::span(leaders).subspan(gaps / 2), is_another) ? 1 : 0, 1);
  }
  try {
    if (scores_) changes_in_score_.push_back(changes_among(leaders_by_score(states)));
  } catch (const LimitError&) {
    // Play asks for the score only at the end, so the rules need not give it before.
    scores_.reset();
  }
}

Leads LeadTracker::result() const {
  Leads leads;
  leads.matches = changes_.size();
  leads.changes = statistics::mean_of_sample(changes_);
  if (scores_ && scores_during_play_) leads.changes_in_score = statistics::mean_of_sample(changes_in_score_);
  for (std::optional<Estimate>* count : {&leads.changes, &leads.changes_in_score}) {
    if (*count) (*count)->low = std::max((*count)->low, 0.0);
  }
  if (comebacks_.matches() > 0) leads.comebacks = estimate_mean(comebacks_);
  for (std::size_t stage = 0; stage < Leads::stages; ++stage) {
    if (leader_wins_[stage].matches() > 0) leads.leader_wins[stage] = estimate_mean(leader_wins_[stage]);
  }
  return leads;
}

}  // namespace ludex::balance
