#include "gdl/kif/lowering.h"

#include <algorithm>
#include <map>
#include <span>
#include <unordered_map>

#include "base/limits.h"
#include "gdl/formula.h"

namespace ludex::gdl {
namespace {

using Kind = Literal::Kind;

struct Intrinsic {
  Kind kind;
  std::size_t operands;
};

const std::map<std::string, Intrinsic>& intrinsics() {
  static const std::map<std::string, Intrinsic> table = {
      {"$less", {Kind::less, 2}},         {"$at_most", {Kind::at_most, 2}},
      {"$add", {Kind::add, 3}},           {"$subtract", {Kind::subtract, 3}},
      {"$multiply", {Kind::multiply, 3}}, {"$divide", {Kind::divide, 3}},
      {"$modulo", {Kind::modulo, 3}},     {"$between", {Kind::between, 3}},
      {"$count", {Kind::count, 2}},       {"$sum", {Kind::sum, 3}},
      {"$min", {Kind::min, 3}},           {"$max", {Kind::max, 3}},
      {"$smaller", {Kind::smaller, 3}},   {"$larger", {Kind::larger, 3}},
      {"$several", {Kind::several, 2}}};
  return table;
}

bool is_connective(const std::string& name) {
  return name == "not" || name == "or" || name == "and" || name == "distinct" || name == "<=";
}

std::span<const Expression> operands_of(const Expression& expression) {
  return std::span(expression.items).subspan(expression.items.empty() ? 0 : 1);
}

class KifLowering {
 public:
  KifLowering(Notation notation, bool defines_and, Program& program, Diagnostics& diagnostics)
      : notation_(notation), defines_and_(defines_and), program_(program), diagnostics_(diagnostics) {}

  bool lower(const Expression& sentence) {
    variables_.clear();
    malformed_ = false;
    literals_in_rule_ = 0;
    const bool is_rule = sentence.is_list() && sentence.name() == "<=";
    if (is_rule && sentence.items.size() == 1) return reject(sentence, "this rule has no head");
    if (is_rule && sentence.items.size() == 2) {
      diagnostics_.warning(sentence.span, "this rule has no body, so it counts as the fact {}",
                           quote(sentence.items[1]));
    }
    Rule rule;
    rule.span = sentence.span;
    rule.head = head(is_rule ? sentence.items[1] : sentence);
    Formula body;
    if (is_rule) {
      for (const Expression& item : operands_of(sentence).subspan(1)) add_part(body, formula(item, false));
    }
    rule.variable_count = static_cast<std::uint32_t>(variables_.size());
    rule.variable_names.resize(variables_.size());
    for (const auto& [name, variable] : variables_) rule.variable_names[variable] = name;
    if (literals_in_rule_ > limits::literals_per_rule || variables_.size() > limits::literals_per_rule) {
      return reject(sentence, fmt::format("this rule has more than the limit of {} conditions or variables",
                                          limits::literals_per_rule));
    }
    if (malformed_) return false;
    for (Rule& plain : expand_alternatives(rule, std::move(body), program_, diagnostics_)) {
      literals_in_program_ += plain.body.size() + 1;
      program_.rules.push_back(std::move(plain));
    }
    check_program_size(literals_in_program_);
    return true;
  }

 private:
  [[nodiscard]] std::string quote(const Expression& expression) const {
    return program_.source->quote(expression.span);
  }

  bool reject(const Expression& expression, std::string cause) {
    diagnostics_.add(Severity::error, expression.span, std::move(cause));
    malformed_ = true;
    return false;
  }

  // Whether the expression is `name` or `(name ...)`, with warnings for how the name is used.
  bool check_name(const Expression& expression) {
    if (expression.is_list() && expression.items.empty()) return reject(expression, "() is empty");
    const Expression& name = expression.is_list() ? expression.items.front() : expression;
    if (name.is_list() || name.is_variable()) {
      return reject(name, fmt::format("expected a name here, not the {} {}",
                                      name.is_list() ? "list" : "variable", quote(name)));
    }
    if (expression.items.size() == 1) {
      diagnostics_.warning(expression.span, "{} has no arguments, so it takes no parentheses; read as {}",
                           quote(expression), quote(name));
    }
    const Source& source = *program_.source;
    auto& [first, warned] = spellings_.try_emplace(name.word, name.span, false).first->second;
    if (!warned && source.text(first) != source.text(name.span)) {
      warned = true;
      diagnostics_.warning(name.span, "{} is spelled {} on line {}; letter case is ignored", quote(name),
                           source.quote(first), source.line_number(first));
    }
    return true;
  }

