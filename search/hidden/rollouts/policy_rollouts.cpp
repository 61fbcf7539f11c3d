#include "search/hidden/rollouts/policy_rollouts.h"

#include <utility>

#include "search/odds.h"

namespace ludex::hidden {

using belief::Lanes;

PolicyRollouts::PolicyRollouts(const Game& game, Role role, net::NetworkEvaluator& evaluator, Horizon horizon)
    : game_(game),
      role_(role),
      evaluator_(evaluator),
      horizon_(horizon),
      lanes_(stepper_->width()),
      choices_(game.role_count(), std::vector<Choices>(lanes_.size())),
      moves_(lanes_.size()) {}

std::vector<std::optional<float>> PolicyRollouts::play(std::span<const Start> starts,
                                                       const Deadline& deadline) {
  std::vector<std::optional<float>> leads(starts.size());
  for (std::size_t first = 0; first < starts.size(); first += lanes_.size()) {
    const std::size_t count = std::min(lanes_.size(), starts.size() - first);
    play_batch(starts.subspan(first, count), deadline);
    value_ends(std::span(leads).subspan(first, count));
  }
  return leads;
}

void PolicyRollouts::play_batch(std::span<const Start> starts, const Deadline& deadline) {
  std::vector<const State*> states;
  for (const Start& start : starts) {
    Lane& lane = lanes_[states.size()];
    states.push_back(start.state);
    lane.luck.clear();
    for (Random seeds(start.luck); lane.luck.size() < game_.role_count();) lane.luck.push_back(seeds.fork());
    lane.draws = 0;
    lane.is_spoilt = false;
  }
  stepper_->load(states);
  cut_off_ = {};
  Lanes under_way = Lanes::first(starts.size());
  for (std::size_t step = 0; under_way.any(); ++step) {
    deadline.check();
    // Rules under which nobody ever chooses again would go on for ever.
    if (step == limits::match_steps) return read_states(under_way);
    const Lanes choosing = list_choices();
    read_states(choosing | (under_way & ~stepper_->live()));
    choosing.for_each([&](std::size_t lane) {
      if (step >= horizon_.steps || lanes_[lane].draws >= horizon_.draws) cut_off_.add(lane);
    });
    stepper_->keep(~cut_off_);
    for (Role role = 0; role < game_.role_count(); ++role)
      draw_moves(role, step == 0 && role == role_ ? starts : std::span<const Start>());
    under_way = stepper_->live();
    stepper_->shows({});
    stepper_->advance(false);
  }
}

// Returns the lanes in which a player has a choice.
Lanes PolicyRollouts::list_choices() {
  Lanes choosing;
  for (Role role = 0; role < game_.role_count(); ++role) {
    stepper_->list_choices(role, stepper_->live(), choices_[role]);
    if (game_.is_chance(role)) continue;
    stepper_->live().for_each([&](std::size_t lane) {
      if (choices_[role][lane].moves.size() > 1) choosing.add(lane);
    });
  }
  return choosing;
}

void PolicyRollouts::read_states(const Lanes& lanes) {
  std::vector<State*> wanted;
  lanes.for_each([&](std::size_t lane) {
    wanted.resize(lane);
    wanted.push_back(&lanes_[lane].state);
  });
  stepper_->read(wanted);
}

void PolicyRollouts::draw_moves(Role role, std::span<const Start> first_moves) {
  Lanes asked;
  decisions_.clear();
  stepper_->live().for_each([&](std::size_t lane) {
    const Choices& choices = choices_[role][lane];
    moves_[lane] = first_moves.empty() ? choices.moves.front() : first_moves[lane].move;
    if (!first_moves.empty() || choices.moves.size() == 1) return;
    if (game_.is_chance(role)) {
      ++lanes_[lane].draws;
      moves_[lane] = choices.moves[choices.draw(lanes_[lane].luck[role])];
    } else {
      asked.add(lane);
      decisions_.push_back({lanes_[lane].state.view(), role, choices.moves, {}});
    }
  });
  if (asked.any()) evaluator_.rate_moves(decisions_, odds_);
  std::span<const float> rest = odds_;
  asked.for_each([&](std::size_t lane) {
    const std::vector<Move>& moves = choices_[role][lane].moves;
    const std::span<const float> odds = rest.first(moves.size());
    rest = rest.subspan(odds.size());
    const auto likeliest = static_cast<std::size_t>(std::ranges::max_element(odds) - odds.begin());
    moves_[lane] = moves[role == role_ ? likeliest : pick_by_odds(odds, lanes_[lane].luck[role].fraction())];
  });
  const Lanes legal = stepper_->play(role, moves_);
  (stepper_->live() & ~legal).for_each([&](std::size_t lane) { lanes_[lane].is_spoilt = true; });
  stepper_->keep(legal);
}

void PolicyRollouts::value_ends(std::span<std::optional<float>> leads) {
  std::vector<const State*> states;
  cut_off_.for_each([&](std::size_t lane) { states.push_back(&lanes_[lane].state); });
  if (!states.empty()) evaluator_.predict(states, odds_);
  std::size_t place = role_;
  cut_off_.for_each(
      [&](std::size_t lane) { leads[lane] = odds_[std::exchange(place, place + game_.role_count())]; });

  std::vector<std::size_t> ended;
  for (std::size_t lane = 0; lane < leads.size(); ++lane) {
    if (!leads[lane] && !lanes_[lane].is_spoilt) ended.push_back(lane);
  }
  read_goals(ended, leads);
}

// The stepper drops a lane alike at the end of the game and at a fault.
void PolicyRollouts::read_goals(std::span<const std::size_t> lanes, std::span<std::optional<float>> leads) {
  std::vector<const State*> states;
  for (const std::size_t lane : lanes) states.push_back(&lanes_[lane].state);
  std::vector<StateInfo> positions;
  try {
    machine_->inspect_all(states, positions);
  } catch (const RuleFault&) {
    if (lanes.size() > 1) {
      for (const std::size_t& lane : lanes) read_goals({&lane, 1}, leads);
      return;
    }
    positions.assign(1, {});
  }
  const eval::GoalRange range(game_.traits(), role_);
  for (std::size_t index = 0; index < lanes.size(); ++index) {
    const StateInfo& position = positions[index];
    faults_ += position.terminal ? 0 : 1;
    leads[lanes[index]] = position.terminal ? range.lead_of(position.goals[role_]) : 0;
  }
}

}  // namespace ludex::hidden
