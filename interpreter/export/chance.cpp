#include <algorithm>
#include <numeric>

#include "interpreter/export/steps.h"

namespace ludex::exporting {
namespace {

bool may_be(const Pattern& role, Term chance) {
  return role.kind != Pattern::Kind::ground || role.term == chance;
}

bool is_weight(Term term) {
  return is_integer(term) && static_cast<std::uint32_t>(integer_value(term)) <= limits::move_weight;
}

bool same_condition(const Literal& a, const Literal& b) {
  return a.kind == b.kind && a.relation == b.relation && a.arguments == b.arguments && a.result == b.result &&
         a.value == b.value && a.needs == b.needs;
}

// Whether the weight rule holds whenever the legal rule does, as far as their form shows.
bool always_weighs(const Rule& weight, const Rule& legal) {
  return std::equal(legal.head.arguments.begin(), legal.head.arguments.end(),
                    weight.head.arguments.begin()) &&
         std::ranges::all_of(weight.body, [&](const Literal& condition) {
           return std::ranges::any_of(legal.body,
                                      [&](const Literal& other) { return same_condition(condition, other); });
         });
}

// A move of weight w is itself and w - 1 copies. Where several weights add up, each has copies of its own, so
// the rules need not find the sum.
class WeightedMoves {
 public:
  WeightedMoves(Draft& draft, Possibilities& possible, Term chance)
      : draft_(draft),
        original_(possible.program()),
        chance_(Pattern::of_term(chance)),
        span_(original_.rules[original_.relations[keyword::weight].rules.front()].span) {
    for (const Tuple& tuple : possible.tuples_of(keyword::legal)) {
      if (tuple[0] == chance) weights_[tuple[1]];
    }
    const bool fixed = original_.relations[keyword::weight].timing == gdl::Timing::fixed;
    for (const Tuple& tuple : possible.tuples_of(keyword::weight)) {
      if (tuple[0] != chance || !weights_.contains(tuple[1])) continue;
      if (fixed && !is_weight(tuple[2])) {
        throw Obstacle(span_, fmt::format("the weight {} of {} is not a whole number from 0 to {}",
                                          draft.terms().text(tuple[2]), draft.terms().text(tuple[1]),
                                          limits::move_weight));
      }
      // One that depends on the state may be bad only in states that play never reaches.
      weights_[tuple[1]].insert(is_weight(tuple[2]) ? integer_value(tuple[2]) : 0);
    }
    always_weighted_ = fixed || every_legal_rule_is_weighted();
    if (fixed) add_up_fixed_weights();
    divisor_ = always_weighted_ ? 0 : 1;
    for (const auto& [move, weights] : weights_) {
      for (const std::int64_t weight : weights) divisor_ = std::gcd(divisor_, weight);
    }
    divisor_ = std::max<std::int64_t>(divisor_, 1);
  }

  void expand() {
    const auto is_even = [&](const auto& entry) {
      return !has_copies(entry.second) && !entry.second.contains(0);
    };
    if (std::ranges::all_of(weights_, is_even)) return;
    hide_copies();
    define_legal_moves();
  }

 private:
  using Weights = std::set<std::int64_t>;

  [[nodiscard]] bool every_legal_rule_is_weighted() const {
    return std::ranges::all_of(original_.relations[keyword::legal].rules, [&](std::size_t legal) {
      return !may_be(original_.rules[legal].head.arguments.front(), chance_.term) ||
             std::ranges::any_of(original_.relations[keyword::weight].rules, [&](std::size_t weight) {
               return always_weighs(original_.rules[weight], original_.rules[legal]);
             });
    });
  }

  void add_up_fixed_weights() {
    Tuples totals;
    for (auto& [move, weights] : weights_) {
      weights = {weights.empty() ? 1 : std::accumulate(weights.begin(), weights.end(), std::int64_t{0})};
      totals.insert({chance_.term, move, integer_term(*weights.begin())});
    }
    weight_ = draft_.add_table("weight", 3, totals, span_, "The weights of the chance moves.");
  }

