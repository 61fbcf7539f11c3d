#include "arena/ggp/player/received_rules.h"

#include <algorithm>
#include <set>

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

// Like `sees`, it says something of a role, changes in play, and is read by no rule.
std::optional<std::string> relation_like_sees(const gdl::Program& program) {
  std::set<gdl::RelationId> read;
  for (const gdl::Rule& rule : program.rules) {
    for (const gdl::Literal& literal : rule.body) {
      if (literal.reads_relation()) read.insert(literal.relation);
    }
  }
  const auto is_of_a_role = [&](std::size_t rule) {
    const gdl::Pattern& first = program.rules[rule].head.arguments.front();
    return first.kind == gdl::Pattern::Kind::variable || std::ranges::count(program.roles, first.term) > 0;
  };
  const auto likeness = [](const gdl::Relation* relation) {
    return std::pair(relation->timing, relation->rules.size());
  };
  std::vector<const gdl::Relation*> candidates;
  for (gdl::RelationId id = gdl::keyword::count; id < program.relations.size(); ++id) {
    const gdl::Relation& relation = program.relations[id];
    if (relation.arity == 2 && !relation.helper && relation.timing != gdl::Timing::fixed &&
        !read.contains(id) && std::ranges::all_of(relation.rules, is_of_a_role)) {
      candidates.push_back(&relation);
    }
  }
  if (candidates.empty()) return std::nullopt;
  return std::ranges::max(candidates, {}, likeness)->name;
}

std::string with_relation_renamed(const std::vector<Expression>& sentences, const gdl::Source& source,
                                  const std::string& from, const std::string& to) {
  std::vector<gdl::Span> places;
  const auto collect = [&](const Expression& atom) {
    if (has_form(atom, from, 2)) places.push_back(atom.items.front().span);
  };
  for (const Expression& sentence : sentences) {
    collect(sentence);
    if (sentence.name() == "<=") std::ranges::for_each(sentence.items, collect);
  }
  std::string text;
  std::size_t copied = 0;
  for (const gdl::Span place : places) {
    (text += source.text().substr(copied, place.offset - copied)) += to;
    copied = place.offset + place.length;
  }
  return text += source.text().substr(copied);
}

std::shared_ptr<const gdl::Program> load(const std::string& kif) {
  gdl::LoadOptions options;
  options.notation = gdl::Notation::kif;
  options.may_include_files = false;
  return gdl::load_rules(gdl::Source("rules", kif), options);
}

}  // namespace

ReceivedRules read_rules(std::string_view line, Sight sight) {
  // With a sentence to a line, an error has a place, and the saved rules can be read.
  std::string kif;
  for (const std::string_view sentence : split_terms(line)) (kif += sentence) += '\n';
  const gdl::Source source("rules", kif);
  const std::vector<Expression> sentences = gdl::parse_kif_data(source);
  ReceivedRules rules{load(kif), Wording(sentences, source)};

  const bool has_sees = rules.program->defines(gdl::keyword::sees);
  const std::string sees = has_sees ? "sees" : relation_like_sees(*rules.program).value_or("");
  std::optional<std::string> did;
  for (const Expression& sentence : sentences) {
    if (!did && head_of(sentence).name() == sees) did = function_showing_all_moves(sentence);
  }

  if (sight == Sight::percepts && !has_sees) {
    constexpr std::string_view nobody_sees = "(<= (sees ?r ?r) (role ?r) (distinct ?r ?r))\n";
    rules.program = load(sees.empty() ? kif + std::string(nobody_sees)
                                      : with_relation_renamed(sentences, source, sees, "sees"));
    return rules;
  }
  if (has_sees && (did || sight == Sight::moves))
    rules.program = load(with_relation_renamed(sentences, source, "sees", "unused_sees"));
  if (did) rules.did = rules.program->terms->symbol(*did);
  rules.may_have_percepts = !has_sees && !sees.empty() && !did;
  return rules;
}

}  // namespace ludex::ggp
