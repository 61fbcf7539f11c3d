#include "interpreter/relational/relational_game.h"

#include <array>

#include "base/assert.h"
#include "interpreter/cache/compile_cache.h"
#include "interpreter/circuit/constant_sum.h"
#include "interpreter/faults.h"
#include "interpreter/ground/grounder.h"
#include "interpreter/relational/evaluator.h"
#include "interpreter/relational/move_lister.h"
#include "interpreter/stepwise_playouts.h"

namespace ludex::relational {
namespace {

namespace keyword = gdl::keyword;

class RelationalMachine final : public StateMachine {
 public:
  RelationalMachine(const Game& game, const Database& database, HotJoins hot_joins)
      : StateMachine(game), program_(database.program()), evaluator_(database, meter_, hot_joins) {}

  void set_deadline(const Deadline& deadline) override {
    deadline_ = deadline;
    meter_.set_deadline(deadline);
  }

  void inspect_all(States states, std::vector<StateInfo>& positions) override {
    deadline_.check();
    positions.resize(states.size());
    for (std::size_t index = 0; index < states.size(); ++index) {
      enter(*states[index]);
      evaluator_.asking([&] { describe(*states[index], positions[index]); });
    }
  }

  void advance_all(std::span<const Transition> transitions, Percepts percepts,
                   std::vector<Successor>& successors) override {
    successors.resize(transitions.size());
    for (std::size_t index = 0; index < transitions.size(); ++index) {
      advance_one(transitions[index], percepts, successors[index]);
    }
  }

  bool is_terminal(const State& state) override {
    deadline_.check();
    enter(state);
    return evaluator_.query(terminal_, {}, answers_) > 0;
  }

  void estimate_all(States states, std::vector<std::int32_t>& values) override {
    values.clear();
    for (const State* state : states) {
      enter(*state);
      for (Role role = 0; role < game().role_count(); ++role) {
        ask_of_role(heuristic_, role, answers_);
        values.push_back(faults::settle_score(answers_).value_or(0));
      }
    }
  }

  std::vector<std::uint32_t> advised_odds(const State& state, Role role,
                                          std::span<const Move> moves) override {
    enter(state);
    std::vector<std::uint32_t> odds;
    const auto any_odds = [&] { return std::ranges::count(odds, 0U) < std::ssize(odds); };
    for (const Move move : moves)
      odds.push_back(evaluator_.query(reply_, std::array{program_.roles[role], move}, answers_) > 0 ? 1 : 0);
    if (any_odds()) return odds;
    odds.clear();
    evaluator_.asking([&] {
      for (const Move move : moves) odds.push_back(lister_.weight_of(preference_, role, move));
    });
    return any_odds() ? odds : std::vector<std::uint32_t>(moves.size(), 1);
  }

  PlayoutResults play_out(States starts, const PlayoutPlan& plan, Random& random) override {
    if (!plan.is_plain() || plan.traced) return play_out_stepwise(*this, starts, plan, random);
    PlayoutResults results(starts.size(), game().role_count(), plan);
    for (std::uint64_t playout = 0; playout < starts.size() * plan.playouts_per_start; ++playout) {
      deadline_.check();
      const std::size_t start = playout / plan.playouts_per_start;
      try {
        const std::uint32_t length = play_in_place(*starts[start], random, results.steps);
        results.add_ending(start, playout, length, position_);
      } catch (const RuleFault&) {
        if (!plan.tolerant) throw;
        ++results.faults;
      }
    }
    return results;
  }

  [[nodiscard]] std::uint64_t work_done() const { return earlier_work_ + meter_.spent(); }

 private:
  void restart_meter() {
    earlier_work_ += meter_.spent();
    meter_.restart(limits::work_per_state);
  }

  void enter(const State& state) {
    restart_meter();
    state.view().list_facts(entered_);
    evaluator_.set_state(entered_);
  }

  std::size_t ask_of_role(Procedure& procedure, Role role, std::vector<Term>& answers) {
    return evaluator_.query(procedure, std::array{program_.roles[role]}, answers);
  }

  // Of the state that was entered. `state` is only for messages.
  void describe(const State& state, StateInfo& position) {
    position.terminal = evaluator_.ask(terminal_, nullptr) != no_row;
    position.goals.resize(position.terminal ? game().role_count() : 0);
    position.scores.resize(position.terminal && game().traits().keeps_score ? game().role_count() : 0);
    position.choices.resize(position.terminal ? 0 : game().role_count());
    for (Role role = 0; role < game().role_count(); ++role) {
      if (position.terminal) {
        ask_of_role(goal_, role, answers_);
        position.goals[role] = faults::settle_goal(game(), state, role, answers_);
        if (position.scores.empty()) continue;
        ask_of_role(score_, role, answers_);
        position.scores[role] = faults::settle_score(answers_);
      } else {
        lister_.list(role, position.choices[role]);
        faults::check_choices(game(), state, role, position.choices[role]);
      }
    }
  }

