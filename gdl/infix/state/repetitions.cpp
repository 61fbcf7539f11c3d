#include "gdl/infix/state/repetitions.h"

#include <algorithm>

#include "gdl/analysis/dependencies.h"
#include "gdl/history.h"
#include "gdl/infix/state/value_digits.h"
#include "gdl/infix/state/zobrist.h"
#include "gdl/infix/steps/scheduler.h"

namespace ludex::gdl::infix {
namespace {

using Kind = Syntax::Kind;

// Elsewhere the name could be a plain term, as it was before it meant anything.
const Syntax* numeric_use_in(const Syntax& node) {
  if (node.kind != Kind::arithmetic && node.kind != Kind::comparison) return nullptr;
  const auto use =
      std::ranges::find_if(node.items, [](const Syntax& item) { return item.is("repetitions", 0); });
  const auto shows_a_number = [](const Syntax& item) {
    const bool orders = item.kind == Kind::symbol && (item.text[0] == '<' || item.text[0] == '>');
    return orders || item.is_number() || item.kind == Kind::arithmetic || item.kind == Kind::range;
  };
  const bool numeric = node.kind == Kind::arithmetic || std::ranges::any_of(node.items, shows_a_number);
  return use != node.items.end() && numeric ? &*use : nullptr;
}

bool has_position_head(const Syntax& sentence) {
  return sentence.kind == Kind::rule && sentence.items.front().kind == Kind::call &&
         sentence.items.front().text == "position_includes";
}

class HistoryRules {
 public:
  explicit HistoryRules(Context& context)
      : context_(context),
        program_(context.program),
        span_(context.names.repetitions->span),
        counted_(program_.add_relation("position", 1)),
        possible_(program_.add_relation("position_may_include", 1)),
        hash_(program_.add_relation("position_hash", 1)),
        bits_(program_.add_relation("position_bit", 1)),
        values_(program_.add_relation("position_value", 2)),
        digits_(program_.add_relation("position_digit", 3)) {}

  void include_every_var() {
    for (const auto& [name, arity] : context_.names.fluents) {
      context_.diagnostics.error(
          span_, "repetitions compares only vars; declare {} as one, or write position_includes", name);
    }
    for (const auto& entry : context_.names.variables) include(entry.second, start(), {}, span_);
  }

  void include(const Syntax& sentence) {
    for (const Syntax& part : sentence.items.front().items) {
      const auto& variables = context_.names.variables;
      const auto found = part.is_atom() ? variables.lower_bound({part.text, 0}) : variables.end();
      if (found == variables.end() || found->first.first != part.text ||
          (!part.items.empty() && part.items.size() != found->second.arity)) {
        context_.diagnostics.error(part.span, "position_includes takes vars, and {} is not one{}",
                                   context_.quote(part), part.is_atom() ? context_.names.hint(part) : "");
        continue;
      }
      RuleBuilder rule(context_, sentence.span);
      if (const Syntax* body = sentence.part(Kind::body)) rule.condition(*body);
      std::vector<Pattern> arguments = rule.terms(part.items);
      include(found->second, std::move(rule), std::move(arguments), part.span);
    }
  }

  void finish() {
    const std::optional<Pattern> window = find_window();
    analyse_dependencies(program_);
    if (program_.relations[possible_].timing != Timing::fixed)
      return context_.diagnostics.error(span_, "repetitions compares only vars whose domains never change");
    for (const RelationId part : {counted_, hash_}) {
      for (const std::size_t index : program_.relations[part].rules) check_timing(program_.rules[index]);
    }
    if (!window) return;
    lower_value_digits(values_, digits_, span_, context_);
    analyse_dependencies(program_);
    lower_hash();
    lower_memory(*window);
    lower_count(*window);
  }

 private:
  [[nodiscard]] RuleBuilder start() const {
    RuleBuilder rule(context_, span_);
    rule.mark_generated();
    return rule;
  }
  [[nodiscard]] Pattern past(Pattern age, Pattern bit) const {
    return context_.compound(name_of_history, {std::move(age), std::move(bit)});
  }
  Pattern each(RuleBuilder& rule, std::int64_t first, Pattern last) const {
    return calculated(rule, Literal::Kind::between, whole_number(first), std::move(last), span_);
  }

