#include "protocols/ggp/player/received_rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "gdl/load.h"

namespace ludex::ggp {
namespace {

using gdl::Expression;

bool has_form(const Expression& expression, std::string_view name, std::size_t arity) {
  return expression.items.size() == arity + 1 && (name.empty() || expression.name() == name);
}

// The function in (<= (sees ?p (did ?r ?m)) (role ?p) (does ?r ?m)), if the sentence has that form.
std::optional<std::string> function_showing_all_moves(const Expression& sentence) {
  if (!has_form(sentence, "<=", 3)) return std::nullopt;
  const Expression& head = sentence.items[1];
  const Expression& role = sentence.items[2];
  const Expression& does = sentence.items[3];
  if (!has_form(head, "", 2) || !has_form(head.items[2], "", 2) || !has_form(role, "role", 1) ||
      !has_form(does, "does", 2)) {
    return std::nullopt;
  }
  const Expression& percept = head.items[2];
  std::set<std::string> variables;
  const auto same_new_variable = [&](const Expression& a, const Expression& b) {
    return a.is_variable() && a.word == b.word && variables.insert(a.word).second;
  };
  const bool matches = same_new_variable(head.items[1], role.items[1]) &&
                       same_new_variable(percept.items[1], does.items[1]) &&
                       same_new_variable(percept.items[2], does.items[2]);
  return matches ? std::optional(percept.name()) : std::nullopt;
}

std::optional<std::string> function_showing_all_moves(const std::vector<Expression>& sentences,
                                                      const std::string& sees) {
  std::optional<std::string> did;
  for (const Expression& sentence : sentences) {
    if (!did && head_of(sentence).name() == sees) did = function_showing_all_moves(sentence);
  }
  return did;
}

// Whether the head's first argument must be a role.
bool speaks_of_a_role(const gdl::Rule& rule, const gdl::Program& program) {
  const gdl::Pattern& first = rule.head.arguments.front();
  return std::ranges::count(program.roles, first.term) > 0 ||
         std::ranges::any_of(rule.body, [&](const gdl::Literal& literal) {
           return literal.kind == gdl::Literal::Kind::holds &&
                  (literal.relation == gdl::keyword::role || literal.relation == gdl::keyword::does) &&
                  literal.arguments.front() == first;
         });
}

std::optional<LikeSees> relation_like_sees(const gdl::Program& program) {
  std::set<gdl::RelationId> read;
  for (const gdl::Rule& rule : program.rules) {
    for (const gdl::Literal& literal : rule.body) {
      if (literal.reads_relation()) read.insert(literal.relation);
    }
  }
  std::optional<LikeSees> best;
  std::tuple<bool, gdl::Timing, std::size_t> best_likeness;
  for (gdl::RelationId id = gdl::keyword::count; id < program.relations.size(); ++id) {
    const gdl::Relation& relation = program.relations[id];
    if (relation.arity != 2 || relation.helper || relation.timing == gdl::Timing::fixed) continue;
    LikeSees candidate{relation.name, read.contains(id)};
    // That scrambler renames `random` too, so where chance has its name an ordinary relation is just that.
    bool fits = !candidate.is_read || program.chance == no_term;
    for (const std::size_t index : relation.rules) {
      const gdl::Rule& rule = program.rules[index];
      const std::vector<gdl::Pattern>& head = rule.head.arguments;
      fits &= speaks_of_a_role(rule, program) || (!candidate.is_read && head[0].term == no_term);
      if (head[1].term != no_term) candidate.percepts.insert(program.terms->functor(head[1].term));
    }
    const std::tuple likeness(!candidate.is_read, relation.timing, relation.rules.size());
    if (!fits || (best && likeness <= best_likeness)) continue;
    best = std::move(candidate);
    best_likeness = likeness;
  }
  return best;
}

void find_uses(const Expression& literal, const std::string& relation, std::vector<gdl::Span>& places) {
  if (has_form(literal, relation, 2)) places.push_back(literal.items.front().span);
  if (!is_connective(literal) || !literal.is_list()) return;
  for (const Expression& item : literal.items) find_uses(item, relation, places);
}

std::string with_relation_renamed(const std::vector<Expression>& sentences, const gdl::Source& source,
                                  const std::string& from, const std::string& to) {
  std::vector<gdl::Span> places;
  for (const Expression& sentence : sentences) find_uses(sentence, from, places);
  std::string text;
  std::size_t copied = 0;
  for (const gdl::Span place : places) {
    (text += source.text().substr(copied, place.offset - copied)) += to;
    copied = place.offset + place.length;
  }
  return text += source.text().substr(copied);
}

std::shared_ptr<const gdl::Program> load(const std::string& kif, gdl::RandomRole random_role) {
  gdl::LoadOptions options;
  options.notation = gdl::Notation::kif;
  options.may_include_files = false;
  options.random_role = random_role;
  return gdl::load_rules(gdl::Source("rules", kif), options);
}

ReceivedRules read_gamemasters_rules(std::string_view sentences) {
  constexpr std::size_t most_warnings = 5;
  EpilogTranslation translation(sentences);
  const gdl::Checked checked =
      gdl::check_rules(gdl::Source("rules", translation.rules()), gdl::Notation::infix);
  if (!checked.program) throw gdl::SourceError(checked.diagnostics, *checked.source);
  if (!checked.program->persistent) throw InputError("Gamemaster's rules need legal(Move) and operations");
  ReceivedRules rules{checked.program, Wording(std::move(translation))};
  for (const gdl::Diagnostic& warning : checked.diagnostics.all()) {
    if (rules.warnings.size() == most_warnings) break;
    rules.warnings.push_back(
        fmt::format("in rule {}: {}", checked.source->line_number(warning.span), warning.message));
  }
  return rules;
}

}  // namespace

ReceivedRules read_rules(const Start& start, Sight sight) {
  if (start.dialect == Dialect::gamemaster) return read_gamemasters_rules(start.rules);
  // With a sentence to a line, an error has a place, and the saved rules can be read.
  std::string kif;
  for (const std::string_view sentence : split_terms(start.rules)) (kif += sentence) += '\n';
  const gdl::Source source("rules", kif);
  const std::vector<Expression> sentences = gdl::parse_kif_data(source);
  const bool has_sees = std::ranges::any_of(
      sentences, [](const Expression& sentence) { return has_form(head_of(sentence), "sees", 2); });
  std::optional<std::string> did = function_showing_all_moves(sentences, "sees");
  // Most managers send every move, so rules without `sees` are open until a PLAY shows otherwise.
  const bool is_hidden = has_sees && !did && sight != Sight::moves;
  ReceivedRules rules{load(kif, is_hidden ? gdl::RandomRole::hidden : gdl::RandomRole::open),
                      Wording(sentences, source)};

  if (!has_sees) rules.like_sees = relation_like_sees(*rules.program);
  if (!has_sees && sight == Sight::percepts) {
    constexpr std::string_view nobody_sees = "(<= (sees ?r ?r) (role ?r) (distinct ?r ?r))\n";
    rules.program =
        load(rules.like_sees ? with_relation_renamed(sentences, source, rules.like_sees->name, "sees")
                             : kif + std::string(nobody_sees),
             gdl::RandomRole::hidden);
    return {rules.program, rules.wording};
  }
  if (rules.like_sees) did = function_showing_all_moves(sentences, rules.like_sees->name);
  if (did) rules.did = rules.program->terms->symbol(*did);
  return rules;
}

}  // namespace ludex::ggp
