#include "gdl/infix/steps/scheduler.h"

#include <algorithm>

#include "gdl/analysis/dependencies.h"
#include "gdl/infix/steps/automatic.h"
#include "gdl/infix/steps/foresight.h"

namespace ludex::gdl::infix {
namespace {

using Kind = Syntax::Kind;
using Test = Literal::Kind;

// $ready(Rank) holds of each step that could come next, and $waiting if the first lets a chance phase go
// first.
constexpr std::string_view rules_of_the_schedule = R"(
the_first(Rank) :- Rank = min{R : the_ready(R)}
the_settled :- ~the_drawing & ~the_ready(_)
the_chosen :- the_settled | the_waiting & ~the_drawing
the_movers(Role) :- the_chosen & the_would_act(Role)
)";

Pattern rank_of(const AutomaticStep& step) {
  return Pattern::of_term(integer_term(static_cast<std::int64_t>(step.rank)));
}

bool reads(const Rule& rule, RelationId relation) {
  return std::ranges::any_of(rule.body, [&](const Literal& literal) {
    return literal.reads_relation() && literal.relation == relation;
  });
}

bool is_text_or_test(const Relation& relation) { return !relation.helper && relation.name.starts_with('$'); }

// Which relations depend on the moves of a step.
std::vector<bool> relations_on_moves(const Program& program) {
  std::vector<bool> found(program.relations.size());
  found[keyword::does] = true;
  for (bool grew = true; std::exchange(grew, false);) {
    for (const Rule& rule : program.rules) {
      const auto is_found = [&](const Literal& literal) {
        return literal.reads_relation() && found[literal.relation];
      };
      if (!found[rule.head.relation] && std::ranges::any_of(rule.body, is_found))
        grew = found[rule.head.relation] = true;
    }
  }
  return found;
}

}  // namespace

ExpandedText::ExpandedText(std::vector<Syntax> written, Diagnostics& diagnostics)
    : sentences(std::move(written)),
      collections(sentences, diagnostics),
      steps(cut_sequences(sentences, collections, diagnostics)),
      draws(std::ranges::any_of(sentences, [](const Syntax& sentence) {
        return sentence.kind == Kind::rule && sentence.items.front().is("$drawing", 0);
      })) {
  if (has_own_steps()) Stencil{}.add_sentences(rules_of_the_schedule, sentences);
  if (draws) Stencil{}.add_sentences("the_hidden(random) :- the_drawing", sentences);
}

StepScheduler::StepScheduler(const ExpandedText& expansion, Context& context)
    : expansion_(expansion), context_(context), kept_(expansion.steps.size()) {}

RelationId StepScheduler::relation(const std::string& name, std::size_t arity) const {
  return context_.names.relation({Kind::name, "$" + name, {}, {}}, arity);
}

void StepScheduler::require_a_chosen_step(RuleBuilder& rule) {
  if (expansion_.has_own_steps()) rule.holds(relation("chosen", 0), {}, {});
}

void StepScheduler::require_a_settled_state(RuleBuilder& rule) {
  if (expansion_.has_own_steps()) rule.holds(relation("settled", 0), {}, {});
}

void StepScheduler::restrict(const Syntax& sentence, bool answers_a_call, RuleBuilder& rule) {
  if (!answers_a_call) return require_a_chosen_step(rule);
  const auto keeps_mover = [](const Syntax* effect) {
    return effect->kind == Kind::step && std::ranges::count(effect->items, "mover", &Syntax::text) > 0;
  };
  const bool needs_mover = mentions_mover(sentence) ||
                           std::ranges::any_of(conjuncts_of(*sentence.part(Kind::effects)), keeps_mover);
  if (expansion_.has_own_steps() && needs_mover) rule.holds(relation("movers", 1), {rule.bind_mover()}, {});
}

