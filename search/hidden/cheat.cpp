#include "search/hidden/determinized_search.h"
#include "search/hidden/kinds.h"

namespace ludex::hidden {
namespace {

SearchReport confessing(SearchReport report, const std::string& shown) {
  report.note = "CHEATING: it was shown " + shown + (report.note.empty() ? "" : "; " + report.note);
  return report;
}

class Cheat final : public CheatingAgent {
 public:
  Cheat(const Seat& seat, const OptionValues& options)
      : search_(seat, options), hides_(seat.game.traits().hidden_information) {}

  [[nodiscard]] bool wants_the_state() const override { return true; }

  Move choose(const Turn& turn, const Budget& budget) override {
    if (turn.state == nullptr) throw InputError("cheat needs a referee that shows it the true state");
    const Move move = search_.choose(turn, budget);
    report_ = confessing(search_.report(), "the true state");
    // A proof for the true state supposes that the other players see it too.
    if (hides_) {
      report_.solved = report_.looks_solved = false;
      for (SearchReport::OfMove& of_move : report_.moves) of_move.proved = false;
    }
    return move;
  }

 private:
  DeterminizedSearch search_;
  bool hides_;
};

// Its agent is made once the lists are known, and takes them all for its own set-up.
class ListCheat final : public CheatingAgent, public Believer {
 public:
  ListCheat(Seat seat, const OptionValues& options) : seat_(std::move(seat)), spec_(options.text("agent")) {}

  void see_setups(const std::vector<Term>& facts) override {
    seat_.setup = facts;
    agent_ = spec_.create(seat_);
  }

  void prepare(const Budget& budget) override { agent().prepare(budget); }
  void observe(const Observation& observation) override { agent().observe(observation); }
  void ponder(const State* state, const Budget& budget) override { agent().ponder(state, budget); }

  Move choose(const Turn& turn, const Budget& budget) override {
    const Move move = agent().choose(turn, budget);
    report_ = confessing(agent_->report(), "every list");
    return move;
  }

  [[nodiscard]] Consistency consistency() const override {
    return agent_ ? consistency_of(*agent_) : Consistency{};
  }

 private:
  Agent& agent() {
    if (!agent_) throw InputError("cheat_lists needs a referee that shows it the lists");
    return *agent_;
  }

  Seat seat_;
  AgentSpec spec_;
  std::unique_ptr<Agent> agent_;
};

std::optional<std::string> objection_to_lists(const GameTraits& game, const OptionValues& options) {
  if (game.setup_facts.empty()) return "nobody brings a list to it";
  const AgentSpec inner(options.text("agent"));
  if (std::ranges::count(inner.kind().options, "prior", &AgentOption::name) == 0)
    return "its agent must be one that takes a prior, such as ismcts or pimc";
  inner.check_suits(game);
  return std::nullopt;
}

}  // namespace

AgentKind cheat_agent_kind() {
  return {
      "cheat",
      "CHEATS: it is shown the true state, as an upper bound for experiments",
      "any game that Ludex referees",
      {DeterminizedSearch::option()},
      [](const Seat& seat, const OptionValues& options) { return std::make_unique<Cheat>(seat, options); },
      false,
      DeterminizedSearch::objection};
}

AgentKind cheat_lists_agent_kind() {
  return {"cheat_lists",
          "CHEATS: it is shown the list that each role brought, as an upper bound for priors",
          "games with private set-ups that Ludex referees",
          {AgentOption::text("agent", "ismcts", "the search; with options, put it in parentheses")},
          [](const Seat& seat, const OptionValues& options) {
            return std::make_unique<ListCheat>(seat, options);
          },
          false,
          objection_to_lists};
}

}  // namespace ludex::hidden
