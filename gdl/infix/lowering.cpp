#include "gdl/infix/lowering.h"

#include <algorithm>

#include "base/spelling.h"
#include "gdl/analysis/checks.h"
#include "gdl/analysis/dependencies.h"
#include "gdl/infix/domains.h"
#include "gdl/infix/parameters.h"
#include "gdl/infix/state/increments.h"
#include "gdl/infix/state/repetitions.h"
#include "gdl/infix/state/state.h"
#include "gdl/infix/steps/late_reads.h"
#include "gdl/infix/steps/lost_calls.h"
#include "gdl/infix/steps/scheduler.h"
#include "gdl/infix/text/strange_names.h"
#include "gdl/infix/text/test_rules.h"
#include "gdl/infix/text/text_rules.h"
#include "gdl/infix/unused_names.h"
#include "gdl/infix/visibility.h"

namespace ludex::gdl::infix {
namespace {

using Kind = Syntax::Kind;

// Where a sentence stands.
struct Block {
  const Syntax* header = nullptr;
  RelationId actors = keyword::acts;

  [[nodiscard]] bool is(Kind kind) const { return header != nullptr && header->kind == kind; }
};

// In version 0.1.0 increments did not add up, and no goal was 0 by default.
enum class Edition : bool { first, current };

bool is_stray_condition(const Syntax& rule) {
  const Kind head = rule.items.front().kind;
  return rule.items.size() == 1 &&
         (head == Kind::negation || head == Kind::conjunction || head == Kind::disjunction);
}

class Lowering {
 public:
  Lowering(const Text& text, Edition edition, Program& program, Diagnostics& diagnostics)
      : expansion_(text.sentences, diagnostics),
        sentences_(expansion_.sentences),
        edition_(edition),
        program_(program),
        diagnostics_(diagnostics),
        names_(sentences_, program, diagnostics),
        context_{program, names_, diagnostics, text.whole, program.add_relation("role", 1), 0, {}, {}},
        given_(program.persistent ? program.add_relation("init", 1) : keyword::init),
        hidden_(program.add_relation("hide", 1)),
        scheduler_(expansion_, context_) {
    context_.scheduler = &scheduler_;
    names_.internal = {{{"$added", 1}, keyword::added}, {{"$deleted", 1}, keyword::deleted},
                       {{"$fault", 2}, keyword::fault}, {{"$does", 2}, keyword::does},
                       {{"$init", 1}, keyword::init},   {{"$given", 1}, given_},
                       {{"$hidden", 1}, hidden_}};
  }

  bool run(const LoadOptions& options) {
    program_.infix = true;
    Span place;
    try {
      settle_parameters(settings(options), context_);
      for (const Syntax& sentence : sentences_) {
        place = sentence.span;
        lower(sentence, {});
      }
      place = {};
      lower_roles();
      if (program_.persistent) lower_changes();
      if (names_.has_stanfords_operations() && edition_ == Edition::current) lower_missing_goals();
      if (names_.conceals) lower_public_moves(hidden_, context_);
      if (names_.declares_anything) lower_score();
      // These come last, so that they cannot change how anything else is numbered or spelt.
      for (const auto& [sentence, block] : text_and_tests_) {
        place = sentence->span;
        if (sentence->kind == Kind::test) {
          lower_test(*sentence, context_);
        } else {
          lower_text(*sentence, block.is(Kind::phase) ? block.header : nullptr, start(*sentence, block),
                     context_);
        }
      }
      scheduler_.finish();
    } catch (const LimitError& limit) {
      diagnostics_.add(Severity::error, place, limit.what());
      return false;
    }
    if (is_sound_so_far()) {
      warn_of_unused_names(sentences_, context_);
      warn_of_names_outside_domains(sentences_, context_);
      warn_of_strange_names(sentences_, context_);
    }
    if (context_.names_are_complete) check_required();
    return context_.names_are_complete;
  }

 private:
  [[nodiscard]] std::map<std::string, std::string> settings(const LoadOptions& options) const {
    std::map<std::string, std::string> chosen = options.parameters;
    for (const auto& entry : names_.parameters) {
      const std::string name = lower_case(entry.first);
      const auto recorded = options.recorded_parameters.find(name);
      const auto sets_it = [&](const auto& setting) { return lower_case(setting.first) == name; };
      if (recorded != options.recorded_parameters.end() && std::ranges::none_of(chosen, sets_it))
        chosen.insert(*recorded);
    }
    return chosen;
  }