// Where the arguments of a look have no value yet, it wants every case or every place.
void StepScheduler::want(const Syntax& syntax, const RuleBuilder& rule) {
  for (const Look& look : expansion_.collections.looks_in(syntax)) {
    RuleBuilder wants = rule;
    wants.mark_generated();
    std::set<std::string> known;
    for (const auto& variable : wants.named_variables()) known.insert(variable.first);
    const auto value_of = [&](const Syntax& term) {
      const bool is_known = std::ranges::includes(known, variable_names_in(term)) &&
                            (known.contains("mover") || !mentions_mover(term));
      return is_known ? wants.term(term) : wants.fresh(look.span);
    };
    std::vector<Pattern> place;
    for (const Syntax& term : look.key) place.push_back(value_of(term));
    place.push_back(value_of(look.position));
    const Term undrawn = context_.names.symbol(look.list + "_undrawn", look.span);
    wants.holds(keyword::is_true, {make_compound(undrawn, place, look.span, *context_.program.terms)},
                look.span);
    wants.emit(relation(look.list + "_wants", place.size()), place, look.span);
  }
}

void StepScheduler::draw_early(const Syntax& sentence, const RuleBuilder& rule) {
  if (!expansion_.draws || sentence.is_generated() || sentence.items.front().is("init", 1)) return;
  const bool is_when =
      sentence.items.front().kind == Kind::step && step_of(sentence.items.front()).fact.empty();
  for (const Syntax& item : sentence.items) {
    const bool is_later = sentence.kind == Kind::operation &&
                          (item.kind == Kind::effects || (item.kind == Kind::body && !is_when));
    if (is_later || item.is_sentence()) continue;
    want(item, rule);
    for (const Look& look : expansion_.collections.looks_in(item)) {
      context_.diagnostics.add(
          Severity::note, look.span,
          fmt::format("this looks at {} outside an effect, so chance draws that as soon as it can",
                      look.list));
    }
  }
}

void StepScheduler::require_turn_of(const AutomaticStep& step, RuleBuilder& rule) {
  rule.holds(relation("first", 1), {rank_of(step)}, {});
  rule.add(Test::fails, relation("chosen", 0), {}, {});
}

void StepScheduler::schedule(const Syntax& effect, RuleBuilder& rule) {
  const std::size_t index = std::stoul(effect.text);
  std::vector<Pattern> values;
  for (auto& [name, value] : rule.named_variables()) {
    if (std::ranges::count(effect.items, name, &Syntax::text) == 0) continue;
    kept_[index].push_back(name);
    values.push_back(std::move(value));
  }
  const AutomaticStep& step = expansion_.steps[index];
  const Pattern fact = context_.compound(step.fact, std::move(values));
  rule.emit(keyword::added, {fact}, effect.span);
  if (!step.counts || step.waits_in.empty()) return;
  // While it waits, chance's moves may start it again.
  rule.mark_generated();
  rule.holds(keyword::is_true, {fact}, effect.span);
  rule.add(Test::fails, keyword::deleted, {fact}, {});
  rule.emit(keyword::fault, {context_.compound("still_to_come", {fact}), context_.line_of(effect.span)},
            effect.span);
}

// Makes the rule hold for each time that this part is still to come.
void StepScheduler::resume(std::size_t index, RuleBuilder& rule) {
  const AutomaticStep& step = expansion_.steps[index];
  std::vector<Pattern> values;
  for (const std::string& name : kept_[index])
    values.push_back(name == "mover" ? rule.bind_mover() : rule.term({Kind::variable, name, {}, step.span}));
  const Pattern fact = context_.compound(step.fact, std::move(values));
  rule.holds(keyword::is_true, {fact}, step.span);

  RuleBuilder own = rule;
  own.mark_generated();
  own.emit(relation("ready", 1), {rank_of(step)}, step.span);
  for (const std::string& phase : step.waits_in) {
    RuleBuilder waits(context_, {});
    waits.mark_generated();
    waits.holds(relation("first", 1), {rank_of(step)}, {});
    const Pattern name = Pattern::of_term(context_.names.symbol(phase, step.span));
    waits.holds(keyword::is_true, {context_.compound("phase", {name})}, {});
    waits.emit(relation("waiting", 0), {}, {});
  }
  require_turn_of(step, own);
  own.add(Test::fails, relation("drawing", 0), {}, {});
  own.emit(keyword::deleted, {fact}, step.span);
}

