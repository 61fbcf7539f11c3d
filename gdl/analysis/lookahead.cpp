#include "gdl/analysis/lookahead.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "base/errors.h"
#include "gdl/analysis/dependencies.h"
#include "gdl/equalities.h"
#include "gdl/formula.h"

namespace ludex::gdl {
namespace {

constexpr std::string_view name_of_posed = "$posed";
constexpr std::string_view name_of_answer = "$after";
constexpr std::string_view name_of_supposed = "$supposed";
constexpr std::string_view ending_of_a_copy = "_if";

void report_circle(Span span, const Program& program, Diagnostics& diagnostics) {
  diagnostics.error(span,
                    "{} depends on its own result, so it has no clear meaning; its condition, the effects of "
                    "its move and the conditions beside it must not need this rule",
                    program.source->quote(span));
}

Span span_of(const Lookahead& ahead, const Program& program) {
  return program.rules[program.relations[ahead.answer].rules.front()].head.span;
}

// Whether the condition reads `does`, other than through what was posed.
bool reads_moves(const Lookahead& ahead, const Program& program) {
  std::set<RelationId> seen = {ahead.posed};
  for (std::vector<RelationId> waiting = {ahead.answer}; !waiting.empty();) {
    const RelationId relation = waiting.back();
    waiting.pop_back();
    if (program.relations[relation].timing != Timing::per_move || !seen.insert(relation).second) continue;
    if (relation == keyword::does) return true;
    for (const std::size_t index : program.relations[relation].rules) {
      for (const Literal& literal : program.rules[index].body) {
        if (literal.reads_relation()) waiting.push_back(literal.relation);
      }
    }
  }
  return false;
}

Literal condition_on(RelationId relation, std::vector<Pattern> arguments) {
  return {Literal::Kind::holds, relation, std::move(arguments), {}, {}, {}, {}, {}};
}

Literal equality(Pattern a, Pattern b) {
  return {Literal::Kind::same, 0, {std::move(a), std::move(b)}, {}, {}, {}, {}, {}};
}

std::vector<Pattern> new_variables(Rule& rule, std::size_t count) {
  std::vector<Pattern> variables;
  while (variables.size() < count) variables.push_back(Pattern::of_variable(rule.variable_count++));
  rule.variable_names.resize(rule.variable_count);
  return variables;
}

bool is_about_the_next_state(RelationId relation) {
  return relation == keyword::next || relation == keyword::added || relation == keyword::deleted;
}

// What the expansions of one program share.
struct LookaheadExpander {
  Program& program;
  Diagnostics& diagnostics;
  std::set<RelationId> begun = {};  // by `answer`
  std::set<RelationId> finished = {};
  std::size_t literals = 0;

  void expand(RelationId answer);
};

// Copies the rules beneath one `after`, and gives each copy two more arguments: a role, and the move that it
// is supposed to make. Only the effects on the kinds of fact that the condition reads are copied, so the
// effects on others may depend on the answer.
class LookaheadCopier {
 public:
  LookaheadCopier(const Lookahead& ahead, LookaheadExpander& all)
      : ahead_(ahead),
        all_(all),
        program_(all.program),
        supposed_(program_.add_relation(std::string(name_of_supposed), 2)) {}

  void run() {
    Rule listing;
    listing.generated = true;
    const std::vector<Pattern> columns = new_variables(listing, program_.relations[ahead_.posed].arity);
    listing.head = condition_on(supposed_, {columns[0], columns[1]});
    listing.body = {condition_on(ahead_.posed, columns)};
    keep(std::move(listing));

    const std::vector<std::size_t> written = program_.relations[ahead_.answer].rules;
    for (const std::size_t index : written) {
      Rule rule = program_.rules[index];
      suppose_in_body(rule, Moment::afterwards);
      keep(std::move(rule));
    }
    while (!waiting_.empty()) {
      const Original original = waiting_.back();
      waiting_.pop_back();
      copy_rules(original);
    }
    for (const std::size_t index : written) program_.rules[index].head.relation = ahead_.as_written;
    std::ranges::move(made_, std::back_inserter(program_.rules));
    analyse_dependencies(program_);
  }

 private:
  enum class Moment : bool { during_the_step, afterwards };

  struct Original {
    RelationId relation;
    Moment moment;
    // If the copy is of one kind of fact, whose arguments then become its own.
    Term functor = no_term;
    std::size_t arity = 0;

    friend bool operator<(const Original& a, const Original& b) {
      return std::tie(a.relation, a.moment, a.functor, a.arity) <
             std::tie(b.relation, b.moment, b.functor, b.arity);
    }
  };

  void keep(Rule rule) {
    check_program_size(all_.literals += rule.body.size() + 1);
    rule.trace_variables();
    if (resolve_equalities(rule, *program_.terms)) made_.push_back(std::move(rule));
  }

  // Points the literal at a copy, if its relation depends on the supposed move.
  bool redirect(Literal& literal, Moment moment) {
    const Timing timing = program_.relations[literal.relation].timing;
    const bool depends = moment == Moment::afterwards
                             ? timing != Timing::fixed
                             : timing == Timing::per_move || is_about_the_next_state(literal.relation);
    if (!depends) return false;
    Original original{literal.relation, moment};
    if (literal.relation == keyword::is_true) original = {keyword::next, Moment::during_the_step};
    std::string name = program_.relations[original.relation].name;
    if (is_about_the_next_state(original.relation) && literal.arguments[0].kind != Pattern::Kind::variable) {
      original.functor = program_.terms->functor(literal.arguments[0].term);
      literal.arguments = arguments_of(literal.arguments[0], *program_.terms);
      name += "_" + program_.terms->text(original.functor);
    }
    original.arity = literal.arguments.size();
    const auto [copy, added] = copies_.try_emplace(original);
    if (added) {
      std::erase(name, '$');
      copy->second = program_.add_relation(name.append(ending_of_a_copy), 2 + original.arity);
      waiting_.push_back(original);
    }
    literal.relation = copy->second;
    return true;
  }

