#include "search/hidden/believing_agent.h"

#include <fmt/format.h>

#include <iostream>

#include "search/hidden/carry_over.h"
#include "search/prior/prior_file.h"

namespace ludex::hidden {
namespace {

std::optional<prior::Prior> prior_for(const GameTraits& game, const OptionValues& options) {
  if (!options.has("prior")) return std::nullopt;
  return prior::read_prior(options.text("prior"), game, options.has("model") ? options.text("model") : "");
}

}  // namespace

std::vector<AgentOption> BelievingAgent::options() {
  AgentOption model = AgentOption::choice("model", prior::model_names(),
                                          "which of the prior's models to use; the mixture, if it has one");
  model.fallback.reset();
  return {AgentOption::whole("worlds", std::nullopt, 1, 1e6,
                             "histories in its belief, when that is a sample; 128 to 2048, by the game"),
          AgentOption::whole("exact", belief::usual_exact_states, 0, 1e6,
                             "list every possible state while there are at most this many"),
          AgentOption::file("prior", "what opponents tend to bring, from `ludex learn`"), model,
          AgentOption::text("carry", std::nullopt,
                            "a file in which it carries what it learns of this opponent to the next match")};
}

std::optional<std::string> BelievingAgent::objection(const GameTraits& game, const OptionValues& options) {
  if (options.has("model") && !options.has("prior")) throw UsageError("model needs prior=FILE");
  prior_for(game, options);
  if (!options.has("carry")) return std::nullopt;
  std::error_code ignored;
  if (options.has("prior") &&
      std::filesystem::equivalent(options.text("prior"), options.text("carry"), ignored))
    throw UsageError("carry would overwrite the prior; give it a file of its own");
  if (game.setup_facts.empty()) return "carry is for games with private set-ups";
  return std::nullopt;
}

BelievingAgent::BelievingAgent(const Seat& seat, const OptionValues& options) {
  if (!seat.game.traits().hidden_information) return;
  const std::optional<prior::Prior> general = prior_for(seat.game.traits(), options);
  const prior::Prior* prior = general ? &*general : nullptr;
  if (options.has("carry")) {
    carry_over_ = std::make_unique<CarryOver>(options.text("carry"), seat, prior);
    if (carry_over_->so_far() != nullptr) prior = carry_over_->so_far();
  }
  const std::size_t worlds =
      options.has("worlds") ? options.whole("worlds") : belief::usual_particles(seat.game);
  belief_.emplace(seat, belief::BeliefSize{worlds, options.whole("exact")}, prior);
}

BelievingAgent::~BelievingAgent() {
  constexpr std::uint64_t last_rounds = 4;
  if (!carry_over_ || !has_observed_) return;
  try {
    belief_->conclude();
    belief_->catch_up({{}, last_rounds});
    belief_->rejuvenate({{}, last_rounds});
    carry_over_->save(belief_->particles());
  } catch (const std::exception& error) {
    std::cerr << "ludex: nothing was carried over from this match: " << error.what() << '\n';
  }
}

void BelievingAgent::observe(const Observation& observation) {
  has_observed_ = true;
  note(observation);
  if (belief_) belief_->observe(observation);
}

void BelievingAgent::ponder(const State* /*state*/, const Budget& budget) {
  if (belief_) belief_->update(budget);
}

Move BelievingAgent::choose(const Turn& turn, const Budget& budget) {
  constexpr double share_before_a_forced_move = 0.9;
  constexpr std::uint64_t repairs_before_a_forced_move = 8;
  report_ = {};
  const bool is_forced = turn.legal_moves.size() == 1 && !turn.analyse;
  if (!belief_) {
    if (is_forced) return turn.legal_moves.front();
    const belief::History known{{*turn.state}};
    return search({{&known}}, turn, budget);
  }
  if (is_forced) {
    belief_->catch_up({budget.share(share_before_a_forced_move).deadline, repairs_before_a_forced_move});
    return turn.legal_moves.front();
  }
  consistency_ += {1, belief_->update(budget) ? 1U : 0U};
  const Move move = search(belief_->particles(), turn, budget);
  report_.solved = false;
  report_.note = describe_belief() + (report_.note.empty() ? "" : "; " + report_.note);
  return move;
}

std::string BelievingAgent::describe_belief() const {
  if (!belief_) return "";
  if (const std::size_t behind = belief_->steps_behind(); behind > 0)
    return fmt::format("no consistent world was found in time, so it went by those of {} step{} ago", behind,
                       behind == 1 ? "" : "s");
  const std::size_t count = distinct_states(belief_->particles()).size();
  return fmt::format("{} {} state{}", count, belief_->is_exact() ? "possible" : "sampled",
                     count == 1 ? "" : "s");
}

}  // namespace ludex::hidden