  void set_moves(std::span<const Move> moves) {
    evaluator_.set_moves(moves);
    if (program_.defines(keyword::fault) && evaluator_.query(fault_, {}, answers_) > 0) {
      throw faults::broken_rule(game(), answers_[0], answers_[1]);
    }
  }

  // The state is never listed, unless a fault's message needs it. Leaves the end in position_.
  std::uint32_t play_in_place(const State& start, Random& random, std::uint64_t& steps) {
    enter(start);
    for (std::uint32_t length = 0;; ++length, ++steps) {
      try {
        evaluator_.asking([&] { describe(start, position_); });
      } catch (const RuleFault&) {
        evaluator_.asking([&] { describe(State(evaluator_.catalog().facts().list()), position_); });
        throw;
      }
      if (position_.terminal) return length;
      if (length == limits::match_steps) throw faults::endless(game());
      moves_.clear();
      for (const Choices& choices : position_.choices) moves_.push_back(choices.moves[choices.draw(random)]);
      restart_meter();
      set_moves(moves_);
      evaluator_.enter_next_state();
      restart_meter();
    }
  }

  void advance_one(const Transition& transition, Percepts percepts, Successor& successor) {
    LUDEX_ASSERT(transition.moves.size() == game().role_count());
    enter(*transition.state);
    set_moves(transition.moves);
    evaluator_.list_next_state(facts_);
    successor.state.assign_sorted(facts_);
    successor.percepts.resize(percepts == Percepts::report ? game().role_count() : 0);
    for (Role role = 0; role < successor.percepts.size(); ++role) {
      ask_of_role(sees_, role, successor.percepts[role]);
      game().terms().sort(successor.percepts[role]);
    }
  }

  const gdl::Program& program_;
  Deadline deadline_;
  WorkMeter meter_ = meter_for_one_state();
  std::uint64_t earlier_work_ = 0;
  QueryEvaluator evaluator_;
  std::vector<Term> entered_;
  std::vector<Term> answers_;
  MoveLister lister_{game(), evaluator_};
  StateInfo position_;
  JointMove moves_;
  std::vector<Term> facts_;

  Procedure& terminal_ = evaluator_.procedure(keyword::terminal, 0);
  Procedure& goal_ = evaluator_.procedure(keyword::goal, 1);
  Procedure& fault_ = evaluator_.procedure(keyword::fault, 0);
  Procedure& score_ = evaluator_.procedure(keyword::score, 1);
  Procedure& heuristic_ = evaluator_.procedure(keyword::heuristic, 1);
  Procedure& reply_ = evaluator_.procedure(keyword::reply, 2);
  Procedure& preference_ = evaluator_.procedure(keyword::preference, 2);
  Procedure& sees_ = evaluator_.procedure(keyword::sees, 1);
};

class RelationalGame final : public Game {
 public:
  RelationalGame(std::shared_ptr<const Database> database, HotJoins hot_joins)
      : Game(database->traits()), database_(std::move(database)), hot_joins_(hot_joins) {}

  [[nodiscard]] std::string_view engine() const override { return "relational"; }
  [[nodiscard]] std::string_view instruction_set() const override { return "scalar"; }
  [[nodiscard]] std::size_t lanes() const override { return 1; }
  [[nodiscard]] std::unique_ptr<StateMachine> make_machine() const override {
    return std::make_unique<RelationalMachine>(*this, *database_, hot_joins_);
  }

 private:
  // A game may be on this engine because it is too large to ground, so the attempt is brief.
  [[nodiscard]] std::optional<int> prove_constant_sum() const override {
    return CompileCache(database_->program(), {}, {}).find_or_build("brief sum", [&]() -> std::optional<int> {
      WorkMeter meter(limits::extra_circuit_work, "");
      try {
        return circuit::prove_constant_sum(ground(*database_, circuit::GroundAdvice::none, meter), traits());
      } catch (const InputError&) {
        return std::nullopt;
      }
    });
  }

  std::shared_ptr<const Database> database_;
  HotJoins hot_joins_;
};

}  // namespace

std::shared_ptr<const Game> make_relational_game(std::shared_ptr<const Database> database,
                                                 HotJoins hot_joins) {
  return std::make_shared<RelationalGame>(std::move(database), hot_joins);
}

std::uint64_t work_done_by(const StateMachine& machine) {
  const auto* relational = dynamic_cast<const RelationalMachine*>(&machine);
  return relational != nullptr ? relational->work_done() : 0;
}

}  // namespace ludex::relational
