#include "tournament/run/contestant.h"

#include "base/digest.h"
#include "match/seats.h"
#include "protocols/exec/exec_agent.h"
#include "search/hidden/kinds.h"

namespace ludex::tournament {
namespace {

// How long a call may run: past a budget of time, and where there is none.
constexpr Seconds default_overrun{5};
constexpr Seconds default_wait{600};

// One seat's calls into its agent.
class Watched {
 public:
  Watched(MatchContext& match, std::size_t seat) : match_(match), seat_(seat) {}

  [[nodiscard]] const ReadyAgent& agent() const {
    return match_.tournament.agents[match_.result.seats[seat_].agent];
  }

  template <class Call>
  auto operator()(Clock::time_point due, const Call& call) const {
    const Scope scope(*this, due);
    return call();
  }

  [[nodiscard]] Clock::time_point due_for(const Budget& budget) const {
    // A program has a timeout of its own, which can say more.
    if (agent().spec.kind().name == exec::kind_name) return Clock::time_point::max();
    const std::optional<Seconds>& timeout = match_.tournament.timeout;
    if (budget.deadline.time == Clock::time_point::max())
      return Deadline::after(timeout.value_or(default_wait)).time;
    return budget.deadline.time +
           std::chrono::duration_cast<Clock::duration>(timeout.value_or(default_overrun));
  }

 private:
  class Scope {
   public:
    Scope(const Watched& watched, Clock::time_point due) : watched_(watched) {
      watched.match_.watch.seat = static_cast<int>(watched.seat_);
      watched.match_.watch.due = due;
    }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() {
      MatchContext& match = watched_.match_;
      match.watch.due = Clock::time_point::max();
      match.watch.seat = Watch::nobody;
      if (std::uncaught_exceptions() > exceptions_) match.thrower = watched_.seat_;
    }

   private:
    const Watched& watched_;
    int exceptions_ = std::uncaught_exceptions();
  };

  MatchContext& match_;
  std::size_t seat_;
};

// It cheats just as far as its agent does.
class Contestant final : public hidden::CheatingAgent {
 public:
  Contestant(MatchContext& match, std::size_t seat, std::unique_ptr<Agent> agent)
      : match_(match), seat_(seat), watched_(match, seat), agent_(std::move(agent)) {}
  ~Contestant() override {
    watched_(watched_.due_for({}), [&] { agent_.reset(); });
  }

  [[nodiscard]] bool wants_the_state() const override { return hidden::wants_the_state(*agent_); }
  void see_setups(const std::vector<Term>& facts) override {
    watched_(watched_.due_for({}), [&] { hidden::show_setups_if_it_cheats(*agent_, facts); });
  }

  void prepare(const Budget& budget) override {
    watched_(watched_.due_for(budget), [&] { agent_->prepare(budget); });
  }

  Move choose(const Turn& turn, const Budget& of_the_game) override {
    report_.nodes = 0;
    report_.playouts = 0;
    const std::span<const Move> moves = turn.legal_moves;
    if (moves.size() == 1) return moves.front();
    const std::optional<Move> of_the_opening = match_.opening.move(match_.record.moves.size(), seat_, moves);
    count_decision(moves.size());
    MoveNote& note =
        match_.notes[{match_.record.moves.size(), seat_}] = {MoveOrigin::opening, seat_, moves.size()};
    if (of_the_opening) return *of_the_opening;

    SeatResult& result = match_.result.seats[seat_];
    const std::optional<TimeControl>& own = watched_.agent().budget;
    const Budget budget =
        own ? budget_for_move(*own, match_.record.efforts[match_.game.seats[seat_]].time) : of_the_game;
    const Clock::time_point asked = Clock::now();
    const Clock::time_point due = watched_.due_for(budget);
    const Move move = watched_(due, [&] {
      using Cause = exec::ProgramFailure::Cause;
      const Move chosen = agent_->choose(turn, budget);
      // The watch is read only now and then, so it would miss a clock that many short moves overspend.
      if (Clock::now() > due) throw exec::ProgramFailure(Cause::timeout, "it did not answer in time");
      if (std::ranges::count(moves, chosen) > 0) return chosen;
      throw exec::ProgramFailure(Cause::illegal, "it chose a move that is not legal");
    });
    ++result.moves;
    const double seconds = Seconds(Clock::now() - asked).count();
    result.slowest = std::max(result.slowest, seconds);
    report_.nodes = agent_->report().nodes;
    report_.playouts = agent_->report().playouts;
    note = {MoveOrigin::chosen,    seat_, moves.size(), seconds, report_.nodes, report_.playouts,
            agent_->report().value};
    return move;
  }

  void observe(const Observation& observation) override {
    watched_(watched_.due_for({}), [&] { agent_->observe(observation); });
  }

 private:
  void count_decision(std::size_t choices) {
    MatchResult& result = match_.result;
    ++result.decisions;
    result.choices += choices;
    if (match_.opening.steps_with_a_choice() == 1)
      result.first_mover = result.decisions == 1 ? std::optional(seat_) : std::nullopt;
  }

  MatchContext& match_;
  std::size_t seat_;
  Watched watched_;
  std::unique_ptr<Agent> agent_;
};

}  // namespace

std::unique_ptr<Agent> make_contestant(MatchContext& match, std::size_t seat, std::uint64_t seed) {
  const Watched watched(match, seat);
  const Game& game = *match.game.game;
  const Role role = match.game.seats[seat];
  // Making an agent can compile code, so it has a minute more.
  const Clock::time_point due = watched.due_for(Budget{Deadline::after(Seconds(60))});
  std::unique_ptr<Agent> agent = watched(std::max(due, watched.due_for({})), [&] {
    return watched.agent().spec.create({game, role, seed, watched.agent().threads,
                                        own_part(match.record.setup, game, role),
                                        Digest().add(match.result.id.number).add(seat).value()});
  });
  // The referee must see such an agent for what it is.
  if (dynamic_cast<OutsideAgent*>(agent.get()) != nullptr) return agent;
  return std::make_unique<Contestant>(match, seat, std::move(agent));
}

}  // namespace ludex::tournament
