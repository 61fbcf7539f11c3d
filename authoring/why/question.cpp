#include "authoring/why/question.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

#include "authoring/explain/switched_off.h"
#include "authoring/explain/wording.h"
#include "authoring/why/fact_syntax.h"
#include "base/spelling.h"

namespace ludex::why {
namespace {

namespace keyword = gdl::keyword;
using gdl::Expression;
using gdl::Pattern;
using Kind = Question::Kind;

template <class Value>
std::string suggestion(const std::string& name, const std::map<std::string, Value>& known,
                       std::string otherwise = "") {
  std::vector<std::string> names;
  for (const auto& entry : known) names.push_back(entry.first);
  return did_you_mean(name, names, std::move(otherwise));
}

// What a name may mean at the start of a question.
struct Meaning {
  Kind kind;
  std::size_t arity;
  gdl::RelationId relation;

  friend auto operator<=>(const Meaning&, const Meaning&) = default;
};

// All the names of a game, in lower case.
struct KnownNames {
  KnownNames(const gdl::Program& program, const MatchHistory& history, const std::vector<Move>& legal_moves)
      : terms(*program.terms) {
    for (const gdl::Rule& rule : program.rules) {
      add_literal(rule.head);
      for (const gdl::Literal& literal : rule.body) add_literal(literal);
    }
    for (const explain::SwitchedOff& off : explain::switched_off_rules(program)) add_literal(off.rule.head);
    std::unordered_set<Term> facts;
    for (const State& state : history.states)
      state.view().for_each_fact([&](Term fact) { facts.insert(fact); });
    for (const Term fact : facts) add_use(Kind::fluent, Pattern::of_term(fact));
    for (const Move move : legal_moves) add_use(Kind::move, Pattern::of_term(move));
    for (const JointMove& step : history.moves) {
      for (const Move move : step) {
        if (move != no_move) add_use(Kind::move, Pattern::of_term(move));
      }
    }
    add_relations(program);
  }

  void add_relations(const gdl::Program& program) {
    for (gdl::RelationId id = 0; id < program.relations.size(); ++id) {
      const gdl::Relation& relation = program.relations[id];
      if (relation.helper && id >= keyword::count) continue;
      // A relation with no rules, or one such as $score, gives way to anything else of its name.
      const std::string name = lower_case(relation.name.substr(relation.helper ? 1 : 0));
      const bool gives_way = relation.helper || (!program.defines(id) && id >= keyword::count);
      if (relation.helper && !program.defines(id)) continue;
      if (relation.helper) meanings[relation.name].insert({Kind::relation, relation.arity, id});
      if (!gives_way || !meanings.contains(name)) meanings[name].insert({Kind::relation, relation.arity, id});
    }
  }

  void add_literal(const gdl::Literal& literal) {
    for (const Pattern& argument : literal.arguments) add_symbols(argument);
    if (!literal.reads_relation()) return;
    switch (literal.relation) {
      case keyword::init:
      case keyword::is_true:
      case keyword::next:
      case keyword::base:
      case keyword::added:
      case keyword::deleted:
      case keyword::setup: return add_use(Kind::fluent, literal.arguments[0]);
      case keyword::legal:
      case keyword::does:
      case keyword::input: return add_use(Kind::move, literal.arguments[1]);
      default: return;
    }
  }

  void add_use(Kind kind, const Pattern& use) {
    if (use.kind == Pattern::Kind::variable) return;
    add_symbols(use);
    const std::size_t arity = std::max(use.arguments.size(), terms.arguments(use.term).size());
    meanings[lower_case(terms.text(terms.functor(use.term)))].insert({kind, arity, 0});
  }

  void add_symbols(const Pattern& pattern) {
    if (pattern.kind == Pattern::Kind::variable) return;
    const Term functor = terms.functor(pattern.term);
    if (!is_integer(functor)) symbols.try_emplace(lower_case(terms.text(functor)), functor);
    for (const Term argument : terms.arguments(pattern.term)) add_symbols(Pattern::of_term(argument));
    for (const Pattern& argument : pattern.arguments) add_symbols(argument);
  }

  const TermStore& terms;
  std::map<std::string, std::set<Meaning>> meanings;
  std::map<std::string, Term> symbols;
};

class QuestionReader {
 public:
  QuestionReader(const gdl::Source& text, TermStore& terms, const KnownNames& vocabulary)
      : text_(text), terms_(terms), vocabulary_(vocabulary) {}