void StepScheduler::begin(EffectRule& operation) {
  const Syntax& sentence = *operation.sentence;
  const std::size_t index = std::stoul(sentence.items.front().text);
  const AutomaticStep& step = expansion_.steps[index];
  RuleBuilder& rule = operation.conditions;
  const Syntax* body = sentence.part(Kind::body);
  const std::vector<const Syntax*> conditions =
      body != nullptr ? conjuncts_of(*body) : std::vector<const Syntax*>();
  const std::size_t early = step.fact.empty() ? conditions.size() : step.early_conditions;
  if (!step.fact.empty()) resume(index, rule);
  if (step.has_mover && step.fact.empty()) {
    rule.holds(operation.actors, {rule.bind_mover()}, {});
  } else {
    operation.phase = nullptr;
    operation.actors = relation("movers", 1);
  }
  // Increments are counted by the mover, so there must be one.
  if (!step.has_mover) rule.add(Test::same, 0, {rule.bind_mover(), Pattern::of_term(integer_term(0))}, {});
  for (const Syntax* condition : std::span(conditions).first(early)) rule.condition(*condition);

  RuleBuilder own = rule;
  own.mark_generated();
  if (step.fact.empty()) own.emit(relation("ready", 1), {rank_of(step)}, step.span);
  // Unlike $chosen, this does not rest on what is wanted.
  own.holds(relation("first", 1), {rank_of(step)}, {});
  own.add(Test::fails, relation("waiting", 0), {}, {});
  if (step.has_mover) own.emit(relation("movers", 1), {own.mover()}, step.span);
  for (const Syntax* condition : std::span(conditions).subspan(early)) want(*condition, own);
  for (const Syntax* condition : std::span(conditions).subspan(early)) {
    own.condition(*condition);
    rule.condition(*condition);
  }
  want(*sentence.part(Kind::effects), own);
  require_turn_of(step, rule);
  rule.add(Test::fails, relation("drawing", 0), {}, {});

  RuleBuilder place(context_, step.span);
  place.mark_generated();
  require_turn_of(step, place);
  place.emit(relation(std::string(running_step), 1), {rank_of(step)}, step.span);
}

void StepScheduler::check_moves_are_not_read() {
  Program& program = context_.program;
  const RelationId ready = relation("ready", 1);
  const RelationId first = relation("first", 1);
  std::vector<bool> on_moves;
  for (const bool of_when : {true, false}) {
    on_moves = relations_on_moves(program);
    std::erase_if(program.rules, [&](const Rule& rule) {
      if (of_when ? rule.head.relation != ready : !reads(rule, first)) return false;
      const auto found = std::ranges::find_if(rule.body, [&](const Literal& literal) {
        return literal.reads_relation() && on_moves[literal.relation] && literal.span.length > 0;
      });
      if (found == rule.body.end()) return false;
      context_.diagnostics.error(
          found->span, "{} depends on the moves, but {} in a later step, which has none",
          program.source->quote(found->span),
          of_when ? "when applies" : "what follows then, or looks at a shuffled list, applies");
      return true;
    });
  }
}