  [[nodiscard]] bool has_copies(const Weights& weights) const {
    return !weights.empty() && *weights.rbegin() > divisor_;
  }

  // Every rule that could tell a copy from its move reads a relation that cannot.
  void hide_copies() {
    const TermStore& terms = draft_.terms();
    std::set<Term> copied_names;
    Tuples moves;
    for (const auto& [move, weights] : weights_) {
      moves.insert({move});
      if (has_copies(weights)) copied_names.insert(terms.functor(move));
    }
    if (copied_names.empty()) return;
    const RelationId plays =
        draft_.add_relation("plays", 2, "What each role does, with a copy read as its move.");
    for (Rule& rule : draft_.program.rules) {
      for (Literal& literal : rule.body) {
        if (!literal.reads_relation() || literal.relation != keyword::does) continue;
        const Pattern& move = literal.arguments[1];
        const bool copied =
            move.kind == Pattern::Kind::variable || copied_names.contains(terms.functor(move.term));
        if (copied && may_be(literal.arguments[0], chance_.term)) literal.relation = plays;
      }
    }
    const RelationId is_move = draft_.add_table("chance_move", 1, moves, span_);
    add_rule(holds(plays, {role_, move_}), {holds(keyword::does, {role_, move_}), distinct(role_, chance_)});
    add_rule(holds(plays, {chance_, move_}),
             {holds(keyword::does, {chance_, move_}), holds(is_move, {move_})});
    add_rule(holds(plays, {chance_, move_}), {holds(keyword::does, {chance_, copy(number_)})});
  }

  // Takes chance's moves out of legal, and returns the relation that now has them.
  RelationId set_chance_moves_apart() {
    const bool read = draft_.is_read(keyword::legal);
    const RelationId allowed = draft_.set_apart(keyword::legal, "allowed");
    bool others_moved = false;
    for (Rule& rule : draft_.program.rules) {
      if (rule.head.relation != allowed) continue;
      const Pattern& role = rule.head.arguments.front();
      if (!read && !may_be(role, chance_.term)) {
        rule.head.relation = keyword::legal;
      } else if (role != chance_) {
        others_moved = true;
      }
    }
    if (others_moved)
      add_rule(holds(keyword::legal, {role_, move_}),
               {holds(allowed, {role_, move_}), distinct(role_, chance_)});
    return allowed;
  }

  void define_legal_moves() {
    const Literal allowed = holds(set_chance_moves_apart(), {chance_, move_});
    const Literal weighs = holds(weight_, {chance_, move_, weight_value_});
    const RelationId numbers = add_copy_numbers();
    const auto legal = [&](const Pattern& move) { return holds(keyword::legal, {chance_, move}); };
    draft_.add_remark(
        keyword::legal,
        "Chance picks evenly, so a likelier move comes with copies: (copy MOVE NUMBER WEIGHT).");
    add_rule(legal(move_), {allowed, weighs, holds(numbers, {weight_value_, number(1)})});
    add_rule(legal(copy(number_)),
             {allowed, weighs, holds(numbers, {weight_value_, number_}), distinct(number_, number(1))});
    // The move itself stands for number 1 of only its lightest weight.
    const Pattern other = new_variable(scope_, "other");
    add_rule(legal(copy(number(1))), {allowed, weighs, holds(weight_, {chance_, move_, other}),
                                      holds(add_lighter_weights(), {other, weight_value_})});
    if (always_weighted_) return;
    const RelationId weighted = draft_.add_relation("weighted", 1);
    add_rule(holds(weighted, {move_}), {weighs});
    add_rule(legal(move_), {allowed, fails(weighted, {move_})});
  }

  RelationId add_copy_numbers() {
    Weights all;
    for (const auto& [move, weights] : weights_) all.insert(weights.begin(), weights.end());
    Tuples numbers;
    for (const std::int64_t weight : all) {
      draft_.count_table_facts(static_cast<std::size_t>(weight / divisor_), span_);
      for (std::int64_t copy = 1; copy <= weight / divisor_; ++copy)
        numbers.insert({integer_term(weight), integer_term(copy)});
    }
    const RelationId relation =
        draft_.add_relation("copy_number", 2, "A weight, and each number of its copies.");
    draft_.add_facts(relation, numbers);
    return relation;
  }