  std::vector<Question> read(const Expression& fact) {
    const std::size_t given = fact.items.empty() ? 0 : fact.items.size() - 1;
    // In the infix language, legal takes no role.
    if (fact.name() == "legal" && given == 1) return {of_move(pattern(fact.items[1]))};

    std::vector<Question> questions;
    for (const Meaning& meaning : meanings_of(fact, given)) {
      std::vector<Pattern> arguments = arguments_of(fact);
      while (arguments.size() < meaning.arity) arguments.push_back(any_value());
      if (meaning.kind == Kind::relation) {
        const Kind kind = meaning.relation == keyword::is_true ? Kind::fluent : Kind::relation;
        questions.push_back({kind, {meaning.relation, std::move(arguments)}});
        continue;
      }
      Pattern whole = compound(symbol(name_in(fact)), std::move(arguments));
      questions.push_back(meaning.kind == Kind::move ? of_move(std::move(whole))
                                                     : Question{Kind::fluent, {keyword::is_true, {whole}}});
    }
    return questions;
  }

 private:
  [[noreturn]] void fail(const Expression& where, std::string cause) const {
    throw gdl::SourceError(where.span, std::move(cause), text_);
  }

  [[nodiscard]] const Expression& name_in(const Expression& expression) const {
    const Expression& name = expression.items.empty() ? expression : expression.items.front();
    if (name.is_list() || name.is_variable() || name.word == "_") fail(name, "expected a name here");
    return name;
  }

  // Those with just so many arguments, or else with the fewest more: the rest may be left out.
  [[nodiscard]] std::vector<Meaning> meanings_of(const Expression& fact, std::size_t given) const {
    const Expression& name = name_in(fact);
    const auto known = vocabulary_.meanings.find(name.word);
    if (known == vocabulary_.meanings.end()) {
      fail(name, fmt::format("the game has no relation, fluent or move named {}{}", text_.quote(name.span),
                             suggestion(name.word, vocabulary_.meanings)));
    }
    std::set<std::size_t> arities;
    for (const Meaning& meaning : known->second) arities.insert(meaning.arity);
    const auto arity = arities.lower_bound(given);
    if (arity == arities.end()) {
      fail(fact, fmt::format("{} takes {}, not {}", name.word,
                             explain::counted(*arities.rbegin(), "argument", "arguments"), given));
    }
    std::vector<Meaning> fitting;
    std::ranges::copy_if(known->second, std::back_inserter(fitting),
                         [&](const Meaning& meaning) { return meaning.arity == *arity; });
    return fitting;
  }

  Question of_move(Pattern move) { return {Kind::move, {keyword::legal, {any_value(), std::move(move)}}}; }

  Pattern any_value() { return Pattern::of_variable(variable_count_++); }

  Term symbol(const Expression& name) {
    if (const auto known = vocabulary_.symbols.find(name.word); known != vocabulary_.symbols.end())
      return known->second;
    const Term number = terms_.symbol(name.word);
    if (is_integer(number)) return number;
    fail(name, fmt::format("the game has nothing named {}{}", text_.quote(name.span),
                           suggestion(name.word, vocabulary_.symbols, "; write _ for any value")));
  }

  Pattern compound(Term functor, std::vector<Pattern> arguments) {
    if (arguments.empty()) return Pattern::of_term(functor);
    return explain::substitute({Pattern::Kind::compound, functor, 0, std::move(arguments), {}},
                               explain::Bindings(variable_count_, no_term), terms_);
  }

  std::vector<Pattern> arguments_of(const Expression& expression) {
    std::vector<Pattern> arguments;
    for (std::size_t item = 1; item < expression.items.size(); ++item)
      arguments.push_back(pattern(expression.items[item]));
    return arguments;
  }

  Pattern pattern(const Expression& expression) {
    if (expression.word == "_" || expression.word == "?_") return any_value();
    if (expression.is_variable()) {
      if (!variables_.contains(expression.word)) variables_[expression.word] = any_value();
      return variables_[expression.word];
    }
    const Term functor = symbol(name_in(expression));
    return compound(functor, arguments_of(expression));
  }

  const gdl::Source& text_;
  TermStore& terms_;
  const KnownNames& vocabulary_;
  std::map<std::string, Pattern> variables_;
  gdl::Variable variable_count_ = 0;
};

}  // namespace

std::vector<Question> read_question(const gdl::Source& text, const gdl::Program& program,
                                    const MatchHistory& history, const std::vector<Move>& legal_moves) {
  const KnownNames vocabulary(program, history, legal_moves);
  return QuestionReader(text, *program.terms, vocabulary).read(parse_fact(text));
}

Role role_named(const std::string& name, const gdl::Program& program) {
  std::map<std::string, Role> roles;
  for (Role role = 0; role < program.roles.size(); ++role)
    roles.emplace(lower_case(program.terms->text(program.roles[role])), role);
  if (const auto known = roles.find(lower_case(name)); known != roles.end()) return known->second;
  const std::string all = "; its roles are " + explain::TermWriter(program).some(program.roles);
  throw InputError(fmt::format("the game has no role {}{}", name, suggestion(lower_case(name), roles, all)));
}

}  // namespace ludex::why