// The author's own conditions go on reading the rules as they were written.
void StepScheduler::restrict_rules_of(RelationId keyword, RelationId condition) {
  Program& program = context_.program;
  const Relation whole = program.relations[keyword];
  std::optional<RelationId> written;
  for (Rule& rule : program.rules) {
    const RelationId head = rule.head.relation;
    if (head == keyword::preference || head == keyword::reply || head == keyword::display ||
        is_text_or_test(program.relations[head]))
      continue;
    for (Literal& literal : rule.body) {
      if (!literal.reads_relation() || literal.relation != keyword) continue;
      if (!written) written = program.add_relation(whole.name, whole.arity);
      literal.relation = *written;
    }
  }
  std::vector<Rule> copies;
  for (Rule& rule : program.rules) {
    if (rule.head.relation != keyword) continue;
    if (written) copies.emplace_back(rule).head.relation = *written;
    rule.body.push_back({Test::holds, condition, {}, {}, {}, {}, {}, {}});
  }
  std::ranges::move(copies, std::back_inserter(program.rules));
}

void StepScheduler::check_lookaheads() {
  Program& program = context_.program;
  const RelationId chosen = relation("chosen", 0);
  std::vector<std::size_t> later;
  for (std::size_t index = 0; index < program.rules.size(); ++index) {
    const Rule& rule = program.rules[index];
    const bool is_automatic = std::ranges::any_of(rule.body, [&](const Literal& literal) {
      return literal.kind == Test::fails && literal.relation == chosen;
    });
    const Relation& head = program.relations[rule.head.relation];
    const bool is_a_draw = rule.generated && head.name.ends_with("_draws") && reads(rule, keyword::does);
    if (is_automatic || is_a_draw) later.push_back(index);
  }
  analyse_dependencies(program);
  check_foresight(program, later, context_.diagnostics);
}

void StepScheduler::finish() {
  if (!expansion_.has_own_steps()) return;
  const RelationId chosen = relation("chosen", 0);
  const RelationId would_act = relation("would_act", 1);
  for (Rule& rule : context_.program.rules) {
    if (rule.head.relation == keyword::acts) rule.head.relation = would_act;
    for (Literal& literal : rule.body) {
      if (literal.reads_relation() && literal.relation == keyword::acts) literal.relation = would_act;
    }
    // It served to show that a move and an automatic step never meet, and a named move says as much.
    const bool names_a_move = std::ranges::any_of(rule.body, [](const Literal& literal) {
      return literal.kind == Test::holds && literal.relation == keyword::does &&
             literal.arguments.back().kind != Pattern::Kind::variable;
    });
    std::erase_if(rule.body, [&](const Literal& literal) {
      return names_a_move && literal.kind == Test::holds && literal.relation == chosen;
    });
  }
  check_moves_are_not_read();
  restrict_rules_of(keyword::legal, chosen);
  restrict_rules_of(keyword::weight, chosen);
  restrict_rules_of(keyword::terminal, relation("settled", 0));
  check_lookaheads();

  RuleBuilder start(context_, {});
  start.mark_generated();
  RuleBuilder acts = start;
  const Pattern role = acts.fresh();
  acts.holds(chosen, {}, {});
  acts.holds(would_act, {role}, {});
  acts.emit(keyword::acts, {role}, {});
  if (!expansion_.draws) return;
  std::vector<Pattern> roles;
  for (const Rule& rule : context_.program.rules) {
    const bool is_role = rule.head.relation == keyword::role && rule.body.empty();
    if (is_role && std::ranges::count(roles, rule.head.arguments.front()) == 0)
      roles.push_back(rule.head.arguments.front());
  }
  for (std::int64_t seat = 0; const Pattern& name : roles) {
    if (name.kind == Pattern::Kind::ground)
      start.emit(relation("seat", 2), {name, Pattern::of_term(integer_term(seat++))}, {});
  }
  const Pattern random = Pattern::of_term(context_.program.terms->symbol("random"));
  const std::vector<Pattern> draw = start.fresh(2, {});
  start.holds(relation("odds", 2), draw, {});
  start.emit(keyword::acts, {random}, {});
  start.emit(keyword::legal, {random, draw[0]}, {});
  start.emit(keyword::weight, {random, draw[0], draw[1]}, {});
}

}  // namespace ludex::gdl::infix