  void include(const StateVariable& variable, RuleBuilder rule, std::vector<Pattern> columns, Span span) {
    std::vector<const Syntax*> domains;
    for (const Syntax& domain : variable.declaration->items.front().items) domains.push_back(&domain);
    if (variable.has_value) domains.push_back(variable.declaration->part(Kind::domain));
    if (std::ranges::any_of(domains, [](const Syntax* domain) { return domain->is("any", 0); })) {
      return context_.diagnostics.error(span, "{} cannot be part of a position, since a domain of it is any",
                                        program_.terms->text(variable.functor));
    }
    while (columns.size() < domains.size()) columns.push_back(rule.fresh(span));
    rule.holds(keyword::is_true, {fact_of(variable, columns)}, span);
    RuleBuilder listing = start();
    const std::vector<Pattern> any = listing.fresh(domains.size(), span_);
    for (std::size_t column = 0; column < domains.size(); ++column)
      listing.member(any[column], *domains[column]);

    // A var such as the turn gets bits of its own. Where it goes round, the optimiser then sees that most
    // ages cannot match, and does not compare them.
    if (variable.arity == 0 && variable.has_value && domains.front()->is("role", 0)) {
      rule.emit(hash_, {fact_of(variable, columns)}, span);
      return listing.emit(bits_, {fact_of(variable, any)}, span_);
    }
    emit_parts(variable, std::move(rule), columns, counted_, span);
    emit_parts(variable, std::move(listing), any, possible_, span_);
    if (!variable.has_value) return;
    RuleBuilder values = start();
    const Pattern value = values.fresh(span_);
    values.member(value, *domains.back());
    values.emit(values_, {name_of(variable), value}, span_);
  }

  [[nodiscard]] Pattern fact_of(const StateVariable& variable, std::vector<Pattern> columns) const {
    return make_compound(variable.functor, std::move(columns), span_, *program_.terms);
  }
  [[nodiscard]] Pattern name_of(const StateVariable& variable) const {
    return fact_of(variable, std::vector(variable.arity + 1, whole_number(0)));
  }

  // What is hashed of a fact: the binary digits of its value if that has any, and else the fact itself.
  void emit_parts(const StateVariable& variable, RuleBuilder rule, std::vector<Pattern> columns,
                  RelationId parts, Span span) const {
    RuleBuilder whole = rule;
    if (variable.has_value)
      whole.none(span_, [&] {
        whole.holds(digits_, {name_of(variable), whole.fresh(), whole.fresh()}, span_);
      });
    whole.emit(parts, {fact_of(variable, columns)}, span);
    if (!variable.has_value) return;
    const Pattern digit = rule.fresh(span_);
    rule.holds(digits_, {name_of(variable), columns.back(), digit}, span_);
    columns.back() = context_.compound("position-digit", {digit});
    rule.emit(parts, {fact_of(variable, columns)}, span);
  }

  void check_timing(const Rule& rule) const {
    for (const Literal& literal : rule.body) {
      if (literal.reads_relation() && program_.relations[literal.relation].timing == Timing::per_move)
        context_.diagnostics.error(literal.span,
                                   "a position is part of a state, so it cannot depend on does");
    }
  }

  [[nodiscard]] std::optional<Pattern> find_window() const {
    constexpr int usual = 32;
    constexpr int longest = 1000;
    const auto declared = context_.names.parameters.find("repetition_window");
    if (declared == context_.names.parameters.end()) return whole_number(usual);
    Pattern window = start().term(declared->second->items.front());
    if (is_integer(window.term) && integer_value(window.term) >= 1 && integer_value(window.term) <= longest)
      return window;
    context_.diagnostics.error(declared->second->span,
                               "repetition_window must be a number of steps from 1 to {}", longest);
    return std::nullopt;
  }

  // Bit 0 is always set, so that it tells a position from none.
  void lower_hash() {
    const RelationId keys = lower_zobrist_keys(possible_, span_, context_);
    start().emit(hash_, {whole_number(0)}, span_);
    RuleBuilder listing = start();
    const Pattern any_bit = each(listing, 0, whole_number(zobrist_bits));
    listing.emit(bits_, {any_bit}, span_);

    const RelationId flips = program_.add_relation("position_flips", 2);
    RuleBuilder rule = start();
    const Pattern fact = rule.fresh(span_);
    const Pattern bit = each(rule, 1, whole_number(zobrist_bits));
    RuleBuilder flip = rule;
    flip.holds(counted_, {fact}, span_);
    flip.holds(keys, {fact, bit}, span_);
    flip.emit(flips, {bit, fact}, span_);
    const Pattern count = rule.fresh(span_);
    rule.add({Literal::Kind::count, flips, {bit, fact}, count, whole_number(1), span_, {}, {}});
    rule.add({Literal::Kind::modulo, 0, {count, whole_number(2)}, whole_number(1), {}, span_, {}, {}});
    rule.emit(hash_, {bit}, span_);
  }