  [[nodiscard]] bool is_sound_so_far() const {
    return context_.names_are_complete && !diagnostics_.has_errors();
  }

  void lower_changes() {
    lower_mixed_names(context_);
    if (is_sound_so_far() && edition_ == Edition::current) {
      warn_of_late_reads(sentences_, operations_, actors_, context_);
      forbid_lost_calls(operations_, actors_, context_);
      lower_increments(operations_, actors_, context_);
    }
    lower_state(given_, context_);
    lower_repetitions(sentences_, context_);
  }

  // Stanford's manager gives 0 to a role that has no goal. The author's rules go on seeing only their own.
  void lower_missing_goals() {
    const RelationId stated = program_.add_relation("goal", 2);
    std::vector<Rule> copies;
    for (Rule& rule : program_.rules) {
      for (Literal& literal : rule.body) {
        if (literal.reads_relation() && literal.relation == keyword::goal) literal.relation = stated;
      }
      if (rule.head.relation != keyword::goal) continue;
      Rule& copy = copies.emplace_back(rule);
      copy.generated = true;
      copy.head.relation = stated;
      copy.body.push_back(
          {Literal::Kind::holds, keyword::role, {rule.head.arguments.front()}, {}, {}, {}, {}, {}});
      copy.trace_variables();
    }
    std::ranges::move(copies, std::back_inserter(program_.rules));
    RuleBuilder rule = start_generated();
    const Pattern role = rule.fresh();
    rule.holds(context_.players, {role}, {});
    rule.none({}, [&] { rule.holds(stated, {role, rule.fresh()}, {}); });
    rule.emit(keyword::goal, {role, Pattern::of_term(integer_term(0))}, {});
  }

  void check_required() {
    for (const Signature& required :
         {Signature("legal", 2), Signature("goal", 2), Signature("terminal", 0)}) {
      if (names_.relations.contains(required) ||
          (required.first == "legal" && names_.relations.contains({"legal", 1})))
        continue;
      diagnostics_.error({}, "the rules never define {}, which every game needs", required.first);
    }
  }

  void lower(const Syntax& sentence, const Block& block) {
    if (sentence.kind == Kind::test || text_word_of(sentence)) {
      text_and_tests_.emplace_back(&sentence, block);
      return;
    }
    const bool is_in_play =
        !block.is(Kind::advice) && sentence.is_sentence() && sentence.kind != Kind::require;
    if (is_in_play && expansion_.draws) scheduler_.draw_early(sentence, start(sentence, block));
    switch (sentence.kind) {
      case Kind::rule: return lower_rule(sentence, block);
      case Kind::operation: return lower_operation(sentence, block);
      case Kind::hide: return lower_hide(sentence, start(sentence, block), hidden_, context_);
      case Kind::show: return lower_show(sentence, start(sentence, block), context_);
      case Kind::require: return lower_requirement(sentence);
      case Kind::phase:
      case Kind::advice: return lower_block(sentence);
      case Kind::when: return diagnostics_.error(sentence.span, "advice cannot have effects");
      case Kind::include: return diagnostics_.error(sentence.span, "include cannot stand inside a block");
      default: return;
    }
  }

  // A rule inside a phase holds only in that phase.
  RuleBuilder start(const Syntax& sentence, const Block& block) {
    RuleBuilder rule(context_, sentence.span);
    if (sentence.is_generated()) {
      rule.mark_generated();
      rule.alias("$line", context_.line_of(sentence.span));
    }
    if (block.is(Kind::phase)) {
      const Pattern phase = rule.structure(block.header->items.front());
      rule.holds(keyword::is_true, {context_.compound("phase", {phase})}, block.header->span);
    }
    return rule;
  }

  RuleBuilder start_generated() {
    RuleBuilder rule(context_, {});
    rule.mark_generated();
    return rule;
  }

  void check_actor(const Syntax& who) {
    if (who.kind != Kind::name || who.text == "random" || !context_.names_are_complete) return;
    if (names_.role_words.contains(who.text) || names_.parameters.contains(who.text)) return;
    if (is_integer(names_.symbol(who.text, who.span))) return;
    diagnostics_.error(
        who.span, "{} is not a role or a var{}", who.text,
        did_you_mean(who.text, {names_.role_words.begin(), names_.role_words.end()}, names_.hint(who)));
  }