  // For each name, where it was first seen with each number of arguments.
  using Arities = std::unordered_map<std::string, std::map<std::size_t, Span>>;

  void check_arity(const Expression& use, Arities& arities, std::string_view what) {
    auto& seen = arities[use.name()];
    const std::size_t arity = operands_of(use).size();
    if (!seen.contains(arity) && !seen.empty()) {
      diagnostics_.warning(use.span, "{} has {} argument{} here but {} on line {}; read as two different {}s",
                           quote(use.is_list() ? use.items.front() : use), arity, arity == 1 ? "" : "s",
                           seen.begin()->first, program_.source->line_number(seen.begin()->second), what);
    }
    seen.try_emplace(arity, use.span);
  }

  Pattern pattern(const Expression& expression) {
    if (expression.is_variable()) {
      const auto next = static_cast<Variable>(variables_.size());
      return Pattern::of_variable(variables_.try_emplace(expression.word, next).first->second,
                                  expression.span);
    }
    if (!check_name(expression)) return {};
    if (expression.items.size() > 1) check_arity(expression, function_arities_, "function");
    std::vector<Pattern> arguments = patterns(operands_of(expression));
    if (malformed_) return {};
    return make_compound(program_.terms->symbol(expression.name()), std::move(arguments), expression.span,
                         *program_.terms);
  }

  std::vector<Pattern> patterns(std::span<const Expression> expressions) {
    std::vector<Pattern> result;
    for (const Expression& expression : expressions) result.push_back(pattern(expression));
    return result;
  }

  Literal atom(const Expression& expression) {
    Literal literal;
    literal.span = expression.span;
    if (!check_name(expression)) return literal;
    literal.arguments = patterns(operands_of(expression));
    literal.relation = program_.relation_named(expression.name(), literal.arguments.size());
    const auto keywords = std::span(program_.relations).first(keyword::acts);
    const auto same_name = std::ranges::find(keywords, expression.name(), &Relation::name);
    if (same_name == keywords.end()) {
      check_arity(expression, relation_arities_, "relation");
    } else if (same_name->arity != literal.arguments.size()) {
      diagnostics_.warning(expression.span, "{} takes {} argument{}, so {} is read as an ordinary relation",
                           same_name->name, same_name->arity, same_name->arity == 1 ? "" : "s",
                           quote(expression));
    }
    return literal;
  }

  Literal head(const Expression& expression) {
    // "and" is no keyword of GDL, so a file may define a relation of that name.
    if (is_connective(expression.name()) && expression.name() != "and") {
      reject(expression, fmt::format("{} cannot be a fact or the head of a rule", quote(expression)));
      return {};
    }
    Literal literal = atom(expression);
    if (notation_ != Notation::core) return literal;
    if (expression.name() == "$fault") {
      const auto line = static_cast<std::int64_t>(program_.source->line_number(expression.span));
      literal.arguments.push_back(Pattern::of_term(integer_term(line)));
    }
    for (RelationId special = keyword::acts; special < keyword::count; ++special) {
      const Relation& relation = program_.relations[special];
      if (expression.name() == relation.name && literal.arguments.size() == relation.arity) {
        literal.relation = special;
      }
    }
    return literal;
  }

  static void add_part(Formula& whole, Formula part) {
    if (part.kind == whole.kind) {
      std::ranges::move(part.parts, std::back_inserter(whole.parts));
    } else {
      whole.parts.push_back(std::move(part));
    }
  }

  Formula formula(const Expression& expression, bool negated) {
    const std::string& name = expression.name();
    const auto operands = operands_of(expression);
    if (notation_ == Notation::core && intrinsics().contains(name)) {
      if (!negated && operands.size() == intrinsics().at(name).operands) return intrinsic(expression);
      reject(expression, fmt::format("{} takes {} arguments and cannot be negated", name,
                                     intrinsics().at(name).operands));
      return {};
    }
    const bool is_authors_and = name == "and" && (!expression.is_list() || defines_and_);
    if (!is_connective(name) || is_authors_and) return relation_test(expression, negated);
    if (name == "<=" || !expression.is_list()) {
      reject(expression, name == "<=" ? "a rule starts inside another rule; is a ) missing before it?"
                                      : fmt::format("{0} stands alone here; write ({0} ...) in parentheses",
                                                    quote(expression)));
      return {};
    }
    if (name == "not") return negation(expression, negated);
    return name == "distinct" ? distinction(expression, negated) : junction(expression, negated);
  }

  Formula leaf(Literal literal) {
    ++literals_in_rule_;
    return {Formula::Kind::literal, std::move(literal), {}};
  }