  void lower_memory(const Pattern& window) {
    // The states between a move and the steps that follow it by themselves are no positions.
    RuleBuilder rule = start();
    context_.scheduler->require_a_settled_state(rule);
    RuleBuilder drop = rule;
    const Syntax irreversible{Kind::name, "irreversible", {}, span_};
    if (context_.names.is_defined(irreversible)) rule.none(span_, [&] { rule.condition(irreversible); });
    const Pattern age = rule.fresh(span_);
    const Pattern bit = rule.fresh(span_);

    RuleBuilder newest = rule;
    newest.holds(hash_, {bit}, span_);
    newest.holds(bits_, {bit}, span_);
    newest.emit(keyword::added, {past(whole_number(1), bit)}, span_);

    rule.holds(keyword::is_true, {past(age, bit)}, span_);
    const Pattern older = calculated(rule, Literal::Kind::add, age, whole_number(1), span_);
    rule.add({Literal::Kind::between, 0, {whole_number(2), window}, older, {}, span_, {}, {}});
    rule.holds(bits_, {bit}, span_);
    rule.emit(keyword::added, {past(older, bit)}, span_);

    const std::vector<Pattern> any = drop.fresh(2, span_);
    drop.holds(keyword::is_true, {past(any[0], any[1])}, span_);
    drop.emit(keyword::deleted, {past(any[0], any[1])}, span_);
  }

  void lower_count(const Pattern& window) {
    const RelationId differs = program_.add_relation("position_differs", 2);
    const RelationId repeats = program_.add_relation("position_repeats", 1);
    RuleBuilder rule = start();
    const Pattern age = each(rule, 1, window);
    const Pattern bit = rule.fresh(span_);
    for (const bool now : {true, false}) {
      RuleBuilder unlike = rule;
      unlike.add(now ? Literal::Kind::holds : Literal::Kind::fails, hash_, {bit}, span_);
      unlike.add(now ? Literal::Kind::fails : Literal::Kind::holds, keyword::is_true, {past(age, bit)},
                 span_);
      unlike.emit(differs, {age, bit}, span_);
    }
    rule.holds(keyword::is_true, {past(age, whole_number(0))}, span_);
    rule.none(span_, [&] { rule.holds(differs, {age, bit}, span_); });
    rule.emit(repeats, {age}, span_);

    RuleBuilder total = start();
    const Pattern count = total.fresh(span_);
    total.add({Literal::Kind::count, repeats, {total.fresh(span_)}, count, whole_number(1), span_, {}, {}});
    total.emit(context_.names.relation(*context_.names.repetitions, 1),
               {calculated(total, Literal::Kind::add, count, whole_number(1), span_)}, span_);
  }

  Context& context_;
  Program& program_;
  Span span_;
  RelationId counted_;   // (part), of the present position
  RelationId possible_;  // (part), of any
  RelationId hash_;      // (bit)
  RelationId bits_;      // (bit), of any hash
  RelationId values_;    // (var, value)
  RelationId digits_;    // see value_digits.h
};

}  // namespace

void declare_repetitions(const std::vector<Syntax>& sentences, Names& names) {
  const Signature signature("repetitions", 0);
  if (names.variables.empty() || names.parameters.contains(signature.first) ||
      names.variables.contains(signature) || names.relations.contains({signature.first, 1}))
    return;
  const bool is_announced = std::ranges::any_of(sentences, has_position_head);
  for (const Syntax& sentence : sentences) {
    for_each_node(sentence, [&](const Syntax& node) {
      if (names.repetitions == nullptr)
        names.repetitions = is_announced && node.is(signature.first, 0) ? &node : numeric_use_in(node);
    });
  }
  if (names.repetitions == nullptr) return;
  names.functions.insert(signature);
  names.relations.emplace(signature.first, 1);
}

bool says_what_a_position_is(const Syntax& sentence, const Names& names) {
  return names.repetitions != nullptr && has_position_head(sentence);
}

void lower_repetitions(const std::vector<Syntax>& sentences, Context& context) {
  if (context.names.repetitions == nullptr || !context.names_are_complete) return;
  HistoryRules rules(context);
  for (const Syntax& sentence : sentences) {
    if (has_position_head(sentence)) rules.include(sentence);
    for (const Syntax& inner : sentence.items) {
      if (has_position_head(inner))
        context.diagnostics.error(inner.span, "position_includes cannot stand inside a block");
    }
  }
  if (std::ranges::none_of(sentences, has_position_head)) rules.include_every_var();
  rules.finish();
}

}  // namespace ludex::gdl::infix