  void lower_block(const Syntax& header) {
    Block block{&header};
    if (header.kind == Kind::phase) {
      block.actors = program_.add_relation(lower_case(header.items.front().text), 1);
      actors_.push_back(block.actors);
      RuleBuilder rule = start(header, block);
      const Syntax& who = *header.part(Kind::audience);
      if (const Syntax* condition = header.part(Kind::body)) rule.condition(*condition);
      const Pattern actor = who.is("all", 0) ? rule.fresh(who.span) : rule.term(who);
      if (!who.is("random", 0))
        rule.holds(who.is("all", 0) || !rule.is_bound(actor) ? context_.players : keyword::role, {actor},
                   who.span);
      if (actor.kind == Pattern::Kind::ground) check_actor(who);
      rule.emit(block.actors, {actor}, who.span);

      RuleBuilder acts = start_generated();
      acts.holds(block.actors, {acts.bind_mover()}, header.span);
      acts.emit(keyword::acts, {acts.mover()}, header.span);
    }
    for (const Syntax& sentence : header.items) {
      if (sentence.is_sentence()) lower(sentence, block);
    }
  }

  void lower_rule(const Syntax& sentence, const Block& block) {
    const Syntax& head = sentence.items.front();
    const bool is_function = head.is_binary("=");
    const Syntax& atom = is_function ? head.items[0] : head;
    if (head.is("next", 1) && names_.has_stanfords_operations()) {
      return diagnostics_.warning(head.span,
                                  "this rule is ignored: in a game with ::, only effects change the state");
    }
    if (is_stray_condition(sentence)) {
      const bool is_ignored = names_.has_stanfords_operations();
      return diagnostics_.add(
          is_ignored ? Severity::warning : Severity::error, head.span,
          fmt::format("{} stands alone{}; is an & missing before it?", context_.quote(head),
                      is_ignored ? ", so it is ignored" : ", but cannot be a fact"));
    }
    if (says_what_a_position_is(sentence, names_) || !check_head(atom, is_function)) return;

    RuleBuilder rule = start(sentence, block);
    const bool is_move =
        !is_function &&
        (atom.is("legal", 1) || (block.is(Kind::advice) && (atom.is("prefer", 1) || atom.is("reply", 1))));
    if (atom.is("legal", 1) && is_move)
      rule.holds(block.actors, {rule.bind_mover()}, block.header != nullptr ? block.header->span : head.span);
    if (atom.is("role", 1)) rule.spell_out_choices();
    if (const Syntax* body = sentence.part(Kind::body)) rule.condition(*body);
    if (is_move) return lower_move_rule(sentence, rule, block);
    if (const Syntax* weight = sentence.part(Kind::weight)) {
      return diagnostics_.error(
          weight->span, "only legal(Move) in a chance phase, and prefer(Move) in advice, have a weight");
    }
    const bool draws = block.is(Kind::advice) && atom.is("display", 1);
    std::vector<Pattern> arguments =
        draws ? std::vector{display_term(atom.items.front(), rule)} : rule.terms(atom.items);
    if (is_function) arguments.push_back(rule.term(head.items[2]));
    const RelationId relation = relation_for(atom, arguments.size(), block);
    rule.emit(relation, std::move(arguments), head.span);
  }

  // A word of the display vocabulary is never the game's var or function of that name.
  Pattern display_term(const Syntax& term, RuleBuilder& rule) {
    if (term.is("just", 1)) return context_.compound("just", {display_term(term.items.front(), rule)});
    return term.kind == Kind::call ? rule.structure(term) : rule.term(term);
  }

