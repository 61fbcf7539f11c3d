#include "ui/table/thinker.h"

#include <fmt/format.h>

#include <utility>

#include "match/seats.h"
#include "search/hidden/kinds.h"

namespace ludex::table {

SeatedAgent::SeatedAgent(AgentSpec spec, const MatchHistory& history, Role role, std::uint64_t seed,
                         std::size_t threads, const TimeControl& control)
    : spec_(std::move(spec)),
      history_(history),
      seat_{history.game, role, seed, threads, own_part(history.setup, history.game, role)},
      control_(control) {
  if (!spec_.kind().takes_a_book) {
    throw UsageError(fmt::format("{} can only play whole matches, as in `ludex match`", spec_.kind().name));
  }
  start_afresh();
}

void SeatedAgent::start_afresh() {
  agent_.reset();  // first, so that two trees are never in memory at once
  agent_ = spec_.create(seat_);
  hidden::show_setups_if_it_cheats(*agent_, history_.setup);
  prepared_ = false;
  observed_ = 0;
  asked_ = false;
}

void SeatedAgent::forget_from(std::size_t step) {
  if (observed_ > step) agent_.reset();
}

Thought SeatedAgent::think(std::size_t step, Seconds used, bool analyse, const std::stop_token& stop) {
  if (!agent_ || observed_ > step || (observed_ == step && asked_)) start_afresh();
  // If it throws, it may have been told half a step, and is not kept.
  std::unique_ptr<Agent> agent = std::move(agent_);
  if (!std::exchange(prepared_, true) && control_.start_clock)
    agent->prepare({{Deadline::after(*control_.start_clock).time, stop}});
  for (; observed_ < step; ++observed_) agent->observe(history_.observation(observed_, seat_.role));

  const Clock::time_point start = Clock::now();
  Budget budget = budget_for_move(control_, used);
  budget.deadline.stop = stop;
  const Move move =
      agent->choose({history_.positions[step].choices[seat_.role].moves,
                     hidden::state_for(*agent, seat_.game.traits(), history_.states[step]), analyse},
                    budget);
  asked_ = true;
  agent_ = std::move(agent);
  return {seat_.role, move, agent_->report(), Clock::now() - start};
}

}  // namespace ludex::table