  // Returns the variables for the role and the move.
  std::vector<Pattern> suppose_in_body(Rule& rule, Moment moment) {
    std::vector<Pattern> move = new_variables(rule, 2);
    std::vector<Literal> equalities;
    bool is_bound = false;
    for (Literal& literal : rule.body) {
      if (!literal.reads_relation()) continue;
      if (literal.relation == ahead_.posed && moment == Moment::afterwards) {
        for (const std::size_t column : {0, 1})
          equalities.push_back(equality(literal.arguments[column], move[column]));
      } else if (redirect(literal, moment)) {
        literal.arguments.insert(literal.arguments.begin(), move.begin(), move.end());
      } else {
        continue;
      }
      is_bound |= literal.kind == Literal::Kind::holds;
    }
    if (!is_bound) rule.body.insert(rule.body.begin(), condition_on(supposed_, move))->borrowed = true;
    std::ranges::move(equalities, std::back_inserter(rule.body));
    return move;
  }

  void copy_rules(const Original& original) {
    const RelationId copy = copies_.at(original);
    if (original.relation == keyword::does) {
      Rule rule;
      rule.generated = true;
      const std::vector<Pattern> move = suppose_in_body(rule, original.moment);
      rule.head = condition_on(copy, {move[0], move[1], move[0], move[1]});
      return keep(std::move(rule));
    }
    if (program_.relations[original.relation].name == name_of_answer) all_.expand(original.relation);
    // Copying makes relations, which moves the list.
    for (const std::size_t index : std::vector(program_.relations[original.relation].rules)) {
      Rule rule = program_.rules[index];
      if (original.functor != no_term) {
        const std::vector<Pattern> columns = new_variables(rule, original.arity);
        rule.body.push_back(
            equality(rule.head.arguments[0], make_compound(original.functor, columns, {}, *program_.terms)));
        rule.head.arguments = columns;
        if (!resolve_equalities(rule, *program_.terms)) continue;
      }
      const std::vector<Pattern> move = suppose_in_body(rule, original.moment);
      rule.head.relation = copy;
      rule.head.arguments.insert(rule.head.arguments.begin(), move.begin(), move.end());
      keep(std::move(rule));
    }
  }

  Lookahead ahead_;
  LookaheadExpander& all_;
  Program& program_;
  RelationId supposed_;  // (role, move)
  std::map<Original, RelationId> copies_;
  std::vector<Original> waiting_;
  std::vector<Rule> made_;
};

void LookaheadExpander::expand(RelationId answer) {
  if (!program.defines(answer) || finished.contains(answer)) return;
  const Lookahead ahead{answer - 1, answer, answer + 1};
  if (!begun.insert(answer).second) return report_circle(span_of(ahead, program), program, diagnostics);
  if (diagnostics.has_errors()) return;
  LookaheadCopier(ahead, *this).run();
  finished.insert(answer);
}

}  // namespace

Lookahead add_lookahead(Program& program, std::size_t posed_arity, std::size_t answer_arity) {
  return {program.add_relation(std::string(name_of_posed), posed_arity),
          program.add_relation(std::string(name_of_answer), answer_arity),
          program.add_relation("as_written", answer_arity)};
}

std::vector<Lookahead> lookaheads_of(const Program& program) {
  std::vector<Lookahead> found;
  for (RelationId id = keyword::count; id < program.relations.size(); ++id) {
    if (program.relations[id].helper && program.relations[id].name == name_of_posed &&
        program.defines(id + 1))
      found.push_back({id, id + 1, id + 2});
  }
  return found;
}

std::vector<RelationId> copies_for_supposed_moves(const Program& program) {
  std::vector<RelationId> copies;
  // The relations that are named after the author's own come before any expansion.
  bool has_begun = false;
  for (RelationId id = keyword::count; id < program.relations.size(); ++id) {
    const Relation& relation = program.relations[id];
    has_begun |= relation.helper && relation.name == name_of_supposed;
    if (has_begun && relation.helper && relation.name.ends_with(ending_of_a_copy)) copies.push_back(id);
  }
  return copies;
}

bool looks_ahead(const Relation& relation) {
  return relation.helper && (relation.name == name_of_posed || relation.name == name_of_answer);
}

bool check_lookaheads(const Program& program, Diagnostics& diagnostics) {
  bool acyclic = true;
  for (const Lookahead& ahead : lookaheads_of(program)) {
    if (!program.relations[ahead.answer].recursive) continue;
    report_circle(span_of(ahead, program), program, diagnostics);
    acyclic = false;
  }
  return acyclic;
}

void expand_lookaheads(Program& program, Diagnostics& diagnostics) {
  const std::vector<Lookahead> all = lookaheads_of(program);
  for (const Lookahead& ahead : all) {
    if (!reads_moves(ahead, program)) continue;
    diagnostics.error(span_of(ahead, program),
                      "the condition of after is about a state, so it cannot depend on does");
  }
  LookaheadExpander expansions{program, diagnostics};
  for (const Lookahead& ahead : all) {
    try {
      expansions.expand(ahead.answer);
    } catch (const LimitError& limit) {
      return diagnostics.add(Severity::error, span_of(ahead, program), limit.what());
    }
  }
  // The effects may have closed a circle.
  if (!diagnostics.has_errors()) check_lookaheads(program, diagnostics);
}

}  // namespace ludex::gdl
