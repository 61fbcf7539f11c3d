#include "interpreter/relational/relational_game.h"

#include <array>

#include "base/assert.h"
#include "interpreter/circuit/constant_sum.h"
#include "interpreter/faults.h"
#include "interpreter/ground/grounder.h"
#include "interpreter/relational/evaluator.h"

namespace ludex::relational {
namespace {

namespace keyword = gdl::keyword;

// Appends the facts that are not among the few, and visits each of those at its place. Both are sorted.
template <class Visit>
void copy_around(const std::vector<Term>& facts, const std::vector<Term>& few, std::vector<Term>& out,
                 const Visit& visit) {
  auto next = facts.begin();
  for (const Term fact : few) {
    const auto place = std::lower_bound(next, facts.end(), fact);
    out.insert(out.end(), next, place);
    visit(fact);
    next = place != facts.end() && *place == fact ? place + 1 : place;
  }
  out.insert(out.end(), next, facts.end());
}

class RelationalMachine final : public StateMachine {
 public:
  RelationalMachine(const Game& game, const Database& database)
      : StateMachine(game), program_(database.program()), evaluator_(database, meter_) {}

  void set_deadline(const Deadline& deadline) override {
    deadline_ = deadline;
    meter_.set_deadline(deadline);
  }

  void inspect_all(States states, std::vector<StateInfo>& positions) override {
    deadline_.check();
    positions.resize(states.size());
    for (std::size_t index = 0; index < states.size(); ++index) inspect_one(*states[index], positions[index]);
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
    for (const Move move : moves) odds.push_back(weight_of(preference_, role, move));
    return any_odds() ? odds : std::vector<std::uint32_t>(moves.size(), 1);
  }

  [[nodiscard]] std::uint64_t work_done() const { return earlier_work_ + meter_.spent(); }

 private:
  void enter(const State& state) {
    earlier_work_ += meter_.spent();
    meter_.restart(limits::work_per_state);
    state.view().list_facts(entered_);
    evaluator_.set_state(entered_);
  }

  std::size_t ask_of_role(Procedure& procedure, Role role, std::vector<Term>& answers) {
    return evaluator_.query(procedure, std::array{program_.roles[role]}, answers);
  }

  void inspect_one(const State& state, StateInfo& position) {
    enter(state);
    position.terminal = evaluator_.query(terminal_, {}, answers_) > 0;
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
        list_choices(role, position.choices[role]);
        faults::check_choices(game(), state, role, position.choices[role]);
      }
    }
  }

  void list_choices(Role role, Choices& choices) {
    choices.weights.clear();
    if (program_.defines(keyword::acts) && ask_of_role(acts_, role, answers_) == 0) {
      choices.moves.assign(1, no_move);
      return;
    }
    ask_of_role(legal_, role, choices.moves);
    game().terms().sort(choices.moves);
    if (!game().is_chance(role) || !program_.defines(keyword::weight)) return;
    for (const Move move : choices.moves) choices.weights.push_back(weight_of(weight_, role, move));
  }

  // The sum of those that the relation gives, or 1 if it gives none.
  std::uint32_t weight_of(Procedure& weights, Role role, Move move) {
    std::uint32_t weight =
        evaluator_.query(weights, std::array{program_.roles[role], move}, answers_) > 0 ? 0 : 1;
    for (const Term part : answers_) {
      try {
        weight += faults::weight_value(part, game().terms());
      } catch (const RuleFault& fault) {
        const gdl::Span place =
            evaluator_.place_of(weights.relation, std::array{program_.roles[role], move, part});
        throw faults::Placed<RuleFault>(place, fault.what(), *program_.source);
      }
    }
    return weight;
  }

  // The same as asking for `next`, but it spends nothing on the facts that stay.
  void apply_effects(State& next) {
    evaluator_.query(deleted_, {}, answers_);
    std::ranges::sort(answers_);
    kept_.clear();
    copy_around(entered_, answers_, kept_, [](Term) {});
    evaluator_.query(added_, {}, answers_);
    std::ranges::sort(answers_);
    facts_.clear();
    copy_around(kept_, answers_, facts_, [&](Term fact) { facts_.push_back(fact); });
    next.assign_sorted(facts_);
  }

  void advance_one(const Transition& transition, Percepts percepts, Successor& successor) {
    LUDEX_ASSERT(transition.moves.size() == game().role_count());
    enter(*transition.state);
    evaluator_.set_moves(transition.moves);
    if (program_.defines(keyword::fault) && evaluator_.query(fault_, {}, answers_) > 0) {
      throw faults::broken_rule(game(), answers_[0], answers_[1]);
    }
    if (program_.persistent) {
      apply_effects(successor.state);
    } else {
      evaluator_.query(next_, {}, answers_);
      successor.state = State(answers_);
    }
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
  std::vector<Term> kept_;
  std::vector<Term> facts_;

  Procedure& terminal_ = evaluator_.procedure(keyword::terminal, 0);
  Procedure& goal_ = evaluator_.procedure(keyword::goal, 1);
  Procedure& acts_ = evaluator_.procedure(keyword::acts, 1);
  Procedure& legal_ = evaluator_.procedure(keyword::legal, 1);
  Procedure& weight_ = evaluator_.procedure(keyword::weight, 2);
  Procedure& fault_ = evaluator_.procedure(keyword::fault, 0);
  Procedure& next_ = evaluator_.procedure(keyword::next, 0);
  Procedure& added_ = evaluator_.procedure(keyword::added, 0);
  Procedure& deleted_ = evaluator_.procedure(keyword::deleted, 0);
  Procedure& score_ = evaluator_.procedure(keyword::score, 1);
  Procedure& heuristic_ = evaluator_.procedure(keyword::heuristic, 1);
  Procedure& reply_ = evaluator_.procedure(keyword::reply, 2);
  Procedure& preference_ = evaluator_.procedure(keyword::preference, 2);
  Procedure& sees_ = evaluator_.procedure(keyword::sees, 1);
};

class RelationalGame final : public Game {
 public:
  explicit RelationalGame(std::shared_ptr<const Database> database)
      : Game(database->traits()), database_(std::move(database)) {}

  [[nodiscard]] std::string_view engine() const override { return "relational"; }
  [[nodiscard]] std::string_view instruction_set() const override { return "scalar"; }
  [[nodiscard]] std::size_t lanes() const override { return 1; }
  [[nodiscard]] std::unique_ptr<StateMachine> make_machine() const override {
    return std::make_unique<RelationalMachine>(*this, *database_);
  }

 private:
  // A game may be on this engine because it is too large to ground, so the attempt is brief.
  [[nodiscard]] std::optional<int> prove_constant_sum() const override {
    WorkMeter meter(limits::extra_circuit_work, "");
    try {
      return circuit::prove_constant_sum(ground(*database_, circuit::GroundAdvice::none, meter), traits());
    } catch (const InputError&) {
      return std::nullopt;
    }
  }

  std::shared_ptr<const Database> database_;
};

}  // namespace

std::shared_ptr<const Game> make_relational_game(std::shared_ptr<const Database> database) {
  return std::make_shared<RelationalGame>(std::move(database));
}

std::uint64_t work_done_by(const StateMachine& machine) {
  const auto* relational = dynamic_cast<const RelationalMachine*>(&machine);
  return relational != nullptr ? relational->work_done() : 0;
}

}  // namespace ludex::relational
