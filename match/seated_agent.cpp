#include "match/seated_agent.h"

#include <fmt/format.h>

#include <limits>
#include <stdexcept>
#include <utility>

#include "base/assert.h"
#include "base/process/suspension.h"
#include "search/hidden/kinds.h"

namespace ludex {
namespace {

constexpr std::size_t no_step = std::numeric_limits<std::size_t>::max();

}  // namespace

SeatedAgent::SeatedAgent(const MatchHistory& history, Role role, const TimeControl& control, Agent& agent)
    : history_(history), role_(role), control_(control), agent_(&agent) {
  hidden::show_setups_if_it_cheats(agent, history.setup);
}

SeatedAgent::SeatedAgent(const MatchHistory& history, Role role, const TimeControl& control, Maker make)
    : history_(history), role_(role), control_(control), make_(std::move(make)) {
  start_afresh();
}

void SeatedAgent::start_afresh() {
  LUDEX_ASSERT(make_ != nullptr);
  first_step_to_ask_ = no_step;
  made_.reset();  // first, so that two trees are never in memory at once
  made_ = make_();
  agent_ = made_.get();
  hidden::show_setups_if_it_cheats(*agent_, history_.setup);
  prepared_ = false;
  steps_told_ = first_step_to_ask_ = 0;
}

void SeatedAgent::prepare(const std::stop_token& stop) {
  if (!std::exchange(prepared_, true) && control_.start_clock)
    agent_->prepare({{Deadline::after(*control_.start_clock).time, stop}});
}

void SeatedAgent::tell(std::size_t steps) {
  for (; steps_told_ < steps; ++steps_told_) agent_->observe(history_.observation(steps_told_, role_));
}

void SeatedAgent::forget_from(std::size_t step) {
  if (steps_told_ > step) first_step_to_ask_ = no_step;
}

Thought SeatedAgent::think(std::size_t step, Seconds used, bool analyse, const std::stop_token& stop) {
  if (step < first_step_to_ask_) start_afresh();
  // If it throws, it may have been told half a step, and is not asked again.
  first_step_to_ask_ = no_step;
  prepare(stop);
  tell(step);

  const std::vector<Move>& legal = history_.positions[step].choices[role_].moves;
  const Clock::time_point asked = Clock::now();
  Budget budget = budget_for_move(control_, used);
  budget.deadline.stop = stop;
  process::Suspensions suspensions;
  const Move move = agent_->choose(
      {legal, hidden::state_for(*agent_, history_.game.traits(), history_.states[step]), analyse}, budget);
  Clock::time_point answered = Clock::now();
  // A move is not charged for the time in which Ctrl-Z held it up.
  if (suspensions.any_new()) answered = std::clamp(budget.deadline.time, asked, answered);
  if (std::ranges::count(legal, move) == 0) {
    throw std::logic_error(
        fmt::format("the agent for {} chose an illegal move", history_.game.role_name(role_)));
  }
  first_step_to_ask_ = step + 1;
  return {role_, move, agent_->report(), answered - asked};
}

}  // namespace ludex
