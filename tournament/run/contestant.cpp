#include "tournament/run/contestant.h"

#include <fmt/format.h>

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
  Watched(MatchContext& table, std::size_t seat) : table_(table), seat_(seat) {}

  [[nodiscard]] const ReadyAgent& agent() const {
    return table_.tournament.agents[table_.result.seats[seat_].agent];
  }

  template <class Call>
  auto operator()(Clock::time_point due, const Call& call) const {
    const Scope scope(*this, due);
    return call();
  }

  [[nodiscard]] Clock::time_point due_for(const Budget& budget) const {
    // A program has a timeout of its own, which can say more.
    if (agent().spec.kind().name == exec::kind_name) return Clock::time_point::max();
    const std::optional<Seconds>& timeout = table_.tournament.timeout;
    if (budget.deadline.time == Clock::time_point::max())
      return Deadline::after(timeout.value_or(default_wait)).time;
    return budget.deadline.time +
           std::chrono::duration_cast<Clock::duration>(timeout.value_or(default_overrun));
  }

 private:
  class Scope {
   public:
    Scope(const Watched& watched, Clock::time_point due) : watched_(watched) {
      watched.table_.watch.seat = static_cast<int>(watched.seat_);
      watched.table_.watch.due = due;
    }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() {
      MatchContext& table = watched_.table_;
      table.watch.due = Clock::time_point::max();
      table.watch.seat = Watch::nobody;
      if (std::uncaught_exceptions() > exceptions_) table.thrower = watched_.seat_;
    }

   private:
    const Watched& watched_;
    int exceptions_ = std::uncaught_exceptions();
  };

  MatchContext& table_;
  std::size_t seat_;
};

// It cheats just as far as its agent does.
class Contestant final : public hidden::CheatingAgent {
 public:
  Contestant(MatchContext& table, std::size_t seat, std::unique_ptr<Agent> agent, std::uint64_t opening_seed)
      : table_(table),
        seat_(seat),
        watched_(table, seat),
        agent_(std::move(agent)),
        opening_seed_(opening_seed) {}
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
    count_decision(moves.size());
    if (table_.deciding_steps <= table_.game.opening)
      return moves[Digest().add(opening_seed_).add(table_.deciding_steps).value() % moves.size()];

    SeatResult& result = table_.result.seats[seat_];
    const std::optional<TimeControl>& own = watched_.agent().budget;
    const Budget budget =
        own ? budget_for_move(*own, table_.record.efforts[table_.game.seats[seat_]].time) : of_the_game;
    const Clock::time_point asked = Clock::now();
    const Move move = watched_(watched_.due_for(budget), [&] {
      const Move chosen = agent_->choose(turn, budget);
      if (std::ranges::count(moves, chosen) > 0) return chosen;
      throw exec::ProgramFailure(exec::ProgramFailure::Cause::illegal, "it chose a move that is not legal");
    });
    ++result.moves;
    result.slowest = std::max(result.slowest, Seconds(Clock::now() - asked).count());
    report_.nodes = agent_->report().nodes;
    report_.playouts = agent_->report().playouts;
    return move;
  }

  void observe(const Observation& observation) override {
    watched_(watched_.due_for({}), [&] { agent_->observe(observation); });
  }

 private:
  void count_decision(std::size_t choices) {
    MatchResult& result = table_.result;
    ++result.decisions;
    result.choices += choices;
    const std::size_t step = table_.record.moves.size();
    const bool new_step = table_.deciding_steps == 0 || step != table_.deciding_step;
    if (new_step) ++table_.deciding_steps;
    table_.deciding_step = step;
    if (table_.deciding_steps == 1) result.first_mover = new_step ? std::optional(seat_) : std::nullopt;
  }

  MatchContext& table_;
  std::size_t seat_;
  Watched watched_;
  std::unique_ptr<Agent> agent_;
  std::uint64_t opening_seed_;
};

}  // namespace

std::unique_ptr<Agent> make_contestant(MatchContext& table, std::size_t seat, std::uint64_t seed,
                                       std::uint64_t opening_seed) {
  const Watched watched(table, seat);
  const Game& game = *table.game.game;
  const Role role = table.game.seats[seat];
  // Making an agent can compile code, so it has a minute more.
  const Clock::time_point due = watched.due_for(Budget{Deadline::after(Seconds(60))});
  std::unique_ptr<Agent> agent = watched(std::max(due, watched.due_for({})), [&] {
    return watched.agent().spec.create({game, role, seed, watched.agent().threads,
                                        own_part(table.record.setup, game, role), table.result.id.number});
  });
  // The referee must see such an agent for what it is.
  if (dynamic_cast<OutsideAgent*>(agent.get()) != nullptr) return agent;
  return std::make_unique<Contestant>(table, seat, std::move(agent), opening_seed);
}

}  // namespace ludex::tournament