  RelationId add_lighter_weights() {
    Tuples pairs;
    for (const auto& [move, weights] : weights_) {
      for (auto light = weights.upper_bound(0); light != weights.end(); ++light) {
        for (auto heavy = std::next(light); heavy != weights.end(); ++heavy)
          pairs.insert({integer_term(*light), integer_term(*heavy)});
      }
    }
    return draft_.add_table("lighter", 2, pairs, span_, "For a move with two weights at once, which add up.");
  }

  [[nodiscard]] Pattern copy(const Pattern& number) const {
    return compound(draft_.copy_function, {move_, number, weight_value_});
  }
  void add_rule(Literal head, std::vector<Literal> body) {
    draft_.add_rule(scope_, std::move(head), std::move(body));
  }

  Draft& draft_;
  const gdl::Program& original_;
  Pattern chance_;
  Span span_;
  std::map<Term, Weights> weights_;  // all that each move might have
  RelationId weight_ = keyword::weight;
  bool always_weighted_ = false;  // no move falls back on the weight 1
  std::int64_t divisor_ = 1;

  Rule scope_;
  Pattern role_ = new_variable(scope_, "role");
  Pattern move_ = new_variable(scope_, "move");
  Pattern number_ = new_variable(scope_, "number");
  Pattern weight_value_ = new_variable(scope_, "weight");
};

bool might_have_goal(Term chance, Possibilities& possible) {
  const gdl::Program& program = possible.program();
  const auto may_give_one = [&](std::size_t rule) {
    return may_be(program.rules[rule].head.arguments[0], chance);
  };
  if (std::ranges::none_of(program.relations[keyword::goal].rules, may_give_one)) return false;
  try {
    return std::ranges::any_of(possible.tuples_of(keyword::goal),
                               [&](const Tuple& goal) { return goal[0] == chance; });
  } catch (const LimitError&) {
    return true;
  }
}

}  // namespace

void expand_weights(Draft& draft, Possibilities& possible) {
  const std::optional<Term> chance = draft.chance_role();
  const gdl::Program& program = possible.program();
  if (!chance || !program.defines(keyword::weight)) return;
  try {
    WeightedMoves(draft, possible, *chance).expand();
  } catch (const LimitError& limit) {
    throw ungroundable(program.rules[program.relations[keyword::weight].rules.front()].span,
                       "GDL has no weights, so this needs a list of the chance moves", limit);
  }
}

void give_chance_a_goal(Draft& draft, Possibilities& possible) {
  const std::optional<Term> chance = draft.chance_role();
  if (!chance) return;
  const auto always_gives_one = [&](const Rule& rule) {
    return rule.head.relation == keyword::goal && rule.head.arguments[0].term == *chance &&
           std::ranges::all_of(rule.body, [](const Literal& literal) {
             return literal.kind == Literal::Kind::holds && literal.relation == keyword::terminal;
           });
  };
  if (std::ranges::any_of(draft.program.rules, always_gives_one)) return;

  const Pattern role = Pattern::of_term(*chance);
  std::vector<Literal> body;
  if (might_have_goal(*chance, possible)) {
    const RelationId earns = draft.set_apart_and_forward(keyword::goal, "earns");
    const RelationId has_goal = draft.add_relation("random_has_goal", 0);
    Rule scope;
    const Pattern goal = new_variable(scope, "goal");
    draft.add_rule(scope, holds(has_goal, {}), {holds(earns, {role, goal})});
    body.push_back(fails(has_goal, {}));
  } else if (draft.is_read(keyword::goal)) {
    draft.set_apart_and_forward(keyword::goal, "earns");
  }
  draft.add_rule({}, holds(keyword::goal, {role, number(0)}), std::move(body));
  draft.add_remark(keyword::goal, "Managers ask every role for a goal.");
}

}  // namespace ludex::exporting