  bool check_head(const Syntax& atom, bool is_function) {
    std::string problem;
    if (!atom.is_atom()) {
      problem = fmt::format("{} cannot be a fact or the head of a rule", context_.quote(atom));
    } else if (atom.is_number()) {
      problem = fmt::format(
          "{} stands alone, but a number cannot be a fact; is an operator missing before it?", atom.text);
    } else if (names_.variable(atom) != nullptr ||
               (!is_function && names_.variable_with_value(atom) != nullptr)) {
      problem = fmt::format("{} is a var, so only effects change it; to give it a first value, use init",
                            atom.text);
    } else if (program_.persistent && atom.is("next", 1) && !is_function) {
      problem = "state persists in this game, so it changes by effects and not by next";
    } else if (atom.kind == Kind::name && names_.parameters.contains(atom.text)) {
      problem = fmt::format("{} is already a parameter", atom.text);
    }
    if (!problem.empty()) diagnostics_.add(Severity::error, atom.span, problem);
    return problem.empty();
  }

  RelationId relation_for(const Syntax& atom, std::size_t arity, const Block& block) {
    const Signature signature(atom.text, arity);
    if (signature == Signature("init", 1)) return given_;
    if (block.is(Kind::advice) && signature == Signature("heuristic", 2)) return keyword::heuristic;
    if (block.is(Kind::advice) && signature == Signature("display", 1)) return keyword::display;
    return names_.relation(atom, arity);
  }

  // A move's name is never a variable's, so that a game can have both a move bet(N) and a var bet(P).
  static Pattern move_pattern(const Syntax& move, RuleBuilder& rule) {
    return move.kind == Kind::call ? rule.structure(move) : rule.term(move);
  }

  void lower_move_rule(const Syntax& sentence, RuleBuilder& rule, const Block& block) {
    const Syntax& head = sentence.items.front();
    const Syntax* weight = sentence.part(Kind::weight);
    const Pattern move = move_pattern(head.items.front(), rule);
    const bool is_legal = head.text == "legal";
    if (!is_legal) rule.holds(keyword::legal, {rule.bind_mover(), move}, head.span);
    if (weight == nullptr) {
      if (head.text == "prefer") return diagnostics_.error(head.span, "write prefer(Move) weight N");
      return rule.emit(is_legal ? keyword::legal : keyword::reply, {rule.mover(), move}, head.span);
    }
    const bool by_player = block.is(Kind::phase) && !block.header->part(Kind::audience)->is("random", 0);
    if (head.text == "reply" || (is_legal && by_player)) {
      return diagnostics_.error(
          weight->span, "only legal(Move) in a chance phase, and prefer(Move) in advice, have a weight");
    }
    const Pattern odds = rule.number(*weight);
    // A negative weight goes through, for the engine to report.
    if (is_legal)
      rule.add(Literal::Kind::distinct, 0, {odds, Pattern::of_term(integer_term(0))}, weight->span);
    rule.emit(is_legal ? keyword::weight : keyword::preference, {rule.mover(), move, odds}, head.span);
    if (is_legal) rule.emit(keyword::legal, {rule.mover(), move}, head.span);
  }

  void lower_operation(const Syntax& sentence, const Block& block) {
    const Syntax& head = sentence.items.front();
    if (block.is(Kind::advice)) return diagnostics_.error(head.span, "advice cannot have effects");
    RuleBuilder rule = start(sentence, block);
    if (head.kind == Kind::step) {
      scheduler_.begin(operations_.emplace_back(EffectRule{&sentence, block.header, block.actors, {}, rule}));
      return lower_effects_of(operations_.back(), "step");
    }
    std::optional<std::vector<Pattern>> call;
    if (!block.is(Kind::phase) && head.is_atom() && names_.called.contains(signature_of(head))) {
      call = rule.terms(head.items);
      rule.holds(call_relation(head, context_), *call, head.span);
    } else {
      const Pattern move = move_pattern(head, rule);
      rule.holds(keyword::does, {rule.bind_mover(), move}, head.span);
    }
    scheduler_.restrict(sentence, call.has_value(), rule);
    if (const Syntax* condition = sentence.part(Kind::body)) rule.condition(*condition);
    operations_.push_back({&sentence, block.header, block.actors, std::move(call), rule});
    lower_effects_of(operations_.back(), lower_case(head.text));
  }

  void lower_effects_of(const EffectRule& operation, const std::string& name) {
    RuleBuilder rule = operation.conditions;
    const Syntax& effects = *operation.sentence->part(Kind::effects);
    const Syntax* condition = operation.sentence->part(Kind::body);
    // A change of a list needs all the variables, to tell whether it applies twice.
    if (condition != nullptr && effects.kind == Kind::conjunction &&
        std::ranges::count(effects.items, Kind::change, &Syntax::kind) == 0)
      rule.share_body(effects, name, condition->span);
    lower_effects(effects, rule, context_);
  }