  Formula relation_test(const Expression& expression, bool negated) {
    Literal literal = atom(expression);
    literal.kind = negated ? Kind::fails : Kind::holds;
    return leaf(std::move(literal));
  }

  Formula negation(const Expression& expression, bool negated) {
    if (expression.items.size() != 2) {
      reject(expression, fmt::format("not takes one condition, but {} has {}", quote(expression),
                                     expression.items.size() - 1));
      return {};
    }
    const Expression& operand = expression.items[1];
    if (is_connective(operand.name())) {
      diagnostics_.warning(expression.span, "standard GDL cannot negate {}; other programs may refuse this",
                           operand.name());
    }
    return formula(operand, !negated);
  }

  Formula junction(const Expression& expression, bool negated) {
    const bool is_or = expression.name() == "or";
    if (!is_or)
      diagnostics_.warning(expression.span, "and is not standard GDL; read as all of its conditions");
    Formula result{is_or != negated ? Formula::Kind::any_of : Formula::Kind::all_of, {}, {}};
    result.literal.span = expression.span;
    for (const Expression& operand : operands_of(expression)) {
      if (is_or && operand.name() == "or") {
        diagnostics_.warning(operand.span, "an or inside an or; other programs may refuse this");
      }
      add_part(result, formula(operand, negated));
    }
    return result;
  }

  Formula distinction(const Expression& expression, bool negated) {
    const auto operands = operands_of(expression);
    if (operands.size() != 2) {
      reject(expression,
             fmt::format("distinct takes two terms, but {} has {}", quote(expression), operands.size()));
      return {};
    }
    if (operands[0].items.size() > 1 || operands[1].items.size() > 1) {
      diagnostics_.warning(expression.span, "{} compares compound terms; other programs may refuse this",
                           quote(expression));
    }
    Literal literal;
    literal.kind = negated ? Kind::same : Kind::distinct;
    literal.arguments = patterns(operands);
    literal.span = expression.span;
    return leaf(std::move(literal));
  }

  // ($add A B RESULT), ($count ATOM RESULT), ($sum VALUE ATOM RESULT) and their like.
  Formula intrinsic(const Expression& expression) {
    const auto operands = operands_of(expression);
    const Kind kind = intrinsics().at(expression.name()).kind;
    Literal literal;
    if (kind >= Kind::count) {
      literal = atom(operands[operands.size() - 2]);
      literal.value = operands.size() == 2 ? Pattern::of_term(integer_term(1)) : pattern(operands.front());
      const std::vector<Variable> inside = variables_of(literal.arguments);
      for (const Variable variable : variables_of({*literal.value})) {
        if (std::ranges::count(inside, variable) == 0)
          reject(operands.front(), "the value must come from the atom");
      }
    } else {
      literal.arguments = patterns(operands.first(2));
    }
    if (kind >= Kind::add) literal.result = pattern(operands.back());
    literal.kind = kind;
    literal.span = expression.span;
    return leaf(std::move(literal));
  }

  Notation notation_;
  bool defines_and_;
  Program& program_;
  Diagnostics& diagnostics_;
  std::unordered_map<std::string, std::pair<Span, bool>> spellings_;
  Arities relation_arities_;
  Arities function_arities_;
  std::size_t literals_in_program_ = 0;

  std::unordered_map<std::string, Variable> variables_;
  std::size_t literals_in_rule_ = 0;
  bool malformed_ = false;
};

bool has_head_named_and(const Expression& sentence) {
  const bool is_rule = sentence.name() == "<=" && sentence.items.size() > 1;
  return (is_rule ? sentence.items[1] : sentence).name() == "and";
}

}  // namespace

bool lower_kif(const std::vector<Expression>& sentences, Notation notation, Program& program,
               Diagnostics& diagnostics) {
  // Match managers send the rules as one list, and people save them that way.
  if (sentences.size() == 1 && !sentences[0].items.empty() && sentences[0].items[0].is_list()) {
    diagnostics.warning({sentences[0].span.offset, 1}, "the rules need no parentheses around them all");
    return lower_kif(sentences[0].items, notation, program, diagnostics);
  }
  KifLowering lowering(notation, std::ranges::any_of(sentences, has_head_named_and), program, diagnostics);
  bool whole = true;
  for (const Expression& sentence : sentences) {
    try {
      whole &= lowering.lower(sentence);
    } catch (const LimitError& limit) {
      diagnostics.add(Severity::error, sentence.span, limit.what());
      return false;
    }
  }
  return whole;
}

}  // namespace ludex::gdl
