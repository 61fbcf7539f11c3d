#include "search/hidden/believing_agent.h"

#include <fmt/core.h>

namespace ludex::hidden {

std::vector<AgentOption> BelievingAgent::options() {
  return {AgentOption::whole("worlds", 128, 1, 1e6, "histories in its belief, when that is a sample"),
          AgentOption::whole("exact", 256, 0, 1e6,
                             "list every possible state while there are at most this many")};
}

BelievingAgent::BelievingAgent(const Seat& seat, const OptionValues& options) : terms_(seat.game.terms()) {
  if (seat.game.traits().hidden_information)
    belief_.emplace(seat, belief::BeliefSize{options.whole("worlds"), options.whole("exact")});
}

void BelievingAgent::observe(const Observation& observation) {
  if (belief_) belief_->observe(belief::sighting_of(observation, terms_));
}

void BelievingAgent::ponder(const State* /*state*/, const Budget& budget) { update_belief(budget); }

// A consistent world matters more than the search, so repairs may take nearly all the time.
void BelievingAgent::update_belief(const Budget& budget) {
  constexpr double share_for_repairs = 0.9;
  constexpr double share_for_mixing = 0.25;
  constexpr std::uint64_t untimed_repairs = 64;
  constexpr std::uint64_t untimed_mixings = 2;
  constexpr std::uint64_t enough_mixings = 32;
  const bool timed = budget.iterations == Budget::unlimited;
  if (!belief_ || !belief_->catch_up({budget.share(share_for_repairs).deadline,
                                      timed ? Budget::unlimited : untimed_repairs}))
    return;
  belief_->mix({budget.share(share_for_mixing).deadline, timed ? enough_mixings : untimed_mixings});
}

Move BelievingAgent::choose(const Turn& turn, const Budget& budget) {
  report_ = {};
  const bool is_forced = turn.legal_moves.size() == 1 && !turn.analyse;
  if (!belief_) {
    if (is_forced) return turn.legal_moves.front();
    return search({{std::make_shared<const belief::Moment>(belief::Moment{nullptr, {}, *turn.state, {}})}},
                  turn, budget);
  }
  if (is_forced) {
    belief_->catch_up({budget.share(0.5).deadline, 1});
    return turn.legal_moves.front();
  }
  update_belief(budget);
  const Move move = search(belief_->worlds(), turn, budget);
  report_.solved = false;
  report_.note = describe_belief() + (report_.note.empty() ? "" : "; " + report_.note);
  return move;
}

std::string BelievingAgent::describe_belief() const {
  if (!belief_) return "";
  if (const std::size_t behind = belief_->steps_behind(); behind > 0)
    return fmt::format("no consistent world was found in time, so it went by those of {} step{} ago", behind,
                       behind == 1 ? "" : "s");
  const std::size_t count = count_states(belief_->worlds());
  return fmt::format("{} {} state{}", count, belief_->is_exact() ? "possible" : "sampled",
                     count == 1 ? "" : "s");
}

}  // namespace ludex::hidden