  void lower_requirement(const Syntax& sentence) {
    if (names_.setup == nullptr || names_.setup->items.front().items.empty()) {
      return diagnostics_.error(sentence.span, "require limits a setup, and this game has none");
    }
    RuleBuilder rule(context_, sentence.span);
    rule.mark_generated();
    const Pattern owner = rule.fresh(sentence.span);
    rule.alias("owner", owner);
    rule.member(owner, names_.setup->items.front().items.front());
    rule.none(sentence.span, [&] { rule.condition(sentence.items.front()); });
    rule.emit(keyword::unmet, {owner, Pattern::of_place(sentence.span.offset)}, sentence.span);
  }

  void lower_roles() {
    const Pattern random = Pattern::of_term(program_.terms->symbol("random"));
    if (names_.random_is_implied) start_generated().emit(keyword::role, {random}, {});
    RuleBuilder players = start_generated();
    const Pattern role = players.fresh();
    players.holds(keyword::role, {role}, {});
    players.add(Literal::Kind::distinct, 0, {role, random}, {});
    players.emit(context_.players, {role}, {});

    if (names_.setup != nullptr) lower_pool();
    if (!program_.persistent) return;
    RuleBuilder idle = start_generated();
    scheduler_.require_a_chosen_step(idle);
    idle.none({}, [&] { idle.holds(keyword::acts, {idle.fresh()}, {}); });
    const Span first_phase = names_.phases.empty() ? Span{} : names_.phases.front()->span;
    idle.emit(keyword::fault, {context_.compound("nobody_acts", {}), context_.line_of(first_phase)},
              first_phase);
    if (!names_.phases.empty()) return;
    // Without phases, control(Role) says who acts. Without that either, everyone does.
    const Syntax control{Kind::call, "control", {{Kind::variable, "R", {}, {}}}, {}};
    RuleBuilder acts = start_generated();
    const Pattern actor = acts.term(control.items.front());
    if (names_.is_defined(control)) acts.condition(control);
    acts.holds(names_.random_is_implied ? context_.players : keyword::role, {actor}, {});
    acts.emit(keyword::acts, {actor}, {});
  }

  // Copies one of the author's relations to a keyword.
  void publish(const std::string& name, std::size_t arity, RelationId target) {
    Syntax atom{Kind::call, name, {}, {}};
    while (atom.items.size() < arity)
      atom.items.push_back({Kind::variable, fmt::format("X{}", atom.items.size()), {}, {}});
    if (!names_.is_defined(atom) || names_.variable(atom) != nullptr) return;
    RuleBuilder rule = start_generated();
    rule.condition(atom);
    rule.emit(target, rule.terms(atom.items), {});
  }

  void lower_score() { publish("score", 2, keyword::score); }

  void lower_pool() {
    if (names_.setup->items.front().items.size() != 2) {
      diagnostics_.error(names_.setup->span, "write setup name(role, item) : range");
    }
    publish("pool", 3, keyword::pool);
  }

  ExpandedText expansion_;
  const std::vector<Syntax>& sentences_;
  Edition edition_;
  Program& program_;
  Diagnostics& diagnostics_;
  Names names_;
  Context context_;
  RelationId given_;
  RelationId hidden_;
  StepScheduler scheduler_;
  std::vector<EffectRule> operations_;
  std::vector<RelationId> actors_;  // of each phase
  std::vector<std::pair<const Syntax*, Block>> text_and_tests_;
};

}  // namespace

bool lower(Text text, const LoadOptions& options, Program& program, Diagnostics& diagnostics) {
  const bool whole = Lowering(text, Edition::current, program, diagnostics).run(options);
  if (!program.persistent) return whole;
  program.as_first_released = [kept = std::make_shared<const Text>(std::move(text)), options,
                               source = program.source] {
    auto first = std::make_shared<Program>(source);
    Diagnostics reported_already;
    Lowering(*kept, Edition::first, *first, reported_already).run(options);
    analyse_dependencies(*first);
    check_all(*first, true, reported_already);
    return first;
  };
  return whole;
}

}  // namespace ludex::gdl::infix
